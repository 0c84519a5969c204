"""Fetches from Virtuoso the statements that a check reads, so that it can be decided here."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from pyoxigraph import BlankNode, NamedNode, Quad

from semantica_conformance.checks.scope import Scope
from semantica_conformance.engines.base import GraphName, Row, Source, Term
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.endpoint.paging import number
from semantica_conformance.engines.endpoint.results import VIRTUOSO_NODE
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.progress import doing

MOST_COPIED = 2_000_000
"""The most statements that one check may fetch."""

_NODES_PER_QUERY = 500


class Copier:
    def __init__(self, source: Source, scope: Scope) -> None:
        self._source, self._scope = source, scope
        self._whole = EmbeddedSource(as_written=True)
        self._copied: set[Term] = set()
        self._lock = threading.Lock()

    def whole(self, properties: set[Term]) -> EmbeddedSource:
        """A copy that holds every statement with one of the properties."""
        with self._lock:
            if missing := properties - self._copied:
                where = self._where(missing)
                [count] = self._source.select(f"SELECT (COUNT(*) AS ?n) {where}")
                if (size := number(count.get("n"))) > MOST_COPIED:
                    raise IncompleteAnswer(
                        f"Virtuoso cannot decide it, and the {size:,} statements that it reads are "
                        f"more than the {MOST_COPIED:,} that may be fetched"
                    )
                doing(f"Fetching {size:,} statements for a check that Virtuoso cannot decide")
                self._whole.add(self._quads(where))
                self._copied |= missing
        return self._whole

    def around(self, rows: Sequence[Row], properties: set[Term]) -> EmbeddedSource:
        """A copy of the statements that touch the rows' nodes, or are about their neighbours."""
        nodes = {term for row in rows for name, term in row.items() if name != "graph"}
        graphs = ", ".join(sorted({str(row["graph"]) for row in rows if "graph" in row}))
        in_graphs = f"FILTER(?graph IN ({graphs}))" if graphs else ""

        def touching(end: str, terms: Iterable[Term]) -> Iterator[Quad]:
            names = sorted(
                f"<{VIRTUOSO_NODE}{term.value}>" if isinstance(term, BlankNode) else str(term)
                for term in terms
                if isinstance(term, NamedNode | BlankNode)
            )
            for start in range(0, len(names), _NODES_PER_QUERY):
                test = f"FILTER({end} IN ({', '.join(names[start : start + _NODES_PER_QUERY])}))"
                yield from self._quads(self._where(properties, f"{test} {in_graphs}"))

        near = [*touching("?s", nodes), *touching("?o", nodes)]
        neighbours = {end for quad in near for end in (quad.subject, quad.object)} - nodes
        copy = EmbeddedSource(as_written=True)
        copy.add([*near, *touching("?s", neighbours)])
        return copy

    def _where(self, properties: set[Term], test: str = "") -> str:
        listed = ", ".join(sorted(map(str, properties)))
        return (
            f"WHERE {{ {self._scope.pattern(f'?s ?p ?o FILTER(?p IN ({listed}))', '?g')} {test} }}"
        )

    def _quads(self, where: str) -> list[Quad]:
        return [
            Quad(
                cast(NamedNode, row["s"]),
                cast(NamedNode, row["p"]),
                row["o"],
                cast(GraphName | None, row.get("graph", self._scope.graph)),
            )
            for row in self._source.select(f"SELECT {'?graph ' * self._scope.each}?s ?p ?o {where}")
        ]
