"""apply_revision leaves the old fact's valid time open, and accepts a stale snapshot."""

from semantica.kg.temporal_query import TemporalVersionManager

manager, author = TemporalVersionManager(), "me@example.org"
fact = {"id": "f", "source": "a", "target": "b", "type": "HAS", "valid_from": "2020-01-01"}
snapshot = manager.create_snapshot({"entities": [], "relationships": [fact]}, "v1", author, "First")

for start in ("2021-01-01", "2022-01-01"):
    revision = {"fact_ids": ["f"], "new_valid_from": start, "author": author, "reason": "Update"}
    old, new = manager.apply_revision(snapshot, revision)["relationships"]
    assert old["valid_until"] is None  # still open, beside its replacement
    assert new["superseded_at"] is None

stored = [manager.get_version(each["label"]) for each in manager.list_versions()[1:]]
live = [fact for each in stored for fact in each["relationships"] if not fact["superseded_at"]]
assert len(live) == 2
