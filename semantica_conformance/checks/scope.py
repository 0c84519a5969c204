"""Which graphs a query reads, and whether it reads them apart or together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyoxigraph import DefaultGraph, NamedNode

from semantica_conformance.engines.base import GraphName, Graphs
from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.vocabulary import PROV, RDF, TIME


@dataclass(frozen=True)
class Scope:
    """One PROV instance, or with `each`, all the named graphs as an instance apiece."""

    default: bool = False
    listed: tuple[NamedNode, ...] = ()
    all_named: bool = False
    each: bool = False
    system: tuple[NamedNode, ...] = ()
    """Graphs that belong to the store and are never read."""
    default_is_union: bool = False
    default_name: NamedNode | None = None
    on_virtuoso: bool = False
    remote: bool = False

    @property
    def graph(self) -> GraphName | None:
        """The one named graph that this scope reads, if it is that simple."""
        return self.listed[0] if len(self.listed) == 1 else None

    def copied(self) -> "Scope":
        """This scope in a local copy, which keeps graphs apart only where the scope does."""
        listed = self.listed if self.graph else ()
        return Scope(default=not (self.each or listed), listed=listed, each=self.each)

    def reads(self, graph: GraphName | DefaultGraph) -> bool:
        if isinstance(graph, DefaultGraph):
            return self.default
        return graph in self.listed or ((self.each or self.all_named) and graph not in self.system)

    def pattern(self, triple: str, fresh: str) -> str:
        """A graph pattern that matches the triple pattern here. `fresh` is an unused variable."""
        if self.each:
            return self._in_any_graph("?graph", triple)
        places = [f"GRAPH {graph} {{ {triple} }}" for graph in self.listed]
        if self.all_named:
            places.append(self._in_any_graph(fresh, triple))
        if self.default and self.default_name:
            places.append(f"GRAPH {self.default_name} {{ {triple} }}")
        elif self.default and self.default_is_union:
            elsewhere = f"GRAPH {fresh}d {{ {triple} }}"
            places.append(f"{{ {triple} FILTER NOT EXISTS {{ {elsewhere} }} }}")
        elif self.default:
            places.append(f"{triple} .")
        if len(places) == 1:
            return places[0]
        return "{ " + " UNION ".join(f"{{ {place} }}" for place in places) + " }"

    def _in_any_graph(self, variable: str, triple: str) -> str:
        pattern = f"GRAPH {variable} {{ {triple} }}"
        # System graphs hold neither PROV nor OWL-Time, so only general patterns can match there.
        terms = set(re.findall("<([^>]*)>", triple) if self.system else ()) - {RDF.type.value}
        if not self.system or (terms and all(t.startswith((PROV.iri, TIME.iri)) for t in terms)):
            return pattern
        return f"{{ {pattern} FILTER({variable} NOT IN ({', '.join(map(str, self.system))})) }}"


def everything(graphs: Graphs) -> Scope:
    """All of the user's data as one graph."""
    return Scope(
        default=graphs.default or not graphs.named,
        all_named=bool(graphs.named),
        system=graphs.system,
        default_is_union=graphs.default_is_union,
        default_name=graphs.default_name,
        on_virtuoso=graphs.on_virtuoso,
        remote=graphs.remote,
    )


def scopes(graphs: Graphs, chosen: Sequence[str] = (), *, union: bool = False) -> list[Scope]:
    """The scopes that cover the chosen graphs, or all graphs if none is chosen."""
    bare = Scope(on_virtuoso=graphs.on_virtuoso, remote=graphs.remote)
    if chosen:
        listed = tuple(dict.fromkeys(_existing(graphs, iri) for iri in chosen))
        groups = [listed] if union else [(graph,) for graph in listed]
        return [replace(bare, listed=group) for group in groups]
    if union:
        return [everything(graphs)]
    found = []
    if graphs.default:
        found.append(replace(everything(graphs), all_named=False))
    if graphs.named:
        found.append(replace(bare, each=True, system=graphs.system))
    return found


def _existing(graphs: Graphs, iri: str) -> NamedNode:
    try:
        graph = NamedNode(iri)
    except ValueError as error:
        raise ConformanceError(f"the graph name '{iri}' is not an IRI: {error}") from error
    if graph not in graphs.named and graph not in graphs.system:
        some = ", ".join(sorted(map(str, graphs.named))[:3]) or "no named graph"
        raise ConformanceError(f"there is no graph {graph} with data in it. The source has {some}")
    return graph
