"""Subjects that are commands, when they behave and when they do not."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from semantica_conformance import ConformanceError, gate, run
from semantica_conformance.errors import Killed, Unsupported
from semantica_conformance.harness.running import record
from semantica_conformance.harness.smoke import State, exit_status, smoke
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.continuity_3_3.protocol import Document
from tests.pipeline.support import small_trials
from tests.pipeline.test_running import eventually, is_gone, needs_proc
from tests.wire.support import are_gone, faulty, processes

MEMO = Document("memo", "text", ("Zürich", "line\u2028break"))
SMALL = {"sample": 2, "only": "e2e-provenance"}


def ending(command):
    (ran,) = record(load_track("3.3"), small_trials("3.3", 2)[:1], command, isolated=False).runs
    return ran.status, ran.note


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("exits", "the process ended with status 0 before it answered process"),
        ("prints", 'broke the protocol: it printed "Connected!", which is not a line of JSON'),
        ("goodbye", 'it printed "Bye!"'),
        ("wrong-id", "no request is waiting for the id"),
        ("no-result", 'either a "result" or an "error"'),
        ("mistyped", "in the reply to graph_nodes, result["),
        ("raises", "process failed: the disk is on fire"),
        ("unlisted", "does not list the method graph_nodes"),
    ],
)
def test_a_fault_fails_the_run_with_its_cause(fault, cause):
    status, note = ending(faulty(fault))
    assert status == "failed" and cause in note


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sh -c 'echo no licence >&2; exit 4'", "status 4.*\n  no licence"),
        ("no-such-program --flag", "'no-such-program' is not an executable file"),
        ("node 'store.js", "No closing quotation"),
        (" ", "is empty"),
    ],
)
def test_a_command_that_cannot_be_greeted_is_an_error(command, message):
    with pytest.raises(ConformanceError, match=message):
        run("3.3", subject_command=command, **SMALL)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("newer", "it speaks version 2, and this release 1"),
        ("misspelt-trait", 'result.traits has no field "tik"'),
    ],
)
def test_a_handshake_that_does_not_fit_is_an_error(fault, message):
    with pytest.raises(ConformanceError, match=message):
        ending(faulty(fault))


def test_a_subject_and_a_command_are_not_both_taken():
    with pytest.raises(ConformanceError, match="not both"):
        run("3.3", subject="reference", subject_command="sh")


@needs_proc
def test_a_death_is_reported_with_its_last_words_and_how_to_repeat_it(tmp_path):
    command, out = faulty("dies", tmp_path / "pids"), tmp_path / "out"
    (first, *_) = run("3.3", subject_command=command.words, out=out, **SMALL).gates
    assert first.outcome == "failed" and "signal 11" in first.detail
    assert "before it answered process; standard error ends:\n  processing " in first.detail
    assert f"--subject-command '{command}' --only" in first.repeat
    assert are_gone(tmp_path / "pids")
    assert "processing " in (out / "3.3.trig.log").read_text()
    assert "faulty.py" not in (out / "3.3.trig").read_text()
    assert "--subject-command COMMAND" in gate(out).find(first.gate).repeat


@needs_proc
def test_a_hang_names_the_call(tmp_path):
    command = faulty("hangs", tmp_path / "pids")
    (first, *_) = run("3.3", subject_command=command.words, timeout=5, **SMALL).gates
    assert first.detail.startswith("timed out after 5 s, with no reply to process; standard error")
    assert are_gone(tmp_path / "pids")


@needs_proc
def test_nothing_outlives_a_harness_that_is_killed(tmp_path):
    pids = tmp_path / "pids"
    words = faulty("daemon", pids).words
    program = (
        "import time; from semantica_conformance.harness.children import Child\n"
        f"child = Child({words!r}, piped=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as harness:
        try:
            eventually(lambda: pids.exists() and pids.read_text())
        finally:
            os.kill(harness.pid, signal.SIGKILL)
    eventually(lambda: all(map(is_gone, pids.read_text().split())))


@needs_proc
def test_a_kill_takes_every_process_and_cuts_off_the_calls(tmp_path):
    with processes(faulty("hangs", tmp_path / "pids"), "3.3", tmp_path) as opener:
        store = opener.apart(tmp_path)
        with ThreadPoolExecutor() as pool:
            call = pool.submit(store.process, MEMO)
            store.kill()
        assert are_gone(tmp_path / "pids")
        assert isinstance(call.exception(), Killed)
        with pytest.raises(Killed):
            store.graph_nodes()
        assert opener.close() is None


def test_replies_may_come_in_any_order(tmp_path):
    with processes(faulty("reversed"), "3.3", tmp_path) as opener, ThreadPoolExecutor(2) as pool:
        store = opener()
        list(pool.map(store.process, [MEMO, MEMO]))
        assert store.graph_nodes() == [*MEMO.entities] * 2


def test_two_open_stores_share_nothing_and_a_dropped_one_lends_its_process(tmp_path):
    with processes(faulty("counted", tmp_path / "pids"), "3.3", tmp_path) as opener:
        first, second = opener(), opener()
        first.process(MEMO)
        assert (first.graph_nodes(), second.graph_nodes()) == ([*MEMO.entities], [])
        del first
        assert opener().graph_nodes() == []
        assert len((tmp_path / "pids").read_text().splitlines()) == 2


def test_a_result_may_be_a_file(tmp_path):
    with processes(faulty("files", tmp_path / "nodes"), "3.3", tmp_path) as opener:
        (store := opener()).process(MEMO)
        assert store.graph_nodes() == [*MEMO.entities]
    with (
        processes(faulty("lost-file", tmp_path / "none"), "3.3", tmp_path) as opener,
        pytest.raises(ConformanceError, match="which cannot be read"),
    ):
        opener().graph_nodes()


def test_a_command_may_decline(tmp_path):
    with (
        processes(faulty("declines"), "3.3", tmp_path) as opener,
        pytest.raises(Unsupported, match="no documents here"),
    ):
        opener().process(MEMO)


@pytest.mark.parametrize(
    ("fault", "status", "detail"),
    [
        ("none", 0, ""),
        ("forgets", 1, "graph_nodes gave false, not true"),
        ("mistyped", 2, "result[1] must be a string, not 7"),
        ("swallows", 2, "it gave a result for no_such_method"),
        ("misspelt-method", 2, "Did you mean 'process'?"),
    ],
)
def test_the_smoke_test_tells_the_adapter_from_the_system(fault, status, detail):
    ((_, found),) = smoke(faulty(fault), ["3.3"], 60)
    assert exit_status([found.state], demanded=True) == status and detail in found.detail


def test_a_smoke_test_of_nothing_is_no_pass():
    assert exit_status([State.ABSENT], demanded=False) == 3
    assert exit_status([State.ABSENT, State.WORKS], demanded=True) == 3
    assert exit_status([State.ABSENT, State.WORKS], demanded=False) == 0
