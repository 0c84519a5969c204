"""A bounded correction supersedes the whole fact, so nothing holds before or after it."""

from semantica.kg import TemporalGraphQuery
from semantica.kg.temporal_query import TemporalVersionManager

manager, query, author = TemporalVersionManager(), TemporalGraphQuery(), "me@example.org"
fact = {"id": "f", "source": "a", "target": "b", "type": "HAS", "valid_from": "2020-01-01"}
graph = {"entities": [], "relationships": [fact | {"recorded_at": "2020-01-01"}]}
snapshot = manager.create_snapshot(graph, "v1", author, "First")
period = {"new_valid_from": "2021-01-01", "new_valid_until": "2022-01-01"}
revision = {"fact_ids": ["f"], "author": author, "reason": "Correction", **period}
revised = manager.apply_revision(snapshot, revision)

believed = query.reconstruct_at_time(revised, "2100-01-01", time_axis="transaction")
for day, facts in (("2020-06-01", 0), ("2021-06-01", 1), ("2022-06-01", 0)):
    assert len(query.reconstruct_at_time(believed, day)["relationships"]) == facts
