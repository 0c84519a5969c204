"""Runs the built-in checks on one scope of a source."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyoxigraph import NamedNode

from semantica_conformance import progress
from semantica_conformance.checks.catalogue import Check
from semantica_conformance.checks.faults import Doubt, Fault, faults_of
from semantica_conformance.checks.listing import listed
from semantica_conformance.checks.merging import (
    FetchedSurroundings,
    Merger,
    StoreSurroundings,
    excerpt_queries,
)
from semantica_conformance.checks.ordering import Claim
from semantica_conformance.checks.searches import AS_STATED, SCREENED, SEARCHES
from semantica_conformance.checks.unification import ask_candidates, candidates, shared_keys
from semantica_conformance.engines.base import NotAtHand
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.vocabulary import PROV, XSD, expanded
from semantica_conformance.reasoning.asking import Answer, Asker
from semantica_conformance.reasoning.axioms import terms_under
from semantica_conformance.reasoning.rewriting import Census, Rewriter
from semantica_conformance.results.findings import NotChecked, Rule, Severity
from semantica_conformance.sparql.tree import Select

if TYPE_CHECKING:
    from semantica_conformance.checks.narrowing import Narrowing
    from semantica_conformance.engines.sql.numbered import Columns, Numbers

Result = TypeVar("Result")
_OF_ONE_NODE = ("interval-inverted", "interval-empty", "time-conflict", "instant-interval-disjoint")


class _Edges(NamedTuple):
    """The answers to a search's queries, in one form or the other."""

    rows: dict[Check, Answer]
    columns: "dict[Check, Columns]"


