"""Measures whether the runs make up whole tracks, on their description in the results graph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import BlankNode, Quad, Triple

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.evidence.recorder import shown
from semantica_conformance.evidence.runs import Run
from semantica_conformance.harness.verdicts import unjudged
from semantica_conformance.harness.workloads import Claim
from semantica_conformance.rdf.vocabulary import RDF, SC
from semantica_conformance.resources import bundled
from semantica_conformance.results.graph import described, measured
from semantica_conformance.results.scorecards import GateResult, Measurement, Origin, Outcome
from semantica_conformance.tracks.model import Track

EVIDENCE_GATE = "evidence"
"""Reported, as `cantTell`, for a fault in the evidence that belongs to no one gate."""

# The stem of each query in `queries/run/`, with the gate and the reason that a fault is given.
_MEASURES = {
    "missing-runs": (EVIDENCE_GATE, "the evidence was written with {size} runs and now has {n}"),
    "repeated-positions": (EVIDENCE_GATE, "two runs of one batch have position {position}"),
    "crowded-graphs": (
        EVIDENCE_GATE,
        "{n} runs share a graph: give each a named graph of its own",
    ),
    "missing-workloads": (EVIDENCE_GATE, "the '{kind}' run on {dataset} has been left out"),
    "missing-kinds": (None, "the evidence holds no '{kind}' run"),
    "declined-kinds": (None, "the track needs a completed '{kind}' run"),
    "declined-datasets": (
        "declined",
        "the subject took one '{kind}' workload but declined another, {dataset}",
    ),
    "lacking-tracks": ("declined", "track {track} was asked for, but the subject does not take it"),
}


@dataclass(frozen=True)
class Found:
    """A run that a source holds. One that is not to be judged still counts towards its batch."""

    source: int
    run: Run
    track: Track | None = None
    claim: Claim | None = None
    chosen: bool = True


@dataclass(frozen=True)
class Completeness:
    statements: tuple[Triple, ...]
    consequences: Mapping[BlankNode, Sequence[GateResult]]
    """For each measurement, what to report if it breaks its threshold."""


def completeness(found: Sequence[Found]) -> Completeness:
    tracks = {each.track.id: each.track for each in found if each.track}
    formats = {
        name: max(each.run.format for each in found if each.chosen and each.run.track == name)
        for name in tracks
    }
    statements = [triple for place, each in enumerate(found) for triple in _run(place, each)]
    statements += _requirements(found, tracks, formats)
    graph = EmbeddedSource()
    graph.add(Quad(*triple) for triple in statements)
    consequences: dict[BlankNode, Sequence[GateResult]] = {}
    for stem, (gate, reason) in _MEASURES.items():
        for row in graph.select(bundled("queries", "run", f"{stem}.rq").read_text("utf-8")):
            text = {name: shown(term) for name, term in row.items()}
            track, dataset, detail = (
                text["track"],
                text.get("dataset", "-"),
                reason.format_map(text),
            )
            node = BlankNode(f"completeness{len(consequences) + 1}")
            value, n = int(text["value"]), int(text["n"])
            statements += measured(node, Measurement(track, stem, dataset, value, n=n))
            statements += described(node, (SC.kind, text.get("kind")))
            results = (
                [GateResult(track, gate, dataset, Outcome.CANT_TELL, api=text.get("api"))]
                if gate
                else _gates_of(tracks[track], text["kind"], formats[track])
            )
            consequences[node] = [replace(result, detail=detail) for result in results]
    return Completeness(tuple(statements), consequences)


def _run(place: int, found: Found) -> Iterator[Triple]:
    run, node = found.run, BlankNode(f"run{place + 1}")
    return described(
        node,
        (RDF.type, SC.JudgedRun if found.chosen else SC.OtherRun),
        (SC.source, found.source),
        (SC.graph, str(run.graph or "default")),
        (SC.track, run.track),
        (SC.kind, run.kind),
        (SC.dataset, run.dataset),
        (SC.api, run.api),
        (SC.status, run.status),
        (SC.batch, run.batch),
        (SC.batchSize, run.batch_size),
        (SC.position, run.position),
        (SC.demanded, run.demanded),
        (SC.selfCheck, found.track is not None and run.kind in found.track.self_checks),
        (SC.partial, bool(run.only)),
        (SC.ownWorkload, found.claim is not None and found.claim.origin is Origin.PRODUCER),
    )


def _requirements(
    found: Sequence[Found], tracks: Mapping[str, Track], formats: Mapping[str, int]
) -> Iterator[Triple]:
    """The kinds of run that each track needs, and the workloads that go with any one of ours."""
    whole = {each.run.track for each in found if each.chosen and not each.run.only}
    needs: list[tuple[str, str, str | None]] = [
        (name, kind.name, None)
        for name, track in tracks.items()
        for kind in track.kinds
        if name in whole and kind.required and kind.since <= formats[name]
    ]
    needs += (
        (each.run.track, trial.kind, trial.dataset)
        for each in found
        if each.claim
        for trial in each.claim.companions
    )
    for place, (track, kind, dataset) in enumerate(dict.fromkeys(needs)):
        yield from described(
            BlankNode(f"requirement{place + 1}"),
            (RDF.type, SC.RequiredWorkload if dataset else SC.RequiredKind),
            (SC.track, track),
            (SC.kind, kind),
            (SC.dataset, dataset),
        )


def _gates_of(track: Track, kind: str, evidence_format: int) -> list[GateResult]:
    metrics = next(each.metrics for each in track.kinds if each.name == kind)
    return [unjudged(track, m, "-") for m in metrics if m.gated and m.since <= evidence_format]
