"""Six faults of Graphiti 0.31.2 on Kuzu. Needs: pip install "graphiti-core[kuzu]==0.31.2" httpx"""

import asyncio
import os
from datetime import UTC, datetime, timedelta, timezone
from types import SimpleNamespace

os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"

import kuzu
from graphiti_core.driver.kuzu_driver import KuzuDriver
from graphiti_core.edges import EntityEdge
from graphiti_core.graph_queries import get_fulltext_indices
from graphiti_core.nodes import EntityNode
from graphiti_core.search.search_filters import DateFilter, SearchFilters
from graphiti_core.search.search_utils import edge_fulltext_search
from graphiti_core.utils.maintenance.edge_operations import (
    resolve_edge_contradictions,
    resolve_extracted_edge,
)

NOW = datetime(2020, 1, 1, tzinfo=UTC)
ONE, OTHER = (EntityNode(name=name, group_id="g") for name in "ab")


def day(number):
    return None if number is None else NOW + timedelta(days=number)


def fact(text, start, end=None):
    ends = {"source_node_uuid": ONE.uuid, "target_node_uuid": OTHER.uuid}
    period = {"valid_at": day(start), "invalid_at": day(end)}
    return EntityEdge(group_id="g", name="", fact=text, created_at=NOW, **ends, **period)


async def main():
    # A correction that begins with the old fact, or before it, does not end it.
    assert resolve_edge_contradictions(fact("B", 0), [fact("A", 0)]) == []

    # A bounded correction ends the old fact for good, and overwrites its end in place.
    [old] = resolve_edge_contradictions(fact("B", 10, 20), [fact("A", 0, 40)])
    assert old.invalid_at == day(10)

    # A fact that comes back, or differs only in case, is dropped with its period.
    first = fact("Polish", 0, 10)
    episode = SimpleNamespace(uuid="e", valid_at=NOW)
    kept, *_ = await resolve_extracted_edge(None, fact("polish", 20), [first], [], episode)
    assert kept is first

    driver = KuzuDriver()
    zoned = fact("zoned", 0)
    zoned.valid_at = NOW.astimezone(timezone(timedelta(hours=-8)))
    expired = [fact("price", 0, 10) for _ in range(5)]
    others = fact("catalogue 1984", 0), fact("price revised upward", 10)
    for each in (ONE, OTHER, zoned, *expired, *others):
        await each.save(driver)
    for statement in get_fulltext_indices(driver.provider):
        kuzu.Connection(driver.db).execute(statement)

    async def found(words, limit=5, **filters):
        return await edge_fulltext_search(driver, words, SearchFilters(**filters), None, limit)

    # A time is moved if it is not given in UTC.
    assert (await EntityEdge.get_by_uuid(driver, zoned.uuid)).valid_at.hour != NOW.hour

    # The search takes its top hits before it applies the date filter.
    current = [[DateFilter(comparison_operator="IS NULL")]]
    assert await found("price", 6, invalid_at=current)
    assert not await found("price", 5, invalid_at=current)

    # It finds no number.
    assert await found("catalogue")
    assert not await found("1984")


asyncio.run(main())
