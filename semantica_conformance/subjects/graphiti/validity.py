"""Track 2.1 on Graphiti: each fact is an edge, found by its full-text search with date filters."""

from collections.abc import Sequence
from datetime import datetime

from semantica_conformance.subjects import Api
from semantica_conformance.subjects.graphiti.graph import Graph, edge
from semantica_conformance.tracks.validity_2_1.protocol import TimedFact


class FullTextSearch:
    async def index_facts(self, facts: Sequence[TimedFact]) -> None:
        self._graph = graph = Graph()
        ends = await graph.add_entity("subject"), await graph.add_entity("object")
        for fact in facts:
            made = edge(ends, fact.text, fact.valid_from, fact.valid_until)
            made.uuid = fact.id
            await made.save(graph.driver)
        graph.index()

    async def retrieve_facts(self, question: str, at: datetime, limit: int) -> list[str]:
        return [hit.uuid for hit in await self._graph.search(question, at, limit)]


APIS = (Api(FullTextSearch),)
