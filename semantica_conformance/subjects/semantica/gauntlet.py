"""Semantica's temporal facts. It has no store: the caller stamps facts, and it filters them.

A write supersedes each current fact that it overlaps, whole, as `apply_revision` does. The
library has no operation that splits a fact, and this adapter does not supply one.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from semantica_conformance.subjects import Api, Unsupported
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key, Traits

Fact = dict[str, Any]


class TemporalFacts:
    traits = Traits(tick=timedelta(seconds=1), unsupported=frozenset({Feature.DELETE_PORTION}))

    def __init__(self) -> None:
        from semantica.kg import TemporalGraphQuery

        self._query = TemporalGraphQuery(temporal_granularity="second")
        # One graph for each key, since every query copies and scans the graph it is given.
        self._facts: defaultdict[str, list[Fact]] = defaultdict(list)
        self._last_write: datetime | None = None

    def put(
        self, key: Key, value: str, start: datetime, end: datetime | None, at: datetime
    ) -> None:
        for fact in self._current(key):
            first, last = fact["valid_from"], fact["valid_until"]
            if (not end or datetime.fromisoformat(first) < end) and (
                not last or start < datetime.fromisoformat(last)
            ):
                fact["superseded_at"] = at.isoformat()
        facts = self._facts[repr(key)]
        facts.append(
            {
                "id": f"{key!r} {len(facts)}",
                "source": repr(key),
                "type": "has_value",
                "target": value,
                "valid_from": start.isoformat(),
                "valid_until": end and end.isoformat(),
                "recorded_at": at.isoformat(),
            }
        )
        self._last_write = at

    def delete(self, key: Key, at: datetime) -> None:
        for fact in self._current(key):
            fact["superseded_at"] = at.isoformat()
        self._last_write = at

    def delete_portion(self, key: Key, start: datetime, end: datetime | None, at: datetime) -> None:
        raise Unsupported("Semantica cannot split a fact")

    def as_of(self, key: Key, known: datetime) -> list[str]:
        return _values(self._believed(key, known))

    def valid_at(self, key: Key, valid: datetime) -> list[str]:
        return self.bitemporal(key, self._last_write or valid, valid)

    def bitemporal(self, key: Key, known: datetime, valid: datetime) -> list[str]:
        believed = self._believed(key, known)
        return _values(self._query.reconstruct_at_time(believed, valid, time_axis="valid"))

    def recall(self, words: str, now: datetime) -> list[str]:
        from semantica.context import ContextGraph, ContextRetriever, TemporalGraphRetriever

        graph, facts = ContextGraph(), self._every_fact()
        for fact in facts:
            names = ("valid_from", "valid_until", "recorded_at", "superseded_at")
            times = {name: fact[name] for name in names if fact.get(name)}
            graph.add_node(fact["id"], "fact", fact["target"], **times)
        retriever = TemporalGraphRetriever(ContextRetriever(knowledge_graph=graph))
        hits = retriever.retrieve(words, at_time=now, max_results=len(facts) + 1)
        return [hit.content for hit in hits]

    def restart(self) -> None:
        from semantica.kg.temporal_query import TemporalVersionManager

        with TemporaryDirectory() as folder:
            path = str(Path(folder, "versions.db"))
            TemporalVersionManager(storage_path=path).create_snapshot(
                {"entities": [], "relationships": self._every_fact()},
                "saved",
                "gauntlet@example.org",
                "Before a restart",
            )
            saved = TemporalVersionManager(storage_path=path).get_version("saved")
        self._facts.clear()
        for fact in saved["relationships"]:
            self._facts[fact["source"]].append(fact)

    def close(self) -> None:
        """Nothing is kept outside memory."""

    def _every_fact(self) -> list[Fact]:
        return [fact for facts in self._facts.values() for fact in facts]

    def _current(self, key: Key) -> list[Fact]:
        return [fact for fact in self._facts[repr(key)] if not fact.get("superseded_at")]

    def _believed(self, key: Key, known: datetime) -> Any:
        graph = {"entities": [], "relationships": self._facts[repr(key)]}
        return self._query.reconstruct_at_time(graph, known, time_axis="transaction")


def _values(graph: dict[str, list[Fact]]) -> list[str]:
    return [fact["target"] for fact in graph["relationships"]]


APIS = (Api(TemporalFacts),)
