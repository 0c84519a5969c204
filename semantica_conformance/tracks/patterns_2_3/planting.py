"""Plants spikes, drifts and cycles in series of event counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from semantica_conformance.tracks.patterns_2_3.protocol import EventWindow, Pattern, PatternKind

Counts = NDArray[np.int64]
"""One row per series, one column per step."""
Shown = tuple[EventWindow, tuple[Pattern, ...]]
"""A window, and the patterns in it."""

# The fixture must not change with the platform. So rates are whole thousandths of an event per
# step, and draws come from RandomState, whose streams NumPy has frozen (NEP 19).
_MILLI = 1000
# The height of a pattern, in tenths of its series' standard deviation.
_HEIGHTS = {
    PatternKind.SPIKE: (50, 80),
    PatternKind.DRIFT: (20, 40),
    PatternKind.PERIODICITY: (25, 40),
}


@dataclass(frozen=True)
class Planted:
    """Events, and what the subject is not told about them."""

    window: EventWindow
    gold: tuple[Pattern, ...]
    from_pattern: NDArray[np.bool_]
    """For each event, whether a pattern caused it."""


def days(first: date, count: int) -> tuple[date, ...]:
    return tuple(first + timedelta(offset) for offset in range(count))


class Plan(NamedTuple):
    names: tuple[str, ...]
    gold: tuple[Pattern, ...]
    weights: Counts
    """By step, series and cause: the background, then a pattern."""


def planned(events: int, series: int, steps: int, random: RandomState) -> Plan:
    """A quarter of the series get each kind of pattern, and a quarter get none."""
    names = tuple(f"series-{number:03}" for number in range(series))
    mean_rate = events * _MILLI // (series * steps)
    rates = [mean_rate * _between(random, 40, 100) // 100 for _ in names]
    background = np.repeat(np.array(rates, dtype=np.int64)[:, None], steps, axis=1)
    deviations = [math.isqrt(rate * _MILLI) for rate in rates]
    gold, extra = _plant(names, steps, deviations, tuple(PatternKind), (7, 30), random)
    return Plan(names, gold, np.stack([background.T, extra.T], axis=2))


def generate(events: int, series: int, steps: Sequence[date], seed: int) -> Planted:
    """Exactly that many events."""
    random = RandomState(seed)
    names, gold, weights = planned(events, series, len(steps), random)
    bounds = np.cumsum(weights)
    draws = np.sort(random.randint(0, bounds[-1], events, dtype=np.int64))
    counts = np.diff(np.searchsorted(draws, bounds), prepend=0)
    window = as_events(names, steps, counts.reshape(weights.shape).sum(axis=2).T)
    return Planted(window, gold, np.repeat(np.arange(counts.size) % 2 == 1, counts))


def inject(
    names: Sequence[str],
    counts: Counts,
    kinds: Sequence[PatternKind],
    periods: Sequence[int],
    seed: int,
) -> tuple[Counts, tuple[Pattern, ...]]:
    """The counts with patterns added, each in proportion to how much its series already varies."""
    random = RandomState(seed)
    deviations = [int(deviation * _MILLI) for deviation in counts.std(axis=1)]
    gold, extra = _plant(names, counts.shape[1], deviations, kinds, periods, random)
    return counts + random.poisson(extra / _MILLI), gold


def as_events(names: Sequence[str], steps: Sequence[date], counts: Counts) -> EventWindow:
    step, row = np.indices(counts.T.shape, dtype=np.int32)
    times = counts.T.ravel()
    return EventWindow(tuple(names), tuple(steps), np.repeat(row, times), np.repeat(step, times))


def _plant(
    names: Sequence[str],
    steps: int,
    deviations: Sequence[int],
    kinds: Sequence[PatternKind],
    periods: Sequence[int],
    random: RandomState,
) -> tuple[tuple[Pattern, ...], Counts]:
    """At most one pattern for each series, and the rates that those patterns add."""
    gold = []
    extra = np.zeros((len(names), steps), dtype=np.int64)
    for row, lot in enumerate(random.permutation(len(names)) % (len(kinds) + 1)):
        if lot == len(kinds):
            continue
        kind = kinds[lot]
        pattern, profile = _draw(kind, names[row], steps, periods, random)
        height = max(deviations[row], _MILLI) * _between(random, *_HEIGHTS[kind]) // 10
        extra[row] = profile * height // _MILLI
        gold.append(pattern)
    return tuple(gold), extra


def _draw(
    kind: PatternKind, series: str, steps: int, periods: Sequence[int], random: RandomState
) -> tuple[Pattern, NDArray[np.int64]]:
    """A pattern, and its share of the full height at each step."""
    time = np.arange(steps, dtype=np.int64)
    if kind is PatternKind.SPIKE:
        length = _between(random, 2, 6)
        start = _between(random, 0, steps - length)
        inside = (start <= time) & (time < start + length)
        return Pattern(kind, series, start, start + length), inside * _MILLI
    if kind is PatternKind.DRIFT:
        length = _between(random, steps // 4, steps // 2)
        start = _between(random, steps // 10, steps - steps // 10 - length)
        ramp = np.clip((time - start) * _MILLI // length, 0, _MILLI)
        rising = _between(random, 0, 1)
        return Pattern(kind, series, start, start + length), ramp if rising else _MILLI - ramp
    period = periods[_between(random, 0, len(periods) - 1)]
    length = _between(random, min(max(steps * 2 // 5, 5 * period), steps), steps)
    start = _between(random, 0, steps - length)
    inside = (start <= time) & (time < start + length)
    peak = (time - start) % period < max(1, period // 3)
    return Pattern(kind, series, start, start + length, period), (inside & peak) * _MILLI


def _between(random: RandomState, low: int, high: int) -> int:
    return int(random.randint(low, high + 1, dtype=np.int64))
