"""Shows the checks what follows under OWL 2 RL, and traces their faults back to the source.

The source is checked in place unless what follows could change an answer. Then the statements that
the checks read are copied, with one name for each thing and with what was derived.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import cast

from pyoxigraph import BlankNode, NamedNode, Quad, Triple, Variable

from semantica_conformance import progress
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.inconsistent import fault_of, rules_used
from semantica_conformance.checks.time.values import is_known
from semantica_conformance.engines.base import Engine, Selection
from semantica_conformance.engines.loading import copy_like
from semantica_conformance.engines.scope import Scope
from semantica_conformance.inputs.blank_nodes import apart
from semantica_conformance.rdf.terms import GraphName, Term
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.reasoning.entailment import Entailment
from semantica_conformance.reasoning.rewriting import Census
from semantica_conformance.reasoning.rl.ontology import axioms_among, axioms_selection, term_of
from semantica_conformance.reasoning.rl.terms import Fact
from semantica_conformance.reasoning.rl.theory import Consequences, Theory
from semantica_conformance.sparql.tree import Atom, Group, O, P, S, Values, distinct, union

_NAMES_PER_QUERY = 500
_MOST_NAMES_LOOKED_UP = 10_000
_MOST_NOTES = 3

Graph = Term | None


@dataclass(frozen=True)
class Premises:
    """What holds in every graph of a source, and how the checks read it."""

    ontology: Sequence[Triple]
    """The axioms from elsewhere."""
    stated: Sequence[Triple]
    """The source's own."""
    are_linked: bool
    """Whether their blank nodes are those of any later answer."""
    entailment: Entailment
    checked: Census
    used: Census
    """By the whole source."""


