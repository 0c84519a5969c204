"""Cuts a failing history down to what the failure needs. Each attempt gets a fresh store."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from semantica_conformance.errors import ConformanceError
from semantica_conformance.tracks.gauntlet.anomalies import Fault
from semantica_conformance.tracks.gauntlet.driving import Driver
from semantica_conformance.tracks.gauntlet.faults import judge
from semantica_conformance.tracks.gauntlet.histories import (
    AFTER,
    ON,
    History,
    Mark,
    Moment,
    Probe,
    Restart,
    Step,
    Write,
    letter,
)
from semantica_conformance.tracks.gauntlet.protocol import BitemporalStore
from semantica_conformance.tracks.gauntlet.scenarios.plans import in_zone
from semantica_conformance.tracks.gauntlet.transcripts import Transcript, shrunk

SHRINKING_SECONDS = 60
"""For a scenario's failures together. One that is not shrunk by then is shown as it happened."""

_MOST_KINDS = 4
_MOST_STEPS = 3_000  # replayed in vain before giving up: some failures need hundreds of writes
_FEW = 5  # so few changes that every subset can be tried


def minimal_faults(
    open_store: Callable[[], BitemporalStore],
    histories: Sequence[History],
    transcripts: Sequence[Transcript],
    gap_ms: int = 0,
) -> list[Fault]:
    """A shrunk fault for each of the first kinds of anomaly in those transcripts of one store."""
    deadline = time.monotonic() + SHRINKING_SECONDS
    places = {transcript.number: place for place, transcript in enumerate(transcripts)}
    found = []
    for fault in _plainest_of_each_kind(judge(transcripts))[:_MOST_KINDS]:
        place = places[fault.transcript.number]
        history = histories[place].keeping(range(fault.step + 1))
        history = replace(history, scenario=shrunk(history.scenario))
        search = _Search(open_store, gap_ms, deadline)
        # If it fails in neither way, it was by chance, and is shown only as it happened.
        with suppress(_OutOfTime):
            if search.adopts(
                [_up_to_its_mark(history), history, history.following(histories[:place])]
            ):
                found.append(search.shrink())
    return _plainest_of_each_kind(found)


def _plainest_of_each_kind(faults: Sequence[Fault]) -> list[Fault]:
    chosen: dict[str, Fault] = {}
    for fault in sorted(faults, key=lambda fault: fault.step):
        chosen.setdefault(fault.anomaly, fault)
    return list(chosen.values())


class _OutOfTime(Exception):
    """What is left of a half-shrunk history would be taken for the cause of its failure."""


class _Search:
    """Holds the least history so far whose last step, and no other, fails on a fresh store."""

    _history: History
    _fault: Fault

    def __init__(
        self, open_store: Callable[[], BitemporalStore], gap_ms: int, deadline: float
    ) -> None:
        self._open_store, self._gap_ms, self._deadline = open_store, gap_ms, deadline
        self._tried: set[History] = set()
        self._lacking: frozenset[str] = frozenset()

    def shrink(self) -> Fault:
        # Circumstances go first, since one that is left is taken for the cause.
        self._simplify()
        while self.adopts(_with_fewer_steps(self._history)):
            pass
        self._simplify()
        self.adopts(_with_a_plainer_probe(self._history, self._lacking))
        return self._fault

    def adopts(self, candidates: Iterable[History]) -> bool:
        """Take the first candidate that fails, if one does."""
        replayed = 0
        for candidate in (each for each in candidates if each not in self._tried):
            if replayed > _MOST_STEPS:
                break
            replayed += len(candidate.steps)
            if fault := self._first_fault(candidate):
                self._history = candidate.keeping(range(fault.step + 1))
                events = fault.transcript.events[: fault.step + 1]
                self._fault = replace(fault, transcript=replace(fault.transcript, events=events))
                self._tried.add(self._history)
                return True
        return False

    def _simplify(self) -> None:
        for simpler in _SIMPLIFICATIONS:
            self.adopts([simpler(self._history)])

    def _first_fault(self, history: History) -> Fault | None:
        self._tried.add(history)
        if time.monotonic() > self._deadline:
            raise _OutOfTime
        with closing(self._open_store()) as store:
            self._lacking = store.traits.lacking
            try:
                transcript = Driver(store, self._gap_ms).run(history)
            except ConformanceError:
                return None  # another fault than the one being shrunk
        return next(iter(judge([transcript])), None)


