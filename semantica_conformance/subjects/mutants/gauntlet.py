"""The reference's bitemporal table, with one fault each."""

import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from pyoxigraph import Store

from semantica_conformance.subjects.reference.gauntlet import (
    FOREVER,
    JournalledTable,
    Row,
    Table,
    ticks,
)
from semantica_conformance.tracks.gauntlet.protocol import Key


class ClosedEnds(Table):
    """A fact still holds at the end of its period."""

    fails = ("valid-time-bounds", "allen-relations", "random-histories")
    holds_at = "?start <= {0} && {0} <= ?end"


class OpenStarts(Table):
    """A fact does not yet hold at the start of its period."""

    fails = ("valid-time-bounds", "allen-relations", "random-histories")
    holds_at = "?start < {0} && {0} < ?end"


class LateRecording(Table):
    """A write is not yet known at the instant that it is recorded."""

    fails = ("transaction-time-bounds",)
    known_at = "?recorded < {0} && {0} <= ?retired"


class NoRemainder(Table):
    """A bounded write cuts the old fact short, and nothing resumes after it."""

    fails = ("remainder", "allen-relations", "delete-portion", "random-histories")

    def remainders(self, row: Row, start: int, end: int) -> Iterator[tuple[int, int]]:
        if row.start < start:
            yield row.start, start


class RewrittenPast(Table):
    """A correction removes the row that it corrects."""

    fails = ("stable-past", "fact-update", "belief-against-truth", "delete", "random-histories")

    def retire(self, row: Row, at: int) -> None:
        for quad in list(self.store.quads_for_pattern(row.node, None, None)):
            self.store.remove(quad)


