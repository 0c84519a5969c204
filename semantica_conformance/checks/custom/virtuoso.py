"""Keeps Virtuoso's optimiser from deciding what it would decide wrongly.

It answers nested subqueries with rows missing, VALUES inside UNION can crash it, and asked of
several graphs at once it may join one graph's statements to another's. For such a constraint, the
statements that it reads are fetched and it is decided here.
"""

from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad

from semantica_conformance.checks.scope import Scope
from semantica_conformance.engines.base import Graphs, Source
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.progress import doing
from semantica_conformance.rdf.vocabulary import SC, XSD
from semantica_conformance.shacl import Constraint
from semantica_conformance.shacl.targets import ANY_PROPERTY
from semantica_conformance.sparql.patterns import parsed


def excerpt(
    source: Source, graphs: Graphs, scope: Scope, constraints: Iterable[Constraint]
) -> EmbeddedSource:
    """The statements in scope whose properties the constraints read, each in its own graph."""
    predicates = {
        atom.predicate
        for constraint in constraints
        for query in (constraint.query, constraint.doubts or "")
        for atom in parsed(query).atoms()
        if atom.predicate != ANY_PROPERTY
    }
    is_closed = any(isinstance(predicate, str) for predicate in predicates)
    copy = EmbeddedSource(name=source.name)
    for predicate in ["?p"] if is_closed else predicates:
        doing("Fetching the statements that the shapes read")
        copy.add(_statements(source, scope, predicate))
    if scope.each:
        # A graph with none of them can still lack what a listed focus node must have.
        copy.add(Quad(BlankNode(), SC.inScope, BlankNode(), graph) for graph in graphs.named)
    return copy


def _statements(source: Source, scope: Scope, predicate: object) -> Iterator[Quad]:
    pattern = scope.pattern(f"?s {predicate} ?o", "?g")
    columns = "?graph " * scope.each + "?p " * (predicate == "?p")
    query = f"SELECT {columns}?s ?o (DATATYPE(?o) AS ?datatype) WHERE {{ {pattern} }}"
    home = scope.listed[0] if scope.listed else DefaultGraph() if scope.default else SC.merged
    for row in source.select(query):
        value = row["o"]
        if isinstance(value, Literal) and row.get("datatype") == XSD.boolean:
            value = Literal(value.value, datatype=XSD.boolean)  # it is sent as an integer
        subject, verb, graph = row["s"], row.get("p", predicate), row.get("graph", home)
        assert isinstance(subject, NamedNode | BlankNode) and isinstance(verb, NamedNode)
        assert isinstance(graph, NamedNode | BlankNode | DefaultGraph)
        yield Quad(subject, verb, value, graph)
