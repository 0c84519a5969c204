"""A scorecard for a terminal: a table for each track, with the witnesses under each failure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import click

from semantica_conformance.reports import cases_text
from semantica_conformance.results.scorecards import (
    GateResult,
    Measurement,
    Origin,
    Outcome,
    Scorecard,
)
from semantica_conformance.text import plural, printable

Result = GateResult | Measurement

OWN = "producer's own workload"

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
    lines += map(printable, remarks(scorecard))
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


def caption(result: Result) -> str:
    """The workload, marked if it is not known to be one of ours."""
    return workload(result) + (f" ({OWN})" if is_producers(result) else "")


def is_producers(result: Result) -> bool:
    return result.workload is not None and result.workload.origin is Origin.PRODUCER


def remarks(scorecard: Scorecard) -> Iterator[str]:
    """What limits the meaning of the verdict, and what has changed since the baseline."""
    loads = [(gate.track, gate.workload) for gate in scorecard.gates if gate.workload]
    if any(map(is_producers, scorecard.gates)):
        yield f"Judged on the {OWN}, which was not compared with this toolkit's: read n."
    for limits in dict.fromkeys(load.narrowed for _, load in loads if load.narrowed):
        tracks = dict.fromkeys(track for track, load in loads if load.narrowed == limits)
        yield f"Narrowed to what the subject declares ({', '.join(tracks)}): {limits}."
    if only := dict.fromkeys(name for _, load in loads for name in load.only):
        yield f"Only a part was run: {', '.join(only)}."
    if changes := scorecard.changes:
        yield from (f"Regression: {each}" for each in changes.regressions)
        yield from (f"Fixed: {each}" for each in changes.fixes)
        known = plural(sum(gate.known for gate in scorecard.gates), "known failure")
        regressions = plural(len(changes.regressions), "regression")
        yield f"Against the baseline: {known}, {regressions}, {len(changes.fixes):,} fixed."


def _table(track: str, everything: Sequence[Result]) -> Iterator[str]:
    absent = [each for each in everything if _lacks_data(each)]
    results = [each for each in everything if not _lacks_data(each)]
    rows = {id(result): _cells(result) for result in results}
    used = [i for i in range(len(_HEADINGS)) if any(cells[i] for cells in rows.values())]
    widths = {i: max(len(cells[i]) for cells in (_HEADINGS, *rows.values())) for i in used}

    def line(cells: Sequence[str], colour: str | None = None) -> str:
        first, *rest = (cells[i].ljust(widths[i]) for i in used)
        return "  ".join(["  ", click.style(first, fg=colour), *rest]).rstrip()

    yield click.style(printable(f"Track {track}" if track[:1].isdigit() else track), bold=True)
    if results:
        yield click.style(line(_HEADINGS), dim=True)
    order = list(dict.fromkeys(map(caption, results)))
    by_workload = sorted(results, key=lambda result: order.index(caption(result)))
    for name, members in groupby(by_workload, caption):
        yield "  " + printable(name)
        # A note that consecutive gates share, such as the cause of a crash, is given once.
        for notes, alike in groupby(members, _notes):
            for result in alike:
                outcome = result.outcome if isinstance(result, GateResult) else Outcome.UNTESTED
                yield line(rows[id(result)], _COLOURS.get(outcome))
            for note in notes:
                yield from (" " * 8 + printable(part) for part in note.split("\n"))
    if absent:
        yield printable(f"  untested: {_untested(absent)}")


def _lacks_data(result: Result) -> bool:
    is_untested = isinstance(result, GateResult) and result.outcome is Outcome.UNTESTED
    return is_untested and result.workload is None


def _untested(results: Sequence[Result]) -> str:
    """Datasets that one command would fetch share their reason."""
    reasons = {each.dataset: each.detail for each in results}
    absent = [name for name, why in reasons.items() if f"datasets fetch {name}" in (why or "")]
    told = [
        f"{name} ({why})" if why else name for name, why in reasons.items() if name not in absent
    ]
    remedy = f"(not at hand: see `semantica-conformance datasets fetch {' '.join(absent)}`)"
    return "; ".join([*([f"{', '.join(absent)} {remedy}"] if absent else []), *told])


def _cells(result: Result) -> tuple[str, ...]:
    if isinstance(result, GateResult):
        name = result.gate + ("*" if result.guard else "")
        outcome, threshold = (
            "known" if result.known else result.outcome.value,
            result.threshold or "",
        )
    else:
        name, outcome, threshold = result.metric, "reported", ""
    n = "" if result.n is None else f"{result.n:,}"
    interval = " to ".join(map(figure, result.interval or ()))
    return outcome, printable(name), figure(result.value), threshold, n, interval


def _notes(result: Result) -> list[str]:
    repeat = result.repeat if isinstance(result, GateResult) and not result.known else None
    return list(filter(None, [result.detail, *result.witness, repeat and f"repeat: {repeat}"]))


def _summary(scorecard: Scorecard) -> str:
    # Gates on datasets that are not at hand are not counted: each track's line names those.
    gates = [gate for gate in scorecard.counted if not _lacks_data(gate)]
    counts = Counter("known" if gate.known else gate.outcome for gate in gates)
    words = [each for each in (*Outcome, "known") if counts[each]]
    tally = ", ".join(f"{counts[each]:,} {each}" for each in words) or "no gates"
    if absent := {gate.dataset for gate in scorecard.gates if _lacks_data(gate)}:
        tally += f"; {plural(len(absent), 'dataset')} untested"
    subject = printable(" ".join(filter(None, [scorecard.subject, scorecard.version])))
    verdict = click.style(scorecard.outcome.value, fg=_COLOURS[scorecard.outcome], bold=True)
    return f"{subject}: {verdict} ({tally})"
