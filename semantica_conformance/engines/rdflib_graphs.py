"""Makes a source of an rdflib Graph or Dataset."""

from collections.abc import Iterator
from typing import cast

import rdflib
from oxrdflib import OxigraphStore
from pyoxigraph import DefaultGraph, NamedNode, Quad
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.term import Node

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.held import Held
from semantica_conformance.rdf.rdflib_terms import from_rdflib
from semantica_conformance.rdf.terms import GraphName


def source_of(graph: rdflib.Graph) -> EmbeddedSource:
    """A graph that oxrdflib holds is read in place. Any other is copied."""
    is_dataset = isinstance(graph, rdflib.ConjunctiveGraph)
    name, prefixes = _name(graph), _prefixes(graph)
    try:
        if isinstance(graph.store, OxigraphStore) and type(graph).triples in _PLAIN_TRIPLES:
            only_graph = None if is_dataset else _graph_name(graph.identifier)
            store = graph.store._inner  # oxrdflib has no public way to its pyoxigraph.Store
            return EmbeddedSource(store, name=name, prefixes=prefixes, only_graph=only_graph)
        source = EmbeddedSource(name=name, prefixes=prefixes, as_written=True)
        source.add(_quads(graph))
    except (TypeError, ValueError) as error:
        raise ConformanceError(f"{name} is not valid RDF: {error}") from error
    return source


def held_graph(graph: rdflib.Graph) -> Held:
    """For shapes and ontologies."""

    def statements(declared: Declarations) -> Iterator[Quad]:
        declared.prefixes.update(_prefixes(graph))
        try:
            yield from _quads(graph)
        except (TypeError, ValueError) as error:
            raise ConformanceError(f"{_name(graph)} is not valid RDF: {error}") from error

    return Held(_name(graph), statements=statements)


def _name(graph: rdflib.Graph) -> str:
    is_dataset = isinstance(graph, rdflib.ConjunctiveGraph)
    is_named = not is_dataset and isinstance(graph.identifier, rdflib.URIRef)
    return str(graph.identifier) if is_named else f"<rdflib.{type(graph).__name__}>"


def _prefixes(graph: rdflib.Graph) -> dict[str, str]:
    return {prefix: str(namespace) for prefix, namespace in graph.namespaces()}


# A subclass that overrides `triples` may show other statements than its store holds.
_PLAIN_TRIPLES = (rdflib.Graph.triples, rdflib.ConjunctiveGraph.triples, rdflib.Dataset.triples)


def _quads(graph: rdflib.Graph) -> Iterator[Quad]:
    is_dataset = isinstance(graph, rdflib.ConjunctiveGraph)
    is_aggregate = isinstance(graph, rdflib.graph.ReadOnlyGraphAggregate)
    for part in graph.store.contexts() if is_dataset and not is_aggregate else [graph]:
        home = DefaultGraph() if part is graph else _graph_name(part.identifier)
        for subject, predicate, value in part.triples((None, None, None)):
            ends = cast(tuple[NamedNode, NamedNode], (from_rdflib(subject), from_rdflib(predicate)))
            yield Quad(*ends, from_rdflib(value), home)


def _graph_name(identifier: Node) -> GraphName | DefaultGraph:
    is_default = identifier == DATASET_DEFAULT_GRAPH_ID
    return DefaultGraph() if is_default else cast(GraphName, from_rdflib(identifier))
