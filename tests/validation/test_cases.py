"""The cases in ../shared/cases, each of which stands for a kind of fault."""

import csv

import pytest
from click.testing import CliRunner

from semantica_conformance.cli import main
from tests.support import SHARED, needs_shared

CASES = SHARED / "cases"
KINDS = ("coverage/", "producers/", "owl/", "time/", "history/")

pytestmark = needs_shared


def rows():
    if not CASES.is_dir():
        return []
    return list(csv.DictReader((CASES / "expected.tsv").read_text().splitlines(), delimiter="\t"))


def validated(row, monkeypatch):
    monkeypatch.chdir(CASES)
    return CliRunner().invoke(main, ["validate", "--no-config", *row["arguments"].split()])


def named(row):
    return row["arguments"]


@pytest.mark.parametrize("row", [r for r in rows() if named(r).startswith(KINDS)], ids=named)
def test_each_case_exits_as_expected(row, monkeypatch):
    result = validated(row, monkeypatch)
    assert result.exit_code == int(row["exit"]), result.output
