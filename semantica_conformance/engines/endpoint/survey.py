"""Finds out which graphs an endpoint keeps."""

from dataclasses import replace
from functools import partial

from pyoxigraph import BlankNode, NamedNode, Variable

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.endpoint.paging import number
from semantica_conformance.engines.scope import Graphs
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.terms import GraphName
from semantica_conformance.rdf.vocabulary import RDF, RDFS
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

_DEFAULT = "?s ?p ?o"
_NAMED = "GRAPH ?g { ?s ?p ?o }"
# RDFS entails it of any graph, and no vocabulary states it.
_INFERRED = f"{RDF.type} ?p {RDF.type} FILTER(?p = {RDFS.subPropertyOf})"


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


def holds_triples(source: Engine, pattern: str = _DEFAULT) -> bool:
    return bool(source.select(f"SELECT ?p WHERE {{ {pattern} }} LIMIT 1"))


def survey_graphs(source: Engine, shown: tuple[GraphName, ...], hidden: NamedNode) -> Graphs:
    """SPARQL does not say what an endpoint's default graph is, so its triples must."""
    holds = partial(holds_triples, source)
    named = tuple(graph for graph in shown if graph != hidden)
    served = holds(_DEFAULT)
    is_union = not (named and holds(f"{_NAMED} FILTER NOT EXISTS {{ {_DEFAULT} }}"))
    if is_union and (named or not served) and holds(f"GRAPH {hidden} {{ {_DEFAULT} }}"):
        system = (hidden,) if hidden in shown else ()
        found = Graphs(named, default=True, system=system, default_name=hidden)
    elif named and is_union:
        more = holds(f"{_DEFAULT} FILTER NOT EXISTS {{ {_NAMED} }}")
        found = Graphs(named, default=more, default_is_union=True)
    else:
        found = Graphs(named, default=served)
    return replace(found, default_is_inferred=bool(named) and found.default and holds(_INFERRED))
