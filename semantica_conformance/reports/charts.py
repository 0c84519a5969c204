"""Lays out the reports' pictures. Widths are percentages, so that text keeps its size."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, Protocol, TypeAlias, runtime_checkable

from semantica_conformance.results.scorecards import GateResult
from semantica_conformance.results.timelines import Timeline, Window
from semantica_conformance.text import plural

_BOUND = re.compile(r"([<>=]=?) (-?\d+(?:\.\d+)?)")
_UNITS = {"day": 86_400e6, "hour": 3_600e6, "minute": 60e6, "second": 1e6, "millisecond": 1e3}


class Span(NamedTuple):
    start: float
    width: float

    @classmethod
    def between(cls, one: float, other: float) -> "Span":
        return cls(min(one, other), round(abs(other - one), 2))


@dataclass(frozen=True)
class Meter:
    """A value against the range that its threshold admits."""

    admitted: Span
    bounds: list[float]
    value: float
    interval: Span | None


def meter(gate: GateResult) -> Meter | None:
    bounds = [(sign, float(number)) for sign, number in _BOUND.findall(gate.threshold or "")]
    if not bounds or gate.value is None:
        return None
    figures = [0, gate.value, *(gate.interval or ()), *(bound for _, bound in bounds)]
    if not all(map(math.isfinite, figures)):
        return None
    low, high = min(figures), max(figures)
    is_rate = isinstance(gate.value, float) and 0.3 < high <= 1 and ("<", 1) not in bounds
    if isinstance(gate.value, int) and gate.n and gate.n >= high:  # a count, out of n
        high = gate.n
    else:
        high = 1 if is_rate or high == 0 else high * 1.25

    def place(figure: float) -> float:
        return round(100 * (figure - low) / (high - low), 2)

    least = max((bound for sign, bound in bounds if sign[0] in ">="), default=low)
    most = min((bound for sign, bound in bounds if sign[0] in "<="), default=high)
    return Meter(
        Span.between(place(least), place(most)),
        [place(bound) for _, bound in bounds],
        place(gate.value),
        Span.between(*map(place, gate.interval)) if gate.interval else None,
    )


@dataclass(frozen=True)
class TimelineChart:
    timeline: Timeline
    instants: dict[str, float]
    windows: list[tuple[Window, Span]]
    fault: Span
    length: str
    """Of the gap or overlap, in words, if it can be told."""


def timeline_chart(timeline: Timeline) -> TimelineChart:
    """The scale keeps order but not distance, or a gap of a millisecond would not show."""
    windows = (*timeline.windows, timeline.fault)
    stamps = {stamp for window in windows for stamp in (window.start, window.end) if stamp}
    try:
        ordered = sorted(stamps, key=datetime.fromisoformat)
        start, end = timeline.fault.start, timeline.fault.end
        ends = [datetime.fromisoformat(stamp) for stamp in (start, end) if stamp]
        length = _words(ends[1] - ends[0]) if start and end else ""
    except (ValueError, TypeError):  # XSD has years that Python lacks, and times with no zone
        ordered, length = sorted(stamps, key=lambda stamp: stamp.removesuffix("Z")), ""
    ordered = list(timeline.order) or ordered
    first = int(any(window.start is None for window in windows))
    steps = max(first + len(ordered) - 1 + any(window.end is None for window in windows), 1)
    instants = {stamp: round(4 + 92 * n / steps, 2) for n, stamp in enumerate(ordered, first)}

    def span(window: Window) -> Span:
        start = instants[window.start] if window.start else 0
        return Span.between(start, instants[window.end] if window.end else 100)

    placed = [(window, span(window)) for window in timeline.windows]
    return TimelineChart(timeline, instants, placed, span(timeline.fault), length)


def _words(length: timedelta) -> str:
    microseconds = length // timedelta(microseconds=1)
    unit, size = next((u for u in _UNITS.items() if microseconds >= u[1]), ("microsecond", 1))
    count = round(microseconds / size)
    return ("" if count * size == microseconds else "about ") + plural(count, unit)


Moment: TypeAlias = tuple[float, int]
"""A valid time, as days and then ticks."""


class Change(Protocol):
    action: str
    value: str | None
    start: Moment | None
    end: Moment | None


@runtime_checkable
class Bitemporal(Protocol):
    """What is drawn of the gauntlet's counterexamples. Neither module imports the other."""

    anomaly: str
    meaning: str
    history: str
    changes: Sequence[Change]
    question: str
    valid: Moment | None
    known: float | None
    expected: Sequence[str]
    answered: Sequence[str]


@dataclass(frozen=True)
class PlaneChart:
    """Valid time runs across, and transaction time down, a row for each change."""

    exhibit: Bitemporal
    moments: dict[str, float]
    changes: list[tuple[Change, Span]]
    valid: float | None
    known: float
    """In rows from the top. The first row is before any change, and the last is the present."""


def plane_chart(exhibit: Bitemporal) -> PlaneChart:
    ends = (end for change in exhibit.changes for end in (change.start, change.end))
    scale = sorted({moment for moment in (exhibit.valid, *ends) if moment})
    places = {moment: round(100 * (n + 0.5) / len(scale), 2) for n, moment in enumerate(scale)}
    return PlaneChart(
        exhibit,
        {
            f"{days:g}" + (f"{ticks:+}t" if ticks else ""): at
            for (days, ticks), at in places.items()
        },
        [
            (c, Span.between(places[c.start] if c.start else 0, places[c.end] if c.end else 100))
            for c in exhibit.changes
        ],
        places[exhibit.valid] if exhibit.valid else None,
        len(exhibit.changes) + 1.5 if exhibit.known is None else exhibit.known,
    )
