"""The manual's tables keep up with the tracks."""

import re
import tomllib

import pytest

from scripts import generate_scorecard_tables
from semantica_conformance.reports import render
from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard
from semantica_conformance.tracks import load_track, numbered_tracks
from tests.pipeline.test_mutants import MUTANTS
from tests.support import ROOT

SCORECARD = (ROOT / "docs" / "scorecard.md").read_text("utf-8")
BENCHMARKS = ROOT / "benchmarks" / "temporal_provenance"
KNOWN = tomllib.loads((BENCHMARKS / "known_failures.toml").read_text("utf-8"))["failure"]


@pytest.mark.parametrize("track", numbered_tracks())
def test_the_scorecard_has_every_gate(track):
    table = SCORECARD.partition(f"<!-- table {track} -->")[2].partition("\n\n")[0]
    gates = {each.name for kind in load_track(track).kinds for each in kind.metrics if each.gated}
    assert gates <= set(re.findall("`(.+?)`", table))


def test_each_of_semanticas_known_failures_has_a_reproduction():
    sections = [each for each in SCORECARD.split("\n### ")[1:] if "```python" in each]
    for failure in (each for each in KNOWN if each["subject"] == "semantica"):
        names = failure["track"], f"`{failure['gate']}`"
        assert any(all(name in each for name in names) for each in sections), failure


def test_every_mutant_is_listed_with_its_gates():
    rows = (ROOT / "docs" / "tracks.md").read_text("utf-8").splitlines()
    for mutant in (each for mutants in MUTANTS.values() for each in mutants):
        (row,) = [row for row in rows if f"`{mutant.__name__}`" in row]
        assert all(f"`{gate}`" in row for gate in mutant.fails), mutant


def test_the_script_replaces_the_tables_and_keeps_the_prose(tmp_path, monkeypatch):
    page = tmp_path / "scorecard.md"
    page.write_text("<!-- table summary -->\n\n<!-- table 2.2 -->\n| stale |\n\nProse.\n")
    monkeypatch.setattr(generate_scorecard_tables, "PAGE", page)
    for subject, outcome, value in (
        ("reference", Outcome.PASSED, 0),
        ("semantica", Outcome.FAILED, 3),
    ):
        result = GateResult("2.2", "gap-count", "stress", outcome, value, "= 0", n=1000)
        (tmp_path / f"{subject}.json").write_text(render(Scorecard(subject, (result,)), "json"))
    generate_scorecard_tables.main(sorted(tmp_path.glob("*.json")))
    text = page.read_text()
    assert "| 2.2 | 1 passed | 1 failed |" in text and "stale" not in text
    assert text.endswith("| = 0 | passed 0 (n = 1,000) | **failed** 3 (n = 1,000) |\n\nProse.\n")
