"""The reference detector: cycles, spikes and drifts in counts of events."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from semantica_conformance.subjects import Api
from semantica_conformance.tracks.patterns_2_3.protocol import EventWindow, Pattern, PatternKind

Floats = NDArray[np.float64]

_NEIGHBOURHOOD = 15  # steps on each side that set the local level
_LONGEST_PERIOD = 45
# How many standard errors make a pattern, and make one step part of a spike.
_CYCLE_SCORE = 3.5
_SPIKE_SCORE = 7
_SPIKE_STEP_SCORE = 2
_DRIFT_SCORE = 4
_LEAST_SHARE = 0.01  # of a series' variance, that a ramp must explain
_FURTHER_SCORE = 2.5  # for a ramp beside one that is sure
_MOST_RAMPS = 3
_SHORTEST_DRIFT, _SHORTEST_OF_SEVERAL = 0.1, 0.2  # of the window
_CLOSE = 0.9
_TINY = 1e-9  # a constant series has no variance to divide by


class ReferenceDetector:
    def detect_patterns(self, window: EventWindow) -> list[Pattern]:
        series, steps = len(window.series), len(window.steps)
        if not series or steps < 8:
            return []
        cells = window.event_series.astype(np.int64) * steps + window.event_steps
        counts = np.bincount(cells, minlength=series * steps).reshape(series, steps).astype(float)
        # Each stage takes what it finds out of the counts, so that the next sees a calmer series.
        stages = (_remove_two_cycles, _remove_spikes, _find_drifts)
        return [pattern for stage in stages for pattern in stage(counts, window.series)]


def _remove_two_cycles(counts: Floats, names: tuple[str, ...]) -> Iterator[Pattern]:
    """Many series have a weekly cycle on top of another."""
    first = {cycle.series: cycle for cycle in _remove_cycles(counts, names)}
    yield from first.values()
    for cycle in _remove_cycles(counts, names):
        # What the first pass leaves of a cycle repeats at its period, or at a multiple.
        earlier = first.get(cycle.series)
        if not (earlier and earlier.period and cycle.period and cycle.period % earlier.period == 0):
            yield cycle


def _remove_cycles(counts: Floats, names: tuple[str, ...]) -> Iterator[Pattern]:
    """Fold each series at every period, and keep the fold that explains the most."""
    steps = counts.shape[1]
    wobble = _centred(_without_outliers(counts - _neighbourhoods(counts).mean(axis=2)))
    # A burst lasts several steps, which would look like part of a slow cycle.
    whitened = wobble - _autocorrelation(wobble).clip(0)[:, None] * np.roll(wobble, 1, axis=1)
    periods = range(2, min(_LONGEST_PERIOD, steps // 4) + 1)
    ratios = np.array([_fold_ratio(whitened, period) for period in periods])
    scores = _as_deviates(ratios, np.array(periods)[:, None] - 1)
    for row in np.flatnonzero(scores.max(axis=0) > _CYCLE_SCORE):
        # A multiple of the true period folds as well, so take the shortest that comes close.
        best = periods[scores[:, row].argmax()]
        close = scores[:, row] >= _CLOSE * scores[:, row].max()
        close |= ratios[:, row] >= _CLOSE * ratios[scores[:, row].argmax(), row]
        period = next(p for p, near in zip(periods, close, strict=True) if near and best % p == 0)
        phase = np.arange(steps) % period
        start, end = 0, steps
        for _ in range(2):
            seen = np.bincount(phase[start:end], minlength=period).clip(1)
            means = np.bincount(phase[start:end], wobble[row, start:end], period) / seen
            wave = (means - means.mean())[phase]
            start, end = _best_stretch(wave * (2 * wobble[row] - wave))
        if end - start >= 3 * period:
            counts[row, start:end] -= (wave - np.median(wave))[start:end]
            yield Pattern(PatternKind.PERIODICITY, names[row], start, end, period)


def _fold_ratio(values: Floats, period: int) -> Floats:
    """The likelihood ratio of a mean for each phase, which is a chi-square."""
    steps = values.shape[1]
    phases = np.eye(period)[np.arange(steps) % period]
    total = (values**2).sum(axis=1) + _TINY
    within = total - ((values @ phases) ** 2 / phases.sum(axis=0)).sum(axis=1)
    return np.asarray((steps - period / 2 - 1) * np.log(total / within))


def _as_deviates(chi_squares: Floats, freedom: NDArray[np.int64]) -> Floats:
    """Wilson and Hilferty's approximation."""
    variance = 2 / (9 * freedom)
    return np.asarray((np.cbrt(chi_squares / freedom) - 1 + variance) / np.sqrt(variance))


def _best_stretch(gains: Floats) -> tuple[int, int]:
    """The steps whose gains have the largest sum."""
    totals = np.pad(gains.cumsum(), (1, 0))
    end = int((totals - np.minimum.accumulate(totals)).argmax())
    return int(totals[: end + 1].argmin()), end


