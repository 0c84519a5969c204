"""Another validator as the subject."""

import os
import select
import shlex
import sys

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.suite import run_suite
from tests.suite.support import INVALID, VALID, folder

SHELL = "sh -c {} sh {{}}"


def shell(script):
    return SHELL.format(shlex.quote(script))


@pytest.fixture
def pair(tmp_path):
    return folder(tmp_path / "cases", {"a-PASS.ttl": VALID, "b-FAIL.ttl": INVALID})


def outcomes(scorecard):
    return [case.outcome for case in scorecard.gates]


def test_the_toolkits_own_command_line_passes(pair):
    assert run_suite(
        pair, command=f"{shlex.quote(sys.executable)} -m semantica_conformance validate {{}}"
    )


def test_a_validator_with_one_answer_fails(pair):
    assert outcomes(run_suite(pair, command="true {}")) == [Outcome.PASSED, Outcome.FAILED]
    assert outcomes(run_suite(pair, command="false {}")) == [Outcome.FAILED, Outcome.PASSED]


def test_entailment_does_not_apply_to_a_validator():
    scorecard = run_suite(sections=["prov-o"], command="true {}")
    assert (set(outcomes(scorecard)), scorecard.exit_status) == ({Outcome.INAPPLICABLE}, 3)


@pytest.mark.parametrize(
    ("script", "witness"),
    [
        (r"printf 'bad \377 byte' >&2; exit 2", ("no verdict: exit status 2", "bad \ufffd byte")),
        ("kill -9 $$", ("no verdict: ended by signal 9",)),
    ],
)
def test_a_crash_is_not_a_verdict(pair, script, witness):
    results = run_suite(pair, command=shell(script)).gates
    assert {(case.outcome, case.witness) for case in results} == {(Outcome.CANT_TELL, witness)}


@pytest.mark.parametrize("text", ["exit 0\n", "#!/bin/sh\r\nexit 0\r\n"])
def test_a_script_that_cannot_start_is_explained(pair, tmp_path, text):
    script = tmp_path / "validator"
    script.write_bytes(text.encode())
    script.chmod(0o755)
    with pytest.raises(ConformanceError, match="check the #! line"):
        run_suite(pair, command=f"{shlex.quote(str(script))} {{}}")


def test_a_timeout_ends_the_validator_and_its_children(tmp_path):
    cases, pipe = folder(tmp_path / "cases", {"a-PASS.ttl": VALID}), tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        script = f"(echo started; sleep 60) > {shlex.quote(str(pipe))} & wait"
        [result] = run_suite(cases, command=shell(script), command_timeout=1).gates
        assert (result.outcome, result.witness) == (Outcome.CANT_TELL, ("no verdict within 1 s",))
        assert os.read(reader.fileno(), 100) == b"started\n"
        # The pipe ends only when no process holds it open.
        assert select.select([reader], [], [], 30)[0] and reader.read() == b""


@pytest.mark.parametrize("place", ["{}", "--file={}"])
def test_a_files_name_stays_text(tmp_path, monkeypatch, place):
    name = "-x $(touch made); `touch made` 'a' \"b\" {}-PASS.ttl"
    monkeypatch.chdir(folder(tmp_path, {name: VALID}))
    script = shlex.quote('test $# = 1 && test -f "${1#--file=}"')
    assert run_suite(".", command=f"sh -c {script} sh {place}")
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"command": "true"}, "needs {}"),
        ({"command": ""}, "needs {}"),
        ({"command": "sh -c 'cat {}'"}, "whole argument"),
        ({"command": "true '{}"}, "No closing quotation"),
        ({"command": "no-such-validator {}"}, "no such program"),
        ({"command": "true {}", "command_timeout": 0}, "above 0"),
        ({"command": "true {}", "command_timeout": float("nan")}, "above 0"),
        ({"allow_writes": True}, "needs --endpoint"),
    ],
)
def test_wrong_usage_is_explained(pair, options, cause):
    with pytest.raises(ConformanceError, match=cause):
        run_suite(pair, **options)
