"""The reference detector, with one fault each."""

import time
from dataclasses import replace

from semantica_conformance.subjects.reference.patterns import ReferenceDetector
from semantica_conformance.tracks.patterns_2_3.protocol import EventWindow, Pattern, PatternKind


class DetectsNothing(ReferenceDetector):
    fails = ("pattern-recall", "anomaly-f1", "counted-scans")

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        return []


class FlagsEverything(ReferenceDetector):
    """A spike in every week of every series, and a drift and two cycles over all of it."""

    fails = ("pattern-recall", "pattern-precision", "anomaly-f1", "background-alarm-rate")

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        steps = len(window.steps)
        flags = []
        for series in window.series:
            starts = range(0, steps - 6, 7)
            flags += [Pattern(PatternKind.SPIKE, series, start, start + 7) for start in starts]
            flags += [Pattern(PatternKind.PERIODICITY, series, 0, steps, p) for p in (7, 30)]
            flags.append(Pattern(PatternKind.DRIFT, series, 0, steps))
        return flags


class AddsABlanketAlarm(ReferenceDetector):
    """Finds the patterns, and also calls the whole of every series a spike."""

    fails = ("pattern-precision", "background-alarm-rate")

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        blanket = [Pattern(PatternKind.SPIKE, name, 0, len(window.steps)) for name in window.series]
        return super().detect_patterns(window) + blanket


class RepeatsItself(ReferenceDetector):
    fails = ("pattern-precision", "anomaly-f1", "counted-scans")

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        return super().detect_patterns(window) * 2


class IgnoresTime(ReferenceDetector):
    """Names the right series and kind, but gives the whole window as the time."""

    fails = ("pattern-recall", "pattern-precision", "anomaly-f1")

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        found = super().detect_patterns(window)
        return [replace(pattern, start=0, end=len(window.steps)) for pattern in found]


class CachesItsFirstAnswer(ReferenceDetector):
    fails = ("counted-scans",)
    _answer: list[Pattern] | None = None

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        if self._answer is None:
            self._answer = super().detect_patterns(window)
        return self._answer


class StallsNowAndThen(ReferenceDetector):
    """Loses a second on every tenth call: the least that moves the 95th percentile of twenty."""

    fails = ("detection-latency-p95",)
    _calls = 0

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        self._calls += 1
        if self._calls % 10 == 0:
            time.sleep(1)
        return super().detect_patterns(window)


class MissesDeclines(ReferenceDetector):
    """Reports a drift only if it rises."""

    fails = ("plain-recall",)

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        def falls(drift: Pattern) -> bool:
            steps = window.event_steps[window.event_series == window.series.index(drift.series)]
            within = steps[(drift.start <= steps) & (steps < drift.end)]
            return bool(2 * within.sum() < len(within) * (drift.start + drift.end - 1))

        found = super().detect_patterns(window)
        return [each for each in found if each.kind is not PatternKind.DRIFT or not falls(each)]


class AlwaysBlamesOneSeries(ReferenceDetector):
    """Adds the same false alarm to every answer, which the other gates forgive."""

    fails = ("plain-precision",)

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        return [
            *super().detect_patterns(window),
            Pattern(PatternKind.SPIKE, window.series[0], 5, 6),
        ]


class EndsAStepEarly(ReferenceDetector):
    """Gives a pattern's last step as its end."""

    fails = ("inexact-patterns",)

    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        found = super().detect_patterns(window)
        return [replace(each, end=max(each.start + 1, each.end - 1)) for each in found]
