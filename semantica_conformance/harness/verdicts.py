"""The outcome of one metric on one run."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from semantica_conformance.engines.base import Engine
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.evidence.runs import Run, Status
from semantica_conformance.harness.entrants import SOME_COMMAND
from semantica_conformance.harness.measuring import confidence_interval, measure, witnesses
from semantica_conformance.harness.thresholds import thresholds
from semantica_conformance.results.scorecards import Exhibit, GateResult, Origin, Outcome, Workload
from semantica_conformance.tracks.model import Metric, Reading, Track

UNSOUND = "the evidence is unsound"

_UNMEASURED: dict[str, Outcome] = {
    Status.INAPPLICABLE: Outcome.INAPPLICABLE,
    Status.UNTESTED: Outcome.UNTESTED,
}


@dataclass(frozen=True)
class Measured:
    """A metric of a run, before the thresholds have been applied."""

    source: Engine
    run: Run
    track: Track
    metric: Metric
    result: GateResult
    """If it has a value, its outcome is what it will be should that meet the threshold."""
    reading: Reading | None = None


def take_measure(
    source: Engine,
    run: Run,
    track: Track,
    metric: Metric,
    workload: Workload,
    defects: Callable[[], list[str]],
) -> Measured:
    """A metric is measured only on a run that was completed and whose record has no defect."""
    result = replace(
        unjudged(track, metric, run.dataset),
        api=run.api,
        synthetic=run.synthetic,
        detail=run.note,
        workload=None if run.status in _UNMEASURED else workload,
        self_check=run.kind in track.self_checks,
    )
    reading = None
    try:
        if run.status == Status.FAILED:
            result = replace(
                result, outcome=Outcome.FAILED, detail=run.note or "the subject failed"
            )
        elif found := defects():
            result = replace(result, detail=UNSOUND, witness=tuple(found))
        elif run.status in _UNMEASURED:
            result = replace(result, outcome=_UNMEASURED[run.status])
        else:
            reading = measure(source, run, track, metric)
            result = _with_reading(result, run, metric, reading)
    except IncompleteAnswer as error:
        result = replace(result, detail=str(error))
    return Measured(source, run, track, metric, result, reading)


def _with_reading(result: GateResult, run: Run, metric: Metric, reading: Reading) -> GateResult:
    value = reading.value if reading.n and not reading.inapplicable else None
    outcome, reason = _outcome(run, metric, reading)
    return replace(
        result,
        outcome=outcome,
        value=float(value) if isinstance(value, Decimal) else value,
        n=reading.n,
        interval=confidence_interval(metric, reading),
        detail=_detail(run, reading.detail or reason),
    )


def _outcome(run: Run, metric: Metric, reading: Reading) -> tuple[Outcome, str | None]:
    if reading.inapplicable:
        return Outcome.INAPPLICABLE, None
    if reading.n == 0 and run.format < metric.since:
        return Outcome.UNTESTED, f"evidence in format {run.format} has no data for this gate"
    if reading.n == 0 or reading.value is None:
        return Outcome.CANT_TELL, "the run holds nothing to measure"
    if reading.undecided:
        return Outcome.CANT_TELL, f"{reading.undecided:,} could not be decided"
    return Outcome.PASSED, None


def _detail(run: Run, reason: str | None) -> str | None:
    return "; ".join(filter(None, [reason, run.note])) or None


def decided(measured: Measured, is_breach: bool, data_dir: Path | None) -> GateResult:
    """The result, with its witnesses, once it is known whether the value breaks its threshold."""
    run, metric, result, reading = measured.run, measured.metric, measured.result, measured.reading
    if reading is not None:
        shown: list[str | Exhibit] = list(reading.witnesses)
        if is_breach:
            result = replace(result, outcome=Outcome.FAILED, detail=_detail(run, reading.detail))
        if is_breach or not metric.gated:
            try:
                shown += witnesses(measured.source, run, measured.track, metric)
            except IncompleteAnswer as error:
                shown.append(f"no witness could be read: {error}")
        exhibits = tuple(each for each in shown if not isinstance(each, str))
        result = replace(result, witness=tuple(dict.fromkeys(map(str, shown))), exhibits=exhibits)
    is_ours = result.workload is not None and result.workload.origin is Origin.TOOLKIT
    if result.outcome is Outcome.FAILED and is_ours:
        return replace(result, repeat=_repeat(run, reading.part if reading else None, data_dir))
    return result


def _repeat(run: Run, part: str | None, data_dir: Path | None) -> str:
    is_track = run.track[0].isdigit()
    options = {
        "--subject": None if run.protocol else run.subject,
        "--subject-command": SOME_COMMAND if run.protocol else None,
        # The gauntlet's datasets are its levels, which are wider than a kind.
        "--only": part or (run.dataset if is_track else run.kind),
        "--seed": run.seed or None,
        "--sample" if is_track else "--histories": run.sample,
        "--timeout": run.time_limit,
        "--data-dir": data_dir if is_track and not run.synthetic else None,
    }
    words = ["semantica-conformance", *(["run"] if is_track else []), run.track]
    words += (str(word) for pair in options.items() if pair[1] is not None for word in pair)
    return shlex.join(words)


def unjudged(track: Track, metric: Metric, dataset: str) -> GateResult:
    result = GateResult(
        track.id, metric.name, dataset, Outcome.CANT_TELL, description=metric.description
    )
    if not metric.gated:
        return result
    threshold = thresholds(track.slug)[metric.name]
    return replace(result, threshold=threshold.text, guard=threshold.guard)
