"""The engine that holds statements in an embedded DuckDB database, which spills to disk."""

import shutil
import weakref
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import duckdb
from pyoxigraph import Quad

from semantica_conformance.engines.base import Writable
from semantica_conformance.engines.sql.engine import SqlEngine
from semantica_conformance.engines.sql.layout import DEFAULT_GRAPH, Kind, kind_of, literals_of
from semantica_conformance.engines.sql.lines import n_quads, tabbed
from semantica_conformance.engines.sql.values import Sort, Untranslatable, quoted
from semantica_conformance.engines.workers import workers
from semantica_conformance.errors import IncompleteAnswer

MEMORY_LIMIT = "1200MB"
_BATCH = 100_000
_FETCHED_AT_ONCE = 10_000
_MOST_FOR_SEVERAL_QUERIES = 3_000_000
_SETTINGS = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "preserve_insertion_order": False,
    # Its estimates for one table of all properties are guesses, and a wrong order is quadratic.
    "disabled_optimizers": "join_order",
}
_TABLES = f"""
    CREATE TABLE IF NOT EXISTS statements (g BIGINT, s BIGINT, p BIGINT, o BIGINT);
    CREATE TABLE IF NOT EXISTS terms (id BIGINT, term VARCHAR);
    CREATE TABLE IF NOT EXISTS literals (
        id BIGINT, text VARCHAR, datatype VARCHAR, language VARCHAR,
        seconds {Sort.INSTANT.types[0]}, zone INTEGER
    )"""
# A term is numbered in each batch that holds it, and in the end keeps its first number.
_NUMBERING = f"""
    CREATE OR REPLACE TABLE batch AS SELECT s, p, o, left(g, -2) AS g FROM read_csv(
        {{path}}, delim = '\t', quote = '', escape = '', header = FALSE, auto_detect = FALSE,
        new_line = '\\n', max_line_size = {{longest}}, buffer_size = {{longest}},
        columns = {{{{s: 'VARCHAR', p: 'VARCHAR', o: 'VARCHAR', g: 'VARCHAR'}}}});
    CREATE OR REPLACE TABLE fresh AS
        SELECT {kind_of("term")} + {{first}} + row_number() OVER () AS id, term FROM (
            SELECT s AS term FROM batch UNION SELECT o FROM batch
            UNION SELECT DISTINCT p FROM batch UNION SELECT DISTINCT g FROM batch WHERE g <> '');
    INSERT INTO terms FROM fresh;
    INSERT INTO statements SELECT COALESCE(gs.id, {DEFAULT_GRAPH}), ss.id, ps.id, os.id FROM batch
        JOIN fresh AS ss ON ss.term = s JOIN fresh AS os ON os.term = o
        JOIN (FROM fresh WHERE term IN (SELECT p FROM batch)) AS ps ON ps.term = p
        LEFT JOIN (FROM fresh WHERE term IN (SELECT g FROM batch)) AS gs ON gs.term = g"""
_SETTLING = f"""
    DROP TABLE IF EXISTS batch;
    DROP TABLE IF EXISTS fresh;
    CREATE TABLE repeats AS FROM (
        SELECT id, min(id) OVER (PARTITION BY term) AS kept FROM terms WHERE hash(term) IN (
            SELECT hash(term) FROM terms GROUP BY ALL HAVING count(*) > 1)) WHERE id <> kept;
    DELETE FROM terms WHERE id IN (SELECT id FROM repeats);
    DELETE FROM literals WHERE id IN (SELECT id FROM repeats);
    CREATE OR REPLACE TABLE statements AS FROM (
        SELECT DISTINCT {", ".join(f"COALESCE({c}s.kept, {c}) AS {c}" for c in "gspo")}
        FROM statements {" ".join(f"LEFT JOIN repeats AS {c}s ON {c}s.id = {c}" for c in "gspo")}
    ) ORDER BY p;
    DROP TABLE repeats"""


class DuckEngine(SqlEngine, Writable):
    def __init__(
        self, name: str = "graph", file: Path | None = None, *, read_only: bool = False
    ) -> None:
        """With no file, the statements last as long as the engine."""
        super().__init__(name)
        self._folder = Path(mkdtemp(prefix="semantica-conformance-"))
        settings = {"memory_limit": MEMORY_LIMIT, "temp_directory": str(self._folder / "spilled")}
        self.close = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._database = duckdb.connect(file or ":memory:", read_only, _SETTINGS | settings)
        if not read_only:
            self._database.execute(_TABLES)
        self._describe()

    def add(self, quads: Iterable[Quad]) -> None:
        """The database takes in one batch while the next is being read."""
        stream = iter(quads)
        with self._cursor() as cursor, ThreadPoolExecutor(1) as loader:
            [(first,)] = cursor.execute(f"SELECT max(id % {Kind.BLANK}) FROM terms").fetchall()
            first = first or 0
            loading: Future[None] | None = None
            while lines := n_quads(islice(stream, _BATCH)):
                if loading:
                    loading.result()
                loading = loader.submit(self._take_in, cursor, lines, first)
                first += 4 * _BATCH
            if loading:
                loading.result()
                cursor.execute(_SETTLING)
        self._describe()

    def rows(self, sql: str) -> Iterator[tuple[Any, ...]]:
        try:
            with self._cursor() as cursor:
                cursor.execute(sql)
                while batch := cursor.fetchmany(_FETCHED_AT_ONCE):
                    yield from batch
        except duckdb.Error as error:  # a refusal, or a limit such as that on the depth of a query
            raise Untranslatable(str(error)) from error

    def workers(self) -> AbstractContextManager[Executor]:
        """A large query uses every core by itself, and needs all the memory."""
        return workers(side_by_side=self.size <= _MOST_FOR_SEVERAL_QUERIES)

    def _take_in(self, cursor: duckdb.DuckDBPyConnection, lines: bytes, first: int) -> None:
        path = self._folder / "batch.tsv"
        path.write_bytes(tabbed(lines))
        longest = len(lines) + 1024
        cursor.execute(_NUMBERING.format(path=quoted(str(path)), first=first, longest=longest))
        cursor.execute(f"INSERT INTO literals {literals_of('fresh', self.dialect)}")
        path.unlink()

    def _describe(self) -> None:
        self.forget()
        [(self.size,)] = self.rows("SELECT count(*) FROM statements")
        self.literal_kinds = self.held_literal_kinds()

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self._database.cursor() as cursor:
                yield cursor
        except (duckdb.OutOfMemoryException, duckdb.IOException) as error:
            cause = str(error).partition("\n")[0]
            raise IncompleteAnswer(f"DuckDB ran out of memory or disk: {cause}") from error
