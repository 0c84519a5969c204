"""Exit 1 means that a fault was found, so no crash may end with it."""

import sys

import click
import pytest
from click.testing import CliRunner

from semantica_conformance import cli
from semantica_conformance.cli import rules


class PanicException(BaseException):
    """As PyO3 defines it."""


@pytest.mark.parametrize(
    ("crash", "cause"),
    [
        (MemoryError(), "out of memory"),
        (RecursionError("too deep"), "RecursionError: too deep"),
        (PanicException("unreachable"), "PanicException: unreachable"),
        (KeyError("a\nb"), "KeyError"),
        (EOFError(), "EOFError"),
        (click.FileError("x.ttl", "gone"), "gone"),
        (SystemExit(1), "SystemExit: 1"),
        (SystemExit(0), "SystemExit: 0"),
        (SystemExit("no licence"), "no licence"),
    ],
)
def test_a_crash_is_exit_2_with_its_cause_on_one_line(crash, cause, monkeypatch):
    def crashing(**_):
        raise crash

    monkeypatch.setattr(rules.command, "callback", crashing)
    done = CliRunner().invoke(cli.main, ["rules"])
    assert done.exit_code == 2
    [line] = done.stderr.splitlines()
    assert line.startswith("Error: ") and cause in line


@pytest.mark.parametrize("arguments", [["--help"], ["rules"]])
def test_a_command_that_cannot_be_imported_is_exit_2(arguments, monkeypatch):
    monkeypatch.setitem(sys.modules, rules.__name__, None)
    done = CliRunner().invoke(cli.main, arguments)
    assert done.exit_code == 2
    assert "ModuleNotFoundError" in done.stderr