def _with_fewer_steps(history: History) -> Iterator[History]:
    """A few changes in every subset, smallest first. Many lose a half, a quarter and so on."""
    last = len(history.steps) - 1
    if last <= _FEW:
        for size in range(last):
            for kept in combinations(range(last), size):
                if (candidate := history.keeping([*kept, last])).steps:
                    yield candidate
        return
    size = last
    while size > 1:
        size = (size + 1) // 2
        for first in reversed(range(0, last, size)):
            yield history.keeping(
                n for n in range(last + 1) if n == last or not 0 <= n - first < size
            )


def _up_to_its_mark(history: History) -> History:
    """Without what came after the time that its probe asks about, which seldom matters."""
    *changes, probe = history.steps
    if not isinstance(probe, Probe) or not isinstance(probe.known, Mark):
        return history
    writes = [n for n, step in enumerate(changes) if isinstance(step, Write)]
    return history.keeping([*range(writes[probe.known.write] + 1), len(changes)])


def _only(history: History, wanted: Callable[[Step], bool]) -> History:
    last = len(history.steps) - 1
    return history.keeping(n for n, step in enumerate(history.steps) if n == last or wanted(step))


def _one_key(history: History) -> History:
    probe = history.steps[-1]
    assert isinstance(probe, Probe)
    return _only(history, lambda step: isinstance(step, Restart) or step.key == probe.key)


def _distinct_values(history: History) -> History:
    seen: set[str] = set()
    steps = []
    for position, step in enumerate(history.steps):
        if isinstance(step, Write) and step.value is not None:
            if step.value in seen:
                step = replace(step, value=f"{letter(position)}0 {step.value.rpartition(' ')[2]}")
            seen.add(step.value or "")
        steps.append(step)
    return replace(history, steps=tuple(steps))


def _near_now(history: History) -> History:
    """Moved to the present, with its days in the same order but ten apart."""
    if history.origin is None:
        return history
    moments = [
        {name: each for name, each in vars(step).items() if isinstance(each, Moment)}
        for step in history.steps
    ]
    days = sorted({0, *(moment.days for own in moments for moment in own.values())})
    steps = []
    for step, own in zip(history.steps, moments, strict=True):
        moved: dict[str, Any] = {
            name: moment._replace(days=10 * (days.index(moment.days) - days.index(0)))
            for name, moment in own.items()
        }
        steps.append(replace(step, **moved))
    return replace(history, steps=tuple(steps), origin=None)


_SIMPLIFICATIONS: tuple[Callable[[History], History], ...] = (
    lambda history: _only(history, lambda step: not isinstance(step, Probe)),
    lambda history: _only(history, lambda step: not isinstance(step, Restart)),
    _one_key,
    lambda history: replace(history, steps=tuple(in_zone(history.steps, 0))),
    _near_now,
    _distinct_values,
)


def _with_a_plainer_probe(history: History, lacking: frozenset[str]) -> Iterator[History]:
    """The probe moved off its boundaries, or asked of present knowledge, the plainest first."""
    *changes, probe = history.steps
    assert isinstance(probe, Probe)
    valids, knowns = [probe.valid], [probe.known]
    if probe.valid and probe.valid.days % 10 == 0:
        valids[:0] = [Moment(probe.valid.days + 5), Moment(probe.valid.days - 5)]
    if isinstance(probe.known, Mark) and probe.known.side == ON:
        knowns.insert(0, probe.known._replace(side=AFTER))
    if probe.valid and probe.known:
        knowns.insert(0, None)
    for valid, known in product(valids, knowns):
        candidate = replace(probe, valid=valid, known=known)
        if candidate.needs not in lacking:
            yield replace(history, steps=(*changes, candidate))
