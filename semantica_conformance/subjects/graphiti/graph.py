"""Facts as Graphiti's edges, and times as its date filters."""

import warnings
from datetime import datetime
from typing import Any

import kuzu
from graphiti_core.driver.kuzu_driver import KuzuDriver
from graphiti_core.edges import EntityEdge
from graphiti_core.graph_queries import get_fulltext_indices
from graphiti_core.nodes import EntityNode
from graphiti_core.search.search_filters import DateFilter, SearchFilters
from graphiti_core.search.search_utils import edge_fulltext_search
from graphiti_core.utils.datetime_utils import utc_now

GROUP = "facts"


class Graph:
    def __init__(self, path: str = ":memory:") -> None:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self.driver = KuzuDriver(path)

    def index(self) -> None:
        """Graphiti has the statement for the index that its search needs, but never runs it."""
        [statement] = (s for s in get_fulltext_indices(self.driver.provider) if "edge_name" in s)
        with kuzu.Connection(self.driver.db) as connection:
            connection.execute(statement)

    async def add_entity(self, name: str) -> str:
        entity = EntityNode(name=name, group_id=GROUP)
        await entity.save(self.driver)
        return str(entity.uuid)

    async def search(self, words: str, at: datetime, limit: int) -> list[Any]:
        return list(await edge_fulltext_search(self.driver, words, holding(at), None, limit))

    def close(self) -> None:
        """Graphiti's own `close` leaves this to the garbage collector."""
        self.driver.client.close()
        self.driver.db.close()


def edge(ends: tuple[str, str], fact: str, start: datetime | None, end: datetime | None) -> Any:
    return EntityEdge(
        source_node_uuid=ends[0],
        target_node_uuid=ends[1],
        group_id=GROUP,
        name="",
        fact=fact,
        valid_at=start,
        invalid_at=end,
        created_at=utc_now(),
    )


def holding(instant: datetime) -> Any:
    """The filters for edges that are valid at that time. Either bound may be open."""

    def bound(operator: str) -> list[list[Any]]:
        dated = DateFilter(date=instant, comparison_operator=operator)
        return [[dated], [DateFilter(comparison_operator="IS NULL")]]

    return SearchFilters(valid_at=bound("<="), invalid_at=bound(">"))
