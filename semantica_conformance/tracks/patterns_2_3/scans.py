"""Shows windows of events to a detector, and records what was planted and what it reported."""

import operator
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date

from numpy.random import RandomState

from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.tracks.patterns_2_3.backgrounds import KNOWN_EVENTS, Background
from semantica_conformance.tracks.patterns_2_3.planting import (
    Shown,
    as_events,
    days,
    generate,
    inject,
    planned,
)
from semantica_conformance.tracks.patterns_2_3.protocol import (
    EventWindow,
    Pattern,
    PatternDetector,
    PatternKind,
)

Open = Callable[[], PatternDetector]
Windows = Callable[[], Iterable[Shown]]

TIMED_SCANS = 20
TIMED_EVENTS = 1_000_000
_TIMED_SERIES, _TIMED_STEPS = 48, days(date(2023, 1, 1), 365)
# A detector that has used this many seconds cannot pass, so it is spared the remaining scans.
_PATIENCE = 2 * TIMED_SCANS


def given_windows(windows: Windows) -> Iterator[str]:
    for scan, (window, gold) in enumerate(windows()):
        yield from _described("PlantedPattern", gold, window.steps, scan)


def scan_windows(windows: Windows, open_part: Open, evidence: Recorder) -> None:
    """One detector sees them all, in turn."""
    detector = open_part()
    for scan, (window, _) in enumerate(windows()):
        _record(evidence, "Detection", detector.detect_patterns(window), window, scan)


def given_injected(
    background: Background, kinds: Sequence[PatternKind], periods: Sequence[int], seed: int
) -> Iterator[str]:
    _, gold = inject(background.series, background.counts, kinds, periods, seed)
    yield from _described("PlantedPattern", gold, background.steps)
    yield _described_background(background)


def scan_injected(
    background: Background,
    kinds: Sequence[PatternKind],
    periods: Sequence[int],
    seed: int,
    open_part: Open,
    evidence: Recorder,
) -> None:
    """The untouched data comes last, so that no detector can find the patterns by subtraction."""
    counts, _ = inject(background.series, background.counts, kinds, periods, seed)
    window = as_events(background.series, background.steps, counts)
    _record(evidence, "Detection", open_part().detect_patterns(window), window)
    scan_untouched(background, open_part, evidence)


def given_known_events(background: Background) -> Iterator[str]:
    for place, day, happening in KNOWN_EVENTS:
        if place in background.series and day in background.steps:
            start = background.steps.index(day)
            yield (
                f"{node('known', place)} a sc:KnownEvent ; sc:series {node('series', 0, place)} ; "
                f"sc:fromStep {start} ; sc:toStep {start + 7} ; "
                f"rdfs:label {literal(f'{place}, {day}: {happening}')} ."
            )
    yield _described_background(background)


def scan_untouched(background: Background, open_part: Open, evidence: Recorder) -> None:
    window = as_events(background.series, background.steps, background.counts)
    _record(evidence, "BackgroundDetection", open_part().detect_patterns(window), window)


def given_timed(seed: int) -> Iterator[str]:
    for scan, scan_seed in _timed_seeds(seed):
        gold = planned(TIMED_EVENTS, _TIMED_SERIES, len(_TIMED_STEPS), RandomState(scan_seed)).gold
        yield from _described("PlantedPattern", gold, _TIMED_STEPS, scan)


def scan_timed(seed: int, open_part: Open, evidence: Recorder) -> None:
    """Every scan gets a new window, so that a cached answer is no use."""
    detector, spent = open_part(), 0.0
    for scan, scan_seed in _timed_seeds(seed):
        planted = generate(TIMED_EVENTS, _TIMED_SERIES, _TIMED_STEPS, scan_seed)
        window = planted.window
        started = time.perf_counter()
        found = list(detector.detect_patterns(window))
        seconds = time.perf_counter() - started
        evidence.add(
            f"{node('scan', scan)} a sc:TimedScan ; sc:eventCount {len(window.event_steps)} ; "
            f"sc:seconds {literal(seconds)} ; rdfs:label {literal(f'scan {scan}')} ."
        )
        for name in sorted({pattern.series for pattern in (*planted.gold, *found)}):
            evidence.add(f"{node('series', scan, name)} sc:inScan {node('scan', scan)} .")
        _record(evidence, "Detection", found, window, scan)
        spent += seconds
        if spent > _PATIENCE or not found:
            break


def _timed_seeds(seed: int) -> Iterator[tuple[int, int]]:
    return ((scan, (seed * TIMED_SCANS + scan) % 2**32) for scan in range(1, TIMED_SCANS + 1))


def _described_background(background: Background) -> str:
    return f"{node('background')} a sc:Background ; sc:stepCount {background.counts.size} ."


def _record(
    evidence: Recorder, role: str, patterns: Iterable[Pattern], window: EventWindow, scan: int = 0
) -> None:
    for statements in _described(role, patterns, window.steps, scan):
        evidence.add(statements)


def _described(
    role: str, patterns: Iterable[Pattern], steps: Sequence[date], scan: int = 0
) -> Iterator[str]:
    for number, pattern in enumerate(patterns):
        kind = PatternKind(pattern.kind)
        start, end = operator.index(pattern.start), operator.index(pattern.end)
        if not 0 <= start < end <= len(steps):
            raise ValueError(f"{pattern} is empty or outside the {len(steps)} steps given")
        period = round(pattern.period or 0) if kind is PatternKind.PERIODICITY else 0
        name = f"{period}-step cycle" if period else kind.value
        label = f"{name} in {pattern.series}, {steps[start]} to {steps[end - 1]}"
        yield (
            f"{node(role, scan, number)} a sc:{role} ; sc:patternKind sc:{kind.value.title()} ; "
            f"sc:series {node('series', scan, pattern.series)} ; sc:fromStep {start} ; "
            f"sc:toStep {end} ; sc:period {period} ; rdfs:label {literal(label)} ."
        )