class Entailed:
    """One scope of a source under its axioms."""

    def __init__(
        self, premises: Premises, source: Engine, scope: Scope, used: Census, *, is_copy: bool
    ) -> None:
        self.source, self.scope = source, scope
        """What to check."""
        self._premises, self._used = premises, used
        # A copy may lack the graph that holds the axioms.
        self._kept = [q.triple for q in apart(Quad(*t) for t in premises.stated)] if is_copy else []
        self._origins: dict[Graph, dict[Triple, Triple | Fact]] = {}
        self._consequences: dict[Graph, Consequences] = {}
        self.reads = Census()
        """The terms whose statements the rules were applied to."""
        progress.doing(f"Applying the axioms of {source.name}")
        self.theory = self._theory(premises.stated, used)
        self.reads |= Census(classes=frozenset(c for c in used.classes if type(c) is BlankNode))
        self._settle(Census())
        if self._changes_answers():
            if source.keeps_labels:
                [quads] = source.copy(self._selection(premises.checked))
                self._copy(self._by_graph(quads))
            else:
                self._copy(self._settle(premises.checked))

    @property
    def derived(self) -> set[Term]:
        """The properties and classes that the checks see only through the rules."""
        return {term_of(triple) for each in self._consequences.values() for triple in each.added}

    def names(self, graph: Graph) -> Mapping[Term, Term]:
        """The one name for each name of a thing that has several."""
        return self._consequences[graph].names if graph in self._consequences else {}

    def inconsistencies(self, *, of_axioms: bool) -> Iterator[Fault]:
        if of_axioms:
            yield from (fault_of(found, None) for found in self.theory.inconsistencies)
        for graph, consequences in self._consequences.items():
            yield from (fault_of(found, graph) for found in consequences.inconsistencies)

    def traced(self, fault: Fault) -> Fault:
        """A fault of `source`, in the user's own statements and names."""
        origins = self._origins.get(fault.graph)
        if not origins or origins.keys().isdisjoint((*fault.witness, *fault.knot, *fault.others)):
            return fault
        consequences = self._consequences[fault.graph]
        shown = [(triple, origins.get(triple, triple)) for triple in fault.witness]
        witness, rules = consequences.explain(shown)
        aliases: dict[Term, dict[Term, None]] = defaultdict(dict)
        for end in (end for triple in witness for end in (triple.subject, triple.object)):
            aliases[consequences.names.get(end, end)][end] = None

        def own(term: Term) -> Term:
            return next(iter(aliases.get(term, [term])))

        values = dict(fault.values)
        for key, value in fault.values.items():
            if not isinstance(value, Sequence):
                values[key] = own(value)
            elif not isinstance(value, str):
                values[key] = list(map(own, value))
        notes = []
        for n, names in enumerate(
            [each for each in aliases.values() if len(each) > 1][:_MOST_NOTES]
        ):
            values[f"names{n}"] = list(names)
            notes.append(f"{{names{n}}} are one thing.")
        derived = [triple for triple, origin in shown if not isinstance(origin, Triple)]
        for n, (s, p, o) in enumerate(derived[:_MOST_NOTES]):
            values |= {f"s{n}": own(s), f"p{n}": "a" if p == RDF.type else p, f"o{n}": own(o)}
            notes.append(f"It follows that {{s{n}}} {{p{n}}} {{o{n}}}.")

        def stated(triples: Sequence[Triple]) -> tuple[Triple, ...]:
            found = (origins.get(triple, triple) for triple in triples)
            return tuple(triple for triple in found if isinstance(triple, Triple))

        return replace(
            fault,
            focus=own(fault.focus),
            witness=witness,
            values=values,
            knot=stated(fault.knot),
            others=stated(fault.others),
            notes=(*fault.notes, *notes, *[rules_used(rules)] * bool(rules)),
        )

    def _theory(self, stated: Sequence[Triple], used: Census) -> Theory:
        premises = self._premises
        return Theory([*premises.ontology, *stated], premises.entailment, premises.checked, used)

    def _settle(self, wanted: Census) -> Mapping[Graph, list[Triple]]:
        """Reason over the statements that the rules read, which reasoning may show to be more."""
        self.reads |= self.theory.reads
        while True:
            selection = self._selection(wanted | self.reads)
            graphs = self._fetched(selection)
            theory = self.theory
            self.reads |= theory.reads
            reads, alone = self.reads, theory.consequences(())
            for graph, triples in graphs.items():
                read = list(filter(reads.covers, triples))
                self._consequences[graph] = theory.consequences(read) if read else alone
            renaming = {id(each): each for each in self._consequences.values() if each.names}
            named = set(self.source.surveyed().named) if renaming else set()
            for each in renaming.values():
                _prefer_telling_names(each, named)
            self.reads |= theory.reads
            if self._selection(self.reads) == self._selection(
                reads
            ) and selection == self._selection(wanted | reads):
                return graphs

    def _fetched(self, selection: Selection) -> Mapping[Graph, list[Triple]]:
        premises, source = self._premises, self.source
        if premises.are_linked:
            return self._by_graph(source.copy(selection)[0])
        # Blank nodes match only within one answer, so the axioms are read again with the data.
        graphs = source.surveyed()
        schema = axioms_selection([*premises.ontology, *premises.stated], premises.used, graphs)
        quads, found = source.copy(selection, schema)
        stated = axioms_among([quad.triple for quad in found], premises.ontology, premises.used)
        blank = {q.object for q in quads if q.predicate == RDF.type and type(q.object) is BlankNode}
        self.reads |= Census(classes=frozenset(blank))
        used = self._used | Census(classes=frozenset(blank))
        self.theory = self._theory([*self._kept, *stated], used)
        return self._by_graph(quads)

    def _selection(self, wanted: Census) -> Selection:
        blank = {kind for kind in self._used.classes if type(kind) is BlankNode}
        classes = (wanted.classes & self._used.classes) | blank
        return Selection(
            self.scope, (wanted.properties & self._used.properties) - {RDF.type}, classes
        )

    def _by_graph(self, quads: Iterable[Quad]) -> dict[Graph, list[Triple]]:
        if not self.scope.each:
            return {self.scope.graph: [quad.triple for quad in quads]}
        graphs: dict[Graph, list[Triple]] = {graph: [] for graph in self.source.surveyed().named}
        for quad in quads:
            graphs.setdefault(cast(Term, quad.graph_name), []).append(quad.triple)
        return graphs

    def _changes_answers(self) -> bool:
        """A further name, such as a link to Wikidata, changes nothing until checks can see both."""
        if any(each.added for each in self._consequences.values()):
            return True
        aliases = {name for each in self._consequences.values() for name in each.names}
        if len(aliases) > _MOST_NAMES_LOOKED_UP:
            return True
        seen = self._seen_by_checks(sorted((n for n in aliases if type(n) is NamedNode), key=str))
        seen.update(filter(is_known, aliases))
        for each in self._consequences.values():
            visible = (best for n, best in each.names.items() if n in seen or type(n) is BlankNode)
            if any(count > 1 for count in Counter(visible).values()):
                return True
        return False

    def _seen_by_checks(self, names: Sequence[Term]) -> set[Term]:
        node, seen = Variable("node"), set()
        checked = {RDF.type, *self._premises.checked.properties}
        for start in range(0, len(names), _NAMES_PER_QUERY):
            some = Values(node, tuple(names[start : start + _NAMES_PER_QUERY]))
            uses = union(Group((some, atom)) for atom in (Atom(node, P, O), Atom(S, P, node)))
            rows = self.source.ask(distinct((node, P), uses), self.scope.merged())
            seen |= {row[node.value] for row in rows if row[P.value] in checked}
        return seen

    def _copy(self, graphs: Mapping[Graph, list[Triple]]) -> None:
        quads = (
            Quad(triple.subject, triple.predicate, triple.object, cast(GraphName | None, graph))
            for graph, triples in graphs.items()
            for triple in self._renamed(graph, triples)
        )
        self.source, self.scope = copy_like(self.source, quads), self.scope.copied()

    def _renamed(self, graph: Graph, triples: Iterable[Triple]) -> Iterator[Triple]:
        """Notes where each statement came from, unless the source has it as it is."""
        consequences, unchanged = self._consequences[graph], []
        origins = self._origins[graph] = dict(consequences.added)
        for triple in filter(self._premises.checked.covers, triples):
            if (renamed := consequences.renamed(triple)) is triple:
                unchanged.append(triple)
            else:
                origins[renamed] = triple
        for triple in unchanged:
            origins.pop(triple, None)
        yield from unchanged
        yield from origins


def _prefer_telling_names(consequences: Consequences, graphs: Set[GraphName]) -> None:
    """A thing keeps the name that means something to the checks, or that a graph has."""
    names = consequences.names
    telling = [name for name in names if name in graphs or is_known(name)]
    chosen = {names[name]: name for name in sorted(telling, key=str, reverse=True)}
    names.update({name: chosen[best] for name, best in names.items() if best in chosen})
    for triple in list(consequences.added) if chosen else ():
        consequences.added[consequences.renamed(triple)] = consequences.added.pop(triple)
