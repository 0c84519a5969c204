"""Lets metrics that share a query pay for it once."""

import threading
from collections import defaultdict
from collections.abc import Sequence

from semantica_conformance.engines.base import GraphName, Row, Source


class RememberingSource:
    def __init__(self, source: Source) -> None:
        self.name, self.prefixes, self.as_written = source.name, source.prefixes, source.as_written
        self.graphs, self.fingerprint = source.graphs, source.fingerprint
        self._source = source
        self._answers: dict[object, list[Row]] = {}
        self._locks: dict[object, threading.Lock] = defaultdict(threading.Lock)

    def select(self, query: str, *, default_graphs: Sequence[GraphName] | None = None) -> list[Row]:
        key = query, None if default_graphs is None else tuple(default_graphs)
        with self._locks[key]:
            if key not in self._answers:
                self._answers[key] = self._source.select(query, default_graphs=default_graphs)
            return self._answers[key]
