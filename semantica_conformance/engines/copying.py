"""Reads out all the statements of a source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pyoxigraph import Literal, Quad

from semantica_conformance.checks.scope import scopes
from semantica_conformance.engines.base import Source
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.progress import doing
from semantica_conformance.rdf.vocabulary import RDF, XSD


def statements(
    source: Source, chosen: Sequence[str] = (), everywhere: Sequence[str] = ()
) -> Iterator[Quad]:
    """Of an endpoint, only the `chosen` graphs if any are.

    From the other graphs come the statements whose property or class begins as one in `everywhere`.
    """
    if isinstance(source, EmbeddedSource):
        return source.quads()
    return _downloaded(source, chosen, everywhere)


def _downloaded(source: Source, chosen: Sequence[str], starts: Sequence[str]) -> Iterator[Quad]:
    """From one answer, as a server may relabel blank nodes in each."""
    doing(f"Downloading {source.name}")
    graphs = source.graphs()
    [whole] = scopes(graphs, union=True)
    listed = scopes(graphs, chosen, union=True)[0].listed
    before = source.fingerprint(listed)

    def everywhere(predicate: object) -> list[str]:
        triple = f"?s {predicate} ?o"
        default = replace(whole, all_named=False).pattern(triple, "?other")
        return [f"GRAPH ?g {{ {triple} }}", *[default] * whole.default]

    branches = [f"GRAPH {graph} {{ ?s ?p ?o }} BIND ({graph} AS ?g)" for graph in listed]
    term = f"STR(IF(?p = {RDF.type}, ?o, ?p))"
    test = " || ".join(f"STRSTARTS({term}, {Literal(start)})" for start in starts)
    branches += [f"{place} FILTER({test})" for place in everywhere("?p") if listed and starts]
    pattern = " UNION ".join(f"{{ {branch} }}" for branch in branches or everywhere("?p"))
    exact = " (STR(?o) AS ?text) (DATATYPE(?o) AS ?datatype)" * graphs.on_virtuoso
    rows: list[dict[str, Any]] = source.select(f"SELECT ?g ?s ?p ?o{exact} WHERE {{ {pattern} }}")
    if source.fingerprint(listed) != before:
        raise IncompleteAnswer(f"{source.name} changed while it was being read")
    for row in rows:
        if (graph := row.get("g")) in listed or graph not in graphs.system:
            value = row["o"]
            # Virtuoso sends a boolean as an integer, and rounds a double to six digits.
            if row.get("datatype") in (XSD.boolean, XSD.double, XSD.float):
                value = Literal(row["text"].value, datatype=row["datatype"])
            yield Quad(row["s"], row["p"], value, graph)
