"""Makes a source of an rdflib Graph or Dataset."""

from collections.abc import Iterator
from typing import cast

import rdflib
from oxrdflib import OxigraphStore
from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.term import Node

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.terms import GraphName


def source_of(graph: rdflib.Graph) -> EmbeddedSource:
    """A graph that oxrdflib holds is read in place. Any other is copied."""
    is_dataset = isinstance(graph, rdflib.ConjunctiveGraph)
    prefixes = {prefix: str(namespace) for prefix, namespace in graph.namespaces()}
    is_named = not is_dataset and isinstance(graph.identifier, rdflib.URIRef)
    name = str(graph.identifier) if is_named else f"<rdflib.{type(graph).__name__}>"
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


# A subclass that overrides `triples` may show other statements than its store holds.
_PLAIN_TRIPLES = (rdflib.Graph.triples, rdflib.ConjunctiveGraph.triples, rdflib.Dataset.triples)


def _quads(graph: rdflib.Graph) -> Iterator[Quad]:
    is_dataset = isinstance(graph, rdflib.ConjunctiveGraph)
    is_aggregate = isinstance(graph, rdflib.graph.ReadOnlyGraphAggregate)
    for part in graph.store.contexts() if is_dataset and not is_aggregate else [graph]:
        home = DefaultGraph() if part is graph else _graph_name(part.identifier)
        for subject, predicate, value in part.triples((None, None, None)):
            ends = cast(tuple[NamedNode, NamedNode], (_term(subject), _term(predicate)))
            yield Quad(*ends, _term(value), home)


def _graph_name(identifier: Node) -> GraphName | DefaultGraph:
    is_default = identifier == DATASET_DEFAULT_GRAPH_ID
    return DefaultGraph() if is_default else cast(GraphName, _term(identifier))


def _term(node: Node) -> NamedNode | BlankNode | Literal:
    if isinstance(node, rdflib.Literal):
        datatype = NamedNode(node.datatype) if node.datatype else None
        return Literal(str(node), datatype=datatype, language=node.language)
    try:
        return BlankNode(str(node)) if isinstance(node, rdflib.BNode) else NamedNode(str(node))
    except ValueError as error:
        if isinstance(node, rdflib.BNode):  # rdflib takes any text as a label
            return BlankNode("b" + str(node).encode().hex())
        raise ValueError(f"<{node}>: {error}") from error
