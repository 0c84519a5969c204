"""Windows of every awkward shape, whose patterns stand far above the noise."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain

import numpy as np
from numpy.random import RandomState

from semantica_conformance.tracks import variety
from semantica_conformance.tracks.patterns_2_3.planting import Shown, as_events, days
from semantica_conformance.tracks.patterns_2_3.protocol import Pattern, PatternKind

_LEVEL, _NOISE, _HEIGHT = 12, 2, 40
_NAMES = (
    *chain.from_iterable(variety.NEAR_TWINS),
    *variety.PUNCTUATED,
    *(variety.long_text(ending) for ending in "12"),
    *variety.FOREIGN_WORDS,
)


class _Sketch:
    """Steady series, to which patterns are added.

    Few have noise and no pattern, so that a sound detector is unlikely to see one by chance.
    """

    def __init__(self, names: Sequence[str], steps: Sequence[date], random: RandomState) -> None:
        self._names, self._steps = names, steps
        self._time = np.arange(len(steps))
        self._gold: list[Pattern] = []
        shape = len(names), len(steps)
        self._noise = random.randint(-_NOISE, _NOISE + 1, shape, dtype=np.int64)
        self.counts = np.full(shape, _LEVEL, dtype=np.int64)

    def roughen(self, rows: slice) -> None:
        self.counts[rows] += self._noise[rows]

    def spike(self, row: int, start: int, end: int, height: int = _HEIGHT) -> None:
        self.counts[row, start:end] += height
        self._gold.append(Pattern(PatternKind.SPIKE, self._names[row], start, end))

    def drift(self, row: int, start: int, end: int, rising: bool) -> None:
        ramp = np.clip((self._time - start) * _HEIGHT // (end - start), 0, _HEIGHT)
        self.counts[row] += ramp if rising else _HEIGHT - ramp
        self._gold.append(Pattern(PatternKind.DRIFT, self._names[row], start, end))

    def cycle(self, row: int, start: int, end: int, period: int) -> None:
        peaks = (self._time[start:end] - start) % period < max(1, period // 3)
        self.counts[row, start:end] += _HEIGHT * peaks
        self._gold.append(Pattern(PatternKind.PERIODICITY, self._names[row], start, end, period))

    def shown(self) -> Shown:
        return as_events(self._names, self._steps, self.counts), tuple(self._gold)


def windows(seed: int = 0) -> Iterator[Shown]:
    """The seed moves only the noise."""
    random = RandomState(seed)
    # Two windows of one shape, so that an answer kept from the first is wrong for the second.
    for first, names in (date(1969, 9, 1), _NAMES), (date(2037, 9, 1), _NAMES[::-1]):
        yield _daily(_Sketch(names, days(first, 240), random))
    yield _yearly(_Sketch(_NAMES[:5], [date(year, 1, 1) for year in range(1890, 2010)], random))
    yield _crowded(random)
    eventless = _Sketch(_NAMES[:2], days(date(2024, 1, 1), 90), random)
    eventless.counts[:] = 0
    yield eventless.shown()


def _daily(sketch: _Sketch) -> Shown:
    sketch.roughen(slice(23))
    sketch.spike(0, 0, 3)
    sketch.spike(1, 237, 240)
    sketch.spike(2, 100, 102)
    sketch.spike(3, 120, 126)
    for start in 31, 113, 204:
        sketch.spike(4, start, start + 3)
    sketch.drift(5, 30, 130, rising=True)
    sketch.drift(6, 30, 130, rising=False)
    sketch.drift(7, 150, 215, rising=True)
    sketch.drift(8, 150, 215, rising=False)
    for row, period in enumerate((5, 7, 9, 13, 30), 9):
        sketch.cycle(row, 0, 240, period)
    sketch.cycle(14, 0, 98, 7)
    sketch.cycle(15, 142, 240, 7)
    sketch.counts[16] = 0
    sketch.counts[18] += 300  # busy, but steady
    sketch.counts[19] += 300
    sketch.spike(19, 60, 63, 512)  # nothing, to a counter of one byte
    sketch.counts[20] = 0
    sketch.spike(20, 180, 184)
    sketch.spike(21, 50, 53)
    sketch.spike(22, 150, 153)
    sketch.roughen(slice(-1, None))
    sketch.spike(-1, 10, 13)
    return sketch.shown()


def _yearly(sketch: _Sketch) -> Shown:
    sketch.roughen(slice(4))
    sketch.spike(0, 24, 28)
    sketch.drift(1, 40, 90, rising=True)
    sketch.cycle(2, 0, 120, 4)
    sketch.cycle(3, 0, 120, 10)
    return sketch.shown()


def _crowded(random: RandomState) -> Shown:
    """More series than one byte can number, and more events in a step than two can count."""
    names = [f"ward {number}" for number in range(260)]
    sketch = _Sketch(names, days(date(2024, 2, 1), 90), random)
    sketch.roughen(slice(None, None, 259))
    sketch.spike(0, 27, 29, 1 << 16)
    sketch.spike(-1, 70, 73)
    return sketch.shown()
