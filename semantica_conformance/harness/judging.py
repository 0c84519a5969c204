"""Turns evidence into a scorecard."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from semantica_conformance.arguments import checked
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.loading import load
from semantica_conformance.engines.workers import workers
from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.document import RecordedSource
from semantica_conformance.evidence.runs import Run, Status, find_runs
from semantica_conformance.evidence.soundness import inspections
from semantica_conformance.harness.baselines import GateBaseline
from semantica_conformance.harness.completeness import EVIDENCE_GATE, Found
from semantica_conformance.harness.probes import NAMED_APIS
from semantica_conformance.harness.remembering import remembering
from semantica_conformance.harness.scoring import Tally, score
from semantica_conformance.harness.verdicts import Measured, take_measure
from semantica_conformance.harness.workloads import Claim, Workloads
from semantica_conformance.inputs.folders import all_documents_in
from semantica_conformance.progress import step
from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.model import Kind, Track


@checked
def gate(
    *evidence: str | os.PathLike[str] | Engine,
    endpoint: Endpoint | str | None = None,
    graphs: Sequence[str] = (),
    subject: str | None = None,
    data_dir: str | os.PathLike[str] | None = None,
    baseline: str | os.PathLike[str] | None = None,
    update_baseline: bool = False,
) -> Scorecard:
    """Judge the evidence of one subject, from files, folders of them, or an endpoint.

    `graphs` and `subject` (a name, or `name@version`) choose among the runs of a store that holds
    more. `data_dir` has the public datasets, for runs that name one to be compared with.
    """
    known = GateBaseline(baseline, updating=update_baseline)
    folder = None if data_dir is None else Path(data_dir)
    sources = [(source, source.fingerprint()) for source in _sources(evidence, endpoint)]
    if not sources:
        raise ConformanceError("no evidence was given: name a file or an endpoint")
    held = [(source, _runs_in(source)) for source, _ in sources]
    chosen = [run for _, runs in held for run in runs if _is_chosen(run, graphs, subject)]
    _require_graphs(chosen, graphs)
    if not chosen:
        raise ConformanceError(f"the evidence holds no run of the subject '{subject}'")
    _require_one_subject(chosen)

    tally = Tally()
    examine(held, tally, Workloads(folder), chosen)
    scorecard = score(tally, folder)
    changed = tuple(
        _unsound(chosen[0], f"{source.name} changed while it was being judged")
        for source, fingerprint in sources
        if source.fingerprint() != fingerprint
    )
    return known.applied(replace(scorecard, gates=(*scorecard.gates, *changed)))


def examine(
    held: Sequence[tuple[Engine, Sequence[Run]]],
    tally: Tally,
    workloads: Workloads,
    chosen: Sequence[Run],
) -> None:
    """Add the sources' runs to the tally, with the measurements of those that are chosen."""
    judged = []
    first = 1 + max((each.source for each in tally.found), default=0)
    for number, (source, runs) in enumerate(held, first):
        for run in runs:
            if run not in chosen:
                tally.found.append(Found(number, run, chosen=False))
                continue
            try:
                track, kind = _track_and_kind(run)
                claim = workloads.claim(source, run, track)
            except ConformanceError as error:
                tally.found.append(Found(number, run))
                tally.faults.append(_unsound(run, str(error)))
                continue
            tally.found.append(Found(number, run, track, claim))
            tally.faults += [each for each in _limits(source, run) if each not in tally.faults]
            judged.append((source, run, track, kind, claim))
    tally.measured += _measured(judged)


def _limits(source: Engine, run: Run) -> Iterator[GateResult]:
    if run.status == Status.COMPLETED and (excess := run.traits.excess()):
        yield replace(_unsound(run, excess), gate="traits")
    if run.only and not isinstance(source, RecordedSource):
        yield _unsound(run, f"the evidence is of a part of the track: --only {' '.join(run.only)}")


def _runs_in(source: Engine) -> list[Run]:
    if not (runs := find_runs(source)):
        raise ConformanceError(f"{source.name} holds no run (no resource of class sc:Run)")
    return runs


def _sources(
    evidence: Sequence[str | os.PathLike[str] | Engine], endpoint: Endpoint | str | None
) -> Iterator[Engine]:
    for each in evidence:
        if not isinstance(each, str | os.PathLike):
            yield each
            continue
        paths = all_documents_in(Path(each)) if Path(each).is_dir() else [Path(each)]
        if not paths:
            raise ConformanceError(f"{each} holds no RDF file")
        for path in paths:
            yield load(path, as_written=False)
    if endpoint is not None:
        from semantica_conformance.engines.endpoint.source import EndpointSource

        yield EndpointSource(endpoint)


def _is_chosen(run: Run, graphs: Sequence[str], subject: str | None) -> bool:
    in_graphs = not graphs or (run.graph is not None and run.graph.value in graphs)
    return in_graphs and subject in (None, run.subject, f"{run.subject}@{run.version or ''}")


def _require_graphs(runs: Sequence[Run], graphs: Sequence[str]) -> None:
    if absent := set(graphs) - {run.graph.value for run in runs if run.graph}:
        raise ConformanceError(f"the graph <{min(absent)}> holds no run")


def _require_one_subject(runs: Sequence[Run]) -> None:
    names = sorted({run.subject for run in runs} - {"?"})
    made = [run for run in runs if run.version or run.status == Status.COMPLETED]
    versions = sorted({f"{run.subject}@{run.version or ''}" for run in made})
    for what, several in (("subjects", names), ("versions", versions)):
        if len(several) > 1:
            raise ConformanceError(
                f"the evidence is of several {what} ({', '.join(several)}): "
                "choose one with --subject"
            )


def _measured(runs: Sequence[tuple[Engine, Run, Track, Kind, Claim]]) -> Iterator[Measured]:
    """Queries release the GIL, so every run's checks and metrics share the cores."""
    with workers() as pool:
        pending: list[tuple[Run, list[Future[Measured]]]] = []
        for source, run, track, kind, claim in runs:
            checks = inspections(source, run, kind.shapes or track.slug)
            checks.append(partial(claim.defects, source, run))
            defects = partial(_gathered, [pool.submit(check) for check in checks])
            shared = remembering(source)
            workload, futures = claim.workload(run), []
            for metric in kind.metrics:
                if run.only and metric.selected and not metric.selected(run):
                    continue
                asked = source if metric.measure else shared
                futures.append(
                    pool.submit(take_measure, asked, run, track, metric, workload, defects)
                )
            pending.append((run, futures))
        total = sum(run.status == Status.COMPLETED for run, _ in pending)
        numbers = count(1)
        for run, futures in pending:
            yield from (future.result() for future in futures)
            if run.status == Status.COMPLETED:
                step(f"Track {run.track}: judged {run.kind} on {run.dataset}", next(numbers), total)


def _gathered(futures: Sequence[Future[list[str]]]) -> list[str]:
    return [defect for future in futures for defect in future.result()]


def _track_and_kind(run: Run) -> tuple[Track, Kind]:
    track = load_track(run.track)
    for kind in (*track.kinds, NAMED_APIS):
        if kind.name == run.kind:
            return track, kind
    names = ", ".join(kind.name for kind in track.kinds)
    raise ConformanceError(f"track {track.id} has no '{run.kind}' runs: use {names}")


def _unsound(run: Run, reason: str) -> GateResult:
    return GateResult(run.track, EVIDENCE_GATE, "-", Outcome.CANT_TELL, detail=reason)
