"""Revision stores that get one window wrong, or mishandle concurrent writers."""

import threading
import time
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from semantica_conformance.subjects.reference.revisions import Revisions
from semantica_conformance.tracks.revisions_2_2.protocol import Fault, Revision

_MILLISECOND = timedelta(milliseconds=1)


def yield_to_other_writers() -> None:
    """Makes a race certain, without slowing a lone writer."""
    if threading.current_thread() is not threading.main_thread():
        time.sleep(0.05)


class _OneBadRevision(Revisions):
    """In a load of many revisions, alters one near the middle that lasts more than a second."""

    def load_revisions(self, revisions: Sequence[Revision]) -> None:
        loaded = list(revisions)
        for index in range(len(loaded) // 2, len(loaded) - 1):
            revision, following = loaded[index : index + 2]
            if revision.entity == following.entity and _is_long(revision):
                loaded[index : index + 2] = self.alter(revision, following)
                break
        super().load_revisions(loaded)

    def alter(self, revision: Revision, following: Revision) -> list[Revision]:
        raise NotImplementedError


def _is_long(revision: Revision) -> bool:
    windows = (revision[2:4], revision[4:6])
    return all(end and end - start > timedelta(seconds=1) for start, end in windows)


class ValidTimeGap(_OneBadRevision):
    fails = ("gap-count", "revision-monotonicity")

    def alter(self, revision: Revision, following: Revision) -> list[Revision]:
        return [revision._replace(valid_until=following.valid_from - _MILLISECOND), following]


class TransactionTimeGap(_OneBadRevision):
    fails = ("gap-count", "revision-monotonicity")

    def alter(self, revision: Revision, following: Revision) -> list[Revision]:
        return [revision._replace(superseded_at=following.recorded_at - _MILLISECOND), following]


class ValidTimeOverlap(_OneBadRevision):
    fails = ("overlap-count", "revision-monotonicity")

    def alter(self, revision: Revision, following: Revision) -> list[Revision]:
        return [revision._replace(valid_until=following.valid_from + _MILLISECOND), following]


class NeverSuperseded(_OneBadRevision):
    fails = ("overlap-count", "revision-monotonicity")

    def alter(self, revision: Revision, following: Revision) -> list[Revision]:
        return [revision._replace(superseded_at=None), following]


class MergedRevisions(_OneBadRevision):
    """Drops a revision and stretches the one before, so that the windows still meet."""

    fails = ("lost-writes",)

    def alter(self, revision: Revision, following: Revision) -> list[Revision]:
        ends = following.valid_until, following.superseded_at
        return [revision._replace(valid_until=ends[0], superseded_at=ends[1])]


class MovedBoundary(_OneBadRevision):
    """The windows still meet, but not when the writer said."""

    fails = ("lost-writes",)

    def alter(self, revision: Revision, following: Revision) -> list[Revision]:
        moved = following.valid_from - _MILLISECOND
        return [revision._replace(valid_until=moved), following._replace(valid_from=moved)]


class ClockSteppedBack(_OneBadRevision):
    fails = ("inverted-windows", "misdated-revisions")

    def alter(self, revision: Revision, following: Revision) -> list[Revision]:
        early = revision.recorded_at - _MILLISECOND
        return [revision._replace(superseded_at=early), following._replace(recorded_at=early)]


class ReadsOutsideLock(Revisions):
    """Finds the current revision before it takes the lock, so writers close the same window."""

    fails = ("concurrent-overlap-count",)

    def revise(self, entity: str, value: str) -> None:
        current = self.latest(entity)
        yield_to_other_writers()
        with self._lock:
            self.supersede(entity, value, current)


class GivesUpWhenBusy(Revisions):
    fails = ("lost-writes",)

    def revise(self, entity: str, value: str) -> None:
        if self._lock.acquire(blocking=False):
            yield_to_other_writers()
            self.supersede(entity, value, self.latest(entity))
            self._lock.release()


class ClosesEarly(Revisions):
    """Ends a window a microsecond before the next begins, as if ends were inclusive."""

    fails = ("gap-count",)

    def close(self, entity: str, index: int, end: datetime) -> None:
        super().close(entity, index, end - timedelta(microseconds=1))


class KeepsAPlaceholder(Revisions):
    """Begins each load with an empty revision that nobody wrote."""

    fails = ("invented-revisions", "stale-reads")

    def load_revisions(self, revisions: Sequence[Revision]) -> None:
        entity, _, start, _, recorded, _ = revisions[0]
        placeholder = Revision(entity, "placeholder", start, start, recorded, recorded)
        super().load_revisions([placeholder, *revisions])


class NeverEnds(Revisions):
    """Takes the last revision to be current, whatever end it was given."""

    fails = ("wrong-ends",)

    def revisions(self, entity: str) -> Iterator[Revision]:
        history = list(super().revisions(entity))
        return iter([*history[:-1], *(last._replace(valid_until=None) for last in history[-1:])])


class OneTimeAxis(Revisions):
    """Gives the valid time as the transaction time too."""

    fails = ("misdated-revisions", "wrong-ends")

    def revisions(self, entity: str) -> Iterator[Revision]:
        for each in super().revisions(entity):
            yield each._replace(recorded_at=each.valid_from, superseded_at=each.valid_until)


class CachesReads(Revisions):
    fails = ("stale-reads",)

    def __init__(self) -> None:
        super().__init__()
        self._cache: dict[str, list[Revision]] = {}

    def revisions(self, entity: str) -> Iterator[Revision]:
        return iter(self._cache.setdefault(entity, list(super().revisions(entity))))


class ChecksOnlyForOverlaps(Revisions):
    fails = ("missed-faults",)

    def check_consistency(self, revisions: Sequence[Revision]) -> Iterator[Fault]:
        return (each for each in super().check_consistency(revisions) if each.kind != "gap")


class ChecksWithInclusiveEnds(Revisions):
    """Calls windows that meet an overlap."""

    fails = ("false-alarms",)

    def check_consistency(self, revisions: Sequence[Revision]) -> Iterator[Fault]:
        yield from super().check_consistency(revisions)
        yield from (Fault(each.entity, "overlap") for each in revisions if each.valid_until)
