"""The manual's tables keep up with the tracks."""

import os
import re
import runpy
import subprocess
import sys
import tomllib

import pytest

from scripts import generate_scorecard_tables
from semantica_conformance.reports import render
from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard
from semantica_conformance.tracks import load_track, numbered_tracks
from tests.support import ROOT, needs_extra

SCORECARD = (ROOT / "docs" / "scorecard.md").read_text("utf-8")
REPRODUCTIONS = ROOT / "examples" / "reproductions"
BENCHMARKS = ROOT / "benchmarks" / "temporal_provenance"
KNOWN = tomllib.loads((BENCHMARKS / "known_failures.toml").read_text("utf-8"))["failure"]


def causes(system):
    """The lines of the system's section."""
    return SCORECARD.partition(f"\n### {system}\n")[2].partition("\n##")[0].splitlines()


def test_each_of_semanticas_known_failures_has_a_reproduction():
    rows = [row for row in causes("Semantica") if "examples/reproductions/" in row]
    for failure in (each for each in KNOWN if each["subject"] == "semantica"):
        names = failure["track"], f"`{failure['gate']}`"
        assert any(all(name in row for name in names) for row in rows), failure


@pytest.mark.parametrize("table", ["tracks", "levels"])
def test_each_failure_in_the_tables_has_a_cause(table):
    lines = SCORECARD.partition(f"<!-- table {table} -->\n")[2].partition("\n\n")[0].splitlines()
    (_, *systems), _, *rows = (line.strip("|").split("|") for line in lines)
    assert rows
    for gate, *cells in rows:
        for system, cell in zip(map(str.strip, systems), cells, strict=True):
            if "**" in cell:
                assert re.search("`.+`", gate)[0] in " ".join(causes(system)), (system, gate)


@needs_extra("semantica")
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("path", sorted(REPRODUCTIONS.glob("semantica/*.py")), ids=lambda p: p.stem)
def test_semantica_has_the_fault(path):
    runpy.run_path(str(path))


@needs_extra("graphiti_core")
def test_graphiti_has_the_faults():
    subprocess.run([sys.executable, REPRODUCTIONS / "graphiti" / "faults.py"], check=True)


@pytest.mark.skipif("PERSEUS_VAULT_BIN" not in os.environ, reason="PERSEUS_VAULT_BIN is not set")
def test_perseus_vault_has_the_faults():
    script = REPRODUCTIONS / "perseus_vault" / "faults.py"
    subprocess.run([sys.executable, script, os.environ["PERSEUS_VAULT_BIN"]], check=True)


def test_no_reproduction_needs_this_toolkit():
    files = [path for path in REPRODUCTIONS.glob("*/*") if path.is_file()]
    assert files and not [path for path in files if "semantica_conformance" in path.read_text()]


@pytest.mark.parametrize("track", numbered_tracks())
def test_a_track_s_page_has_every_gate(track):
    page = (ROOT / "docs" / f"track-{track}.md").read_text("utf-8")
    if track == "3.2":  # which shares its guards
        page += (ROOT / "docs" / "track-2.2.md").read_text("utf-8")
    gates = {each.name for kind in load_track(track).kinds for each in kind.metrics if each.gated}
    assert gates <= set(re.findall("`(.+?)`", page))


def test_the_script_replaces_the_tables_and_keeps_the_prose(tmp_path, monkeypatch):
    page = tmp_path / "scorecard.md"
    markers = (f"<!-- table {name} -->\n| stale |\n\n" for name in ("summary", "tracks", "levels"))
    page.write_text("".join(markers) + "Prose.\n")
    monkeypatch.setattr(generate_scorecard_tables, "PAGE", page)
    for subject, outcome, values in (
        ("reference", Outcome.PASSED, (0, 0)),
        ("semantica", Outcome.FAILED, (3, 1200)),
    ):
        gates = (
            *(GateResult("2.2", "gap-count", f"data {n}", outcome, n, "= 0") for n in values),
            GateResult("2.2", "overlap-count", "data", Outcome.PASSED, 0, "= 0"),
            GateResult("gauntlet", "delete", "sql-2011", outcome, values[0], "= 0", n=9),
            GateResult("gauntlet", "level", "sql-2011", outcome),
        )
        (tmp_path / f"{subject}.json").write_text(render(Scorecard(subject, gates), "json"))
    generate_scorecard_tables.main(sorted(tmp_path.glob("*.json")))
    lines = page.read_text().splitlines()
    assert [line for line in lines if re.match(r"\| (Track|Level|2|`|stale)|Prose", line)] == [
        "| Track 2.2 | passes all 2 | **fails** 1 of 2 |",
        "| Level `sql-2011` | holds | **fails** |",
        "| 2.2 `gap-count` = 0 | 0 | **3 to 1,200** in 2 of 2 runs |",
        "| `delete` | 0 | **3** (n = 9) |",
        "Prose.",
    ]
