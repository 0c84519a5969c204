"""The MCP client and the adapter, against a double; with PERSEUS_VAULT_BIN, the real program."""

import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.harness.gauntlet import gauntlet
from semantica_conformance.subjects import programs
from semantica_conformance.subjects.perseus_vault import VARIABLE, transport
from semantica_conformance.subjects.perseus_vault.gauntlet import Vault
from semantica_conformance.tracks.gauntlet.driving import Driver
from semantica_conformance.tracks.gauntlet.histories import AFTER, ON, Mark, Probe, Restart
from semantica_conformance.tracks.gauntlet.protocol import Key
from semantica_conformance.tracks.gauntlet.scenarios.plans import at, put
from tests.gauntlet.support import (
    BENCHMARK,
    EXAMPLE,
    answers,
    double,
    histories_of,
    played,
    running_doubles,
)
from tests.support import needs_shared

REAL = os.environ.get(VARIABLE)
live = pytest.mark.skipif(not REAL, reason=f"{VARIABLE} does not name the real program")

KEY, NOW = Key("test", "key"), datetime.now(UTC)
QUESTION = Probe(known=Mark(0, AFTER))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where temporary files go, in this process and its children. It must end up empty."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture(params=["double", pytest.param("real", marks=live)])
def vault(request, tmp_path, scratch, monkeypatch):
    monkeypatch.setenv(VARIABLE, REAL if request.param == "real" else str(double(tmp_path)))
    with closing(Vault()) as opened:
        yield opened


def logged(folder, name):
    return (folder / name).read_text(encoding="utf-8").splitlines()


def test_a_write_is_read_back_whole_after_a_restart(vault):
    value = 'Z\u00fcrich \u4e16\u754c "quoted" \\ \U0001f600\nsecond line'
    vault.put(KEY, value, NOW, None, NOW)
    vault.restart()
    assert vault.valid_at(KEY, NOW) == vault.recall("quoted", NOW) == [value]


def test_a_write_whose_admission_does_not_bind_is_noticed(vault, monkeypatch):
    admission = vault.admission
    monkeypatch.setattr(vault, "admission", lambda key, _: admission(key, '{"note":"another"}'))
    with pytest.raises(ConformanceError, match=r'did not store the write.*"serveable": false'):
        vault.put(KEY, "value", NOW, None, NOW)
    assert vault.valid_at(KEY, NOW) == []


def test_a_refusal_names_the_tool(vault):
    with pytest.raises(ConformanceError, match="refused perseus_vault_remember"):
        vault.put(KEY, "value", NOW, NOW, NOW)


def test_a_bounded_correction_leaves_no_remainder(vault):
    found = answers(played(vault, put(0), put(10, 20), *at(5, 15, 25)))
    assert [[value[0] for value in answer] for answer in found] == [["A"], ["B"], []]


@live
def test_the_double_answers_as_the_real_program_does(tmp_path, scratch, monkeypatch):
    def answered(program, scenario):
        monkeypatch.setenv(VARIABLE, program)
        histories = [
            # A probe at the very instant of a write may fall either side of its stamp.
            history.keeping(
                position
                for position, step in enumerate(history.steps)
                if not (isinstance(step, Probe) and step.known and step.known.side == ON)
            ).without(Vault.traits.unsupported)
            for history in histories_of(scenario)
        ]
        with closing(Vault()) as vault:
            return [(each.name, answers(each)) for each in map(Driver(vault).run, histories)]

    for scenario in ("live-recall", "allen-relations", "remainder", "timeline-as-of", "delete"):
        assert answered(REAL, scenario) == answered(str(double(tmp_path)), scenario)


@live
@needs_shared
@pytest.mark.parametrize("prefix", ["", "gauntlet_"])
def test_the_real_program_earns_its_published_signatures(tmp_path, scratch, prefix):
    out = tmp_path / "report.json"
    assert gauntlet(binary=REAL, dataset=BENCHMARK / f"{prefix}dataset.json", out=out)
    reports = [json.loads(path.read_bytes()) for path in (out, BENCHMARK / f"{prefix}report.json")]
    assert reports[0]["signature_sha256"] == reports[1]["signature_sha256"]


