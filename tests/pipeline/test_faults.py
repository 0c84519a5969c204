"""Ctrl-C, a full disk and a missing extra are never a verdict on the subject."""

import os
import resource
import signal
import subprocess
import sys
import threading
from importlib import metadata
from pathlib import Path

import pytest

from semantica_conformance.errors import MissingExtra
from semantica_conformance.subjects import load_subject
from tests.endpoints.mock import Answering, mock_endpoint
from tests.support import ROOT, run_command

EXAMPLES = ROOT / "fixtures" / "evidence"
SMALL_RUN = "run", "3.3", "--sample=20", "--only=e2e-provenance"

needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def with_files_up_to(size, *arguments, scratch):
    return run_command(
        *arguments,
        cwd=ROOT,
        env={**os.environ, "TMPDIR": str(scratch)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )


def assert_refused(done, message):
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert message in done.stderr and "Traceback" not in done.stderr


@pytest.fixture(scope="module")
def whole_evidence(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    assert run_command(*SMALL_RUN, "--out", folder).returncode == 0
    return (folder / "3.3.trig").read_bytes()


@pytest.mark.parametrize("moment", ["handing over the workload", "recording the last line"])
def test_a_full_scratch_disk_is_not_blamed_on_the_subject(moment, whole_evidence, tmp_path):
    lines = (line for line in whole_evidence.splitlines(True) if b"a sc:Document" not in line)
    recorded = sum(len(line) for line in lines if line.startswith(b":"))  # by the subject's process
    size = 100 if moment == "handing over the workload" else recorded - 1
    done = with_files_up_to(size, *SMALL_RUN, scratch=tmp_path)
    assert_refused(done, f"no room is left for temporary files in {tmp_path}")
    assert not list(tmp_path.iterdir())


def test_a_subject_that_finds_the_disk_full_has_not_failed():
    done = run_command(*SMALL_RUN, "--subject=tests.pipeline.unruly:FindsTheDiskFull", cwd=ROOT)
    assert_refused(done, "no room is left")


def test_evidence_that_does_not_fit_leaves_the_earlier_file_whole(whole_evidence, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "3.3.trig").write_text("earlier")
    done = with_files_up_to(len(whole_evidence) - 100, *SMALL_RUN, "--out", out, scratch=tmp_path)
    assert_refused(done, "cannot write")
    assert [path.read_text() for path in out.iterdir()] == ["earlier"]


def test_a_report_that_does_not_fit_is_not_left_behind(tmp_path):
    arguments = "gate", EXAMPLES / "3.3.ttl", "--output", tmp_path / "report.json"
    assert_refused(with_files_up_to(100, *arguments, scratch=tmp_path), "cannot write")
    assert not list(tmp_path.iterdir())


@needs_full_device
def test_a_pass_that_cannot_be_printed_does_not_exit_0():
    command = [sys.executable, "-m", "semantica_conformance", "gate", EXAMPLES / "3.3.ttl"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 2 and "No space left" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_report_with_nowhere_to_go_is_refused_before_the_subject_runs():
    arguments = "--subject=no_such_module:Store", "--output", ROOT / "LICENSE" / "below" / "a.json"
    assert_refused(run_command(*SMALL_RUN, *arguments), "cannot write to")


def test_ctrl_c_stops_gate_while_an_endpoint_is_still_thinking(tmp_path):
    answer = Answering((EXAMPLES / "3.3.ttl").read_text())
    asked, released = threading.Event(), threading.Event()

    def respond(request):
        if "?intact" in request.query:
            asked.set()
            released.wait()
        return answer(request)

    with mock_endpoint(respond) as server:
        arguments = ["gate", "--endpoint", server.url, "--output", tmp_path / "report.json"]
        with subprocess.Popen(
            [sys.executable, "-m", "semantica_conformance", *arguments],
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                assert asked.wait(60)
                process.send_signal(signal.SIGINT)
                _, complaint = process.communicate(timeout=30)
            finally:
                released.set()
    assert (process.returncode, complaint.strip()) == (130, b"Interrupted.")
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_names_the_command_that_installs_it(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from importlib import metadata\n"
        "found = metadata.version\n"
        "metadata.version = lambda name: found('absent' if name == 'semantica' else name)\n"
    )
    done = run_command(
        *SMALL_RUN, "--subject=semantica", env={**os.environ, "PYTHONPATH": str(tmp_path)}
    )
    assert_refused(done, 'pip install ".[semantica]"')


def test_semantica_without_its_graph_embeddings_is_a_missing_extra(monkeypatch):
    def version(name):
        if name == "gensim":
            raise metadata.PackageNotFoundError(name)
        return "0.7.0"

    monkeypatch.setattr(metadata, "version", version)
    with pytest.raises(MissingExtra):
        load_subject("semantica")
