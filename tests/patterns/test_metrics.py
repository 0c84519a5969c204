import random
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from examples.detector import MyDetector
from semantica_conformance.harness.judging import gate
from semantica_conformance.tracks.patterns_2_3 import backgrounds, planting, scans
from semantica_conformance.tracks.patterns_2_3.protocol import Pattern, PatternKind
from tests.patterns.support import (
    Sloppy,
    answering,
    evidence_of,
    generated_trials,
    judged,
    recall_and_precision,
    trial_of,
    write_scans,
)

SPIKE, DRIFT, CYCLE = PatternKind
YEAR = planting.days(date(2014, 1, 1), 365)
GOOD_SCAN = (0.1, 1_000_000, 20, 0)


def planted_with(*gold, kind="patterns"):
    window = planting.as_events(("a", "b"), YEAR, np.ones((2, 365), dtype=np.int64))
    return trial_of(kind, scans.scan_windows, lambda: [(window, gold)], given=scans.given_windows)


def test_recall_and_precision_equal_a_plain_calculation():
    trial = generated_trials()["patterns"]
    ((window, gold),) = trial.drive.args[0]()
    expected = recall_and_precision(gold, Sloppy().detect_patterns(window))
    scorecard = judged(Sloppy, trial)
    values = [scorecard.find(name).value for name in ("pattern-recall", "pattern-precision")]
    assert values == pytest.approx(expected)
    assert all(0.2 < value < 0.9 for value in values)


def test_anomaly_f1_and_alarm_rate_equal_a_plain_calculation():
    trial = generated_trials()["anomalies"]
    background, *plan = trial.drive.args
    counts, gold = planting.inject(background.series, background.counts, *plan)
    found, untouched = (
        Sloppy().detect_patterns(planting.as_events(background.series, background.steps, each))
        for each in (counts, background.counts)
    )
    recall, precision = recall_and_precision(gold, found, untouched)
    assert precision > recall_and_precision(gold, found)[1]
    scorecard = judged(Sloppy, trial)
    f1 = 2 * precision * recall / (precision + recall)
    assert scorecard.find("anomaly-f1").value == pytest.approx(f1)
    alarms = sum(each.end - each.start if each.kind is SPIKE else 1 for each in untouched)
    assert scorecard.find("background-alarm-rate").value == pytest.approx(alarms / (64 * 365))


@pytest.mark.parametrize(
    ("change", "recall"),
    [
        ({}, 1),
        ({"end": 150}, 1),
        ({"end": 149}, 0),
        ({"start": 0}, 1),
        ({"start": 0, "end": 201}, 0),
        ({"period": 33}, 1),
        ({"period": 34}, 0),
        ({"period": None}, 0),
        ({"series": "b"}, 0),
        ({"kind": DRIFT}, 0),
    ],
)
def test_the_edges_of_a_match(change, recall):
    gold = Pattern(CYCLE, "a", 100, 200, 30)
    scorecard = judged(answering([replace(gold, **change)]), planted_with(gold))
    assert scorecard.find("pattern-recall").value == recall


@pytest.mark.parametrize(
    ("spike", "cycle", "inexact"),
    [
        ({}, {}, 0),
        ({}, {"start": 110, "end": 190}, 0),
        ({"end": 15}, {}, 1),
        ({"start": 11}, {"period": 31}, 2),
    ],
)
def test_a_plain_spike_needs_its_very_steps_and_a_cycle_its_very_period(spike, cycle, inexact):
    gold = Pattern(SPIKE, "a", 10, 14), Pattern(CYCLE, "b", 100, 200, 30)
    subject = answering([replace(gold[0], **spike), replace(gold[1], **cycle)])
    scorecard = judged(subject, planted_with(*gold, kind="plain-patterns"))
    result = scorecard.find("inexact-patterns")
    assert (result.value, result.n, len(result.witness)) == (inexact, 2, inexact)
    assert scorecard.find("plain-recall").value == 1


def test_one_detection_earns_one_hit():
    trial = planted_with(Pattern(SPIKE, "a", 0, 2), Pattern(SPIKE, "a", 2, 4))
    scorecard = judged(answering([Pattern(SPIKE, "a", 0, 4)]), trial)
    assert scorecard.find("pattern-recall").value == 0.5


def test_witnesses_name_what_was_missed_invented_or_repeated():
    found, missed = Pattern(SPIKE, "a", 0, 2), Pattern(CYCLE, "b", 0, 59, 7)
    answer = [found, found, Pattern(DRIFT, 'x" . <y>', 31, 59)]
    scorecard = judged(answering(answer), planted_with(found, missed))
    assert scorecard.find("pattern-recall").witness == (
        "missed: 7-step cycle in b, 2014-01-01 to 2014-02-28",
    )
    assert scorecard.find("pattern-precision").witness == (
        'false alarm: drift in x" . <y>, 2014-02-01 to 2014-02-28',
        "reported more than once: spike in a, 2014-01-01 to 2014-01-02",
    )


