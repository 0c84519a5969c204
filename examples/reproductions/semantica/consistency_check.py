"""validate_temporal_consistency takes windows that meet for an overlap, and misses a gap."""

from semantica.kg import TemporalGraphQuery

edge = {"source": "a", "target": "b", "type": "HAS"}
old = {"id": "old", "valid_from": "2020-01-01", "valid_until": "2021-01-01", **edge}
new = {"id": "new", "valid_from": "2021-01-01", "recorded_at": "2021-01-01", **edge}


def issues(*facts):
    graph = {"entities": [{"id": "a"}, {"id": "b"}], "relationships": list(facts)}
    report = TemporalGraphQuery(temporal_granularity="second").validate_temporal_consistency(graph)
    return [issue["issue_type"] for issue in (*report.errors, *report.warnings)]


assert issues(old, new) == ["overlapping_same_edge"]
assert "gap_after_restart" not in issues(old | {"superseded_at": "2020-06-01"}, new)
