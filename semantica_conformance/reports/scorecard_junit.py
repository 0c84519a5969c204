"""A scorecard as JUnit XML: a suite for each track, and a case for each gate."""

from collections.abc import Iterator

from semantica_conformance.reports.junit import Case, Status, Suite, document
from semantica_conformance.reports.scorecard_text import (
    OWN,
    figure,
    is_producers,
    remarks,
    workload,
)
from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard

_STATUSES = {
    Outcome.PASSED: Status.PASSED,
    Outcome.FAILED: Status.FAILURE,
    Outcome.CANT_TELL: Status.ERROR,
    Outcome.INAPPLICABLE: Status.SKIPPED,
    Outcome.UNTESTED: Status.SKIPPED,
}


def render(scorecard: Scorecard) -> str:
    return document(list(_suites(scorecard)))


def _suites(scorecard: Scorecard) -> Iterator[Suite]:
    properties = {"subject": scorecard.subject, "subject-version": scorecard.version}
    tracks = [each.track for each in scorecard.gates] + [m.track for m in scorecard.measurements]
    for track in dict.fromkeys(tracks):
        cases = [_case(gate) for gate in scorecard.gates if gate.track == track]
        reported = [
            f"{each.metric} [{workload(each)}]: {figure(each.value)}"
            for each in scorecard.measurements
            if each.track == track
        ]
        yield Suite(track, cases, properties, [*reported, *remarks(scorecard)])
    if all(_STATUSES[gate.outcome] is Status.SKIPPED for gate in scorecard.counted):
        # Skipped cases alone would show as a green run.
        why = f"{Outcome.CANT_TELL}: no gate was judged"
        case = Case("scorecard", "verdict", Status.ERROR, Outcome.CANT_TELL, why)
        yield Suite("scorecard", [case], properties)


def _case(gate: GateResult) -> Case:
    measured = "" if gate.value is None else figure(gate.value)
    if measured and gate.threshold:
        measured += f", must be {gate.threshold}"
    if measured and gate.n is not None:
        measured += f" (n = {gate.n:,})"
    narrowed = gate.workload and gate.workload.narrowed
    marks = [
        OWN if is_producers(gate) else None,
        f"narrowed to {narrowed}" if narrowed else None,
        "known to the baseline" if gate.known else None,
    ]
    facts = "; ".join(filter(None, [measured, gate.detail, *marks]))
    return Case(
        # Viewers read a dot in a class name as the end of a package's name.
        gate.track.replace(".", "_"),
        f"{gate.gate} [{workload(gate)}]",
        Status.SKIPPED if gate.known else _STATUSES[gate.outcome],
        gate.outcome,
        ": ".join(filter(None, [gate.outcome, facts])),
        (*gate.witness, *([f"repeat: {gate.repeat}"] if gate.repeat else [])),
    )
