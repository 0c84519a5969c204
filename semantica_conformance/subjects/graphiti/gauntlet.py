"""The gauntlet on Graphiti: a key is a pair of entities, and each value an edge between them."""

from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from graphiti_core.edges import EntityEdge
from graphiti_core.nodes import EpisodeType, EpisodicNode
from graphiti_core.search.search_utils import edge_bfs_search
from graphiti_core.utils.datetime_utils import ensure_utc
from graphiti_core.utils.maintenance.edge_operations import resolve_extracted_edge

from semantica_conformance.subjects import Api
from semantica_conformance.subjects.graphiti.graph import GROUP, Graph, edge, holding
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key, Traits

_ALL = 10_000  # the protocol has no limit, and Graphiti needs one


class _Contradicting(NamedTuple):
    """Stands for the language model, which says of a key's facts that each contradicts the new."""

    facts: int

    async def generate_response(self, *_: object, **__: object) -> dict[str, list[int]]:
        return {"duplicate_facts": [], "contradicted_facts": list(range(self.facts))}


class TemporalEdges:
    # Graphiti's deletes erase an edge at every transaction time, by design.
    traits = Traits(
        tick=timedelta(microseconds=1),
        wall_clock=True,
        unsupported=frozenset({Feature.DELETE, Feature.DELETE_PORTION}),
    )

    def __init__(self) -> None:
        self._scratch = TemporaryDirectory()
        self._path = str(Path(self._scratch.name, "graph"))
        self._graph = Graph(self._path)
        self._graph.index()
        self._entities: dict[Key, tuple[str, str]] = {}

    async def put(
        self, key: Key, value: str, start: datetime, end: datetime | None, at: datetime
    ) -> None:
        """As `add_triplet` does, but with all the key's edges where it searches for ten."""
        graph = self._graph
        if key not in self._entities:
            self._entities[key] = await graph.add_entity(key[0]), await graph.add_entity(key[1])
        ends, related = self._entities[key], await self._edges(key)
        episode = EpisodicNode(
            name="",
            group_id=GROUP,
            source=EpisodeType.text,
            source_description="",
            content="",
            valid_at=start,
        )
        resolved, invalidated, _ = await resolve_extracted_edge(
            _Contradicting(len(related)), edge(ends, value, start, end), related, [], episode
        )
        for changed in (resolved, *invalidated):
            await changed.save(graph.driver)

    async def as_of(self, key: Key, known: datetime) -> list[str]:
        # An edge that has expired is still believed, for the part of its period that is left.
        return [each.fact for each in await self._edges(key) if _is_by(each.created_at, known)]

    async def valid_at(self, key: Key, valid: datetime) -> list[str]:
        origin = list(self._entities.get(key, ())[:1])
        found = await edge_bfs_search(self._graph.driver, origin, 1, holding(valid), limit=_ALL)
        return [each.fact for each in found]

    async def bitemporal(self, key: Key, known: datetime, valid: datetime) -> list[str]:
        # An edge's end is known from when it expired or was made, which no date filter can say.
        return [
            each.fact
            for each in await self._edges(key)
            if _is_by(each.created_at, known) and _is_by(each.valid_at, valid)
            if not _is_by(each.invalid_at, valid)
            or not _is_by(each.expired_at or each.created_at, known)
        ]

    async def recall(self, words: str, now: datetime) -> list[str]:
        return [hit.fact for hit in await self._graph.search(words, now, _ALL)]

    def restart(self) -> None:
        self._graph.close()
        self._graph = Graph(self._path)

    def close(self) -> None:
        self._graph.close()
        self._scratch.cleanup()

    async def _edges(self, key: Key) -> list[Any]:
        if key not in self._entities:
            return []
        return list(await EntityEdge.get_between_nodes(self._graph.driver, *self._entities[key]))


def _is_by(stamp: datetime | None, instant: datetime) -> bool:
    return stamp is not None and bool(ensure_utc(stamp) <= instant)


APIS = (Api(TemporalEdges),)
