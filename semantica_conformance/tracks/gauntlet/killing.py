"""Plays histories on a store in a process of its own, and kills it where they say."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from statistics import median_low
from threading import Event as Flag
from typing import Any, cast

from semantica_conformance.errors import ConformanceError
from semantica_conformance.tracks.causes import cause_of
from semantica_conformance.tracks.gauntlet.driving import Driver
from semantica_conformance.tracks.gauntlet.histories import History, Kill, Probe, Write
from semantica_conformance.tracks.gauntlet.protocol import BitemporalStore, Key
from semantica_conformance.tracks.gauntlet.transcripts import AFTERWARDS, DURING, Event, Written
from semantica_conformance.tracks.model import Killable


class Killer(Driver):
    """The writes go on until the kill lands, so it meets one however late it comes.

    That write is not sent again. Those after it go to the new process.
    """

    def __init__(self, start: Callable[[], Killable], gap_ms: float = 0) -> None:
        self._start, self._process = start, start()
        super().__init__(cast(BitemporalStore, self._process), gap_ms)
        self._timer = ThreadPoolExecutor(1)
        self._killing: Future[None] | None = None
        self._struck = Flag()
        self._was_cut_short = False
        self._seconds: list[float] = []

    def close(self) -> None:
        self._timer.shutdown()
        if not self._struck.is_set():
            self._store.close()

    def _events(self, history: History, origin: datetime) -> Iterator[Event]:
        events: list[Event] = []
        writes: list[Written] = []
        for step in history.steps:
            if isinstance(step, Write):
                writes.append(self._write(step, step.key or history.key, origin))
                events.append(writes[-1])
            elif isinstance(step, Kill) and step.delay is not None:
                seconds = step.delay * median_low(self._seconds)
                self._killing = self._timer.submit(self._kill, seconds)
            elif isinstance(step, Kill):
                self._kill()
            elif isinstance(step, Probe):
                if self._killing or self._struck.is_set():
                    self._revive()
                    events[-1] = writes[-1]._replace(killed=AFTERWARDS)
                events.append(self._ask(step, step.key or history.key, origin, writes))
        return iter(events)

    def _send(self, write: Write, key: Key, origin: datetime, began: datetime) -> Written:
        self._was_cut_short, started = False, time.perf_counter()
        written = super()._send(write, key, origin, began)
        if not self._was_cut_short:
            self._seconds.append(time.perf_counter() - started)
            return written
        # Before the clock is read: a store may stamp the write as it recovers.
        self._revive()
        return written._replace(killed=DURING)

    def _call(self, method: str, zone: int, *arguments: object) -> Any:
        try:
            return super()._call(method, zone, *arguments)
        except Exception:
            # Of any kind, since an adapter may live to report that its server is gone.
            if not self._struck.is_set():
                raise
            self._was_cut_short = True

    def _kill(self, seconds: float = 0) -> None:
        if seconds:
            time.sleep(seconds)
        self._struck.set()
        self._process.kill()

    def _revive(self) -> None:
        if self._killing:
            self._killing.result()
        try:
            self._process = self._start()
        except Exception as error:
            raise ConformanceError(f"no start after SIGKILL: {cause_of(error)}") from error
        self._store, self._killing = cast(BitemporalStore, self._process), None
        self._struck.clear()
