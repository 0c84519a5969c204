"""The outcome of one metric on one run."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from semantica_conformance.engines.base import Source
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.evidence.runs import Run, Status
from semantica_conformance.harness.measuring import confidence_interval, measure, witnesses
from semantica_conformance.harness.thresholds import thresholds
from semantica_conformance.results.scorecards import Exhibit, GateResult, Outcome
from semantica_conformance.tracks.model import Metric, Reading, Track

UNSOUND = "the evidence is unsound"

_UNMEASURED: dict[str, Outcome] = {
    Status.INAPPLICABLE: Outcome.INAPPLICABLE,
    Status.UNTESTED: Outcome.UNTESTED,
}


def judge(
    source: Source, run: Run, track: Track, metric: Metric, defects: Callable[[], list[str]]
) -> GateResult:
    """A metric is measured only on a run that was completed and whose record has no defect."""
    result = replace(
        unjudged(track, metric, run.dataset), api=run.api, synthetic=run.synthetic, detail=run.note
    )
    if run.status == Status.FAILED:
        return replace(result, outcome=Outcome.FAILED, detail=run.note or "the subject failed")
    try:
        if found := defects():
            return replace(result, detail=UNSOUND, witness=tuple(found))
        if run.status in _UNMEASURED:
            return replace(result, outcome=_UNMEASURED[run.status])
        reading = measure(source, run, track, metric)
        outcome, reason = _outcome(run, track, metric, reading)
        shown: list[str | Exhibit] = list(reading.witnesses)
        if outcome is Outcome.FAILED or not metric.gated:
            shown += witnesses(source, run, track, metric)
    except IncompleteAnswer as error:
        return replace(result, detail=str(error))
    value = reading.value if reading.n else None
    return replace(
        result,
        outcome=outcome,
        value=float(value) if isinstance(value, Decimal) else value,
        n=reading.n,
        interval=confidence_interval(metric, reading),
        detail="; ".join(filter(None, [reading.detail or reason, run.note])) or None,
        witness=tuple(dict.fromkeys(map(str, shown))),
        exhibits=tuple(each for each in shown if not isinstance(each, str)),
    )


def _outcome(
    run: Run, track: Track, metric: Metric, reading: Reading
) -> tuple[Outcome, str | None]:
    if reading.inapplicable:
        return Outcome.INAPPLICABLE, None
    if reading.n == 0 and run.format < metric.since:
        return Outcome.UNTESTED, f"evidence in format {run.format} has no data for this gate"
    if reading.n == 0 or reading.value is None:
        return Outcome.CANT_TELL, "the run holds nothing to measure"
    if metric.gated and not thresholds(track.slug)[metric.name].admits(reading.value):
        return Outcome.FAILED, None
    if reading.undecided:
        return Outcome.CANT_TELL, f"{reading.undecided:,} could not be decided"
    return Outcome.PASSED, None


def unjudged(track: Track, metric: Metric, dataset: str) -> GateResult:
    result = GateResult(track.id, metric.name, dataset, Outcome.CANT_TELL)
    if not metric.gated:
        return result
    threshold = thresholds(track.slug)[metric.name]
    return replace(result, threshold=threshold.text, guard=threshold.guard)
