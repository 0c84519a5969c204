"""Rewrites the tables of docs/scorecard.md from the JSON reports of `run`, `gauntlet` or `gate`.

Usage: python scripts/generate_scorecard_tables.py REPORT.json...
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from semantica_conformance.reports.scorecard_text import figure

Result = dict[str, Any]
Row = dict[str, list[Result]]
"""The results of each subject."""

PAGE = Path(__file__).parent.parent / "docs" / "scorecard.md"
_TITLES = {
    "reference": "Reference",
    "semantica": "Semantica",
    "graphiti": "Graphiti",
    "perseus-vault": "Perseus Vault",
    "xtdb": "XTDB",
    "mariadb": "MariaDB",
}
_MEASURED = ("passed", "failed", "cantTell")


def read(paths: Sequence[str]) -> list[Result]:
    reports = (json.loads(Path(path).read_bytes()) for path in paths)
    gates = [
        gate | {"subject": report["subject"].lower(), "version": report["version"]}
        for report in reports
        for gate in report["gates"]
        if not gate["self_check"]
    ]
    return sorted(gates, key=lambda gate: gate["track"])


def summary(results: Sequence[Result]) -> Iterator[str]:
    def name(result: Result) -> str | None:
        if result["track"] != "gauntlet":
            return f"Track {result['track']}"
        return f"Level `{result['dataset']}`" if result["gate"] == "level" else None

    rows = _cells(_rows(results, lambda _: "Version"), _version)
    return _table("", rows | _cells(_rows(results, name), _verdict))


def failures(results: Sequence[Result], heading: str) -> Iterator[str]:
    """A row for each gate that some subject does not pass."""

    def name(result: Result) -> str | None:
        if result["track"] == "gauntlet":
            return None if result["gate"] == "level" else f"`{result['gate']}`"
        mark = "\\*" if result["guard"] else ""
        return f"{result['track']} `{result['gate']}`{mark} {result['threshold'] or ''}".strip()

    rows = {
        label: row
        for label, row in _rows(results, name).items()
        if any(each["outcome"] in ("failed", "cantTell") for own in row.values() for each in own)
    }
    return _table(heading, _cells(rows, _values))


def _rows(results: Sequence[Result], name: Callable[[Result], str | None]) -> dict[str, Row]:
    rows: dict[str, Row] = defaultdict(lambda: defaultdict(list))
    for result in results:
        if label := name(result):
            rows[label][result["subject"]].append(result)
    return rows


def _cells(rows: dict[str, Row], cell: Callable[[list[Result]], str]) -> dict[str, dict[str, str]]:
    return {label: {name: cell(own) for name, own in row.items()} for label, row in rows.items()}


def _version(results: list[Result]) -> str:
    return ", ".join(sorted({each["version"] or "?" for each in results}))


def _verdict(results: list[Result]) -> str:
    def gates(*outcomes: str) -> int:
        return len({each["gate"] for each in results if each["outcome"] in outcomes})

    is_level = results[0]["gate"] == "level"
    if gates("failed"):
        return "**fails**" + ("" if is_level else f" {gates('failed')} of {gates(*_MEASURED)}")
    if gates("cantTell"):
        return "cantTell"
    if not gates("passed"):
        return "declined"
    return "holds" if is_level else f"passes all {gates('passed')}"


def _values(results: list[Result]) -> str:
    """The range of the values that fail or, if none does, of all."""
    measured = [each for each in results if each["outcome"] in _MEASURED]
    failed = [each for each in measured if each["outcome"] == "failed"]
    if not failed and {each["outcome"] for each in measured} != {"passed"}:
        return "cantTell" if measured else "declined"
    values = sorted(each["value"] for each in failed or measured if each["value"] is not None)
    text = " to ".join(dict.fromkeys(map(figure, values[:1] + values[-1:]))) or "crashes"
    text = f"**{text}**" if failed else text
    if len(measured) > 1:
        return text + (f" in {len(failed)} of {len(measured)} runs" if failed else "")
    return text + (f" (n = {failed[0]['n']:,})" if failed and values else "")


def _table(heading: str, rows: dict[str, dict[str, str]]) -> Iterator[str]:
    present = {subject for row in rows.values() for subject in row}
    subjects = [name for name in _TITLES if name in present] + sorted(present - set(_TITLES))
    yield _line(heading, *(_TITLES.get(name, name) for name in subjects))
    yield "|---" * (1 + len(subjects)) + "|"
    for label, row in rows.items():
        yield _line(label, *(row.get(name, "") for name in subjects))


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main(paths: Sequence[str]) -> None:
    results = read(paths)
    tables = {
        "summary": summary(results),
        "tracks": failures([each for each in results if each["track"] != "gauntlet"], "Gate"),
        "levels": failures([each for each in results if each["track"] == "gauntlet"], "Scenario"),
    }
    page = PAGE.read_text("utf-8")
    for name, lines in tables.items():
        before, marker, after = page.partition(f"<!-- table {name} -->\n")
        page = before + marker + "\n".join(lines) + "\n" + re.sub(r"\A(\|.*\n)*", "", after)
    PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
