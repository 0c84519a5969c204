"""`run` and `gate`, with subjects that behave and subjects that do not."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import run
from tests.pipeline import unruly
from tests.pipeline.support import failed_gates
from tests.support import ROOT, run_command

needs_proc = pytest.mark.skipif(not Path("/proc/self").exists(), reason="reads /proc")


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.setenv("UNRULY_REPORT", str(tmp_path / "report"))
    return tmp_path / "report"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] in "ZX"
    except OSError:
        return True


def test_gate_repeats_what_run_reported(tmp_path):
    out = tmp_path / "new folder"
    options = "--sample", 20, "--seed", 3, "--data-dir", tmp_path, "--out", out
    ran = run_command("run", "2.2", "3.3", *options, "--format", "json")
    judged = run_command("gate", out / "2.2.trig", out / "3.3.trig", "--format", "json")
    assert (ran.returncode, judged.returncode) == (0, 0), ran.stderr
    assert json.loads(ran.stdout) == json.loads(judged.stdout)
    first = {"track": "2.2", "gate": "gap-count", "dataset": "bitemporal-stress", "value": 0}
    gates = json.loads(ran.stdout)["gates"]
    assert gates[0].items() >= first.items()
    untested = [each["detail"] for each in gates if each["outcome"] == "untested"]
    assert untested and all("datasets fetch wikidata-revisions" in each for each in untested)


def test_the_seed_decides_the_sample(tmp_path):
    def documents(seed):
        run("3.3", sample=5, seed=seed, out=tmp_path)
        lines = (tmp_path / "3.3.trig").read_text().splitlines()
        return [line for line in lines if "a sc:Document" in line]

    assert documents(1) == documents(1) != documents(2)


@needs_proc
@pytest.mark.parametrize("subject", [unruly.Hangs, unruly.HangsHoldingTheLock])
def test_a_hung_subject_is_stopped_and_leaves_only_its_evidence(subject, report, tmp_path):
    scorecard = run(
        "3.3", subject=subject, sample=5, timeout=4, out=tmp_path, only=["e2e-provenance"]
    )
    assert {(each.outcome, each.detail) for each in scorecard.gates} == {
        ("failed", "timed out after 4 s")
    }
    *processes, folder = report.read_text().split(maxsplit=2)
    eventually(lambda: all(map(is_gone, processes)))
    assert not Path(folder).exists()
    assert (tmp_path / "3.3.trig").read_text().count("a sc:Document") == 5
    partial, *gates = gate(tmp_path / "3.3.trig").gates
    assert "--only e2e-provenance" in partial.detail and tuple(gates) == scorecard.gates


@needs_proc
@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_stopping_the_command_stops_the_subject(stop, status, report, tmp_path):
    arguments = ["run", "3.3", "--sample=5", "--subject=tests.pipeline.unruly:Hangs"]
    command = [sys.executable, "-m", "semantica_conformance", *arguments, "--out", tmp_path / "out"]
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            eventually(report.exists)
        finally:
            process.send_signal(stop)
    assert process.returncode == status
    eventually(lambda: all(map(is_gone, report.read_text().split()[:2])))
    assert not list((tmp_path / "out").iterdir())
    assert stop is signal.SIGKILL or not list(tmp_path.glob("tmp*"))


@pytest.mark.parametrize(
    ("subject", "cause"),
    [
        (unruly.IsKilled, "the process ended with signal 9"),
        (unruly.ExitsQuietly, "the process ended with status 0"),
        (unruly.CallsExit, "SystemExit: 0 (in audit_log, unruly.py:"),
        (unruly.ReturnsRubbish, "'int' object has no attribute 'id'"),
    ],
)
def test_a_crash_fails_the_gates_with_its_cause(subject, cause):
    gates = run("3.3", subject=subject, sample=5, only=["e2e-provenance"]).gates
    assert gates and all(each.outcome == "failed" and cause in each.detail for each in gates)


def test_a_crash_in_one_trial_leaves_the_other_gates_standing(tmp_path):
    scorecard = run("3.2", subject=unruly.BrokenExport, sample=5, data_dir=tmp_path)
    guards = {"export-coverage", "invented-derivations", "unexported-records"}
    assert failed_gates(scorecard) == {"prov-violations", *guards}
    assert "SyntaxError" in scorecard.find("prov-violations", "provenance-chain").detail
    assert scorecard.find("checksum-integrity", "provenance-chain").outcome == "passed"
    assert (
        scorecard.find("prov-entailment", api="this toolkit, not the subject").outcome == "passed"
    )


@pytest.mark.parametrize(("track", "subject"), [("3.3", unruly.Declines), ("3.2", unruly.Chatty)])
def test_a_subject_without_the_feature_is_inapplicable_and_does_not_pass(track, subject):
    scorecard = run(track, subject=subject, sample=5)
    assert {each.outcome for each in scorecard.gates if each.gate != "declined"} == {"inapplicable"}
    assert scorecard.find("declined").outcome == "cantTell"
    assert scorecard.exit_status == 3


def test_a_subject_cannot_pass_a_track_by_declining_its_hard_gate(tmp_path):
    scorecard = run("3.2", subject=unruly.DeclinesToExport, sample=5, data_dir=tmp_path)
    assert scorecard.find("prov-violations", "provenance-chain").outcome == "inapplicable"
    assert "needs a completed 'export' run" in scorecard.find("prov-violations", "-").detail
    assert scorecard.exit_status == 3


def test_the_toolkits_test_of_itself_is_no_pass_for_a_subject_that_declines_everything(tmp_path):
    scorecard = run("3.2", subject=unruly.DeclinesToTrack, sample=5, data_dir=tmp_path)
    entailment = scorecard.find("prov-entailment")
    assert (entailment.value, entailment.outcome) == (1, "inapplicable")
    assert scorecard.exit_status == 3


def test_an_entry_point_names_a_subject_whose_output_stays_out_of_the_report(tmp_path):
    (package := tmp_path / "mine-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (package / "entry_points.txt").write_text(
        "[semantica_conformance.subjects]\nmine = tests.pipeline.unruly:Chatty\n"
    )
    arguments = "run", "3.3", "--sample=5", "--subject=mine", "--format=json"
    done = run_command(*arguments, cwd=ROOT, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    scorecard = json.loads(done.stdout)
    assert (scorecard["subject"], scorecard["version"], done.returncode) == ("mine", "7.1", 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "4.1"], "unknown track '4.1': use 2."),
        (["run", "3.3", "--subject", "nobody"], "unknown subject 'nobody'"),
        (["run", "3.3", "--subject", "no_such_module:Store"], "No module named 'no_such_module'"),
        (["run", "3.3", "--subject", "os:sep"], "is not a class"),
        (["run", "3.3", "--out", ROOT / "LICENSE" / "below"], "cannot write to"),
        (["gate"], "no evidence was given"),
        (["gate", "missing.trig"], "missing.trig"),
        (["gate", ROOT / "queries"], "holds no RDF"),
        (["gate", ROOT / "shapes/evidence/run.ttl"], "holds no run"),
    ],
)
def test_wrong_usage_gets_one_clear_message(arguments, message):
    done = run_command(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and "Traceback" not in done.stderr


def test_a_class_that_another_process_cannot_import_is_refused():
    class Local(unruly.Chatty):
        pass

    with pytest.raises(ConformanceError, match="top level of an importable module"):
        run("3.3", subject=Local, sample=5)
