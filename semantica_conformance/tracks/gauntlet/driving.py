"""Puts histories to a store, and notes what was asked, when, and what came back."""

import reprlib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, timezone
from typing import Any

from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence import traits as ranges
from semantica_conformance.tracks.causes import cause_of
from semantica_conformance.tracks.gauntlet.clocks import Clock, OwnClock, WallClock
from semantica_conformance.tracks.gauntlet.histories import (
    AFTER,
    History,
    Mark,
    Moment,
    Probe,
    Restart,
    Write,
)
from semantica_conformance.tracks.gauntlet.protocol import BitemporalStore, Feature, Key, Traits
from semantica_conformance.tracks.gauntlet.transcripts import (
    Asked,
    Event,
    Restarted,
    Transcript,
    Written,
)


def traits_of(store: BitemporalStore) -> Traits:
    if not isinstance(getattr(store, "traits", None), Traits):
        raise ConformanceError("the subject must declare `traits = Traits(tick=...)`")
    return store.traits


class Rehearsal:
    """Turns histories into the calls that a store would get, and makes none."""

    def __init__(self, traits: ranges.Traits, clock: Clock, gap_ms: float = 0) -> None:
        self._traits, self._clock, self._gap_ms = traits, clock, gap_ms

    def run(self, history: History) -> Transcript:
        origin = self._traits.floor(history.origin) if history.origin else self._clock.now()
        events = tuple(self._events(history, origin))
        heading = history.number, history.scenario, history.name, origin, self._traits.tick
        return Transcript(*heading, events, history.part, dated=history.origin is not None)

    def _call(self, method: str, zone: int, *arguments: object) -> Any:
        return []

    def _events(self, history: History, origin: datetime) -> Iterator[Event]:
        writes: list[Written] = []
        for step in history.steps:
            if isinstance(step, Write):
                writes.append(self._write(step, step.key or history.key, origin))
                yield writes[-1]
            elif isinstance(step, Probe):
                yield self._ask(step, step.key or history.key, origin, writes)
            elif isinstance(step, Restart):
                self._call(Feature.RESTART, 0)
                yield Restarted()

    def _instant(self, moment: Moment | None, origin: datetime) -> datetime | None:
        if moment is None:
            return None
        day = self._traits.floor(origin + timedelta(days=moment.days))
        return day + moment.ticks * self._traits.tick

    def _marked(self, mark: Mark, writes: Sequence[Written]) -> datetime:
        write = writes[mark.write]
        distance = self._traits.tick + timedelta(milliseconds=mark.margin_ms)
        edge = write.ended if mark.side == AFTER else write.began
        return self._traits.floor(edge + mark.side * distance)

    def _write(self, write: Write, key: Key, origin: datetime) -> Written:
        written = self._send(write, key, origin, self._due(write, origin))
        return written._replace(ended=self._clock.written(written.began))

    def _due(self, write: Write, origin: datetime) -> datetime:
        pause = timedelta(milliseconds=self._gap_ms + write.pause_ms)
        return self._clock.now(pause, self._instant(write.not_before, origin))

    def _send(self, write: Write, key: Key, origin: datetime, began: datetime) -> Written:
        start, end = self._instant(write.start, origin), self._instant(write.end, origin)
        if write.needs is Feature.DELETE:
            self._call(Feature.DELETE, write.zone, key, began)
        elif write.needs is Feature.DELETE_PORTION:
            self._call(Feature.DELETE_PORTION, write.zone, key, start, end, began)
        else:
            self._call("put", write.zone, key, write.value, start, end, began)
        return Written(write.value, start, end, began, began, write.key, write.zone)

    def _ask(self, probe: Probe, key: Key, origin: datetime, writes: Sequence[Written]) -> Asked:
        method, valid = probe.needs, self._instant(probe.valid, origin)
        known: datetime | None
        if isinstance(probe.known, Mark):
            known = self._marked(probe.known, writes)
        else:
            known = self._instant(probe.known, origin)
        if method is Feature.RECALL:
            valid = self._clock.now(not_before=self._instant(probe.not_before, origin))
            answer = self._call(method, probe.zone, probe.words, valid)
        else:
            answer = self._call(method, probe.zone, key, *filter(None, [known, valid]))
        words = tuple(sorted((probe.words or "").split()))
        values = _values(answer, method)
        return Asked(method, valid, known, values, probe.check, words, probe.key, probe.zone)


class Driver(Rehearsal):
    def __init__(self, store: BitemporalStore, gap_ms: float = 0) -> None:
        traits = traits_of(store)
        super().__init__(traits, (WallClock if traits.wall_clock else OwnClock)(traits), gap_ms)
        self._store = store

    def run(self, history: History) -> Transcript:
        try:
            return super().run(history)
        except Exception as error:
            # Even `Unsupported`: raised this late, it would hide the wrong answers so far.
            raise ConformanceError(f"{cause_of(error)} (history: {history.name})") from error

    def _call(self, method: str, zone: int, *arguments: object) -> Any:
        offset = timezone(timedelta(minutes=zone))
        spelled = (
            a.astimezone(offset) if zone and isinstance(a, datetime) else a for a in arguments
        )
        return getattr(self._store, method)(*spelled)


def _values(answer: object, method: Feature) -> tuple[str, ...]:
    if not isinstance(answer, list | tuple) or not all(isinstance(v, str) for v in answer):
        raise ConformanceError(
            f"the subject's {method}() must return a list of strings, not {reprlib.repr(answer)}"
        )
    return tuple(sorted(answer))
