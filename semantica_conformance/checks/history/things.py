"""Sorts versions by the thing that they are versions of."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from pyoxigraph import Quad, Triple

from semantica_conformance.checks.history.periods import OWN_BOUNDS, Periods, Version
from semantica_conformance.checks.history.statements import Said, Statements
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, TIME
from semantica_conformance.reasoning.axioms import is_in


class Thing(NamedTuple):
    node: Term
    property: Term | None = None
    """Annotations and graphs give the history of one property of a node."""


@dataclass
class History:
    thing: Thing | None
    """None for a period that belongs to nothing."""
    links: dict[Version, Said | Triple | None] = field(default_factory=dict)
    """Each version, with what makes it one."""


def dated_graphs(statements: Statements, graphs: Collection[Term]) -> set[Term]:
    """Many graphs say when they were generated. That starts a period only if one has an end."""
    queries = [*OWN_BOUNDS, "interval", "invalidated-at"]
    dated = {graph for graph in graphs if any(graph in statements[query] for query in queries)}
    is_ended = any(graph in statements["invalidated-at"] for graph in dated)
    linked = statements["version"].keys() | statements["specialization"].keys()
    return dated | {
        g for g in graphs if g in statements["generated-at"] and (is_ended or g in linked)
    }


class Histories:
    def __init__(
        self,
        statements: Statements,
        canonical: Callable[[Thing], Thing],
        dated: Set[Term] = frozenset(),
        contents: Iterable[Quad] = (),
    ) -> None:
        """`contents` are the statements of the named graphs, if some are `dated`."""
        self._statements, self._canonical = statements, canonical
        self._dated, self._contents = dated, contents
        self._links: dict[Thing, dict[Version, Said | Triple | None]] = defaultdict(dict)
        self._versions: dict[tuple[Term, Term | None], list[Version]] = {}

    def __iter__(self) -> Iterator[History]:
        statements = self._statements
        declared = {self._add(Thing(s.value), node, s) for node, s in self._all("version")}
        # Versions that are declared to be of different things may specialize a common one.
        specializations = list(self._all("specialization"))
        general = {
            said.value for node, said in specializations if node not in statements["version"]
        }
        for node, said in specializations:
            if said.value in general:
                self._add(Thing(said.value), node, said)
        linked = {node for node, _ in self._versions}
        self._add_graphs(linked, self._add_annotations(linked))
        for thing, links in self._links.items():
            if thing in declared or any(self._starts_history(thing, version) for version in links):
                yield History(thing, links)
        known = {node for node, _ in self._versions} | {home for _, home in self._versions}
        known |= {thing.node for thing in self._links if not thing.property}
        for node in {node for query in OWN_BOUNDS for node in statements[query]} - known:
            yield History(None, dict.fromkeys(self._of(node, None)))

    def _starts_history(self, thing: Thing, version: Version) -> bool:
        """An annotation that says only when it was generated is provenance, and no period."""
        if not thing.property or version.valid or version.unreadable:
            return version.is_dated
        queries = ("recorded-at", "superseded-at", "invalidated-at")
        return any(
            node in self._dated or any(node in self._statements[query] for query in queries)
            for node in (said.row["focus"] for said in version.said)
        )

    def _add_annotations(self, linked: Set[Term]) -> set[tuple[Term | None, Thing]]:
        """Returns the things that have annotations, each with its graph."""
        annotations = [
            (node, said, said.value)
            for node, said in self._all("annotation")
            if isinstance(said.value, Triple)
        ]
        dated = {
            triple
            for node, said, triple in annotations
            if any(version.is_dated for version in self._of(node, None))
        }
        found = set()
        for node, said, triple in annotations:
            thing = Thing(triple.subject, triple.predicate)
            if any(version.is_dated for version in self._of(node, None)) or node in linked:
                found.add((said.graph, self._canonical(thing)))
            elif triple in dated or said.graph in self._dated:
                continue  # a remark, such as a source, on a statement that has its period
            if node not in linked:
                self._add(thing, node, said)
        return found

    def _add_graphs(self, linked: Set[Term], annotated: Set[tuple[Term | None, Thing]]) -> None:
        """A graph is a version of each property that it gives a node."""
        versions = {*self._dated, *linked, *self._statements["annotation"]}
        stated: dict[tuple[Term, Term], dict[Term, Triple]] = defaultdict(dict)
        classes: dict[Term, dict[object, set[Term]]] = defaultdict(lambda: defaultdict(set))
        for quad in self._contents:
            graph = quad.graph_name
            if graph in linked or quad.subject in versions or is_in(quad.predicate, TIME.iri):
                continue
            stated[graph, quad.subject].setdefault(quad.predicate, quad.triple)  # type: ignore[index]
            if quad.predicate == RDF.type:
                classes[quad.subject][graph].add(quad.object)
        agreed = {node for node, said in classes.items() if _one_has_all(said.values())}
        for (name, node), properties in stated.items():
            for predicate, triple in properties.items():
                thing = self._canonical(Thing(node, predicate))
                # Graphs that say different things of a node often repeat its class.
                is_aside = predicate == RDF.type and len(properties) > 1 and node in agreed
                if not is_aside and (name, thing) not in annotated:
                    self._links[thing] |= dict.fromkeys(self._of(name, None), triple)

    def _all(self, query: str) -> Iterator[tuple[Term, Said]]:
        return ((node, said) for node, some in self._statements[query].items() for said in some)

    def _add(self, thing: Thing, node: Term, link: Said) -> Thing:
        thing = self._canonical(thing)
        home = link.graph if link.graph in self._dated and node not in self._dated else None
        self._links[thing] |= dict.fromkeys(self._of(node, home), link)
        return thing

    def _of(self, node: Term, home: Term | None) -> list[Version]:
        if (node, home) not in self._versions:
            self._versions[node, home] = Periods(self._statements, self._dated, home).versions(node)
        return self._versions[node, home]


def _one_has_all(sets: Collection[set[Term]]) -> bool:
    return set().union(*sets) in list(sets)
