"""The results in docs/gauntlet.md are those that the subjects give."""

import os
import re

import pytest

from semantica_conformance.subjects.perseus_vault import VARIABLE
from tests.gauntlet.support import scorecard
from tests.support import ROOT, needs_extra

MANUAL = (ROOT / "docs/gauntlet.md").read_text(encoding="utf-8")
COLUMNS = ("reference", "mariadb", "perseus-vault", "semantica")
HEADINGS = {"perseus-vault": "Perseus Vault", "semantica": "Semantica"}


def cell(result):
    if result.outcome == "inapplicable":
        return "declined"
    if result.value is None:
        return "**error**"
    wrong = f"**{result.value}**" if result.outcome == "failed" else result.value
    return f"{wrong} / {result.n:,}"


def drawn_for(subject):
    section = MANUAL.partition(f"### {HEADINGS.get(subject)}\n")[2].partition("\n#")[0]
    return re.findall(r"(?m)^[a-z-]+: .*(?:\n  .*)+", section)


@pytest.mark.parametrize(
    "subject",
    [
        "reference",
        pytest.param("semantica", marks=needs_extra("semantica")),
        pytest.param(
            "perseus-vault",
            marks=pytest.mark.skipif(not os.environ.get(VARIABLE), reason=f"needs {VARIABLE}"),
        ),
    ],
)
def test_the_scorecard_and_its_minimal_histories(subject):
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| [^|]+ \| (0 / .*) \|$", MANUAL)
    published = {name: cells.split(" | ")[COLUMNS.index(subject)] for name, cells in rows}
    card = scorecard(subject, histories=None)
    assert {each.gate: cell(each) for each in card.gates if each.gate != "level"} == published
    assert set(drawn_for(subject)) <= {line for each in card.gates for line in each.witness}
    assert bool(drawn_for(subject)) == (subject in HEADINGS)
