"""MariaDB's SQL:2011 tables are an oracle for the judge and the reference."""

import os
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.harness.running import record
from semantica_conformance.subjects.mariadb.gauntlet import VersionedTable
from semantica_conformance.subjects.reference.gauntlet import Table
from semantica_conformance.tracks.gauntlet import TRACK
from semantica_conformance.tracks.gauntlet.driving import Driver
from semantica_conformance.tracks.gauntlet.faults import judge
from semantica_conformance.tracks.gauntlet.scenarios.plans import at, put
from semantica_conformance.tracks.model import Trial
from tests.gauntlet.support import histories_of, played, require_mariadb, scorecard

pytestmark = pytest.mark.xdist_group("servers")


@pytest.fixture
def table(tmp_path_factory, monkeypatch):
    require_mariadb()
    scratch = tmp_path_factory.mktemp("db")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with closing(VersionedTable()) as opened:
        yield opened
    assert not list(scratch.iterdir())


def test_it_holds_all_four_levels():
    require_mariadb()
    levels = [each for each in scorecard("mariadb", histories=1).gates if each.gate == "level"]
    assert [each.outcome for each in levels] == ["passed"] * 4


def test_a_kill_is_a_crash_of_the_server_itself(tmp_path):
    require_mariadb()
    seen = []

    def drive(opener, evidence):
        killed = opener.apart(tmp_path)
        played(killed, put(0))
        [server] = (int(each.read_text()) for each in tmp_path.glob("data/*.pid"))
        killed.kill()
        # An orderly shutdown would have removed the file.
        seen.append((list(tmp_path.glob("data/*.pid")), Path("/proc", str(server)).exists()))

    record(TRACK, [Trial("kills", "a test", drive, "", 1)], "mariadb", isolated=False)
    [(left, is_alive)] = seen
    assert left
    assert not is_alive


def test_all_three_agree_on_random_histories(table):
    histories = histories_of("random-histories", count=int(os.environ.get("HISTORIES", "200")))
    theirs = list(map(Driver(table).run, histories))
    assert theirs == list(map(Driver(Table()).run, histories))
    assert not judge(theirs)


def test_a_server_that_is_killed_gives_a_clear_failure(table):
    table._server._process.kill()
    table._server._process.wait()
    with pytest.raises(ConformanceError, match="MariaDB failed"):
        played(table, put(0), *at(5))


def test_a_server_that_does_not_start_is_quoted_and_leaves_nothing(tmp_path, monkeypatch):
    program, scratch = tmp_path / "mariadbd", tmp_path / "scratch"
    program.write_text("#!/bin/sh\necho no such option >&2; exit 1\n")
    program.chmod(0o755)
    scratch.mkdir()
    monkeypatch.setenv("MARIADB_BIN", str(program))
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with pytest.raises(ConformanceError, match="did not start; its log ends: no such option"):
        VersionedTable()
    assert not list(scratch.iterdir())
