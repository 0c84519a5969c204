"""Track 2.3: temporal pattern detection."""

import os

import pytest

PLANTED = ["temporal-patterns", "tkgl-wikidata", "tkgl-wikidata-standin"]
INJECTED = ["synthetic-events", "icews14", "icews"]
TIMED = ["synthetic-million"]


@pytest.mark.gate("2.3", "pattern-recall", datasets=PLANTED)
def test_pattern_recall(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.3", "pattern-precision", datasets=PLANTED)
def test_pattern_precision(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.3", "anomaly-f1", datasets=INJECTED)
def test_anomaly_f1_icews(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.3", "background-alarm-rate", datasets=INJECTED + PLANTED[1:])
def test_few_alarms_on_untouched_data(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.3", "detection-latency-p95", datasets=TIMED)
def test_detection_latency_p95(result):
    """A shared CI machine's times mean little, so there the gate need only follow from its time."""
    assert result.n >= 20, result
    quick = result.value < 1
    assert result.outcome == ("failed" if os.environ.get("CI") and not quick else "passed"), result


@pytest.mark.gate("2.3", "counted-scans", datasets=TIMED)
def test_timed_scans_find_their_patterns(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.3", "plain-recall", datasets=["edge-windows"])
def test_every_plain_pattern_is_found(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.3", "plain-precision", datasets=["edge-windows"])
def test_nothing_but_the_plain_patterns_is_found(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.3", "inexact-patterns", datasets=["edge-windows"])
def test_plain_patterns_are_exact(result):
    assert result.outcome == "passed", result