def test_a_binary_is_run_in_a_scratch_home_and_named_in_the_report(tmp_path, scratch):
    program, out = double(tmp_path), tmp_path / "report.json"
    [result] = gauntlet(binary=program, dataset=EXAMPLE, out=out).gates
    assert result.witness == (
        "relief-keeper: valid_at[-10] -> resident: expected 'resident', got nothing",
    )
    digest = hashlib.sha256(program.read_bytes()).hexdigest()
    subject = {"name": "perseus-vault", "version": "double", "binary_sha256": digest}
    assert json.loads(out.read_bytes())["subject"] == subject
    assert all(Path(home).is_relative_to(scratch) for home in logged(tmp_path, "homes"))
    assert not running_doubles(tmp_path)


def test_the_client_keeps_to_the_lifecycle_of_the_specification(tmp_path, scratch, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(double(tmp_path)))
    with closing(Vault()) as vault:
        played(vault, put(0), Restart(), QUESTION)
    messages = list(map(json.loads, logged(tmp_path, "messages")))
    opening, call = ["initialize", "notifications/initialized"], ["tools/call"]
    assert [each["method"] for each in messages] == opening + call * 4 + opening + call
    assert {each["jsonrpc"] for each in messages} == {"2.0"}
    assert {"protocolVersion", "capabilities", "clientInfo"} <= messages[0]["params"].keys()
    assert "id" not in messages[1]
    assert len({each["id"] for each in messages[:6] if "id" in each}) == 5


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("dies", "as_of: it exited, or closed its output; its log ends: about to misbehave"),
        ("babbles", "not JSON-RPC: \"thread 'main' panicked"),
        ("floods", "a line of more than 1 MiB"),
        ("errs", "as_of: out of order"),
        ("mangles", "its reply is not an MCP"),
        ("forgets-structure", "gave no structured result for perseus_vault_as_of: hello"),
        ("forgets-body", "reply to as_of holds no fact"),
        ("proposes", "did not store the write"),
        ("ancient", "initialize: .*1999-01-01"),
    ],
)
def test_a_faulty_server_fails_clearly_and_is_cleaned_up(
    tmp_path, scratch, monkeypatch, fault, cause
):
    monkeypatch.setenv(VARIABLE, str(double(tmp_path, fault)))
    monkeypatch.setattr(transport, "LONGEST_LINE", 2**20)
    monkeypatch.setattr(transport, "GRACE_SECONDS", 0.5)
    with pytest.raises(ConformanceError, match=cause), closing(Vault()) as vault:
        played(vault, put(0), QUESTION)
    assert not running_doubles(tmp_path)


def test_a_hung_server_is_asked_to_stop_and_then_killed(tmp_path, scratch, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(double(tmp_path, "hangs")))
    monkeypatch.setattr(transport, "GRACE_SECONDS", 1)
    with closing(Vault()) as vault:
        monkeypatch.setattr(programs, "REPLY_SECONDS", 1)
        with pytest.raises(ConformanceError, match="as_of: no reply within 1 s"):
            vault.as_of(KEY, NOW)
    assert logged(tmp_path, "signals") == ["hanging", "SIGTERM"]
    assert not running_doubles(tmp_path)


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_process_database_or_report(tmp_path, scratch, interruption):
    out, program = tmp_path / "report.json", double(tmp_path, "hangs")
    command = ["gauntlet", "--bin", program, "--dataset", EXAMPLE, "--out", out]
    with subprocess.Popen(
        [sys.executable, "-m", "semantica_conformance", *command],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while run.poll() is None and not (tmp_path / "signals").exists():
            time.sleep(0.05)
        run.send_signal(interruption)
        _progress, *rest = run.stderr.read().splitlines()
        assert (rest, run.wait()) == (["Interrupted."], 130)
    deadline = time.monotonic() + 10  # a killed process takes a moment to go
    while running_doubles(tmp_path) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not running_doubles(tmp_path)
    assert not out.exists()