class Examination:
    def __init__(self, asker: Asker, checks: Sequence[Check], pool: Executor) -> None:
        self._asker = asker
        self._pool = pool
        self._keys = [check for check in checks if "unifies" in check.header]
        self._searches: dict[str, list[Check]] = defaultdict(list)
        self._guards = [check for check in checks if check.header.get("guard") == "yes"]
        self._queries = []
        for check in checks:
            if "search" in check.header:
                self._searches[check.header["search"]].append(check)
            elif not {"unifies", "guard"} & check.header.keys():
                self._queries.append(check)
        self.not_checked: dict[Rule, NotChecked] = {}
        self._traced_edges: dict[Check, Answer] = {}
        self._narrowing: Narrowing | None = None
        self._paged_keys: dict[Check, list[Numbers]] = {}
        if numbered := asker.source.numbered():
            from semantica_conformance.checks import narrowing

            self._narrowing = narrowing.Narrowing(asker, numbered)

    def faults(self) -> list[Fault]:
        asker, pool = self._asker, self._pool
        pieces = len([*self._keys, *self._guards, *self._queries, *self._searches, *self._searches])
        counting = progress.Share(f"Checking {asker.source.name}", pieces).counting
        keys = {check: pool.submit(counting(self._candidates), check) for check in self._keys}
        guards = {c.name: pool.submit(counting(asker.matches), c.query) for c in self._guards}
        edges = {name: pool.submit(counting(self._edges), name, guards) for name in self._searches}
        # Last, those that wait for a guard, so that no worker sits idle.
        in_order = sorted(self._queries, key=lambda check: "needs" in check.header)
        queries = {c: pool.submit(counting(self._query_faults), c, guards) for c in in_order}

        answers = {check: self._guarded([check], asked.result) for check, asked in keys.items()}
        known = {check: answer for check, answer in answers.items() if answer}
        affected = [*self._keys, *self._merged_checks(), *self._merged_searches()]
        merger = self._guarded(affected, partial(self._merge, known))
        merger = merger or Merger(asker, {})
        searched: list[Fault] = []
        for name, checks in self._searches.items():
            search = partial(counting(self._search), name, edges.pop(name), merger)
            searched += self._guarded(checks, search) or ()
        revealed = merger.faults(self._merged_checks() if merger.unifier.merged_arguments else ())
        for key in self._paged_keys:
            revealed += self._guarded([key], partial(self._conflicts, key)) or ()
        others = {fault.check.rule.id for fault in (*revealed, *searched)}
        plain: list[Fault] = []
        for check, asked in queries.items():
            found = self._guarded([check], asked.result) or []
            if found and found[-1].unlisted and _may_repeat(check, others, merger):
                whole = partial(faults_of, check, replace(asker, most=None))
                found = self._guarded([check], whole) or found
            plain += found
        searched = _not_restating(searched, plain)
        explained = map(merger.explained, _new(revealed, plain, merger) + searched)
        return listed(chain(plain, explained), asker.most)

    def _guarded(self, checks: Sequence[Check], work: Callable[[], Result]) -> Result | None:
        try:
            return work()
        except IncompleteAnswer as error:
            for check in checks:
                self.not_checked.setdefault(check.rule, NotChecked(check.rule, str(error)))
            return None

    def _merged_checks(self) -> list[Check]:
        """The queries that a merge can give a new answer."""
        return [
            check
            for check in self._queries
            if check.rule.severity is Severity.ERROR and check.rule.profile == "prov"
        ]

    def _merged_searches(self) -> list[Check]:
        return [c for name, its in self._searches.items() if name not in AS_STATED for c in its]

    def _query_faults(self, check: Check, guards: Mapping[str, Future[bool]]) -> list[Fault]:
        source = self._asker.source
        if (guard := guards.get(check.header.get("needs", ""))) and not guard.result():
            return []
        if "values" in check.header and not _may_have_values(check, self._asker):
            return []
        if (
            "needs-datatypes" in check.header
            and self._asker.rewriter.rewrite(check.query)
            and not source.keeps(XSD.dateTimeStamp)
        ):
            raise IncompleteAnswer("the store rewrites xsd:dateTimeStamp as xsd:dateTime")
        return faults_of(check, self._asker)

    def _candidates(self, key: Check) -> Answer:
        if not self._asker.matches(shared_keys(key)):
            return Answer([], {})
        if self._asker.most and self._narrowing and (pages := self._narrowing.conflicts(key)):
            self._paged_keys[key] = pages
            return Answer([], {})
        return self._asker.ask(candidates(key), traced=True)

    def _conflicts(self, key: Check) -> list[Fault]:
        """Where nothing merges, each subject can be judged by itself."""
        assert self._narrowing
        pages = (self._narrowing.candidates(key, page) for page in self._paged_keys[key])
        mergers = (Merger(self._asker, {key: page}) for page in pages)
        faults = (fault for each in mergers for fault in _new(each.faults(), (), each))
        return listed(faults, self._asker.most)

    def _edges(self, search: str, guards: Mapping[str, Future[bool]]) -> _Edges:
        def rows(check: Check) -> Answer | None:
            return answer if (answer := self._asker.ask(check.query)).rows else None

        if self._narrowing and search in SCREENED:
            with suppress(NotAtHand):
                return _Edges({}, _needed(self._searches[search], guards, self._narrowing.edges))
        return _Edges(_needed(self._searches[search], guards, rows), {})

    def _reconciled(
        self, answers: Mapping[Check, Answer], query_of: Callable[[Check], Select], *, traced: bool
    ) -> dict[Check, Answer]:
        queries = [query_of(check) for check in answers]
        together = self._asker.reconciled(queries, list(answers.values()), traced=traced)
        return dict(zip(answers, together, strict=True))

    def _merge(self, answers: Mapping[Check, Answer]) -> Merger:
        asker, source = self._asker, self._asker.source
        answers = self._reconciled(answers, candidates, traced=True)
        merger = Merger(asker, answers)
        if merger.unifier.merges and self._paged_keys:
            whole = {key: ask_candidates(key, asker) for key in self._paged_keys}
            self._paged_keys = {}
            return self._merge(answers | whole)
        if merger.unifier.merges and not merger.unifier.merged_arguments:
            # Two descriptions of one event: their rows hold all that the merge can affect.
            merger.settle(FetchedSurroundings(asker, answers.values(), merger.unifier))
        if not merger.unifier.merged_arguments:
            return merger
        merger = Merger(asker, answers)
        try:
            merger.settle(StoreSurroundings(source, asker.scope))
        except NotAtHand:
            return self._merge_remotely([check for check in answers if answers[check].rows])
        return merger

    def _merge_remotely(self, keys: Sequence[Check]) -> Merger:
        """Fetch candidates, ordering edges and surroundings in one response, for blank labels."""
        asker = self._asker
        ordering = self._merged_searches()
        properties, _ = terms_under(asker.rewriter.entailment, PROV)
        properties |= {step.property for step in asker.rewriter.entailment.type_properties()}
        named: set[NamedNode] = set()
        while True:
            excerpts = excerpt_queries(asker.rewriter, properties, named)
            queries = [*excerpts, *map(candidates, keys), *(check.query for check in ordering)]
            fetched = asker.ask_as_one(queries, traced=True)
            surroundings = FetchedSurroundings(asker, fetched[: len(excerpts)])
            answers = fetched[len(excerpts) :]
            nothing = dict.fromkeys(self._keys, Answer([], {}))
            merger = Merger(asker, nothing | dict(zip(keys, answers, strict=False)))
            merger.settle(surroundings)
            if surroundings.asked_about <= named:
                self._traced_edges = dict(zip(ordering, answers[len(keys) :], strict=True))
                return merger
            named |= surroundings.asked_about

    def _search(self, name: str, asked: Future[_Edges], merger: Merger) -> list[Fault]:
        checks, asker = self._searches[name], self._asker
        is_merged = merger.unifier.merged_arguments and name not in AS_STATED

        def search(answers: Mapping[Check, Answer]) -> Iterator[Fault]:
            claims = _claims(answers, asker)
            if is_merged and (scratch := merger.scratch):
                claims += _claims({c: scratch.ask(c.query, traced=True) for c in checks}, scratch)
            find = merger.unifier.find if is_merged else lambda _, term: term
            for found in SEARCHES[name](claims, find):
                if isinstance(found, Doubt):
                    self._doubt(found)
                else:
                    yield found

        if is_merged and self._traced_edges:
            return list(search({check: self._traced_edges[check] for check in checks}))
        answers, columns = asked.result()
        if columns and self._narrowing:
            pages = self._narrowing.suspects(name, columns, merger if is_merged else None)
            return listed(chain.from_iterable(map(search, pages)), asker.most)
        if not any(search(self._reconciled(answers, lambda check: check.query, traced=False))):
            return []
        # Witnesses make rows much larger, so they are fetched only when there is a fault.
        traced = {check: asker.ask(check.query, traced=True) for check in answers}
        return list(search(self._reconciled(traced, lambda check: check.query, traced=True)))

    def _doubt(self, doubt: Doubt) -> None:
        if (rule := doubt.check.rule) not in self.not_checked:
            focus = Namer(self._asker.source.prefixes).term(doubt.focus)
            self.not_checked[rule] = NotChecked(rule, f"{focus} {doubt.why}")


