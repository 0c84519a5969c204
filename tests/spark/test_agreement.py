"""Spark gives Oxigraph's findings, or no verdict at all."""

import json
import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat, serialize

from semantica_conformance import validate
from semantica_conformance.engines.sql.engine import SqlEngine
from semantica_conformance.suite.cases import Kind, read_cases
from tests.endpoints.comparing import quads
from tests.sql.support import assert_same_report, saved
from tests.sql.test_agreement import in_graphs
from tests.support import SHARED, needs_extra, needs_shared, run_command
from tests.validation.support import errors, written

pytestmark = [needs_extra("pyspark"), pytest.mark.xdist_group("spark")]

CYCLE = ":a prov:wasDerivedFrom :b . :b prov:wasDerivedFrom :a ."


@pytest.fixture
def refused(monkeypatch):
    """Why each query that was left to a copy on the driver was."""
    reasons, ask = [], SqlEngine._asked_of_a_copy

    def noting(self, query, scope, why):
        reasons.append(why)
        return ask(self, query, scope, why)

    monkeypatch.setattr(SqlEngine, "_asked_of_a_copy", noting)
    return reasons


def before_query(number, action, monkeypatch):
    from semantica_conformance.engines.spark.engine import SparkEngine

    table, numbers = SparkEngine.table, count(1)

    def interrupted(self, sql):
        if next(numbers) == number:
            action()
        return table(self, sql)

    monkeypatch.setattr(SparkEngine, "table", interrupted)


def agreed(spark, *sources, **options):
    return json.loads(assert_same_report(*sources, spark=spark, **options))["results"][0]


def test_the_constraint_cases_as_one_dataset(spark, tmp_path, refused):
    cases = [c.document for c in read_cases() if c.kind in (Kind.VALID, Kind.INVALID)]
    path = saved(in_graphs(path for path in cases if "owl:" not in path.read_text()), tmp_path)
    result = agreed(spark, path, bundles=True)
    assert len({finding["rule"] for finding in result["findings"]}) > 35
    assert [why for why in refused if "no exact answer" not in why] == []


@needs_shared
def test_faults_are_found_though_an_executor_is_lost(spark, tmp_path, monkeypatch, refused):
    from semantica_conformance.engines.spark import tables

    def executor_of_this_task(_):
        daemon = Path(f"/proc/{os.getppid()}/stat").read_text()
        return int(daemon.rpartition(")")[2].split()[1])

    def kill():
        os.kill(executor, signal.SIGKILL)
        killed.append(executor)

    [executor], killed = (
        spark.sparkContext.range(1, numSlices=1).map(executor_of_this_task).take(1),
        [],
    )
    path = tmp_path / "gen.nt"
    subprocess.run([sys.executable, SHARED / "tools/gen.py", "5000", path, "10"], check=True)
    monkeypatch.setattr(tables, "BYTES_PER_PARTITION", path.stat().st_size)
    before_query(12, kill, monkeypatch)
    assert agreed(spark, path)["verdict"] == "invalid"
    assert killed
    assert refused == []


def test_what_cannot_be_computed_again_is_an_error(spark, tmp_path, monkeypatch):
    def lose_everything():
        spark.catalog.clearCache()
        path.unlink()

    path = saved(quads(CYCLE), tmp_path)
    before_query(4, lose_everything, monkeypatch)
    [result] = validate(path, spark=spark).results
    assert result.verdict == "error"
    assert "Spark failed" in result.reason


def test_shapes_on_awkward_terms_whose_hashes_clash(spark, tmp_path, monkeypatch, refused):
    from semantica_conformance.engines.spark import tables

    monkeypatch.setattr(tables, "HASHES", 8)
    data = quads(r"""
        :a :text "it's ${env:HOME} \\ \"\u0001\n😀", "other"@en ; :n 9, 10.5 .
        :b :text "x" ; :n 1e400 ; :next <<( :a :text "x y" )>> .""")
    shapes = r"""PREFIX sh: <http://www.w3.org/ns/shacl#> PREFIX x: <urn:x:>
        [] sh:targetSubjectsOf x:text ; sh:property
          [ sh:path x:text ; sh:pattern "^it's [$][{]env:HOME[}] \\\\ \"..😀$" ; sh:flags "s" ],
          [ sh:path x:text ; sh:in ("it's ${env:HOME} \\ \"\u0001\n😀") ],
          [ sh:path x:n ; sh:maxInclusive 10 ], [ sh:path x:next ; sh:nodeKind sh:IRI ] ."""
    shapes = [written(tmp_path, shapes, "shapes.ttl")]
    result = agreed(spark, saved(data, tmp_path), profiles=[], shapes=shapes)
    assert len(result["findings"]) == 7
    assert refused  # engines may round 1e400 apart
    assert all("no exact answer" in why for why in refused)


def test_the_driver_does_not_copy_a_large_graph(spark, tmp_path, monkeypatch):
    from semantica_conformance.engines.spark import engine

    monkeypatch.setattr(engine, "MOST_COPIED", 1)
    query = tmp_path / "own.rq"
    query.write_text("SELECT ?focus WHERE { ?focus <urn:x:p>+ ?focus }")
    path = saved(quads(":a :p :b . :b :p :c ."), tmp_path)
    [result] = validate(path, spark=spark, profiles=[], queries=[query]).results
    assert result.verdict == "inconclusive"
    assert "fetched from Spark" in result.reason


def test_an_import_joins_the_parts_and_the_session_is_left_as_it_was(spark, tmp_path):
    written(tmp_path, "<urn:x:b> prov:wasDerivedFrom <urn:x:a> .", "more.ttl")
    statements = f":a prov:wasDerivedFrom :b . :it owl:imports <{tmp_path.as_uri()}/more.ttl> ."
    settings = spark.conf.getAll
    [result] = validate(saved(quads(statements), tmp_path), spark=spark).results
    assert errors(result) == {"c42"}
    assert spark.conf.getAll == settings
    assert spark.catalog.listTables() == []
    assert not spark.sparkContext._jsc.getPersistentRDDs()


def test_the_command(tmp_path):
    serialize(quads(CYCLE), path := tmp_path / "cycle.nt", RdfFormat.N_TRIPLES)
    quick = os.environ | {"SPARK_SUBMIT_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    done = run_command("validate", path, "--engine", "spark", "--spark", "local[1]", env=quick)
    assert (done.returncode, done.stdout) == (1, run_command("validate", path).stdout)
    assert "Traceback" not in done.stderr
