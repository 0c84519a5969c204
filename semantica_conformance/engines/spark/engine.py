"""The engine that holds statements on the executors of a Spark cluster."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
from pyoxigraph import NamedNode, Quad
from pyspark import StorageLevel
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession

from semantica_conformance import progress
from semantica_conformance.engines.base import Writable
from semantica_conformance.engines.spark import reading
from semantica_conformance.engines.spark.dialect import SparkDialect
from semantica_conformance.engines.spark.files import File
from semantica_conformance.engines.spark.parsing import ROWS, Part, rows_of
from semantica_conformance.engines.spark.session import explained, private
from semantica_conformance.engines.spark.tables import Tables
from semantica_conformance.engines.sql.dialect import REFUSAL
from semantica_conformance.engines.sql.engine import SqlEngine
from semantica_conformance.engines.sql.numbered import Numbers
from semantica_conformance.engines.sql.values import Untranslatable, quoted
from semantica_conformance.engines.workers import workers
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.rdf.vocabulary import PREFIXES

MOST_COPIED = 2_000_000
"""The most statements that the driver fetches for what SQL cannot decide."""

_QUERIES_AT_ONCE = 4
_STANDARD = tuple(f"<{iri}" for iri in PREFIXES.values())


class SparkEngine(SqlEngine, Writable):
    dialect = SparkDialect()

    def __init__(
        self,
        session: SparkSession,
        name: str,
        files: dict[File, Part],
        listed_again: Callable[[], Hashable],
    ) -> None:
        """Nothing is read until `add` is called."""
        super().__init__(name)
        self._files, self._listed_again = files, listed_again
        self._sent: list[pa.RecordBatch] = []
        self._tables: Tables | None = None
        self._standard: dict[str, int] = {}
        with self._explained():
            self._session = private(session)

    def add(self, quads: Iterable[Quad]) -> None:
        """The statements pass through the driver, and the files are read again."""
        self._sent += rows_of(quads)
        progress.doing(f"Reading {self.name} on Spark")
        self.close()
        size = sum(map(reading.text_size, self._files)) + sum(b.nbytes for b in self._sent)
        with self._explained():
            self._tables = Tables(self._session, size)
            rows = self._parsed().persist(StorageLevel.DISK_ONLY)
            try:
                reading.require_whole(rows, list(self._files))
                self._tables.fill(rows.where("p IS NOT NULL"))
            finally:
                rows.unpersist()
        self.describe()
        tests = " OR ".join(f"starts_with(term, {quoted(start)})" for start in _STANDARD)
        self._standard = dict(self._asked(f"SELECT term, id FROM terms WHERE {tests}"))

    def close(self) -> None:
        if self._tables:
            with self._explained():
                self._tables.drop()

    def rows(self, sql: str) -> Iterator[tuple[Any, ...]]:
        for batch in self.table(sql).to_batches():
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    def arrays(self, sql: str, width: int) -> list[Numbers]:
        return [np.array(column) for column in self.table(sql).columns]

    def table(self, sql: str) -> pa.Table:
        try:
            with self._explained():
                return self._session.sql(sql).toArrow()
        except ConformanceError as error:
            cause = error.__cause__
            # The first is how it declines a subquery that it cannot turn into a join.
            if isinstance(cause, AnalysisException) or f"] {REFUSAL}" in str(cause):
                raise Untranslatable(str(error)) from error
            raise

    def fingerprint(self, graphs: Sequence[NamedNode] = ()) -> Hashable:
        """What an executor loses is read again, from files that must be the same."""
        return self._listed_again()

    def workers(self) -> AbstractContextManager[Executor]:
        """The driver plans one query while the executors run another."""
        return workers(threads=_QUERIES_AT_ONCE)

    def _held(self, texts: Collection[str]) -> dict[str, int]:
        """Each look-up is a job, so the standards' terms were fetched in one."""
        others = [text for text in texts if not text.startswith(_STANDARD)]
        return self._standard | (super()._held(others) if others else {})

    def _quads(self, condition: str) -> Iterator[Quad]:
        [(size,)] = self._asked(f"SELECT count(*) FROM statements WHERE {condition}")
        if size > MOST_COPIED:
            raise IncompleteAnswer(
                f"it cannot be decided in SQL, and reads {size:,} statements, which is more than "
                f"the {MOST_COPIED:,} that are fetched from Spark. Use --engine duckdb"
            )
        return super()._quads(condition)

    def _parsed(self) -> DataFrame:
        found = reading.parsed(self._session, self._files)
        if self._sent or not found:
            sent = pa.Table.from_batches(self._sent, ROWS)
            found.append(self._session.createDataFrame(sent, reading.COLUMNS))
        return reduce(lambda one, other: one.union(other), found)

    def _explained(self) -> AbstractContextManager[None]:
        return explained(f"{self.name}: Spark failed")
