"""Which graphs a query reads, and whether it reads them apart or together."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from pyoxigraph import DefaultGraph, NamedNode

from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.terms import GraphName


@dataclass(frozen=True)
class Graphs:
    """Where a source keeps the user's data."""

    named: tuple[GraphName, ...]
    """The named graphs that hold triples, without the system graphs."""
    default: bool
    """Whether the default graph holds triples that no named graph holds."""
    bundles: Set[GraphName] = frozenset()
    """The graphs that the document's syntax makes bundles, as PROV-N does."""
    system: tuple[NamedNode, ...] = ()
    default_is_union: bool = False
    default_name: NamedNode | None = None
    """The name by which to reach a default graph that the store hides behind the union."""
    default_is_inferred: bool = False
    """Whether the default graph may also show what the store inferred from the named graphs."""


@dataclass(frozen=True)
class Scope:
    """One PROV instance, or with `each`, all the named graphs as an instance apiece."""

    default: bool = False
    listed: tuple[GraphName, ...] = ()
    all_named: bool = False
    each: bool = False
    system: tuple[NamedNode, ...] = ()
    """Graphs that belong to the store and are never read."""
    default_is_union: bool = False
    default_name: NamedNode | None = None

    @property
    def graph(self) -> GraphName | None:
        """The one named graph that this scope reads, if it is that simple."""
        return self.listed[0] if len(self.listed) == 1 else None

    @property
    def is_plain(self) -> bool:
        """Whether it is the graph that a query reads unless told otherwise."""
        is_other = self.listed or self.all_named or self.each
        return not (is_other or self.default_is_union or self.default_name)

    @property
    def system_has_data(self) -> bool:
        """System graphs hold neither PROV nor OWL-Time, unless one is the default graph."""
        return self.default_name in self.system

    def merged(self) -> "Scope":
        """The same statements as one graph."""
        return replace(self, each=False, all_named=True) if self.each else self

    def copied(self) -> "Scope":
        """This scope in a local copy, which keeps graphs apart only where the scope does."""
        listed = self.listed if self.graph else ()
        return Scope(default=not (self.each or listed), listed=listed, each=self.each)

    def reads(self, graph: GraphName | DefaultGraph) -> bool:
        if isinstance(graph, DefaultGraph):
            return self.default
        return graph in self.listed or ((self.each or self.all_named) and graph not in self.system)


def everything(graphs: Graphs) -> Scope:
    """All of the user's data as one graph."""
    return Scope(
        default=graphs.default or not graphs.named,
        all_named=bool(graphs.named),
        system=graphs.system,
        default_is_union=graphs.default_is_union,
        default_name=graphs.default_name,
    )


def scopes(graphs: Graphs, chosen: Sequence[str] = (), *, union: bool = False) -> list[Scope]:
    """The scopes that cover the chosen graphs, or all graphs if none is chosen."""
    if chosen:
        listed = tuple(dict.fromkeys(_existing(graphs, iri) for iri in chosen))
        groups = [listed] if union else [(graph,) for graph in listed]
        return [Scope(listed=group) for group in groups]
    if union:
        return [everything(graphs)]
    found = []
    if graphs.default:
        found.append(replace(everything(graphs), all_named=False))
    if graphs.named:
        found.append(Scope(each=True, system=graphs.system, default_name=graphs.default_name))
    return found


class DataGraph(NamedTuple):
    """What is judged as one: a graph, or the merge of several."""

    name: GraphName | None
    named: tuple[GraphName, ...]
    default: bool = False


def data_graphs(graphs: Graphs, scopes: Sequence[Scope]) -> Iterator[DataGraph]:
    for scope in scopes:
        if scope.each:
            yield from (DataGraph(graph, (graph,)) for graph in graphs.named)
        else:
            named = graphs.named if scope.all_named else scope.listed
            yield DataGraph(scope.graph, named, scope.default)


def _existing(graphs: Graphs, iri: str) -> NamedNode:
    try:
        graph = NamedNode(iri)
    except ValueError as error:
        raise ConformanceError(f"the graph name '{iri}' is not an IRI: {error}") from error
    if graph not in graphs.named and graph not in graphs.system:
        some = ", ".join(sorted(map(str, graphs.named))[:3]) or "no named graph"
        raise ConformanceError(f"there is no graph {graph} with data in it. The source has {some}")
    return graph
