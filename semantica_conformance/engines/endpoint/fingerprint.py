"""Sums up an endpoint's statements, so that an edit made during a run is noticed."""

from collections import Counter
from collections.abc import Hashable, Sequence

from pyoxigraph import BlankNode, NamedNode

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.endpoint.paging import QueryRefused, number
from semantica_conformance.rdf.terms import Row
from semantica_conformance.rdf.vocabulary import XSD

_SUBJECT = 'IF(isBlank(?s), "", STR(?s))'
_OBJECT = (
    'IF(isLiteral(?o), CONCAT(STR(?o), " ", LANG(?o), COALESCE(STR(DATATYPE(?o)), "")), '
    'IF(isIRI(?o), STR(?o), ""))'
)
_GRAPH = 'COALESCE(STR(?g), "")'
_STATEMENT = f'CONCAT({_SUBJECT}, " ", STR(?p), " ", {_OBJECT}, " ", {_GRAPH})'


def take_fingerprint(source: Engine, graphs: Sequence[NamedNode], *, has_graphs: bool) -> Hashable:
    """A count and a checksum of each property's statements, and one of the blank nodes."""
    places = [f"GRAPH {graph} {{ ?s ?p ?o }} BIND({graph} AS ?g)" for graph in graphs]
    if not (places and has_graphs):
        places = ["?s ?p ?o", *["GRAPH ?g { ?s ?p ?o }"] * has_graphs]
    triples = " UNION ".join(f"{{ {place} }}" for place in places)
    try:
        rows = source.select(
            f"SELECT ?p (COUNT(*) AS ?n) ({_checksum(_STATEMENT)} AS ?sum) "
            f"(SUM(IF(isBlank(?s) || isBlank(?o), 1, 0)) AS ?blank) "
            f"WHERE {{ {triples} }} GROUP BY ?p"
        )
        if any(number(row.get("blank")) for row in rows):
            rows += source.select(_around_blank_nodes(triples))
        if all("sum" in row or not number(row.get("n")) for row in rows):
            return frozenset(Counter(frozenset(row.items()) for row in rows).items())
    except QueryRefused:  # not every store has MD5
        pass
    return _summed_here(source.select(f"SELECT ?g ?s ?p ?o WHERE {{ {triples} }}"))


def _checksum(text: str) -> str:
    # SPARQL cannot read hexadecimal, so the sum is over each hash's first decimal digits.
    return f'SUM({XSD.integer}(SUBSTR(CONCAT("1", REPLACE(MD5({text}), "[a-f]", "")), 1, 9)))'


def _around_blank_nodes(triples: str) -> str:
    """A blank node has no name to hash, so it is known by the statements that it is in."""
    ends = (
        f"{triples} FILTER(isBlank(?s) || isBlank(?o)) VALUES ?end {{ 1 2 }} "
        "BIND(IF(?end = 1, ?s, ?o) AS ?node) FILTER(isBlank(?node))"
    )
    each = f"SELECT ?node ({_checksum(_STATEMENT)} AS ?own) WHERE {{ {ends} }} GROUP BY ?node"
    return f"SELECT (COUNT(*) AS ?n) ({_checksum('STR(?own)')} AS ?sum) WHERE {{ {{ {each} }} }}"


def _summed_here(rows: Sequence[Row]) -> Hashable:
    sums: Counter[BlankNode | None] = Counter()
    for row in rows:
        named = hash(frozenset(item for item in row.items() if type(item[1]) is not BlankNode))
        for node in (None, *(term for term in row.values() if isinstance(term, BlankNode))):
            sums[node] += named
    return tuple(sorted(sums.values()))
