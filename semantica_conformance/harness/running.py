"""Gives a track's workloads to a subject and collects the evidence."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TypeVar

from semantica_conformance.arguments import checked
from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.document import Evidence, Record
from semantica_conformance.evidence.runs import Run, Status
from semantica_conformance.harness.background import Background, in_background
from semantica_conformance.harness.baselines import GateBaseline
from semantica_conformance.harness.entrants import Command, Entrant, Words, chosen_subject, naming
from semantica_conformance.harness.isolation import Stopped, isolated_call, log_in, with_last_words
from semantica_conformance.harness.judging import examine
from semantica_conformance.harness.planning import plan_runs
from semantica_conformance.harness.scoring import Tally, score
from semantica_conformance.harness.trials import Description, Ending, attempt, describe
from semantica_conformance.harness.workloads import Workloads, workable
from semantica_conformance.progress import doing, step
from semantica_conformance.results.scorecards import Scorecard
from semantica_conformance.subjects import Subject
from semantica_conformance.text import unknown_name
from semantica_conformance.tracks import load_track, numbered_tracks
from semantica_conformance.tracks.model import Settings, Track, Trial, Untested

Result = TypeVar("Result")

_LOADING_SECONDS, _LEAST_GREETING_SECONDS = 120, 10
_MOST_LISTED = 40


@checked
def run(
    *tracks: str,
    subject: str | type | None = None,
    subject_command: Words | None = None,
    data_dir: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    sample: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
    only: str | Sequence[str] = (),
    baseline: str | os.PathLike[str] | None = None,
    update_baseline: bool = False,
) -> Scorecard:
    """Run tracks (all, if none is named) on a subject, and judge the evidence.

    The subject is the reference by default. `subject_command` names a program in its place.
    With `out`, each track's evidence is written to `<out>/<track>.trig`. `sample` caps the number
    of items taken from each dataset. `timeout` replaces each trial's own limit, in seconds.
    `only` names the datasets or kinds of run to keep. `baseline` is a file of known failures.
    """
    numbered = numbered_tracks()
    if unknown := [track for track in tracks if track not in numbered]:
        raise ConformanceError(f"unknown track '{unknown[0]}': use {', '.join(numbered)}")
    entered = chosen_subject(subject, subject_command)
    folder = None if data_dir is None else Path(data_dir)
    names = tuple(sorted({only} if isinstance(only, str) else set(only)))
    settings = Settings(folder, sample, seed, timeout, only=names)
    _check(settings, out)
    known = GateBaseline(baseline, updating=update_baseline)
    tally, offered = Tally(), set[str]()

    def judge(evidence: Evidence, name: str) -> None:
        if evidence.runs and out is not None:
            evidence.write(Path(out, f"{name}.trig"))
        examine([(evidence.source, evidence.runs)], tally, Workloads(folder), evidence.runs)

    chosen = [load_track(track) for track in dict.fromkeys(tracks or numbered)]
    # Timed runs go first, while there is nothing in the background to wait for.
    chosen.sort(key=lambda track: not any(kind.timed for kind in track.kinds))
    with in_background() as background:
        for track in chosen:
            doing(f"Track {track.id}: reading the workloads")
            evidence = record(
                track, track.trials, entered, settings, demanded=bool(tracks), background=background
            )
            offered |= evidence.offered
            background.add(partial(judge, evidence, track.id))
    require_offered(names, offered)
    scorecard = score(tally, folder)
    return known.applied(replace(scorecard, gates=naming(entered, scorecard.gates)))


def require_offered(only: Iterable[str], offered: Collection[str]) -> None:
    for name in only:
        if name not in offered:
            choices = f"Use one of {', '.join(sorted(offered)[:_MOST_LISTED])}"
            raise ConformanceError(unknown_name("name for --only", name, offered, choices))


def _check(settings: Settings, out: str | os.PathLike[str] | None) -> None:
    """Refuse now what would otherwise fail after minutes of work."""
    if settings.data_dir is not None and not settings.data_dir.is_dir():
        raise ConformanceError(f"the data folder {settings.data_dir} does not exist")
    if settings.sample is not None and settings.sample < 1:
        raise ConformanceError("the sample size must be at least 1")
    if settings.timeout is not None and not settings.timeout > 0:
        raise ConformanceError("the timeout must be more than 0 seconds")
    if out is not None:
        require_writable(Path(out))


def require_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ConformanceError(f"cannot write to {folder}: {error.strerror}") from error


def record(
    track: Track,
    trials: Iterable[Trial | Untested] | Callable[[Settings], Iterable[Trial | Untested]],
    subject: str | type | Subject | Command = "reference",
    settings: Settings | None = None,
    *,
    isolated: bool = True,
    probing: bool = True,
    demanded: bool = False,
    background: Background | None = None,
) -> Evidence:
    """Put a subject through trials. Unless `isolated`, it runs in this process with no timeout.

    With a `background`, the evidence is whole only once that has done its present jobs.
    """
    entrant = Entrant(subject, track.id)
    call = isolated_call if isolated else _direct_call
    description = _described(entrant, call, settings.timeout if settings else None)
    settings = replace(settings or Settings(), traits=description.traits)
    offered = list(trials(workable(settings)) if callable(trials) else trials)
    selected = [trial for trial in offered if settings.selects(*trial.names)]
    plan = list(plan_runs(track, selected, description, settings, probing))
    evidence = Evidence(f"track {track.id}", len(plan))
    evidence.offered = {name for trial in offered for name in trial.names}
    evidence.offered |= {planned.kind for planned, _, _ in plan}
    numbers, total = count(1), sum(trial is not None for _, trial, _ in plan)
    timed = {kind.name for kind in track.kinds if kind.timed}
    with nullcontext(background) if background else in_background() as jobs:
        for planned, trial, api in plan:
            if trial and trial.kind in timed:
                jobs.finish()
            started, ended, left = datetime.now(UTC), replace(planned, demanded=demanded), Record()
            if trial:
                step(f"Track {track.id}: {trial.kind} on {trial.dataset}", next(numbers), total)
                if trial.given or trial.anchored:
                    evidence.source.declared.add(planned.graph)
                limit = settings.timeout or trial.timeout
                ended, left = _attempted(ended, trial, partial(attempt, entrant, api), call, limit)
            jobs.add(partial(evidence.add, ended, left, started, datetime.now(UTC)))
    return evidence


def _described(
    entrant: Entrant,
    call: Callable[[Callable[[], Description | str], Path, float], Description | str],
    timeout: float | None,
) -> Description:
    limit: float = _LOADING_SECONDS
    if timeout and isinstance(entrant.subject, Command):
        limit = max(timeout, _LEAST_GREETING_SECONDS)
    with TemporaryDirectory() as folder:
        try:
            description = call(partial(describe, entrant), Path(folder), limit)
        except Stopped as error:
            description = f"cannot load the subject '{entrant.subject}': {error}"
        if isinstance(description, str):
            raise ConformanceError(with_last_words(description, Path(folder)))
    return description


def _attempted(
    run: Run,
    trial: Trial,
    attempt: Callable[[Trial, Path, str], Ending],
    call: Callable[[Callable[[], Ending], Path, float], Ending],
    timeout: float,
) -> tuple[Run, Record]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, sent = Path(name), replace(trial, given=None, anchored=None)
        try:
            ending = call(partial(attempt, sent, folder, str(run.graph)), folder, timeout)
        except Stopped as error:
            ending = Ending(Status.FAILED, str(error))
        note, traits = ending.cause or trial.note, ending.traits or run.traits
        if ending.status is Status.FAILED:
            note = with_last_words(note or "", folder)
        ended = replace(run, status=ending.status.value, note=note, traits=traits)
        is_declined = ending.status is Status.INAPPLICABLE
        left = Record() if is_declined else Record.left_in(folder, trial.given)
        return ended, replace(left, log=log_in(folder))


def _direct_call(call: Callable[[], Result], folder: Path, timeout: float) -> Result:
    return call()