def _needed(
    checks: Sequence[Check],
    guards: Mapping[str, Future[bool]],
    ask: Callable[[Check], Result | None],
) -> dict[Check, Result]:
    """The answers that are not empty, leaving out those whose `needs` found nothing."""
    by_name = {check.name: check for check in checks}
    answers: dict[str, Result] = {}
    needs = {check.name: check.header.get("needs", "").split() for check in checks}

    def is_met(name: str) -> bool:
        return guards[name].result() if name in guards else name in answers

    for name in TopologicalSorter(needs).static_order():
        useful = name in by_name and (not needs[name] or any(map(is_met, needs[name])))
        if useful and (answer := ask(by_name[name])):
            answers[name] = answer
    return {check: answers[check.name] for check in checks if check.name in answers}


def _may_repeat(check: Check, rules: Set[str], merger: Merger) -> bool:
    """Whether faults of these rules could be counted twice, unless all the check's are known."""
    if check.rule.id in _OF_ONE_NODE:
        return not rules.isdisjoint(_OF_ONE_NODE)
    return merger.unifier.merged_arguments and check.rule.id in rules


def _not_restating(searched: Sequence[Fault], plain: Sequence[Fault]) -> list[Fault]:
    """A search also meets the faults of one interval or instant, which queries have reported."""
    known = {(f.graph, f.focus) for f in plain if f.check.rule.id in _OF_ONE_NODE}
    return [
        fault
        for fault in searched
        if fault.check.rule.id not in _OF_ONE_NODE
        or known.isdisjoint((fault.graph, triple.subject) for triple in fault.witness)
    ]


def _may_have_values(check: Check, asker: Asker) -> bool:
    """Whether the check's properties have literals of the kind that its `values` header names."""
    if (kinds := asker.source.literal_kinds) is None:
        return True
    words = check.header["values"].split()
    datatypes = {expanded(word) for word in words if ":" in word}
    is_wanted = words[0] not in ("not", "literals")
    properties = {predicate for predicate, kind in kinds if (kind in datatypes) == is_wanted}
    rewriter = asker.rewriter
    census = Census(frozenset(properties), rewriter.census.classes)
    return Rewriter(rewriter.entailment, census).rewrite(check.query) is not None


def _claims(answers: Mapping[Check, Answer], asker: Asker) -> list[Claim]:
    return [
        Claim(check, answer, row, asker.graph_of(row))
        for check, answer in answers.items()
        for row in answer.rows
    ]


def _new(faults: Sequence[Fault], known: Sequence[Fault], merger: Merger) -> list[Fault]:
    """The faults that are not known already, under the name of another merged node."""

    def identity(fault: Fault) -> tuple[object, ...]:
        nodes = (fault.focus, fault.values.get("activity"))
        find = merger.unifier.find
        return fault.check, fault.graph, *(find(fault.graph, node) for node in nodes if node)  # type: ignore[arg-type]

    seen = set(map(identity, known)) if merger.unifier.merges else set()
    fresh = []
    for fault in faults:
        if identity(fault) not in seen:
            seen.add(identity(fault))
            fresh.append(fault)
    return fresh
