"""Gives a track's workloads to a subject and collects the evidence."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TypeVar

from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.document import Evidence, new_name
from semantica_conformance.evidence.runs import Run, Status
from semantica_conformance.harness.baselines import GateBaseline
from semantica_conformance.harness.isolation import Stopped, isolated_call
from semantica_conformance.harness.judging import examine
from semantica_conformance.harness.probes import NAMED_APIS
from semantica_conformance.harness.scoring import Tally, score
from semantica_conformance.harness.trials import Description, Entrant, attempt, describe
from semantica_conformance.harness.workloads import Workloads, workable
from semantica_conformance.progress import doing, step
from semantica_conformance.results.scorecards import Scorecard
from semantica_conformance.subjects import Subject
from semantica_conformance.text import unknown_name
from semantica_conformance.tracks import load_track, numbered_tracks
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Settings, Track, Trial, Untested

Result = TypeVar("Result")

_LOADING_SECONDS = 120
_MOST_LISTED = 40
_TOOLKIT = "this toolkit, not the subject"


def run(
    *tracks: str,
    subject: str | type = "reference",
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

    With `out`, each track's evidence is written to `<out>/<track>.trig`. `sample` caps the number
    of items taken from each dataset. `timeout` replaces each trial's own limit, in seconds.
    `only` names the datasets or kinds of run to keep. `baseline` is a file of known failures.
    """
    numbered = numbered_tracks()
    if unknown := [track for track in tracks if track not in numbered]:
        raise ConformanceError(f"unknown track '{unknown[0]}': use {', '.join(numbered)}")
    folder = None if data_dir is None else Path(data_dir)
    names = tuple(sorted({only} if isinstance(only, str) else set(only)))
    settings = Settings(folder, sample, seed, timeout, only=names)
    _check(settings, out)
    known = GateBaseline(baseline, updating=update_baseline)
    tally, offered = Tally(), set[str]()
    for track in map(load_track, dict.fromkeys(tracks or numbered)):
        doing(f"Track {track.id}: reading the workloads")
        evidence = record(track, track.trials, subject, settings, demanded=bool(tracks))
        offered |= evidence.offered
        if not evidence.runs:
            continue
        if out is not None:
            evidence.write(Path(out, f"{track.id}.trig"))
        examine([(evidence.source, evidence.runs)], tally, Workloads(folder), evidence.runs)
    require_offered(names, offered)
    return known.applied(score(tally, folder))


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
    subject: str | type | Subject = "reference",
    settings: Settings | None = None,
    *,
    seed: int = 0,
    timeout: float | None = None,
    isolated: bool = True,
    probing: bool = True,
    demanded: bool = False,
) -> Evidence:
    """Put a subject through trials. Unless `isolated`, it runs in this process with no timeout."""
    entrant = Entrant(subject, track.slug, track.protocol)
    call = isolated_call if isolated else _direct_call
    with TemporaryDirectory() as folder:
        try:
            description = call(partial(describe, entrant), Path(folder), _LOADING_SECONDS)
        except Stopped as error:
            raise ConformanceError(f"cannot load the subject '{subject}': {error}") from error
    if isinstance(description, str):
        raise ConformanceError(description)

    settings = replace(settings or Settings(seed=seed, timeout=timeout), traits=description.traits)
    offered = list(trials(workable(settings)) if callable(trials) else trials)
    selected = [trial for trial in offered if settings.selects(*trial.names)]
    plan = list(_plan(track, selected, description, settings, probing))
    evidence = Evidence(f"track {track.id}", len(plan))
    evidence.offered = {name for trial in offered for name in trial.names}
    evidence.offered |= {planned.kind for planned, _, _ in plan}
    numbers, total = count(1), sum(trial is not None for _, trial, _ in plan)
    for planned, trial, api in plan:
        planned = replace(planned, demanded=demanded)
        started = datetime.now(UTC)
        if trial is None:
            evidence.add(planned, None, started, started)
            continue
        step(f"Track {track.id}: {trial.kind} on {trial.dataset}", next(numbers), total)
        if trial.given or trial.anchored:
            evidence.source.declared.add(planned.graph)
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            sent = replace(trial, given=None, anchored=None)
            work = partial(attempt, entrant, api, sent, Path(folder), str(planned.graph))
            try:
                status, cause, traits = call(work, Path(folder), settings.timeout or trial.timeout)
            except Stopped as error:
                status, cause, traits = Status.FAILED, str(error), None
            ended = replace(planned, status=status.value, note=cause or trial.note)
            ended = replace(ended, traits=traits or ended.traits)
            kept = None if status is Status.INAPPLICABLE else Path(folder)
            evidence.add(ended, kept, started, datetime.now(UTC), (trial.given or tuple)())
    return evidence


def _direct_call(call: Callable[[], Result], folder: Path, timeout: float) -> Result:
    return call()


def _plan(
    track: Track,
    trials: Iterable[Trial | Untested],
    subject: Description,
    settings: Settings,
    probing: bool,
) -> Iterator[tuple[Run, Trial | None, int | None]]:
    """Each run to be recorded, with the trial and the API, if there is anything to attempt."""

    def planned(trial: Trial | Untested, status: Status, note: str | None = None) -> Run:
        header = Run(new_name(), track.id, trial.kind, subject.name, trial.dataset, status.value)
        header = replace(header, version=subject.version, seed=settings.seed, note=note)
        header = replace(header, sample=settings.sample, traits=subject.traits, only=settings.only)
        header = replace(header, time_limit=f"{settings.timeout:g}" if settings.timeout else None)
        if isinstance(trial, Untested):
            return header
        return replace(header, digest=trial.digest, size=trial.size, synthetic=trial.synthetic)

    for trial in trials:
        apis = {
            index: name
            for index, (name, kinds) in enumerate(subject.apis)
            if kinds is None or trial.kind in kinds
        }
        if subject.apis and trial.kind in track.self_checks:
            apis = {0: _TOOLKIT}
        if not apis:
            reason = f"the subject does not implement {track.protocol.__name__}"
            reason += f" for {trial.kind} runs" if subject.apis else ""
            yield planned(trial, Status.INAPPLICABLE, reason), None, None
        elif isinstance(trial, Untested):
            yield planned(trial, Status.UNTESTED, trial.reason), None, None
        else:
            for index, name in apis.items():
                yield replace(planned(trial, Status.COMPLETED), api=name), trial, index
    if probing and subject.probes and settings.selects(NAMED_APIS.name):
        digest = digest_of("\n".join(subject.probes))
        trial = Trial(NAMED_APIS.name, "specification", _no_drive, digest, len(subject.probes))
        yield planned(trial, Status.COMPLETED), trial, None


def _no_drive(*_: object) -> None:
    """Probes are the subject's own workload."""