class ArrivalOrder(Table):
    """Each fact is taken to follow those that arrived before it, and ends them at its start."""

    fails = ("out-of-order", "allen-relations", "random-histories")

    def put(
        self, key: Key, value: str, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        self.clear(key, ticks(start, -FOREVER), FOREVER, ticks(at))
        self.insert(key, value, ticks(start, -FOREVER), ticks(end), ticks(at))


class SupersededRecall(Table):
    """Recall searches retired rows too."""

    fails = ("live-recall",)

    def recall(self, words: str, now: datetime) -> list[str]:
        return self.matching(words, self.holds_at.format(ticks(now)))


class OneAxis(Table):
    """The stated period is ignored: a fact holds from when it is written until the next."""

    fails = ("retroactive-correction", "future-dated", "closed-period", "timeline-as-of")

    def put(
        self, key: Key, value: str, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        super().put(key, value, at, None, at)


class IgnoredDeletes(Table):
    """A delete does nothing."""

    fails = ("delete",)

    def delete(self, key: Key, at: datetime) -> None:
        pass


class DeletesEveryKey(Table):
    """A delete ends the facts of every key."""

    fails = ("other-keys",)

    def delete(self, key: Key, at: datetime) -> None:
        for row in self.rows(None, self.current):
            self.retire(row, ticks(at))


class Volatile(Table):
    """Nothing survives a restart."""

    fails = ("restart",)

    def restart(self) -> None:
        self.store = Store()


class DropsRepeats(Table):
    """A value that the key has had before is taken for a duplicate."""

    fails = ("recurring-values", "fact-update", "random-histories")

    def put(
        self, key: Key, value: str, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        if all(row.value != value for row in self.rows(key, "true")):
            super().put(key, value, start, end, at)


class TrimsValues(Table):
    """Values lose the spaces around them."""

    fails = ("exact-values",)

    def insert(self, key: Key, value: str, start: int, end: int, at: int) -> None:
        super().insert(key, value.strip(), start, end, at)


class FoldsKeys(Table):
    """Keys that differ only in case are one."""

    fails = ("similar-keys",)

    def insert(self, key: Key, value: str, start: int, end: int, at: int) -> None:
        super().insert(key._replace(name=key.name.lower()), value, start, end, at)

    def rows(self, key: Key | None, *conditions: str) -> list[Row]:
        return super().rows(key and key._replace(name=key.name.lower()), *conditions)


class LocalProbes(Table):
    """The valid time asked about loses its zone."""

    fails = ("time-zones", "random-histories")

    def valid_at(self, key: Key, valid: datetime) -> list[str]:
        return super().valid_at(key, valid.replace(tzinfo=UTC))


class UnsignedTimes(Table):
    """A period that begins before 1970 begins then."""

    fails = ("far-dates",)

    def insert(self, key: Key, value: str, start: int, end: int, at: int) -> None:
        super().insert(key, value, max(start, 0), end, at)


class CachedReads(Table):
    """An answer is kept for the next time that the question is asked."""

    fails = ("reads-between-writes",)

    def __init__(self) -> None:
        super().__init__()
        self._answers: dict[tuple[Key, datetime], list[str]] = {}

    def valid_at(self, key: Key, valid: datetime) -> list[str]:
        return self._answers.setdefault((key, valid), super().valid_at(key, valid))


class OnePage(Table):
    """A query gives at most ten rows."""

    fails = ("long-history", "recall-among-keys")

    def rows(self, key: Key | None, *conditions: str) -> list[Row]:
        return sorted(super().rows(key, *conditions), key=lambda row: row.value)[:10]


class CommitsOnClose(JournalledTable):
    """Writes reach the journal only in an orderly shutdown."""

    fails = ("kill-after-write", "kill-in-write")
    _pending = ""

    def commit(self, lines: str) -> None:
        self._pending += lines

    def close(self) -> None:
        super().commit(self._pending)


class MemoryOnly(JournalledTable):
    """The state folder is never used."""

    fails = ("kill-after-write", "kill-in-write")

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__()


class AsciiJournal(JournalledTable):
    """The journal has a question mark for each character that is not ASCII."""

    fails = ("kill-after-write",)

    def commit(self, lines: str) -> None:
        super().commit(re.sub(r"\\u[0-9a-f]{4}", "?", lines))


class ReplaysTheLastSegment(JournalledTable):
    """Recovery reads only the last 256 lines of the journal."""

    fails = ("kill-after-write",)

    def __init__(self, folder: Path | None = None) -> None:
        if folder and (journal := folder / "journal").exists():
            journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[-256:]))
        super().__init__(folder)


class _Slow(JournalledTable):
    def pause(self) -> None:
        """As for a disk or a network, which is when kills land and other clients get in."""
        time.sleep(0.02)


class TornSplit(_Slow):
    """Making room for a fact is one transaction, and inserting it is another."""

    fails = ("kill-in-write", "racing-clients")

    def write(self, key: Key, value: str | None, start: int, end: int, at: int) -> None:
        if value is not None and self.rows(key, self.current):
            super().write(key, None, start, end, at)
            self.pause()
        super().write(key, value, start, end, at)


class StaleRead(_Slow):
    """Each write empties a cache of answers, but a read that it overtook then fills it again."""

    fails = ("racing-clients",)

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(folder)
        self._answers: dict[tuple[Key, datetime], list[str]] = {}

    def write(self, key: Key, value: str | None, start: int, end: int, at: int) -> None:
        super().write(key, value, start, end, at)
        self._answers.clear()

    def valid_at(self, key: Key, valid: datetime) -> list[str]:
        if (answer := self._answers.get((key, valid))) is None:
            answer = super().valid_at(key, valid)
            self.pause()
            self._answers[key, valid] = answer
        return answer


class LostUpdate(_Slow):
    """A write reads the key's rows, and later saves them with its change, whatever came between."""

    fails = ("racing-clients",)

    def write(self, key: Key, value: str | None, start: int, end: int, at: int) -> None:
        read = self.rows(key, self.current)
        self.pause()
        with self.lock:
            if set(self.rows(key, self.current)) != set(read):
                super().write(key, None, -FOREVER, FOREVER, at)
                for row in read:
                    super().write(key, row.value, row.start, row.end, at)
            super().write(key, value, start, end, at)


class SharedDirectory(_Slow):
    """A new key is added to a copy of the list of keys, which then replaces the list."""

    fails = ("racing-keys",)
    _keys: frozenset[Key] = frozenset()

    def apply(self, key: Key, value: str | None, start: int, end: int, at: int) -> None:
        super().apply(key, value, start, end, at)
        self._keys |= {key}

    def write(self, key: Key, value: str | None, start: int, end: int, at: int) -> None:
        read = self._keys
        if key not in read:
            self.pause()
        with self.lock:
            self._keys = self._keys if key in read else read
            super().write(key, value, start, end, at)

    def rows(self, key: Key | None, *conditions: str) -> list[Row]:
        return super().rows(key, *conditions) if key is None or key in self._keys else []
