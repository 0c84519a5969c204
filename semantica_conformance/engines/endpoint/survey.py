"""Finds out which graphs an endpoint keeps."""

from pyoxigraph import BlankNode, NamedNode, Variable

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.endpoint.paging import number
from semantica_conformance.engines.scope import Graphs
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.terms import GraphName
from semantica_conformance.sparql.printer import printed
from semantica_conformance.sparql.tree import (
    Aggregate,
    Atom,
    Bind,
    Expression,
    Filter,
    Graph,
    O,
    P,
    S,
    Select,
    group,
)

G = Variable("g")

_JENA_DEFAULT = NamedNode("urn:x-arq:DefaultGraph")
_DEFAULT = "?s ?p ?o"
_NAMED = "GRAPH ?g { ?s ?p ?o }"
_BEHIND_THE_UNION = f"GRAPH {_JENA_DEFAULT} {{ ?s ?p ?o }}"


def graph_sizes(source: Engine, *tests: Expression) -> dict[GraphName, int]:
    """Each named graph, with how many of its triples meet the tests."""
    # With SELECT DISTINCT ?g, some stores can loop for ever.
    size = Bind(Aggregate("COUNT", None), Variable("n"))
    where = group(Graph(G, group(Atom(S, P, O))), *map(Filter, tests))
    rows = source.select(printed(Select((G, size), where, group_by=(G,))))
    return {
        graph: number(row.get("n"))
        for row in rows
        if isinstance(graph := row.get("g"), NamedNode | BlankNode)
    }


def default_size(source: Engine) -> int:
    rows = source.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {_DEFAULT} }}")
    if len(rows) != 1:
        raise IncompleteAnswer("the endpoint did not count its triples")
    return number(rows[0].get("n"))


def survey_graphs(source: Engine, named: tuple[GraphName, ...]) -> Graphs:
    """SPARQL does not say what an endpoint's default graph is, so its triples must."""

    def holds(pattern: str) -> bool:
        return bool(source.select(f"SELECT ?p WHERE {{ {pattern} }} LIMIT 1"))

    served = holds(_DEFAULT)
    is_union = not (named and holds(f"{_NAMED} FILTER NOT EXISTS {{ {_DEFAULT} }}"))
    if is_union and (named or not served) and holds(_BEHIND_THE_UNION):
        return Graphs(named, default=True, default_name=_JENA_DEFAULT)
    if not (named and is_union):
        return Graphs(named, default=served)
    more = holds(f"{_DEFAULT} FILTER NOT EXISTS {{ {_NAMED} }}")
    return Graphs(named, default=more, default_is_union=True)
