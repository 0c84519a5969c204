"""Stores with unusual traits or bad manners. Some are loaded by name, in a child process."""

import os
import time
from datetime import UTC, datetime, timedelta, timezone

from semantica_conformance.subjects import Unsupported
from semantica_conformance.subjects.mutants import gauntlet as mutants
from semantica_conformance.subjects.reference.gauntlet import JournalledTable, Table, ticks
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key, Traits
from semantica_conformance.tracks.gauntlet.transcripts import Asked, Written
from tests.gauntlet.wrong_stores import EPOCH, Rows

MILLISECOND = timedelta(milliseconds=1)


class WallClock(Table):
    """Right, but it stamps each write a little after it was asked to make it."""

    traits = Traits(tick=MILLISECOND, wall_clock=True)

    def put(self, key, value, start, end, at):
        super().put(key, value, start, end, self._stamp())

    def delete(self, key, at):
        super().delete(key, self._stamp())

    def delete_portion(self, key, start, end, at):
        super().delete_portion(key, start, end, self._stamp())

    def _stamp(self):
        time.sleep(0.001)
        return datetime.now(UTC)


class JournalledWallClock(JournalledTable):
    traits = Traits(
        MILLISECOND,
        wall_clock=True,
        unsupported=frozenset({Feature.DELETE, Feature.DELETE_PORTION}),
        durable=True,
        concurrent=True,
    )

    def write(self, key, value, start, end, at):
        with self.lock:
            super().write(key, value, start, end, ticks(datetime.now(UTC)))


class Faulty(WallClock, mutants.NoRemainder, mutants.ClosedEnds, mutants.SupersededRecall):
    traits = Traits(MILLISECOND, wall_clock=True, unsupported=frozenset({Feature.DELETE_PORTION}))

    def valid_at(self, key, valid):
        found = super().valid_at(key, valid)
        return found * 2 if found and found[0].startswith("C") else found


class ValidTimeOnly(Table):
    traits = Traits(timedelta(minutes=1), unsupported=frozenset({"as_of", "bitemporal"}))
    as_of = bitemporal = None


class GivesUpLate(mutants.NoRemainder):
    def as_of(self, key, known):
        raise Unsupported("no as_of")


class KeepsOneKey(Table):
    last = None

    def clear(self, key, *period):
        if key != self.last:
            self.store.clear()
            self.last = key
        super().clear(key, *period)


class IgnoresCategory(Table):
    def insert(self, key, *row):
        super().insert(key._replace(category=""), *row)

    def rows(self, key, *conditions):
        return super().rows(key and key._replace(category=""), *conditions)


class AnswersText(Table):
    def recall(self, words, now):
        return "everything"


class Undeclared(Table):
    traits = None


class OddTick(Table):
    traits = Traits(tick=timedelta(seconds=7))


class Exits(Table):
    def recall(self, words, now):
        os._exit(9)


class NoRecall(Rows):
    traits = Traits(MILLISECOND, unsupported=frozenset({Feature.RECALL}))
    recall = None


class RecallsEveryVersion(Rows):
    def recall(self, words, now):
        return [row[0] for rows in self.rows.values() for row in rows]


class Int32(Rows):
    traits = Traits(timedelta(seconds=1), earliest=EPOCH, latest=datetime(2038, 1, 19, tzinfo=UTC))

    def bound(self, instant):
        assert self.traits.holds(instant)
        assert not instant.microsecond
        return instant

    stamp = bound


def replayed(store, fault, event):
    """Make the call that an event of a shrunk history stands for."""
    if not isinstance(event, Written | Asked):
        return store.restart()
    place = int((fault.transcript.part or "/1").partition("/")[2])
    key, zone = Key("gauntlet", f"fact{place:07}"), timezone(timedelta(minutes=event.zone))
    key = event.key or key

    def zoned(*instants):
        return [each and each.astimezone(zone) for each in instants]

    if isinstance(event, Asked):
        sought = " ".join(event.words) or key
        times = filter(None, zoned(event.known, event.valid))
        return tuple(sorted(getattr(store, event.method)(sought, *times)))
    times = zoned(event.start, event.end, event.began)
    if event.value is not None:
        return store.put(key, event.value, *times)
    return store.delete_portion(key, *times) if event.start else store.delete(key, times[-1])


class DropsWhatItOverlaps(Table):
    def remainders(self, row, start, end):
        return iter(())
