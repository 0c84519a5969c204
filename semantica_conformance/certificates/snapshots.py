"""Reads each source once, into a digest and a private store, so that both hold the same data."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import Literal, Quad

from semantica_conformance.certificates import relative_iris
from semantica_conformance.certificates.digests import Digest, Digester
from semantica_conformance.certificates.model import Kind, Part
from semantica_conformance.checks.scope import scopes
from semantica_conformance.engines.base import Source
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.gathering import Input, gather
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.inputs.reading import Document
from semantica_conformance.progress import doing
from semantica_conformance.rdf.vocabulary import SC, XSD
from semantica_conformance.reasoning.entailment import APPLIED_AXIOMS


class Snapshot(NamedTuple):
    source: EmbeddedSource
    part: Part


def take_snapshots(
    sources: Sequence[Input],
    endpoint: str | Endpoint | None,
    graphs: Sequence[str],
    kind: str | None,
    input_format: str | None,
    contexts: Mapping[str, str | Path] | None,
) -> list[Snapshot]:
    digests: list[Digest] = []

    class DigestedDocument(Document):
        def quads(self) -> Iterator[Quad]:
            moves = relative_iris.moves_back_to((self.path or Path("stdin")).absolute())
            self.base = relative_iris.FIXED_BASE
            digester = Digester(self.name)
            for quad in super().quads():
                is_relative = relative_iris.SCHEME in digester.add(quad)
                yield relative_iris.moved(quad, moves) if is_relative else quad
            doing(f"Digesting {self.name}")
            digests.append(digester.digest())

    def reader(path: str | os.PathLike[str]) -> Document:
        return DigestedDocument(os.fspath(path), input_format=input_format, contexts=contexts)

    snapshots = []
    for pending in gather(sources, endpoint=endpoint, reader=reader):
        source = pending.open()
        if digests:
            assert isinstance(source, EmbeddedSource)
            snapshots.append(Snapshot(source, Part(*digests.pop(), source.name)))
        elif isinstance(source, EmbeddedSource):
            snapshots.append(_copy(source, source.quads()))
        else:
            # A run is judged with its export and its fellows, which are in other graphs.
            needed = () if is_evidence(source, graphs, kind) else graphs
            snapshots.append(_copy(source, _downloaded(source, needed)))
    return snapshots


def is_evidence(source: Source, graphs: Sequence[str], kind: str | None) -> bool:
    """Unless `kind` says, it is if the chosen graphs hold a run."""
    if kind is not None:
        return kind == Kind.EVIDENCE
    [scope] = scopes(source.graphs(), graphs, union=True)
    runs = scope.pattern(f"?run a {SC.Run}", "?g")
    return bool(source.select(f"SELECT ?run WHERE {{ {runs} }} LIMIT 1"))


def _copy(source: Source, quads: Iterable[Quad]) -> Snapshot:
    digester = Digester(source.name)

    def digested() -> Iterator[Quad]:
        for quad in quads:
            digester.add(quad)
            yield quad

    copy = EmbeddedSource(name=source.name, prefixes=source.prefixes, as_written=True)
    copy.add(digested())
    return Snapshot(copy, Part(*digester.digest(), source.name))


def _downloaded(source: Source, chosen: Sequence[str]) -> Iterator[Quad]:
    """What checks would read, from one answer, as a server may relabel blank nodes in each."""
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
    # Axioms apply from every graph, not only from the chosen ones.
    branches += [
        f"{place} BIND ({axiom} AS ?p)"
        for axiom in (APPLIED_AXIOMS if listed else ())
        for place in everywhere(axiom)
    ]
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
