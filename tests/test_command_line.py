"""What every subcommand shares: help, exit statuses, and faults of the machine."""

import os
import pty
import resource
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from semantica_conformance import __version__
from semantica_conformance.cli import main
from tests.support import run_command
from tests.validation.support import PROLOGUE, written

VALIDATE = [sys.executable, "-m", "semantica_conformance", "validate"]
TEXTS = {0: ":a a prov:Entity .", 1: ":a prov:wasDerivedFrom :a .", 2: ":a :b", 3: ":a :p :b ."}
MANY_FAULTS = "".join(f":e{n} prov:wasDerivedFrom :e{n} .\n" for n in range(2000))


def commands(group=main, path=()):
    yield path
    if isinstance(group, click.Group):
        context = click.Context(group)
        for name in group.list_commands(context):
            yield from commands(group.get_command(context, name), (*path, name))


def test_each_help_has_an_example():
    for path in commands():
        result = CliRunner().invoke(main, [*path, "--help"])
        example = result.output.partition("Example")[2]
        assert " ".join(["semantica-conformance", *path]) in example, path


def test_version():
    assert __version__ in CliRunner().invoke(main, ["--version"]).output


@pytest.mark.parametrize(
    ("typed", "offered"), [("ga", "gauntlet"), ("validate --format j", "junit")]
)
def test_shell_completion(typed, offered):
    environment = {
        "_SEMANTICA_CONFORMANCE_COMPLETE": "bash_complete",
        "COMP_WORDS": f"semantica-conformance {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    result = CliRunner().invoke(main, env=environment, prog_name="semantica-conformance")
    assert f"plain,{offered}" in result.output.splitlines()


@pytest.mark.parametrize(
    ("statuses", "expected"), [([0], 0), ([0, 3], 3), ([3, 1, 0], 1), ([1, 2, 3, 0], 2)]
)
def test_the_exit_status_is_that_of_the_worst_source(tmp_path, statuses, expected):
    paths = [str(written(tmp_path, TEXTS[status], f"{status}.ttl")) for status in statuses]
    result = CliRunner().invoke(main, ["validate", *paths])
    assert result.exit_code == expected
    assert all(path in result.output for path in paths)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_old_report(tmp_path, stop):
    report = tmp_path / "report.json"
    report.write_text("old")
    command = [*VALIDATE, "-", "--output", report]
    # A shell's background job inherits an ignored SIGINT.
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, preexec_fn=heeding, **pipes) as process:
        # More than a pipe holds, so the command is reading when this returns.
        process.stdin.write((PROLOGUE + ":a a prov:Entity .\n" * 50_000).encode())
        process.stdin.flush()
        process.send_signal(stop)
        assert process.wait(60) == 130
        assert b"Traceback" not in process.stderr.read()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("report.json", "old")
    ]


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


def test_a_full_disk_leaves_no_part_of_a_report(tmp_path):
    data = written(tmp_path, MANY_FAULTS)
    result = run_command("validate", data, "-o", tmp_path / "r.json", preexec_fn=limit_file_size)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert list(tmp_path.iterdir()) == [data]


def test_a_full_disk_leaves_no_store_that_looks_whole(tmp_path):
    data, store = written(tmp_path, MANY_FAULTS), tmp_path / "store"
    result = run_command("validate", data, "--store", store, preexec_fn=limit_file_size)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert run_command("validate", "--store", store).returncode == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_valid_verdict_that_cannot_be_written_is_not_success(tmp_path):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [*VALIDATE, written(tmp_path, TEXTS[0])], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


def test_a_closed_pipe_is_not_success(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*VALIDATE, written(tmp_path, TEXTS[0])]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


def test_long_work_shows_progress_on_a_terminal():
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen([*VALIDATE, "-"], env=environment, **pipes) as process:
        os.close(terminal)
        shown = b""
        while b"Reading" not in shown and len(shown) < 20_000:
            shown += os.read(screen, 1000)
        output, _ = process.communicate((PROLOGUE + TEXTS[0]).encode())
    os.close(screen)
    assert b"Reading" in shown
    assert output.endswith(b": valid\n  checked 1 statement\n")
