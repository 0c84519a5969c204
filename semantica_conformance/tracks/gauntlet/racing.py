"""Plays histories with several clients at once, and notes which calls overlapped."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from itertools import count, groupby
from threading import Barrier, Lock
from threading import Event as Flag

from semantica_conformance.tracks.gauntlet.driving import Driver
from semantica_conformance.tracks.gauntlet.histories import History, Probe, Racing, Watch
from semantica_conformance.tracks.gauntlet.protocol import BitemporalStore, Key
from semantica_conformance.tracks.gauntlet.transcripts import Asked, Event, Span, Written
from semantica_conformance.tracks.threads import switching_often, together

_POLL_SECONDS = 2e-4
_MOST_WATCHED = 24  # five states need ten; an answer that flickers would need no end


class Racer(Driver):
    """The planned steps come first in a transcript, and then the reads that the race allowed."""

    def __init__(self, store: BitemporalStore, gap_ms: float = 0) -> None:
        super().__init__(store, gap_ms)
        self._moments, self._counting = count(), Lock()

    def _events(self, history: History, origin: datetime) -> Iterator[Event]:
        racing = [step for step in history.steps if isinstance(step, Racing)]
        probes = [step for step in history.steps if isinstance(step, Probe)]
        watches = [probe for probe in probes if isinstance(probe, Watch)]
        key, over = history.key, Flag()
        writes: list[Written] = []
        reads: list[Asked] = []
        watching: dict[Watch, Future[list[Asked]]] = {}
        with switching_often(), ThreadPoolExecutor(len(watches)) as watchers:
            try:
                for wave in ([*each] for _, each in groupby(racing, lambda write: write.wave)):
                    if len(wave) > 1 and not watching:
                        for client, watch in enumerate(watches, len(racing) + 1):
                            arguments = watch, key, origin, client, over
                            watching[watch] = watchers.submit(self._watch, *arguments)
                    for written, read in self._wave(wave, watches, key, origin, len(writes)):
                        writes.append(written)
                        reads.append(read)
            finally:
                over.set()
        yield from writes
        for probe in probes:
            if isinstance(probe, Watch):
                *earlier, last = watching[probe].result()
                reads += earlier
                yield last
            else:
                yield self._read(probe, key, origin, 0, writes)
        yield from reads

    def _wave(
        self, wave: Sequence[Racing], asked: Sequence[Probe], key: Key, origin: datetime, done: int
    ) -> list[tuple[Written, Asked]]:
        """Each client writes, and at once reads. All have one `at`, since any may come first."""
        began, line = self._due(wave[0], origin), Barrier(len(wave))

        def race(client: int, write: Racing) -> tuple[Written, Asked]:
            called = self._moment()  # before the line, so that no order within a wave is wrong
            line.wait()
            written = self._send(write, key, origin, began)
            span = Span(client, called, self._moment())
            read = self._read(asked[client % len(asked)], key, origin, client)
            return written._replace(span=span), read

        with ThreadPoolExecutor(len(wave)) as writers:
            results = list(writers.map(race, count(done + 1), wave))
        ended = self._clock.written(began)
        return [(written._replace(ended=ended), read) for written, read in results]

    def _watch(
        self, probe: Probe, key: Key, origin: datetime, client: int, over: Flag
    ) -> list[Asked]:
        """Of a run of equal answers, the first and the last say all that the others do."""
        reads: list[Asked] = []
        while True:
            is_last = over.wait(_POLL_SECONDS if len(reads) < _MOST_WATCHED else None)
            read = self._read(probe, key, origin, client)
            if [each.answer for each in reads[-2:]] == [read.answer] * 2:
                reads.pop()
            reads.append(read)
            if is_last:
                return reads

    def _read(
        self, probe: Probe, key: Key, origin: datetime, client: int, writes: Sequence[Written] = ()
    ) -> Asked:
        called = self._moment()
        asked = self._ask(probe, key, origin, writes)
        return asked._replace(span=Span(client, called, self._moment()))

    def _moment(self) -> int:
        with self._counting:
            return next(self._moments)


class Crowd(Driver):
    """The writes of a wave go to different keys at once, so their order decides nothing."""

    def _events(self, history: History, origin: datetime) -> Iterator[Event]:
        racing = [step for step in history.steps if isinstance(step, Racing)]
        writes: list[Written] = []
        for _, wave in groupby(racing, lambda write: write.wave):
            writes += self._wave([*wave], history.key, origin)
        yield from writes
        for probe in (step for step in history.steps if isinstance(step, Probe)):
            yield self._ask(probe, probe.key or history.key, origin, writes)

    def _wave(self, wave: Sequence[Racing], key: Key, origin: datetime) -> list[Written]:
        began = self._due(wave[0], origin)
        made = together(lambda write: self._send(write, write.key or key, origin, began), wave)
        ended = self._clock.written(began)
        return [written._replace(ended=ended) for written in made]
