"""Starts or borrows a Spark session, and says in one line why Spark failed."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

import pyspark
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from semantica_conformance import progress
from semantica_conformance.errors import ConformanceError

_LOOPBACK = "127.0.0.1"
_OWN_SESSION = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.driver.maxResultSize": "0",  # results only pass through the JVM
}
_ON_ONE_MACHINE = {"spark.driver.host": _LOOPBACK, "spark.driver.bindAddress": _LOOPBACK}
_ASSUMED = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.variable.substitute": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.crossJoin.enabled": "true",
}
"""What the answers rest on, whatever the user's session says."""
_CAUSE = re.compile(r"(?m)^(?:Caused by: |: |\s*)(?:[\w$]+\.)*\w*(?:Exception|Error): (.+)")
_FILE = re.compile(r"while reading file (\S+?)\.?\s")
_LONGEST_CAUSE = 500


@contextmanager
def connected(spark: SparkSession | str) -> Iterator[SparkSession]:
    """The user's session, or one on that master for as long as it is needed."""
    if not isinstance(spark, str):
        if type(spark) is not SparkSession:
            raise ConformanceError(
                "spark must be a master's URL or a pyspark.sql.SparkSession. "
                "One of Spark Connect cannot list files, and will not do"
            )
        yield spark
        return
    if pyspark.SparkContext._active_spark_context:
        raise ConformanceError("this process has a Spark session already: pass that as spark")
    progress.doing("Starting Spark")
    session = _started(spark)
    try:
        yield session
    finally:
        session.stop()


def _started(master: str) -> SparkSession:
    settings = dict(_OWN_SESSION)
    if master.startswith("local"):
        settings |= _ON_ONE_MACHINE
        os.environ.setdefault("SPARK_LOCAL_IP", _LOOPBACK)
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_SCALA_VERSION", "2.13")  # which pip's layout does not show
    with explained(f"Spark did not start on {master}. It needs Java 17 or later"):
        builder = SparkSession.builder.master(master).appName("semantica-conformance")
        session = builder.config(map=dict(settings)).getOrCreate()
    # PySpark would print each error that it raises, and some are expected.
    logging.getLogger("SQLQueryContextLogger").disabled = True
    return session


def private(session: SparkSession) -> SparkSession:
    """One with the same settings, but in which tables and changes are its own."""
    own = session.newSession()
    for key, value in session.conf.getAll.items() - own.conf.getAll.items():
        own.conf.set(key, value)
    for key, value in _ASSUMED.items():
        own.conf.set(key, value)
    return own


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Whatever goes wrong in Spark ends the check, so that no verdict rests on part of the data."""
    try:
        yield
    except (Py4JError, PySparkException, OSError, EOFError) as error:
        causes = _CAUSE.findall(str(error)) or [str(error).strip().partition("\n")[0]]
        file = _FILE.search(str(error))
        what += f" on {unquote(file[1])}" if file else ""
        raise ConformanceError(f"{what}: {causes[-1][:_LONGEST_CAUSE]}") from error