def _remove_spikes(counts: Floats, names: tuple[str, ...]) -> Iterator[Pattern]:
    """Runs of steps far above the running median."""
    level = np.median(_neighbourhoods(counts), axis=2)
    spread = _without_outliers(counts - level).std(axis=1, keepdims=True)
    scores = (counts - level) / np.maximum(spread, np.sqrt(level.clip(1)))
    edges = np.diff((scores > _SPIKE_STEP_SCORE).astype(int), prepend=0, append=0)
    for (row, start), (_, end) in zip(np.argwhere(edges > 0), np.argwhere(edges < 0), strict=True):
        if scores[row, start:end].sum() > _SPIKE_SCORE * np.sqrt(end - start):
            counts[row, start:end] = level[row, start:end]
            yield Pattern(PatternKind.SPIKE, names[row], int(start), int(end))


def _find_drifts(counts: Floats, names: tuple[str, ...]) -> Iterator[Pattern]:
    """Explain each series as a sum of ramps. The long ones are drifts, the short ones steps."""
    steps = counts.shape[1]
    spans, ramps, norms = _ramps(steps)
    for row, values in enumerate(_centred(counts)):
        chosen = _choose_ramps(values, ramps)
        sizes, rest = _fit(values, ramps[chosen])
        # Beside other changes of level, a short ramp is more likely one of them.
        shortest = steps * (_SHORTEST_DRIFT if len(chosen) == 1 else _SHORTEST_OF_SEVERAL)
        for (start, end), height in zip(spans[chosen].tolist(), sizes / norms[chosen], strict=True):
            if end - start >= shortest and abs(height) > rest.std():
                yield Pattern(PatternKind.DRIFT, names[row], start, end)


@lru_cache(maxsize=4)
def _ramps(steps: int) -> tuple[NDArray[np.int64], Floats, Floats]:
    """Every flat, sloping, flat shape on a grid: its span, itself at length 1, and its length."""
    knots = np.unique(np.linspace(0, steps - 1, 41).round().astype(int))
    spans = np.array(list(combinations(knots, 2)))
    ramps = _centred(((np.arange(steps) - spans[:, :1]) / np.diff(spans)).clip(0, 1))
    norms = np.linalg.norm(ramps, axis=1)
    return spans, ramps / norms[:, None], norms


def _choose_ramps(values: Floats, ramps: Floats) -> list[int]:
    """Add ramps while each explains enough, choosing the earlier ones again beside the new one."""
    chosen: list[int] = []
    unexplained = values @ values
    while len(chosen) < _MOST_RAMPS:
        trial = [*chosen, _best_ramp(values, ramps, chosen)]
        for _ in range(len(trial) if chosen else 0):
            trial = [*trial[1:], _best_ramp(values, ramps, trial[1:])]
        rest = _fit(values, ramps[trial])[1]
        memory = _autocorrelation(rest[None])[0].clip(0, 0.5)
        variance = (rest.var() + _TINY) * (1 + memory) / (1 - memory)
        needed = max(
            (_FURTHER_SCORE if chosen else _DRIFT_SCORE) ** 2 * variance,
            _LEAST_SHARE * (values @ values),
        )
        if unexplained - rest @ rest <= needed:
            break
        chosen, unexplained = trial, rest @ rest
    return chosen


def _best_ramp(values: Floats, ramps: Floats, beside: list[int]) -> int:
    basis = np.linalg.qr(ramps[beside].T)[0]
    rest = values - basis @ (values @ basis)
    novelty = 1 - ((ramps @ basis) ** 2).sum(axis=1)
    return int(((ramps @ rest) ** 2 / novelty.clip(_TINY)).argmax())


def _fit(values: Floats, shapes: Floats) -> tuple[Floats, Floats]:
    """How much of each shape the values hold, by least squares, and what is left."""
    sizes = np.linalg.lstsq(shapes.T, values)[0]
    return np.asarray(sizes, dtype=float), np.asarray(values - sizes @ shapes)


def _neighbourhoods(values: Floats) -> Floats:
    padded = np.pad(values, ((0, 0), (_NEIGHBOURHOOD, _NEIGHBOURHOOD)), "reflect")
    return sliding_window_view(padded, 2 * _NEIGHBOURHOOD + 1, axis=1)


def _without_outliers(values: Floats) -> Floats:
    limit = 3 * values.std(axis=1, keepdims=True)
    return np.asarray(values.clip(-limit, limit))


def _centred(values: Floats) -> Floats:
    return np.asarray(values - values.mean(axis=1, keepdims=True))


def _autocorrelation(values: Floats) -> Floats:
    lagged = (values[:, 1:] * values[:, :-1]).sum(axis=1)
    return np.asarray(lagged / ((values**2).sum(axis=1) + _TINY))


APIS = (Api(ReferenceDetector),)
