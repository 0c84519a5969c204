"""Rewrites the tables of docs/scorecard.md from the JSON reports of `run`.

Usage: python scripts/generate_scorecard_tables.py REPORT.json...
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semantica_conformance.reports.scorecard_text import figure

Result = dict[str, Any]

PAGE = Path(__file__).parent.parent / "docs" / "scorecard.md"
_OUTCOMES = ("passed", "failed", "cantTell", "untested")


def read(paths: list[str]) -> dict[str, list[Result]]:
    """Each track's results, in the order reported."""
    tracks = defaultdict(list)
    for report in (json.loads(Path(path).read_bytes()) for path in paths):
        for result in (*report["gates"], *report["measurements"]):
            name = result.get("gate") or result["metric"]
            if name != "named-apis-working":  # docs/subjects.md lists those
                tracks[result["track"]].append(result | {"name": name, "of": report["subject"]})
    return tracks


def summary(tracks: dict[str, list[Result]]) -> Iterator[str]:
    yield from _heading("Track", "Reference", "Semantica")
    for track, results in sorted(tracks.items()):
        tallies = []
        for subject in ("reference", "semantica"):
            counts = Counter(each.get("outcome") for each in results if each["of"] == subject)
            tallies.append(
                ", ".join(f"{counts[name]} {name}" for name in _OUTCOMES if counts[name])
            )
        yield _row(track, *tallies)


def table(results: list[Result]) -> Iterator[str]:
    """A row for each of Semantica's results, beside the reference's on the same gate and data."""
    reference = {(r["dataset"], r["name"]): r for r in results if r["of"] == "reference"}
    semantica = [result for result in results if result["of"] == "semantica"]
    with_api = any(result["api"] for result in semantica)
    yield from _heading(
        "Dataset", "Gate", "Threshold", "Reference", "Semantica", *(["API"] if with_api else [])
    )
    datasets = [dataset for dataset, _ in reference]
    quiet = _quiet_guards(results)
    for key in sorted(reference, key=lambda key: datasets.index(key[0])):
        if key[1] in quiet:
            continue
        ours = reference[key]
        name = f"`{ours['name']}`" + ("\\*" if ours.get("guard") else "")
        cells = [ours["dataset"], name, ours.get("threshold", "reported"), _cell(ours)]
        for theirs in [r for r in semantica if (r["dataset"], r["name"]) == key] or [{}]:
            api = [theirs.get("api") or ""] if with_api else []
            yield _row(*cells, _cell(theirs) if theirs else "", *api)
            cells = [""] * len(cells)
    if quiet:
        names = ", ".join(f"`{name}`\\*" for name in quiet)
        yield _row("All", names, "= 0", "passed 0", "passed 0", *([""] if with_api else []))


def _quiet_guards(results: list[Result]) -> list[str]:
    """The guards that count faults and found none, on any dataset or API. They share one row."""
    counting = [each for each in results if each.get("guard") and each["threshold"] == "= 0"]
    loud = {each["name"] for each in counting if each["outcome"] != "passed"}
    return list(dict.fromkeys(each["name"] for each in counting if each["name"] not in loud))


def _cell(result: Result) -> str:
    size = f" (n = {result['n']:,})" if result["n"] else ""
    value = "" if result["value"] is None else figure(result["value"]) + size
    outcome = result.get("outcome", "")
    return f"{'**failed**' if outcome == 'failed' else outcome} {value}".strip() or "no value"


def _heading(*names: str) -> Iterator[str]:
    yield _row(*names)
    yield "|---" * len(names) + "|"


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main(paths: list[str]) -> None:
    tracks = read(paths)
    tables = {"summary": summary(tracks)} | {name: table(each) for name, each in tracks.items()}
    page = PAGE.read_text("utf-8")
    for name, lines in tables.items():
        before, marker, after = page.partition(f"<!-- table {name} -->\n")
        page = before + marker + "\n".join(lines) + "\n" + re.sub(r"\A(\|.*\n)*", "", after)
    PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
