"""Runs the gauntlet, from the choice of subject to the scorecard."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import replacing
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.results.scorecards import Scorecard
from semantica_conformance.subjects import mariadb, perseus_vault
from semantica_conformance.tracks.gauntlet import TRACK
from semantica_conformance.tracks.gauntlet.datasets import MOST_PAUSE_MS, read_dataset
from semantica_conformance.tracks.gauntlet.measuring import verdicts
from semantica_conformance.tracks.gauntlet.reports import dataset_report, default_report
from semantica_conformance.tracks.gauntlet.trials import (
    DEFAULT_HISTORIES,
    LEVELS,
    dataset_trial,
    default_trials,
)

MOST_HISTORIES = 10_000

_File = str | os.PathLike[str]

_PROGRAMS = {"perseus-vault": perseus_vault, "mariadb": mariadb}


def gauntlet(
    subject: str | type | None = None,
    *,
    binary: _File | None = None,
    dataset: _File | None = None,
    level: str | None = None,
    seed: int = 0,
    histories: int = DEFAULT_HISTORIES,
    gap_ms: int | None = None,
    timeout: float | None = None,
    out: _File | None = None,
    evidence: _File | None = None,
) -> Scorecard:
    """Put a bitemporal store through the default scenarios, or through a `dataset`'s.

    The subject is the reference by default, or Perseus Vault if only a `binary` is given.
    `out` receives the benchmark's JSON report, and `evidence` the TriG that `gate` judges.
    """
    _check(level, dataset, histories, gap_ms, timeout)
    require_apart([out, evidence], inputs=[dataset, binary])
    subject = subject or ("perseus-vault" if binary else "reference")
    data = None if dataset is None else read_dataset(Path(dataset), gap_ms)
    levels = [level] if level else LEVELS
    trials = [dataset_trial(data)] if data else default_trials(levels, seed, histories, gap_ms or 0)
    with _program_of(subject, binary) as program:
        recorded = record(TRACK, trials, subject, seed=seed, timeout=timeout)
    if evidence is not None:
        recorded.write(Path(evidence))
    scorecard = gate(recorded.source)
    if out is not None:
        if data:
            answered = verdicts(partial(recorded.runs[0].select, recorded.source))
            report = dataset_report(data, answered, scorecard, program)
        else:
            report = default_report(recorded.runs, scorecard, program)
        with replacing(Path(out)) as stream:
            stream.write(json.dumps(report, indent=2).encode() + b"\n")
    return scorecard


def _check(
    level: str | None, dataset: object, histories: int, gap_ms: int | None, timeout: float | None
) -> None:
    if level is not None and level not in LEVELS:
        raise ConformanceError(f"unknown level '{level}': use {' or '.join(LEVELS)}")
    if level is not None and dataset is not None:
        raise ConformanceError("a level chooses among the default scenarios: a dataset has none")
    if not 0 <= histories <= MOST_HISTORIES:
        raise ConformanceError(f"the number of histories must be from 0 to {MOST_HISTORIES:,}")
    if gap_ms is not None and not 0 <= gap_ms <= MOST_PAUSE_MS:
        raise ConformanceError(f"the gap must be from 0 to {MOST_PAUSE_MS:,} ms")
    if timeout is not None and not timeout > 0:
        raise ConformanceError("the timeout must be more than 0 seconds")


@contextmanager
def _program_of(subject: str | type, binary: _File | None) -> Iterator[Path | None]:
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
