"""Plausible wrong detectors, none of which the plain patterns let through."""

from dataclasses import replace

import numpy as np
import pytest

from semantica_conformance.subjects.reference.patterns import ReferenceDetector
from semantica_conformance.tracks.patterns_2_3 import planting, scans
from tests.patterns.support import generated_trials, judged
from tests.pipeline.support import failed_gates


def reporting(change):
    class Reporting(ReferenceDetector):
        def detect_patterns(self, window):
            return change(super().detect_patterns(window), window)

    return Reporting


def keeping(wanted):
    return reporting(lambda found, window: [each for each in found if wanted(each, window)])


def counting_in(dtype):
    class Counting(ReferenceDetector):
        def detect_patterns(self, window):
            counts = np.zeros((len(window.series), len(window.steps)), dtype)
            np.add.at(counts, (window.event_series, window.event_steps), 1)
            return super().detect_patterns(planting.as_events(window.series, window.steps, counts))

    return Counting


WRONG = {
    "one pattern a series": reporting(lambda found, _: {p.series: p for p in found}.values()),
    "names ignore case": reporting(
        lambda found, _: [replace(p, series=p.series.lower()) for p in found]
    ),
    "period is one out": reporting(
        lambda found, _: [replace(p, period=31) if p.period == 30 else p for p in found]
    ),
    "needs a warm-up": keeping(lambda p, _: p.kind != "spike" or p.start),
    "needs the spike to end": keeping(lambda p, w: p.kind != "spike" or p.end < len(w.steps)),
    "no monthly cycles": keeping(lambda p, _: p.period != 30),
    "nothing before 1970": keeping(lambda p, w: w.steps[p.start].year >= 1970),
    "nothing after 2038": keeping(lambda p, w: w.steps[p.start].year < 2038),
    "256 series": keeping(lambda p, w: w.series.index(p.series) < 256),
    "counts in a byte": counting_in(np.uint8),
    "counts in two bytes": counting_in(np.uint16),
    "needs an event": reporting(lambda found, w: found if w.event_steps.max() >= 0 else []),
}


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_detector_fails(fault):
    assert failed_gates(judged(WRONG[fault], generated_trials()["plain-patterns"]))


def test_the_gold_of_a_timed_scan_is_that_of_its_window():
    planted = planting.generate(scans.TIMED_EVENTS, 48, scans._TIMED_STEPS, seed=1)
    described = list(scans._described("PlantedPattern", planted.gold, planted.window.steps, 1))
    assert list(scans.given_timed(0))[:36] == described
