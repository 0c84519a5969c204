"""Applies the profile to a source, in each way that its graphs can be read.

Unlike a fault of PROV, a gap or an overlap can go away when statements are added. So a fault is an
error only if the graphs have one both apart and together, unless the user says which is meant.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from pyoxigraph import BlankNode, Literal

from semantica_conformance import progress
from semantica_conformance.checks.entailed import Entailed
from semantica_conformance.checks.examined import Examined
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.history.describing import check_of, flaw_fault, unreadable_fault
from semantica_conformance.checks.history.judging import Judgement, Kind
from semantica_conformance.checks.history.statements import Statements, fetched, joined
from semantica_conformance.checks.history.things import Histories, History, Thing, dated_graphs
from semantica_conformance.checks.history.times import time_of
from semantica_conformance.checks.profiles import Survey
from semantica_conformance.checks.stored_times import cut_times
from semantica_conformance.checks.wording import Wording
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.loading import writable
from semantica_conformance.engines.scope import Scope, scopes
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.reasoning.entailment import Step
from semantica_conformance.reasoning.rl.values import Value, value_of
from semantica_conformance.results.findings import NotChecked

_NO_VERSIONS = (
    "it holds no versions, so no history was checked. Map your terms to sc:versionOf, "
    "sc:validFrom and sc:validUntil with rdfs:subPropertyOf"
)
_UNPLACED = "a version cannot be placed in time, or in a history"
_ONE_WAY = (
    "a history is faulty only when the graphs are read {}. Add --union if they are one document, "
    "or --bundles if each stands alone"
)


@dataclass
class _Found:
    errors: list[Fault] = field(default_factory=list)
    doubts: dict[tuple[Kind, str], list[Fault]] = field(default_factory=lambda: defaultdict(list))
    has_versions: bool = False

    def doubt(self, faults: Iterable[Fault], reason: str) -> None:
        for fault in faults:
            self.doubts[Kind(fault.check.rule.id), reason].append(fault)


class HistoryExamination:
    def __init__(
        self, survey: Survey, chosen: Sequence[str], *, union: bool, bundles: bool, inclusive: bool
    ) -> None:
        self._survey, self._chosen = survey, chosen
        self._union, self._bundles, self._inclusive = union, bundles, inclusive
        self._names: Mapping[Term, Term] = {}
        self._spellings: dict[Value, Literal] = {}
        self._property = cache(self._first_equivalent)
        self._cut: list[NotChecked] = []

    def examined(self) -> Examined:
        source = self._survey.source
        progress.doing(f"Checking the histories of {source.name}")
        rules = [check_of(kind).rule for kind in Kind]
        try:
            found = self._found(source)
        except IncompleteAnswer as error:
            return Examined(not_checked=[NotChecked(rule, str(error)) for rule in rules])
        wording = Wording(Namer(source.prefixes), self._survey.entailment)
        examined = Examined(wording.findings(found.errors), rules, self._cut, applied=True)
        for (kind, reason), faults in found.doubts.items():
            clouds = tuple(rules) if kind is Kind.UNREADABLE else ()
            shown = tuple(wording.findings(faults))
            examined.not_checked.append(NotChecked(check_of(kind).rule, reason, shown, clouds))
        if not found.has_versions:
            examined.not_checked[:0] = (NotChecked(rule, _NO_VERSIONS) for rule in rules)
        return examined

    def _found(self, source: Engine) -> _Found:
        graphs = self._survey.graphs
        [whole] = scopes(graphs, self._chosen, union=True)
        parts = scopes(graphs, self._chosen)
        statements, entailed = self._read(source, whole)
        merged = statements[whole.graph]
        self._names = entailed.names(whole.graph) if entailed else {}
        self._note_cut_times(merged)
        if dated_graphs(merged, whole.listed or graphs.named):
            return self._by_dated_graphs(whole)
        together, apart = _Found(), _Found()
        is_one = self._union or len(whole.listed or graphs.named) + whole.default <= 1
        if is_one or not self._bundles:
            self._judge(Histories(merged, self._canonical), together, whole.graph, [entailed])
        if is_one:
            return together
        names = self._names
        for scope in parts:
            statements, entailed = self._read(source, scope)
            for graph, each in statements.items():
                self._names = entailed.names(graph) if entailed else {}
                self._judge(Histories(each, self._canonical), apart, graph, [entailed])
        return apart if self._bundles else _either_way(together, apart, names)

    def _by_dated_graphs(self, whole: Scope) -> _Found:
        """Graphs that have periods are one history. A copy lets their blank nodes be compared."""
        local = writable(self._survey.source, in_place=True)
        graphs = local.graphs()
        read = [self._read(local, scope) for scope in scopes(graphs, self._chosen)]
        statements = joined(each for by_graph, _ in read for each in by_graph.values())
        named = whole.listed or graphs.named
        dated = dated_graphs(statements, named)
        contents = (quad for graph in named for quad in local.matching(graph=graph))
        found = _Found()
        histories = Histories(statements, self._canonical, dated, contents)
        self._judge(histories, found, None, [entailed for _, entailed in read])
        return found

    def _read(
        self, source: Engine, scope: Scope
    ) -> tuple[dict[Term | None, Statements], Entailed | None]:
        asker, entailed = self._survey.entailed(source, scope)
        return fetched(asker), entailed

    def _judge(
        self,
        histories: Iterable[History],
        found: _Found,
        graph: Term | None,
        reasoned: Sequence[Entailed | None],
    ) -> None:
        seen: set[object] = set()

        def is_new(key: object) -> bool:
            return key not in seen and not seen.add(key)  # type: ignore[func-returns-value]

        def traced(fault: Fault) -> Fault:
            for entailed in filter(None, reasoned):
                fault = entailed.traced(fault)
            return fault

        for history in histories:
            found.has_versions |= history.thing is not None
            judgement = Judgement(history, inclusive=self._inclusive)
            for version, problem in judgement.unreadable.items():
                if is_new((version.node, problem.message)):
                    fault = traced(unreadable_fault(history, version, problem, graph))
                    doubts = (
                        found.errors
                        if problem.is_error
                        else found.doubts[Kind.UNREADABLE, _UNPLACED]
                    )
                    doubts.append(fault)
            # Two graphs that overlap do so for each property that they share. One is shown.
            for reason, kind, flaw in [
                *((None, f.kind, f) for f in judgement.errors),
                *judgement.doubts,
            ]:
                if flaw is None or is_new((reason, kind, flaw.axis.name, flaw.versions)):
                    faults = found.doubts[kind, reason] if reason else found.errors
                    faults += [traced(flaw_fault(judgement, flaw, graph))] if flaw else []

    def _canonical(self, thing: Thing) -> Thing:
        node = self._names.get(thing.node, thing.node)
        if isinstance(node, Literal) and (value := value_of(node)):
            node = self._spellings.setdefault(value, node)
        return Thing(node, thing.property and self._property(thing.property))

    def _first_equivalent(self, name: Term) -> Term:
        spellings, step = self._survey.entailment.spellings, Step(name)
        same = (s.property for s in spellings(step) if not s.inverse and step in spellings(s))
        first = min(same, key=str)
        return self._names.get(first, first)

    def _note_cut_times(self, statements: Statements) -> None:
        """Periods that meet in a store that cuts times may not have met in what was loaded."""
        change = self._survey.source.changed_times()
        if not (change and change.cuts_clock_readings):
            return
        values = (said.value for nodes in statements.values() for s in nodes.values() for said in s)
        times = Counter(time_of(value) for value in values if isinstance(value, Literal))
        if tied := [t.text for t, n in times.items() if t and n > 1 and t.seconds.denominator > 1]:
            rules = tuple(check_of(kind).rule for kind in Kind)
            self._cut = [cut_times(change, min(tied), rules)]


def _either_way(together: _Found, apart: _Found, names: Mapping[Term, Term]) -> _Found:
    def key(fault: Fault) -> Term | None:
        """Blank nodes cannot be compared across answers."""
        return None if type(fault.focus) is BlankNode else names.get(fault.focus, fault.focus)

    both = set(map(key, together.errors)) & set(map(key, apart.errors))
    found = replace(together, errors=[fault for fault in apart.errors if key(fault) in both])
    for way, reading in (("together", together), ("apart", apart)):
        found.doubt((f for f in reading.errors if key(f) not in both), _ONE_WAY.format(way))
    return found