def test_a_right_answer_that_the_untouched_data_also_gives_earns_nothing():
    trial = generated_trials()["anomalies"]
    background, *plan = trial.drive.args
    _, gold = planting.inject(background.series, background.counts, *plan)
    assert judged(answering(gold, []), trial).find("anomaly-f1").value == 1
    assert judged(answering(gold, gold), trial).find("anomaly-f1").value == 0


def test_a_pattern_outside_the_window_fails_with_the_cause():
    trial = planted_with(Pattern(SPIKE, "a", 0, 2))
    result = judged(answering([Pattern(SPIKE, "a", 364, 366)]), trial).find("pattern-recall")
    assert result.outcome == "failed"
    assert "outside the 365 steps" in result.detail


def known_events():
    places = ("Iraq", "Malaysia", "Pakistan", "Thailand")
    background = backgrounds.Background(places, YEAR, np.ones((4, 365), dtype=np.int64))
    coup, mosul = YEAR.index(date(2014, 5, 22)), YEAR.index(date(2014, 6, 10))
    answer = [
        Pattern(SPIKE, "Thailand", coup + 6, coup + 9),
        Pattern(SPIKE, "Iraq", mosul + 7, mosul + 9),
        Pattern(SPIKE, "Malaysia", 0, 365),
        Pattern(DRIFT, "Pakistan", 345, 365),
    ]
    return answering(answer), trial_of(
        "known-events", scans.scan_untouched, background, given=scans.given_known_events
    )


def test_a_known_event_needs_a_short_spike_in_its_week():
    (recall,) = judged(*known_events()).measurements
    assert (recall.value, recall.n) == (0.25, 4)
    assert recall.witness[0] == "no spike for Iraq, 2014-06-10: Mosul falls"


@pytest.mark.parametrize("count", [20, 21, 45])
def test_the_percentile_equals_numpys_nearest_rank(count):
    chance = random.Random(count)
    seconds = [chance.randrange(1, 60) / 100 for _ in range(count)]
    trial = trial_of("latency", write_scans, [(each, *GOOD_SCAN[1:]) for each in seconds])
    result = judged("reference", trial).find("detection-latency-p95")
    assert result.value == pytest.approx(np.percentile(seconds, 95, method="inverted_cdf"))


@pytest.mark.parametrize(
    ("others", "latency", "counted"),
    [
        ([GOOD_SCAN, (30, 1_000_000, 20, 0)], "passed", 20),
        ([(0.999, 1_000_000, 20, 0)] * 2, "passed", 20),
        ([(1, 1_000_000, 20, 0)] * 2, "failed", 20),
        ([GOOD_SCAN], "cantTell", 19),
        ([GOOD_SCAN, (0.1, 999_999, 20, 0)], "cantTell", 19),
        ([GOOD_SCAN, (0.1, 1_000_000, 15, 6)], "passed", 20),
        ([GOOD_SCAN, (0.1, 1_000_000, 14, 0)], "cantTell", 19),
        ([GOOD_SCAN, (0.1, 1_000_000, 15, 7)], "cantTell", 19),
        ([GOOD_SCAN, GOOD_SCAN, (0.001, 1_000_000, 0, 0)], "cantTell", 20),
    ],
)
def test_a_time_counts_only_for_twenty_full_scans_that_found_their_patterns(
    others, latency, counted
):
    scorecard = judged("reference", trial_of("latency", write_scans, [GOOD_SCAN] * 18 + others))
    assert scorecard.find("detection-latency-p95").outcome == latency
    assert scorecard.find("counted-scans").value == counted


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("sc:toStep 2", "sc:toStep 0"),
        ("sc:toStep 2", 'sc:toStep "2"'),
        ("sc:period 0", "sc:periode 0"),
        ("sc:Spike", "sc:Peak"),
        ("a sc:Detection", "a sc:Detektion"),
    ],
)
def test_malformed_evidence_cannot_pass(tmp_path, old, new):
    spike, path = Pattern(SPIKE, "a", 0, 2), tmp_path / "2.3.trig"
    evidence_of(answering([spike]), planted_with(spike)).write(path)
    assert gate(path).find("pattern-recall").outcome == "passed"
    path.write_text(path.read_text().replace(old, new))
    assert gate(path).find("pattern-recall").outcome == "cantTell"


def test_the_documented_detector_finds_some_spikes():
    subject = MyDetector
    assert 0 < judged(subject, generated_trials()["anomalies"]).find("anomaly-f1").value < 0.7
