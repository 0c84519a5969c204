"""Builds the tables of `sql.layout` on the executors, from rows of terms.

A term's number follows from its text alone, so what is computed again after a loss fits the rest.
"""

from collections.abc import Sequence

from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sql

from semantica_conformance.engines.spark.dialect import SparkDialect
from semantica_conformance.engines.sql.layout import (
    ABSENT,
    DEFAULT_GRAPH,
    kind_of,
    literals_of,
)

HASHES = ABSENT >> 1
"""How many numbers are hashes. The rest are for the few terms that would share one."""
BYTES_PER_PARTITION = 32 << 20
"""Of input. Less than this is checked in one partition, which needs no shuffle."""


class Tables:
    def __init__(self, session: SparkSession, size: int) -> None:
        self._session, self._held = session, list[DataFrame]()
        self._partitions = size // BYTES_PER_PARTITION + 1
        if self._partitions > 1:
            self._partitions = max(self._partitions, session.sparkContext.defaultParallelism)
        self._tune()

    def fill(self, rows: DataFrame) -> None:
        self.drop()
        texts = rows.select(sql.explode(sql.array(*"spog")).alias("term")).dropna().distinct()
        clashing: list[str] = []
        while True:
            numbered = texts.select(_number("term", clashing).alias("id"), "term")
            terms = self._hold("terms", numbered, by="id", order="id")
            shared = terms.groupBy("id").count().where("count > 1")
            if not (found := terms.join(shared, "id", "semi").select("term").collect()):
                break
            clashing = sorted(term for (term,) in found)
            self.drop()
        graph = sql.coalesce(_number("g", clashing), sql.lit(DEFAULT_GRAPH)).alias("g")
        numbers = rows.select(graph, *(_number(column, clashing).alias(column) for column in "spo"))
        # In order of property, a scan skips the batches that hold none that it wants.
        statements = self._spread(numbers, "s").distinct()
        self._hold("statements", statements, order="p").count()
        dialect = SparkDialect()
        self._hold("literals", self._session.sql(dialect.spelt(literals_of("terms", dialect))))

    def drop(self) -> None:
        while self._held:
            self._held.pop().unpersist()

    def _hold(self, name: str, table: DataFrame, by: str = "", order: str = "") -> DataFrame:
        table = self._spread(table, by) if by else table
        table = table.sortWithinPartitions(order) if order else table
        self._held.append(table.persist(StorageLevel.MEMORY_AND_DISK_DESER))
        table.createOrReplaceTempView(name)
        return table

    def _spread(self, table: DataFrame, by: str) -> DataFrame:
        is_one = self._partitions == 1
        return table.repartition(1) if is_one else table.repartition(self._partitions, by)

    def _tune(self) -> None:
        settings: dict[str, str | int | bool] = {
            "spark.sql.shuffle.partitions": self._partitions,
            # Most checks have no answer, and so must look at every partition.
            "spark.sql.limit.initialNumPartitions": self._partitions,
            "spark.sql.constraintPropagation.enabled": False,
        }
        if self._partitions == 1:  # planning and compiling would take longer than the work
            settings |= {
                "spark.sql.adaptive.enabled": False,
                "spark.sql.codegen.wholeStage": False,
                "spark.sql.codegen.factoryMode": "NO_CODEGEN",
                "spark.sql.autoBroadcastJoinThreshold": -1,
                "spark.sql.maxSinglePartitionBytes": 2**63 - 1,
            }
        for key, value in settings.items():
            self._session.conf.set(key, value)


def _number(column: str, clashing: Sequence[str]) -> Column:
    place = sql.pmod(sql.xxhash64(column), sql.lit(HASHES))
    if clashing:
        position = sql.array_position(sql.lit(list(clashing)), sql.col(column))
        is_clashing = sql.col(column).isin(*clashing)
        place = sql.when(is_clashing, position + HASHES).otherwise(place)
    kind = sql.expr(SparkDialect().spelt(kind_of(column)))
    return sql.when(sql.col(column).isNotNull(), kind + place)
