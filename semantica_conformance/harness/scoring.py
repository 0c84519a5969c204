"""Puts every measurement into one results graph, and takes the outcomes from its validation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from semantica_conformance.harness.completeness import EVIDENCE_GATE, Found, completeness
from semantica_conformance.harness.thresholds import breaches
from semantica_conformance.harness.verdicts import UNSOUND, Measured, decided
from semantica_conformance.results.graph import measurement_of, measurements
from semantica_conformance.results.scorecards import GateResult, Measurement, Outcome, Scorecard

_WHOLE = "run"
"""The file of `shapes/thresholds/` that is about the evidence as a whole."""
_WITHOUT_A_METRIC = {
    EVIDENCE_GATE: "Whether the evidence is whole and sound.",
    "declined": "Whether the subject took every workload that a verdict needs.",
    "level": "Whether the store passes every scenario of the level.",
    "traits": "Whether the limits that the subject declares leave enough to test.",
}


@dataclass
class Tally:
    """What has been found in one subject's evidence so far."""

    found: list[Found] = field(default_factory=list)
    measured: list[Measured] = field(default_factory=list)
    faults: list[GateResult] = field(default_factory=list)


def score(tally: Tally, data_dir: Path | None) -> Scorecard:
    runs = [each.run for each in tally.found if each.chosen]
    name = min({run.subject for run in runs} - {"?"}, default="?")
    version = next((run.version for run in runs if run.version), None)
    whole = completeness(tally.found)
    readings = (each.reading for each in tally.measured if each.reading)
    basis = (*whole.statements, *(triple for each in readings for triple in each.basis))

    results = tuple(each.result for each in tally.measured)
    slugs = {_WHOLE, *(each.track.slug for each in tally.measured)}
    broken = breaches(measurements(Scorecard(name, results, basis=basis)), slugs)

    gates, reported = list(tally.faults), []
    for place, each in enumerate(tally.measured):
        is_breach = each.metric.gated and measurement_of(place) in broken[each.track.slug]
        result = decided(each, is_breach, data_dir)
        if each.metric.gated:
            gates.append(result)
        elif result.detail == UNSOUND:  # even a run that only reports must be whole
            if (unsound := replace(result, gate=EVIDENCE_GATE, description=None)) not in gates:
                gates.append(unsound)
        elif result.outcome not in (Outcome.UNTESTED, Outcome.INAPPLICABLE):
            reported.append(_measurement(result))
    gates = [_beside(gates, gate) if gate.self_check else gate for gate in gates]
    for node, consequences in whole.consequences.items():
        if node in broken[_WHOLE]:
            gates += consequences
    gates += list(_conclusions(tally.found, gates))
    gates.sort(key=lambda result: (result.track, result.self_check))
    reported.sort(key=lambda result: result.track)
    gates = [
        replace(gate, description=gate.description or _WITHOUT_A_METRIC.get(gate.gate))
        for gate in gates
    ]
    titles = {each.track.id: each.track.title for each in tally.found if each.track}
    return Scorecard(name, tuple(gates), tuple(reported), version, basis, titles=titles)


def _beside(gates: Sequence[GateResult], self_check: GateResult) -> GateResult:
    """The toolkit's test of itself says nothing where the subject was not tested."""
    outcomes = {g.outcome for g in gates if g.track == self_check.track and not g.self_check}
    if self_check.outcome is Outcome.PASSED and not outcomes & {Outcome.PASSED, Outcome.FAILED}:
        reason = "no gate of the subject's was measured"
        return replace(self_check, outcome=Outcome.INAPPLICABLE, detail=reason)
    return self_check


def _conclusions(found: Sequence[Found], gates: Sequence[GateResult]) -> Iterator[GateResult]:
    for name, track in {each.track.id: each.track for each in found if each.track}.items():
        if track.conclude:
            runs = [each.run for each in found if each.chosen and each.run.track == name]
            yield from track.conclude([gate for gate in gates if gate.track == name], runs)


def _measurement(result: GateResult) -> Measurement:
    return Measurement(
        result.track,
        result.gate,
        result.dataset,
        result.value,
        result.detail,
        result.witness,
        result.api,
        result.n,
        result.interval,
        result.synthetic,
        result.exhibits,
        result.workload,
        result.description,
    )
