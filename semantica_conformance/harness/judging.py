"""Turns evidence into a scorecard. Nothing but the evidence is consulted."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from semantica_conformance.engines.base import Source
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.loading import load
from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.runs import Run, Status, find_runs
from semantica_conformance.evidence.soundness import crowded_graphs, inspections, missing_runs
from semantica_conformance.harness.probes import NAMED_APIS
from semantica_conformance.harness.remembering import RememberingSource
from semantica_conformance.harness.verdicts import UNSOUND, judge, unjudged
from semantica_conformance.inputs.folders import all_documents_in
from semantica_conformance.progress import doing
from semantica_conformance.results.scorecards import GateResult, Measurement, Outcome, Scorecard
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.model import Kind, Metric, Track

EVIDENCE_GATE = "evidence"
"""Reported, as `cantTell`, for a fault in the evidence that belongs to no one gate."""

# More than the cores, since a metric waits for its run's inspections.
_WORKERS = min(4, os.cpu_count() or 1) + 1


def gate(
    *evidence: str | os.PathLike[str] | Source,
    endpoint: Endpoint | str | None = None,
    graphs: Sequence[str] = (),
    subject: str | None = None,
) -> Scorecard:
    """Judge the evidence of one subject, from files, folders of them, or an endpoint.

    `graphs` and `subject` choose among the runs of a store that holds more.
    """
    runs: list[tuple[Source, Run]] = []
    gates: list[GateResult] = []
    fingerprints = []
    for source in _sources(evidence, endpoint):
        fingerprints.append((source, source.fingerprint()))
        if not (found := find_runs(source)):
            raise ConformanceError(f"{source.name} holds no run (no resource of class sc:Run)")
        chosen = [run for run in found if _is_chosen(run, graphs, subject)]
        runs += [(source, run) for run in chosen]
        gates += [_unsound(run, reason) for run, reason in crowded_graphs(found) if run in chosen]
        batches = {run.batch for run in chosen}
        gates += [
            _unsound(run, reason) for run, reason in missing_runs(found) if run.batch in batches
        ]
    if not fingerprints:
        raise ConformanceError("no evidence was given: name a file or an endpoint")
    _require_graphs([run for _, run in runs], graphs)
    if not runs:
        raise ConformanceError(f"the evidence holds no run of the subject '{subject}'")
    name, version = _subject_of([run for _, run in runs])

    measurements = []
    self_checks = []
    for run, metric, result in _results(runs):
        if metric is not None and run.kind in load_track(run.track).self_checks:
            self_checks.append(result)
        elif metric is None or metric.gated:
            gates.append(result)
        elif result.detail == UNSOUND:  # even a run that only reports must be whole
            if (unsound := replace(result, gate=EVIDENCE_GATE)) not in gates:
                gates.append(unsound)
        elif result.outcome not in (Outcome.UNTESTED, Outcome.INAPPLICABLE):
            measurements.append(_measurement(result))
    gates += [_beside(gates, result) for result in self_checks]
    if not any(run.only for _, run in runs):
        gates += _missing_kinds([run for _, run in runs])
    for track in dict.fromkeys(run.track for _, run in runs):
        with suppress(ConformanceError):
            if conclude := load_track(track).conclude:
                own = [each for each in gates if each.track == track]
                gates += conclude(own, [run for _, run in runs if run.track == track])
    gates += [
        _unsound(runs[0][1], f"{source.name} changed while it was being judged")
        for source, fingerprint in fingerprints
        if source.fingerprint() != fingerprint
    ]
    gates.sort(key=lambda result: result.track)
    return Scorecard(name, tuple(gates), tuple(measurements), version)


def _beside(gates: Sequence[GateResult], self_check: GateResult) -> GateResult:
    """The toolkit's test of itself must not be the pass that lets an untested subject through."""
    outcomes = {each.outcome for each in gates if each.track == self_check.track}
    if self_check.outcome is Outcome.PASSED and not outcomes & {Outcome.PASSED, Outcome.FAILED}:
        reason = "no gate of the subject's was measured"
        return replace(self_check, outcome=Outcome.INAPPLICABLE, detail=reason)
    return self_check


def _sources(
    evidence: Sequence[str | os.PathLike[str] | Source], endpoint: Endpoint | str | None
) -> Iterator[Source]:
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
    return in_graphs and subject in (None, run.subject)


def _require_graphs(runs: Sequence[Run], graphs: Sequence[str]) -> None:
    if absent := set(graphs) - {run.graph.value for run in runs if run.graph}:
        raise ConformanceError(f"the graph <{min(absent)}> holds no run")


def _subject_of(runs: Sequence[Run]) -> tuple[str, str | None]:
    names = sorted({run.subject for run in runs} - {"?"}) or ["?"]
    if len(names) > 1:
        raise ConformanceError(
            f"the evidence is of several subjects ({', '.join(names)}): choose one with --subject"
        )
    return names[0], ", ".join(sorted({run.version for run in runs if run.version})) or None


def _results(runs: Sequence[tuple[Source, Run]]) -> Iterator[tuple[Run, Metric | None, GateResult]]:
    """Queries release the GIL, so every run's checks and metrics share the cores."""
    # Virtuoso 7.2.5 can crash when a large aggregate runs beside other queries.
    fragile = any(source.graphs().on_virtuoso for source in {source for source, _ in runs})
    pool = ThreadPoolExecutor(1 if fragile else _WORKERS)
    try:
        pending: list[tuple[Run, Metric | None, Future[GateResult]]] = []
        for source, run in runs:
            try:
                track, kind = _track_and_kind(run)
            except ConformanceError as error:
                pending.append((run, None, pool.submit(_unsound, run, str(error))))
                continue
            checks = inspections(source, run, kind.shapes or track.slug)
            defects = partial(_gathered, [pool.submit(check) for check in checks])
            remembering: Source = RememberingSource(source)
            for metric in kind.metrics:
                asked = source if metric.measure else remembering
                future = pool.submit(judge, asked, run, track, metric, defects)
                pending.append((run, metric, future))
        for run, judged, future in pending:
            result = future.result()
            doing(f"Track {result.track}: judging {result.dataset}")
            yield run, judged, result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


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


def _missing_kinds(runs: Sequence[Run]) -> Iterator[GateResult]:
    """A track is passed whole: no required kind of run may be left out, or alone be declined."""
    present, attempted = defaultdict(set), defaultdict(set)
    for run in runs:
        present[run.track].add(run.kind)
        if run.status not in (Status.INAPPLICABLE, Status.UNTESTED):
            attempted[run.track].add(run.kind)
    for name, kinds in present.items():
        try:
            track = load_track(name)
        except ConformanceError:
            continue  # already reported for each of its runs
        newest = max(run.format for run in runs if run.track == name)
        required = [kind for kind in track.kinds if kind.required and kind.since <= newest]
        takes_part = any(kind.name in attempted[name] for kind in required)
        for kind in required:
            if kind.name not in kinds:
                reason = f"the evidence holds no '{kind.name}' run"
            elif takes_part and kind.name not in attempted[name]:
                reason = f"the track needs a completed '{kind.name}' run"
            else:
                continue
            for metric in kind.metrics:
                if metric.gated and metric.since <= newest:
                    yield replace(unjudged(track, metric, "-"), detail=reason)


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
    )
