"""A bitemporal table on Oxigraph, kept as SQL:2011 keeps one: by splitting rows."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions, RdfFormat, Store

from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.subjects import Api
from semantica_conformance.tracks.gauntlet.protocol import Key, Traits

_TICK = timedelta(microseconds=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
FOREVER = 2**62


def ticks(instant: datetime | None, unbounded: int = FOREVER) -> int:
    return unbounded if instant is None else (instant - _EPOCH) // _TICK


class Row(NamedTuple):
    node: NamedNode
    value: str
    start: int
    end: int


class Table:
    traits = Traits(tick=_TICK, open_starts=True)

    holds_at = "?start <= {0} && {0} < ?end"
    known_at = "?recorded <= {0} && {0} < ?retired"
    current = f"?retired = {FOREVER}"

    def __init__(self) -> None:
        self.store = Store()
        self._row_numbers = count()

    def put(
        self, key: Key, value: str, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        self.clear(key, ticks(start, -FOREVER), ticks(end), ticks(at))
        self.insert(key, value, ticks(start, -FOREVER), ticks(end), ticks(at))

    def delete(self, key: Key, at: datetime) -> None:
        self.clear(key, -FOREVER, FOREVER, ticks(at))

    def delete_portion(
        self, key: Key, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        self.clear(key, ticks(start, -FOREVER), ticks(end), ticks(at))

    def as_of(self, key: Key, known: datetime) -> list[str]:
        return [row.value for row in self.rows(key, self.known_at.format(ticks(known)))]

    def valid_at(self, key: Key, valid: datetime) -> list[str]:
        rows = self.rows(key, self.current, self.holds_at.format(ticks(valid)))
        return [row.value for row in rows]

    def bitemporal(self, key: Key, known: datetime, valid: datetime) -> list[str]:
        conditions = self.known_at.format(ticks(known)), self.holds_at.format(ticks(valid))
        return [row.value for row in self.rows(key, *conditions)]

    def recall(self, words: str, now: datetime) -> list[str]:
        return self.matching(words, self.current, self.holds_at.format(ticks(now)))

    def restart(self) -> None:
        saved = self.store.dump(format=RdfFormat.N_QUADS)
        self.store = Store()
        self.store.load(saved, RdfFormat.N_QUADS)

    def close(self) -> None:
        """Nothing is left open."""

    def clear(self, key: Key, start: int, end: int, at: int) -> None:
        """Retire the current rows that overlap the period, and keep what lies outside it."""
        for row in self.rows(key, self.current, f"?start < {end} && {start} < ?end"):
            self.retire(row, at)
            for first, last in self.remainders(row, start, end):
                self.insert(key, row.value, first, last, at)

    def remainders(self, row: Row, start: int, end: int) -> Iterator[tuple[int, int]]:
        if row.start < start:
            yield row.start, start
        if end < row.end:
            yield end, row.end

    def retire(self, row: Row, at: int) -> None:
        self.store.remove(Quad(row.node, SC.retired, Literal(FOREVER)))
        self.store.add(Quad(row.node, SC.retired, Literal(at)))

    def insert(self, key: Key, value: str, start: int, end: int, at: int) -> None:
        node = SC[f"row:{next(self._row_numbers)}"]
        columns: dict[str, str | int] = {
            "key": repr(key),
            "value": value,
            "start": start,
            "end": end,
            "recorded": at,
            "retired": FOREVER,
        }
        self.store.extend(Quad(node, SC[name], Literal(cell)) for name, cell in columns.items())

    def matching(self, words: str, *conditions: str) -> list[str]:
        wanted = (Literal(word) for word in re.findall(r"\w+", words.lower()))
        match = " || ".join(f"CONTAINS(LCASE(?value), {word})" for word in wanted) or "false"
        return [row.value for row in self.rows(None, f"({match})", *conditions)]

    def rows(self, key: Key | None, *conditions: str) -> list[Row]:
        solutions = self.store.query(
            f"""PREFIX : <{SC.iri}> SELECT ?row ?value ?start ?end {{
              ?row :key {Literal(repr(key)) if key else "?key"} ; :value ?value ;
                :start ?start ; :end ?end ; :recorded ?recorded ; :retired ?retired
              FILTER({" && ".join(conditions)}) }}"""
        )
        assert isinstance(solutions, QuerySolutions)
        return [
            Row(node, value.value, int(start.value), int(end.value))
            for node, value, start, end in solutions
        ]


class JournalledTable(Table):
    """The table behind one lock, with a line in a journal for each write."""

    traits = replace(Table.traits, durable=True, concurrent=True)

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__()
        self.lock = RLock()
        self.journal = folder and folder / "journal"
        if self.journal and self.journal.exists():
            # A last line without its end was never acknowledged.
            whole = b"".join(self.journal.read_bytes().rpartition(b"\n")[:2])
            os.truncate(self.journal, len(whole))
            for key, *change in map(json.loads, whole.splitlines()):
                self.apply(Key(*key), *change)

    def put(
        self, key: Key, value: str, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        self.write(key, value, ticks(start, -FOREVER), ticks(end), ticks(at))

    def delete(self, key: Key, at: datetime) -> None:
        self.delete_portion(key, None, None, at)

    def delete_portion(
        self, key: Key, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        self.write(key, None, ticks(start, -FOREVER), ticks(end), ticks(at))

    def write(self, key: Key, value: str | None, start: int, end: int, at: int) -> None:
        with self.lock:
            self.commit(json.dumps([key, value, start, end, at]) + "\n")
            self.apply(key, value, start, end, at)

    def commit(self, lines: str) -> None:
        if self.journal:
            with self.journal.open("a", encoding="ascii") as stream:
                stream.write(lines)

    def apply(self, key: Key, value: str | None, start: int, end: int, at: int) -> None:
        self.clear(key, start, end, at)
        if value is not None:
            self.insert(key, value, start, end, at)

    def rows(self, key: Key | None, *conditions: str) -> list[Row]:
        with self.lock:
            return super().rows(key, *conditions)


APIS = (Api(JournalledTable),)
