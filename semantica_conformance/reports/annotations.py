"""What SARIF and GitHub's annotations share: remarks on the lines of a repository's files."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from semantica_conformance.rdf.naming import Namer
from semantica_conformance.reports.disclosure import excused_lines, leniency
from semantica_conformance.reports.excerpts import sentence
from semantica_conformance.reports.grouping import witness_lines
from semantica_conformance.results.findings import Finding, SourceResult, Verdict


class Remark(NamedTuple):
    """About a source as a whole."""

    level: str
    title: str
    text: str
    line: int | None = None
    column: int | None = None


def remarks(result: SourceResult) -> Iterator[Remark]:
    """All that the findings alone would not tell."""
    reason = result.reason or ""
    if result.verdict is Verdict.ERROR:
        at = re.match(rf"{re.escape(result.source)}:(\d+)(?::(\d+))?:", reason)
        position = (int(number) for number in at.groups() if number) if at else ()
        yield Remark("error", "unreadable", reason, *position)
    elif result.verdict is Verdict.INCONCLUSIVE:
        yield Remark("error", "inconclusive", f"{result.source} is inconclusive: {reason}")
    for other in dict.fromkeys(entry.reason for entry in result.not_checked):
        rules = dict.fromkeys(e.rule.id for e in result.not_checked if e.reason == other)
        yield Remark("warning", "not-checked", f"Not checked: {', '.join(rules)}: {other}")
    if lines := excused_lines(result):
        summary = f"{result.source} is {result.verdict} ({leniency(result) or 'under the policy'})"
        yield Remark("note", "policy", "\n".join([summary, *lines]))


def explanation(finding: Finding, namer: Namer) -> str:
    statements = () if finding.locations else witness_lines(finding, namer)
    fix = finding.remedy or finding.rule.remedy
    return "\n".join(
        filter(
            None,
            [sentence(finding, namer), *statements, " ".join(finding.notes), fix and f"Fix: {fix}"],
        )
    )


class Repository:
    """Both name a file from the root of the checkout, wherever the command ran."""

    def __init__(self) -> None:
        self._paths: dict[str, Path | None] = {}

    @cached_property
    def _root(self) -> Path:
        here = Path.cwd()
        return next((each for each in (here, *here.parents) if (each / ".git").exists()), here)

    def path(self, name: str) -> Path | None:
        """Absolute if it is outside. None for what is no file, such as standard input."""
        if name not in self._paths:
            path = Path(os.path.abspath(name))  # noqa: PTH100 (a link keeps its name)
            inner = path.relative_to(self._root) if path.is_relative_to(self._root) else path
            self._paths[name] = None if re.fullmatch("<.*>|https?://.*", name) else inner
        return self._paths[name]
