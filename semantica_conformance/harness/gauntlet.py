"""Runs the gauntlet, from the choice of subject to the scorecard."""

import json
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from semantica_conformance.arguments import checked
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import replacing
from semantica_conformance.harness.baselines import GateBaseline
from semantica_conformance.harness.entrants import Command, Words, chosen_subject, naming
from semantica_conformance.harness.gauntlet_reports import dataset_report, default_report
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record, require_offered
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard
from semantica_conformance.subjects import mariadb, perseus_vault
from semantica_conformance.tracks.gauntlet import TRACK
from semantica_conformance.tracks.gauntlet.datasets import MOST_PAUSE_MS, read_dataset
from semantica_conformance.tracks.gauntlet.levels import LEVEL_GATE, LEVELS
from semantica_conformance.tracks.gauntlet.measuring import verdicts
from semantica_conformance.tracks.gauntlet.scenarios.chance import DEFAULT_HISTORIES, require_count
from semantica_conformance.tracks.gauntlet.trials import dataset_trial, default_trials, narrowed
from semantica_conformance.tracks.model import Settings

_File = str | os.PathLike[str]

_PROGRAMS = {"perseus-vault": perseus_vault, "mariadb": mariadb}


@checked
def gauntlet(
    subject: str | type | None = None,
    *,
    subject_command: Words | None = None,
    binary: _File | None = None,
    dataset: _File | None = None,
    level: str | None = None,
    seed: int = 0,
    histories: int = DEFAULT_HISTORIES,
    gap_ms: int | None = None,
    timeout: float | None = None,
    out: _File | None = None,
    evidence: _File | None = None,
    only: str | Sequence[str] = (),
    baseline: _File | None = None,
    update_baseline: bool = False,
) -> Scorecard:
    """Put a bitemporal store through the default scenarios, or through a `dataset`'s.

    The subject is the reference by default, or Perseus Vault if only a `binary` is given.
    `subject_command` names a program that speaks the subject protocol, in its place.
    `out` receives the benchmark's JSON report, and `evidence` the TriG that `gate` judges.
    `only` names the scenarios or histories to keep. `baseline` is a file of known failures.
    """
    _check(level, dataset, histories, gap_ms, timeout)
    require_apart([out, evidence], inputs=[dataset, binary, baseline])
    require_apart([baseline] if update_baseline else [], inputs=[dataset, binary])
    known = GateBaseline(baseline, updating=update_baseline)
    entered = chosen_subject(
        subject or None, subject_command, "perseus-vault" if binary else "reference"
    )
    is_command = isinstance(entered, Command)
    names = tuple(sorted({only} if isinstance(only, str) else set(only)))
    sample = None if histories == DEFAULT_HISTORIES else histories
    settings = Settings(sample=sample, seed=seed, timeout=timeout, only=names)
    data = None if dataset is None else narrowed(read_dataset(Path(dataset), gap_ms), settings)
    scenarios = partial(default_trials, levels=[level] if level else LEVELS, gap_ms=gap_ms or 0)
    with _program_of(entered, binary) as program:
        recorded = record(TRACK, [dataset_trial(data)] if data else scenarios, entered, settings)
    require_offered(names, recorded.offered)
    if evidence is not None:
        recorded.write(Path(evidence))
    scorecard = gate(recorded.source)
    answered = verdicts(partial(recorded.runs[0].select, recorded.source)) if data else []
    if out is not None:
        if data:
            report = dataset_report(data, answered, scorecard, program)
        else:
            report = default_report(recorded.runs, scorecard, program)
        if is_command:  # whatever it calls itself
            report["offline"] = None
        with replacing(Path(out)) as stream:
            stream.write(json.dumps(report, indent=2).encode() + b"\n")
    unrecorded: dict[str, object] = {"--bin": binary, "--gap-ms": gap_ms}
    if data:
        missed = next((verdict.scenario for verdict in answered if not verdict.ok), None)
        unrecorded |= (
            {"--subject-command": entered} if is_command else {"--subject": scorecard.subject}
        )
        unrecorded |= {"--dataset": dataset, "--only": missed}
    gates = tuple(_repeating_with(each, unrecorded) for each in naming(entered, scorecard.gates))
    return known.applied(replace(scorecard, gates=gates))


def _repeating_with(result: GateResult, options: Mapping[str, object]) -> GateResult:
    """A failure's command, with the options that evidence does not record."""
    if result.outcome is not Outcome.FAILED or result.gate == LEVEL_GATE:
        return result
    more = [shlex.join([name, str(value)]) for name, value in options.items() if value is not None]
    command = result.repeat or "semantica-conformance gauntlet"
    return replace(result, repeat=" ".join([command, *more]))


def _check(
    level: str | None, dataset: object, histories: int, gap_ms: int | None, timeout: float | None
) -> None:
    if level is not None and level not in LEVELS:
        raise ConformanceError(f"unknown level '{level}': use {', '.join(LEVELS)}")
    if level is not None and dataset is not None:
        raise ConformanceError("a level chooses among the default scenarios: a dataset has none")
    require_count(histories)
    if gap_ms is not None and not 0 <= gap_ms <= MOST_PAUSE_MS:
        raise ConformanceError(f"the gap must be from 0 to {MOST_PAUSE_MS:,} ms")
    if timeout is not None and not timeout > 0:
        raise ConformanceError("the timeout must be more than 0 seconds")


@contextmanager
def _program_of(subject: object, binary: _File | None) -> Iterator[Path | None]:
    """The program that the subject will run. Its processes learn of it from their environment."""
    package = _PROGRAMS.get(subject) if isinstance(subject, str) else None
    if binary is None:
        yield package.program() if package else None
        return
    if package is None:
        raise ConformanceError(f"only {' and '.join(_PROGRAMS)} take a binary, not {subject}")
    before = os.environ.get(package.VARIABLE)
    os.environ[package.VARIABLE] = str(Path(binary).absolute())
    try:
        yield package.program()
    finally:
        if before is None:
            del os.environ[package.VARIABLE]
        else:
            os.environ[package.VARIABLE] = before
