"""A scorecard for a terminal: a table for each track, with the witnesses under each failure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import click

from semantica_conformance.reports import cases_text
from semantica_conformance.results.scorecards import GateResult, Measurement, Outcome, Scorecard
from semantica_conformance.text import printable

Result = GateResult | Measurement

_COLOURS = {Outcome.PASSED: "green", Outcome.FAILED: "red", Outcome.CANT_TELL: "yellow"}
_HEADINGS = ("outcome", "gate", "value", "threshold", "n", "95% interval")


def render(scorecard: Scorecard, *, colour: bool = False) -> str:
    if any(gate.test for gate in scorecard.gates):
        return cases_text.render(scorecard, colour=colour)
    results: list[Result] = [*scorecard.gates, *scorecard.measurements]
    lines = []
    for track in dict.fromkeys(result.track for result in results):
        lines += [*_table(track, [each for each in results if each.track == track]), ""]
    if any(gate.guard for gate in scorecard.gates):
        lines.append("* A guard: this toolkit's own gate, not the specification's.")
    report = "\n".join([*lines, _summary(scorecard)]) + "\n"
    return report if colour else click.unstyle(report)


def figure(value: int | float | None) -> str:
    """A value with enough digits that a near miss does not read as a whole number."""
    if value is None:
        return "-"
    if isinstance(value, int):
        return f"{value:,}"
    places = next((n for n in range(3, 12) if round(value, n) != round(value)), 3)
    return f"{value:,.{places}f}"


def workload(result: Result) -> str:
    """The dataset, and the API that it was given to."""
    synthetic = " (synthetic)" if result.synthetic and "synthetic" not in result.dataset else ""
    return result.dataset + synthetic + (f", {result.api}" if result.api else "")


def _table(track: str, results: Sequence[Result]) -> Iterator[str]:
    rows = {id(result): _cells(result) for result in results}
    used = [i for i in range(len(_HEADINGS)) if any(cells[i] for cells in rows.values())]
    widths = {i: max(len(cells[i]) for cells in (_HEADINGS, *rows.values())) for i in used}

    def line(cells: Sequence[str], colour: str | None = None) -> str:
        first, *rest = (cells[i].ljust(widths[i]) for i in used)
        return "  ".join(["  ", click.style(first, fg=colour), *rest]).rstrip()

    yield click.style(printable(f"Track {track}" if track[:1].isdigit() else track), bold=True)
    yield click.style(line(_HEADINGS), dim=True)
    order = list(dict.fromkeys(map(workload, results)))
    by_workload = sorted(results, key=lambda result: order.index(workload(result)))
    for name, members in groupby(by_workload, workload):
        yield "  " + printable(name)
        # A note that consecutive gates share, such as the cause of a crash, is given once.
        for notes, alike in groupby(members, _notes):
            for result in alike:
                outcome = result.outcome if isinstance(result, GateResult) else Outcome.UNTESTED
                yield line(rows[id(result)], _COLOURS.get(outcome))
            for note in notes:
                yield from (" " * 8 + printable(part) for part in note.split("\n"))


def _cells(result: Result) -> tuple[str, ...]:
    if isinstance(result, GateResult):
        name = result.gate + ("*" if result.guard else "")
        outcome, threshold = result.outcome.value, result.threshold or ""
    else:
        name, outcome, threshold = result.metric, "reported", ""
    n = "" if result.n is None else f"{result.n:,}"
    interval = " to ".join(map(figure, result.interval or ()))
    return outcome, printable(name), figure(result.value), threshold, n, interval


def _notes(result: Result) -> list[str]:
    return [*filter(None, [result.detail]), *result.witness]


def _summary(scorecard: Scorecard) -> str:
    counts = Counter(gate.outcome for gate in scorecard.gates)
    tally = ", ".join(f"{counts[each]:,} {each}" for each in Outcome if counts[each]) or "no gates"
    subject = printable(" ".join(filter(None, [scorecard.subject, scorecard.version])))
    verdict = click.style(scorecard.outcome.value, fg=_COLOURS[scorecard.outcome], bold=True)
    return f"{subject}: {verdict} ({tally})"
