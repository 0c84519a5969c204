"""Puts histories to a store, and notes what was asked, when, and what came back."""

import reprlib
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from string import ascii_uppercase

from semantica_conformance.errors import ConformanceError
from semantica_conformance.tracks.causes import cause_of
from semantica_conformance.tracks.gauntlet.histories import (
    AFTER,
    History,
    Mark,
    Moment,
    OtherWrite,
    Probe,
    Restart,
    Write,
)
from semantica_conformance.tracks.gauntlet.protocol import (
    COARSEST_TICK,
    BitemporalStore,
    Feature,
    Key,
    Traits,
)
from semantica_conformance.tracks.gauntlet.transcripts import (
    Asked,
    Event,
    Restarted,
    Transcript,
    Written,
    WrittenElsewhere,
)

# Where the clock of a store that takes its transaction times from us begins.
_EPOCH = datetime(2025, 1, 1, tzinfo=UTC)


class Driver:
    def __init__(self, store: BitemporalStore, gap_ms: float = 0) -> None:
        if not isinstance(getattr(store, "traits", None), Traits):
            raise ConformanceError("the subject must declare `traits = Traits(tick=...)`")
        self._store = store
        self._tick = store.traits.tick
        if not timedelta(0) < self._tick <= COARSEST_TICK or COARSEST_TICK % self._tick:
            raise ConformanceError(f"the subject's tick must divide one minute, not {self._tick}")
        self._gap = timedelta(milliseconds=gap_ms)
        self._last_write = _EPOCH
        self.next_number = count(1).__next__
        self.unsupported = frozenset(map(Feature, store.traits.unsupported))

    def run(self, history: History) -> Transcript:
        try:
            return self._run(history)
        except Exception as error:
            # Even `Unsupported`: raised this late, it would hide the wrong answers so far.
            raise ConformanceError(f"{cause_of(error)} (history: {history.name})") from error

    def _run(self, history: History) -> Transcript:
        number = self.next_number()
        # Of fixed width, since recall may match prefixes.
        key = history.key or Key("gauntlet", f"fact{number:07}")
        origin = self._now()
        events: list[Event] = []
        writes: list[Written] = []
        for step in history.steps:
            if isinstance(step, Write):
                value = step.value
                if value is None and not step.deletes:
                    value = f"{ascii_uppercase[len(writes)]} {key.name}"
                writes.append(self._write(step, key, value, origin))
                events.append(writes[-1])
            elif isinstance(step, Restart):
                self._store.restart()
                events.append(Restarted())
            elif isinstance(step, OtherWrite):
                events.append(self._write_elsewhere(step, key, origin))
            else:
                events.append(self._ask(step, key, origin, writes))
        return Transcript(number, history.scenario, history.name, origin, self._tick, tuple(events))

    def _floor(self, instant: datetime) -> datetime:
        return instant - (instant - _EPOCH) % self._tick

    def _now(self, pause: timedelta = timedelta(0)) -> datetime:
        """The time, once the pause has passed and the last write has a free tick after it."""
        due = self._floor(self._last_write + pause) + 3 * self._tick
        if not self._store.traits.wall_clock:
            return due
        while (now := datetime.now(UTC)) < due:
            time.sleep((due - now).total_seconds())
        return self._floor(now)

    def _valid(self, moment: Moment | None, origin: datetime) -> datetime | None:
        if moment is None:
            return None
        return self._floor(origin + timedelta(days=moment.days)) + moment.ticks * self._tick

    def _known(self, mark: Mark | None, writes: Sequence[Written]) -> datetime | None:
        if mark is None:
            return None
        write = writes[mark.write]
        distance = self._tick + timedelta(milliseconds=mark.margin_ms)
        edge = write.ended if mark.side == AFTER else write.began
        return self._floor(edge + mark.side * distance)

    def _write(self, write: Write, key: Key, value: str | None, origin: datetime) -> Written:
        start, end = self._valid(write.start, origin), self._valid(write.end, origin)
        began = ended = self._now(self._gap + timedelta(milliseconds=write.pause_ms))
        if start is None:
            self._store.delete(key, began)
        elif value is None:
            self._store.delete_portion(key, start, end, began)
        else:
            self._store.put(key, value, start, end, began)
        if self._store.traits.wall_clock:
            ended = self._floor(datetime.now(UTC)) + self._tick
        self._last_write = ended
        return Written(value, start, end, began, ended)

    def _write_elsewhere(self, step: OtherWrite, key: Key, origin: datetime) -> WrittenElsewhere:
        # The other key begins with this one, to catch a store that matches keys by prefix.
        other = key._replace(**{step.differs_in: getattr(key, step.differs_in) + "x"})
        if step.deletes:
            self._write(Write(None, None, deletes=True), other, None, origin)
        else:
            self._write(Write(Moment(-30), None), other, f"of another {step.differs_in}", origin)
        action = "delete" if step.deletes else "put"
        return WrittenElsewhere(f"{action} under another {step.differs_in}")

    def _ask(self, probe: Probe, key: Key, origin: datetime, writes: Sequence[Written]) -> Asked:
        valid, known = self._valid(probe.valid, origin), self._known(probe.known, writes)
        answer: object
        if valid and known:
            answer = self._store.bitemporal(key, known, valid)
        elif valid:
            answer = self._store.valid_at(key, valid)
        elif known:
            answer = self._store.as_of(key, known)
        else:
            valid = self._now()
            answer = self._store.recall(probe.words or key.name, valid)
        return Asked(probe.needs, valid, known, _values(answer, probe.needs), probe.check)


def _values(answer: object, method: Feature) -> tuple[str, ...]:
    if not isinstance(answer, list | tuple) or not all(isinstance(v, str) for v in answer):
        raise ConformanceError(
            f"the subject's {method}() must return a list of strings, not {reprlib.repr(answer)}"
        )
    return tuple(sorted(answer))
