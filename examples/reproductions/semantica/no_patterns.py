"""TemporalPatternDetector finds no anomaly, trend or periodicity."""

from semantica.kg.temporal_query import TemporalPatternDetector

days = [*range(1, 29), *[14] * 500]  # one event a day, and 500 more on the 14th
events = [
    {"source": "a", "target": "b", "type": "calls", "valid_from": f"2024-02-{day:02}"}
    for day in days
]
for kind in ("anomaly", "trend", "periodicity", "no-such-type"):
    assert TemporalPatternDetector().detect_temporal_patterns({"relationships": events}, kind) == []
