"""The engine that holds statements in an embedded DuckDB database."""

import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
from pyoxigraph import Quad, RdfFormat

from semantica_conformance import progress
from semantica_conformance.engines.base import Writable
from semantica_conformance.engines.sql.database import Cursor, Database
from semantica_conformance.engines.sql.engine import SqlEngine
from semantica_conformance.engines.sql.layout import Kind, kind_of, literals_of
from semantica_conformance.engines.sql.numbered import Numbers
from semantica_conformance.engines.sql.numbering import Batch, Numbering
from semantica_conformance.engines.sql.values import Sort, Untranslatable, quoted
from semantica_conformance.engines.workers import workers
from semantica_conformance.errors import IncompleteAnswer

_FETCHED_AT_ONCE = 10_000
_MOST_BATCHES_WAITING = 2
_MOST_FOR_SEVERAL_QUERIES = 3_000_000
_NAMES = count()
_TABLES = f"""
    CREATE TABLE statements (s BIGINT, p BIGINT, o BIGINT, g BIGINT);
    CREATE TABLE terms (id BIGINT, term VARCHAR);
    CREATE TABLE literals (
        id BIGINT, text VARCHAR, datatype VARCHAR, language VARCHAR,
        seconds {Sort.INSTANT.types[0]}, zone INTEGER
    )"""
_NEW_TERMS = f"""
    INSERT INTO terms SELECT {kind_of("term")} + place, term FROM (
        SELECT unnest(range($1, $1 + len(lines))) AS place, unnest(lines) AS term
        FROM (SELECT string_split($2, chr(10)) AS lines))"""
# A term that was numbered more than once keeps its first number.
_RENUMBERING = f"""
    CREATE TABLE repeats AS FROM (
        SELECT id, min(id) OVER (PARTITION BY term) AS kept FROM terms WHERE hash(term) IN (
            SELECT hash(term) FROM terms GROUP BY ALL HAVING count(*) > 1)) WHERE id <> kept;
    DELETE FROM terms WHERE id IN (SELECT id FROM repeats);
    DELETE FROM literals WHERE id IN (SELECT id FROM repeats);
    CREATE OR REPLACE TABLE statements AS
        SELECT {", ".join(f"COALESCE({c}s.kept, {c}) AS {c}" for c in "spog")}
        FROM statements {" ".join(f"LEFT JOIN repeats AS {c}s ON {c}s.id = {c}" for c in "spog")};
    DROP TABLE repeats"""
# A scan for one property then passes over the blocks of the others.
_SORTING = "CREATE OR REPLACE TABLE statements AS SELECT DISTINCT * FROM statements ORDER BY p"


class DuckEngine(SqlEngine, Writable):
    def __init__(self, name: str = "graph", file: Path | None = None) -> None:
        """Empty, or else to read what `save` wrote. If that is damaged, raises `ValueError`."""
        super().__init__(name)
        self._database, self._catalog = Database.shared(), f"graph{next(_NAMES)}"
        self._numbering: Numbering | None = None
        self.close = weakref.finalize(self, _detach, self._database, self._catalog)
        self.close.atexit = False
        self.size, self.literal_kinds = 0, set()
        if file is None:
            with self._database.cursor() as cursor:
                cursor.execute(f"ATTACH ':memory:' AS {self._catalog}; USE {self._catalog}")
                cursor.execute(_TABLES)
            return
        try:
            with self._database.cursor() as cursor:
                place = quoted(str(file.absolute()))
                cursor.execute(f"ATTACH {place} AS {self._catalog} (TYPE duckdb, READ_ONLY)")
            self._describe()
        except (duckdb.Error, Untranslatable, IncompleteAnswer) as error:
            self.close()
            if isinstance(error.__cause__, duckdb.OutOfMemoryException):
                raise
            raise ValueError(str(error.__cause__ or error).partition("\n")[0]) from error

    def add(self, quads: Iterable[Quad]) -> None:
        """The database takes in one batch while the next is being read."""
        with self._cursor() as cursor:
            [(last,)] = cursor.execute(f"SELECT max(id % {Kind.BLANK}) FROM terms").fetchall()
            with ThreadPoolExecutor(1) as loader:
                loading: deque[Future[None]] = deque()

                def deliver(batch: Batch) -> None:
                    loading.append(loader.submit(self._take_in, cursor, batch))
                    if len(loading) > _MOST_BATCHES_WAITING:
                        loading.popleft().result()

                self._numbering = Numbering(0 if last is None else last + 1, deliver)
                try:
                    self._numbering.add(quads)
                    has_repeats = self._numbering.has_forgotten or last is not None
                finally:
                    self._numbering = None
                for each in loading:
                    each.result()
            progress.doing("Indexing the statements")
            [(size,)] = cursor.execute("SELECT count(*) FROM statements").fetchall()
            self._database.expect(size)
            cursor.execute(f"{_RENUMBERING}; {_SORTING}" if has_repeats else _SORTING)
        self._describe()

    def skim(self, lines: bytes, syntax: RdfFormat) -> bool:
        return self._numbering is not None and self._numbering.skim(lines, syntax)

    def save(self, file: Path) -> None:
        saved = f"{self._catalog}_saved"
        with self._cursor() as cursor:
            cursor.execute(f"ATTACH {quoted(str(file.absolute()))} AS {saved} (TYPE duckdb)")
            try:
                cursor.execute(
                    f"SET SESSION preserve_insertion_order = true; "
                    f"COPY FROM DATABASE {self._catalog} TO {saved}; CHECKPOINT {saved}"
                )
            finally:
                _detach(self._database, saved)

    def rows(self, sql: str) -> Iterator[tuple[Any, ...]]:
        with self._answering(sql) as cursor:
            while batch := cursor.fetchmany(_FETCHED_AT_ONCE):
                yield from batch

    def arrays(self, sql: str, width: int) -> list[Numbers]:
        with self._answering(sql) as cursor:
            return list(cursor.fetchnumpy().values())

    def workers(self) -> AbstractContextManager[Executor]:
        """A large query uses every core by itself, and needs all the memory."""
        return workers(side_by_side=self.size <= _MOST_FOR_SEVERAL_QUERIES)

    def _take_in(self, cursor: Cursor, batch: Batch) -> None:
        cursor.register("batch", dict(zip("spog", batch.statements, strict=True)))
        cursor.execute("INSERT INTO statements FROM batch")
        cursor.unregister("batch")
        if batch.terms:
            cursor.execute(_NEW_TERMS, [batch.first, batch.terms[:-1].decode()])
            new = f"(FROM terms WHERE id >= {Kind.LITERAL + batch.first})"
            cursor.execute(f"INSERT INTO literals {literals_of(new, self.dialect)}")

    def _describe(self) -> None:
        [(self.size,)] = self.rows("SELECT count(*) FROM statements")
        self._database.expect(self.size)
        self.describe()

    @contextmanager
    def _answering(self, sql: str) -> Iterator[Cursor]:
        try:
            with self._cursor() as cursor:
                yield cursor.execute(sql)
        except duckdb.Error as error:  # a refusal, or a limit such as that on the depth of a query
            raise Untranslatable(str(error)) from error

    @contextmanager
    def _cursor(self) -> Iterator[Cursor]:
        with self._database.cursor() as cursor:
            yield cursor.execute(f"USE {self._catalog}")


def _detach(database: Database, catalog: str) -> None:
    with suppress(duckdb.Error, IncompleteAnswer), database.cursor() as cursor:
        cursor.execute(f"DETACH {catalog}")
