"""Finds out which graphs an endpoint keeps."""

from collections.abc import Sequence
from dataclasses import replace

from pyoxigraph import BlankNode, Literal, NamedNode

from semantica_conformance.engines.base import GraphName, Graphs, Source
from semantica_conformance.engines.endpoint.paging import QueryRefused, number
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.vocabulary import PROV, TIME

_JENA_DEFAULT = NamedNode("urn:x-arq:DefaultGraph")
_VIRTUOSO_SCHEMA = NamedNode("http://www.openlinksw.com/schemas/virtrdf#")
_VIRTUOSO_OWN = {
    _VIRTUOSO_SCHEMA.value,
    "http://localhost:8890/DAV/",
    "http://localhost:8890/sparql",
    "http://localuriqaserver/sparql",
    "http://www.w3.org/2002/07/owl#",
    "http://www.w3.org/ns/ldp#",
    "urn:activitystreams-owl:map",
    "urn:core:services:sparql",
}

_DEFAULT = "?s ?p ?o"
_NAMED = "GRAPH ?g { ?s ?p ?o }"
_BEHIND_THE_UNION = f"GRAPH {_JENA_DEFAULT} {{ ?s ?p ?o }}"


def survey_graphs(source: Source) -> Graphs:
    """SPARQL does not say what an endpoint's default graph is, so its triples must."""
    # With SELECT DISTINCT ?g, Virtuoso 7.2.5 can loop for ever.
    rows = source.select(f"SELECT ?g (COUNT(*) AS ?n) WHERE {{ {_NAMED} }} GROUP BY ?g")
    graphs = [g for row in rows if isinstance(g := row.get("g"), NamedNode | BlankNode)]
    has_schema = _VIRTUOSO_SCHEMA in graphs
    on_virtuoso = _is_virtuoso(source, has_schema=has_schema)
    system = _system_graphs(source, graphs) if on_virtuoso and has_schema else ()
    named = tuple(graph for graph in graphs if graph not in system)

    def holds(pattern: str) -> bool:
        return bool(source.select(f"SELECT ?p WHERE {{ {pattern} }} LIMIT 1"))

    found = Graphs(named, default=False, system=system, on_virtuoso=on_virtuoso, remote=True)
    if found.on_virtuoso and _size(source, _DEFAULT) == sum(number(row.get("n")) for row in rows):
        return replace(found, default_is_union=True)
    served = holds(_DEFAULT)
    is_union = not (named and holds(f"{_NAMED} FILTER NOT EXISTS {{ {_DEFAULT} }}"))
    if is_union and (named or not served) and holds(_BEHIND_THE_UNION):
        return replace(found, default=True, default_name=_JENA_DEFAULT)
    if not (named and is_union):
        return replace(found, default=served)
    more = holds(f"{_DEFAULT} FILTER NOT EXISTS {{ {_NAMED} }}")
    return replace(found, default=more, default_is_union=True)


def _is_virtuoso(source: Source, *, has_schema: bool) -> bool:
    """Its graphs prove nothing: they may be hidden, or have been copied to another store."""

    def is_one(expression: str) -> bool:
        rows = source.select(f"SELECT ({expression} AS ?one) WHERE {{}}")
        return [row.get("one") for row in rows] == [Literal(1)]

    if is_one("1 < 2"):  # it alone answers a comparison with a number
        return True
    try:
        return has_schema and is_one('<bif:length>("x")')
    except QueryRefused:
        return False


def _system_graphs(source: Source, graphs: Sequence[GraphName]) -> tuple[NamedNode, ...]:
    """Virtuoso's own graphs, except those into which PROV or OWL-Time data has been loaded."""
    own = [g for g in graphs if isinstance(g, NamedNode) and g.value in _VIRTUOSO_OWN]
    is_checked = " || ".join(
        f'STRSTARTS(STR({term}), "{namespace.iri}")'
        for term in ("?p", "?o")
        for namespace in (PROV, TIME)
    )
    rows = source.select(
        f"SELECT ?g (COUNT(*) AS ?n) WHERE {{ {_NAMED} FILTER(?g IN ({', '.join(map(str, own))})) "
        f"FILTER({is_checked}) }} GROUP BY ?g"
    )
    used = {row.get("g") for row in rows}
    return tuple(graph for graph in own if graph not in used)


def _size(source: Source, pattern: str) -> int:
    rows = source.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {pattern} }}")
    if len(rows) != 1:
        raise IncompleteAnswer("the endpoint did not count its triples")
    return number(rows[0].get("n"))
