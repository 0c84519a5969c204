"""A suite's scorecard for a terminal: the cases that did not pass, then a count per section."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import click

from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard
from semantica_conformance.text import printable

_COLOURS = {Outcome.PASSED: "green", Outcome.FAILED: "red", Outcome.CANT_TELL: "yellow"}


def render(scorecard: Scorecard, *, colour: bool = False) -> str:
    groups: dict[str, list[GateResult]] = defaultdict(list)
    lines: list[str] = []
    for case in scorecard.gates:
        groups[printable(f"{case.track}: {case.dataset}")].append(case)
        if case.outcome in (Outcome.FAILED, Outcome.CANT_TELL):
            lines += _explained(case)
    width = max(map(len, groups))
    lines += (f"{name:<{width}}  {_tally(cases)}" for name, cases in groups.items())
    subject = printable(" ".join(filter(None, [scorecard.subject, scorecard.version])))
    verdict = click.style(scorecard.outcome.value, fg=_COLOURS[scorecard.outcome], bold=True)
    report = "\n".join([*lines, "", f"{subject}: {verdict} ({_tally(scorecard.gates)})", ""])
    return report if colour else click.unstyle(report)


def _explained(case: GateResult) -> Iterator[str]:
    outcome = click.style(case.outcome.value, fg=_COLOURS[case.outcome])
    yield f"{outcome}  {printable(f'{case.gate} ({case.track}: {case.dataset})')}"
    for note in filter(None, [case.detail, *case.witness]):
        yield from ("    " + printable(line) for line in note.split("\n"))
    yield ""


def _tally(cases: Iterable[GateResult]) -> str:
    counts = Counter(case.outcome for case in cases)
    return ", ".join(f"{counts[each]:,} {each}" for each in Outcome if counts[each])
