"""A revision store on Oxigraph. One lock makes closing a window and opening the next one step."""

import threading
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad, Store

from semantica_conformance.rdf.vocabulary import PROV, SC, XSD
from semantica_conformance.subjects import Api
from semantica_conformance.tracks.revisions_2_2.protocol import Fault, Revision

_TIMES = (SC.validFrom, SC.validUntil, SC.recordedAt, SC.supersededAt)
_TICK = timedelta(microseconds=1)


class Revisions:
    def __init__(self) -> None:
        self._store = Store()
        self._lengths: dict[str, int] = {}
        self._lock = threading.Lock()

    def load_revisions(self, revisions: Sequence[Revision]) -> None:
        with self._lock:
            for revision in revisions:
                self.append(revision)

    def revise(self, entity: str, value: str) -> None:
        with self._lock:
            self.supersede(entity, value, self.latest(entity))

    def revisions(self, entity: str) -> Iterator[Revision]:
        return (self._read(entity, index) for index in range(self._lengths.get(entity, 0)))

    def check_consistency(self, revisions: Sequence[Revision]) -> Iterator[Fault]:
        latest: dict[str, Revision] = {}
        for later in revisions:
            if earlier := latest.get(later.entity):
                for end, start in (
                    (earlier.valid_until, later.valid_from),
                    (earlier.superseded_at, later.recorded_at),
                ):
                    if end != start:
                        yield Fault(later.entity, "gap" if end and end < start else "overlap")
            latest[later.entity] = later

    def latest(self, entity: str) -> int | None:
        return self._lengths[entity] - 1 if entity in self._lengths else None

    def supersede(self, entity: str, value: str, current: int | None) -> None:
        now = datetime.now(UTC)
        if current is not None:
            previous = self._read(entity, current)
            # The wall clock may stand still or step back.
            now = max(now, previous.valid_from + _TICK, previous.recorded_at + _TICK)
            self.close(entity, current, now)
        self.append(Revision(entity, value, now, None, now, None))

    def close(self, entity: str, index: int, end: datetime) -> None:
        revision, name = self._read(entity, index), _name(entity, index)
        if revision.valid_until is None:
            self._store.add(Quad(name, SC.validUntil, _time(end)))
        if revision.superseded_at is None:
            self._store.add(Quad(name, SC.supersededAt, _time(end)))

    def append(self, revision: Revision) -> None:
        index = self._lengths.get(revision.entity, 0)
        name = _name(revision.entity, index)
        times = zip(_TIMES, revision[2:], strict=True)
        quads = [Quad(name, predicate, _time(time)) for predicate, time in times if time]
        self._store.extend([Quad(name, PROV.value, Literal(revision.value)), *quads])
        self._lengths[revision.entity] = index + 1

    def _read(self, entity: str, index: int) -> Revision:
        quads = self._store.quads_for_pattern(_name(entity, index), None, None)
        stored = {q.predicate: value.value for q in quads if isinstance(value := q.object, Literal)}

        def end(predicate: NamedNode) -> datetime | None:
            return datetime.fromisoformat(stored[predicate]) if predicate in stored else None

        return Revision(
            entity,
            stored[PROV.value],
            datetime.fromisoformat(stored[SC.validFrom]),
            end(SC.validUntil),
            datetime.fromisoformat(stored[SC.recordedAt]),
            end(SC.supersededAt),
        )


def _name(entity: str, index: int) -> NamedNode:
    return SC[f"reference/revision/{quote(entity, safe='')}/{index}"]


def _time(time: datetime) -> Literal:
    return Literal(time.isoformat(), datatype=XSD.dateTime)


APIS = (Api(Revisions),)
