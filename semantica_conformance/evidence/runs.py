"""The header of a run: who was tested, on what, and how much was recorded."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple

from semantica_conformance.engines.base import Engine
from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.recorder import literal
from semantica_conformance.evidence.traits import FINEST_TICK, Traits
from semantica_conformance.rdf.terms import GraphName, Row, Term
from semantica_conformance.rdf.vocabulary import SC

FORMAT_VERSION = 2


class Status(StrEnum):
    COMPLETED = "completed"
    FAILED = "failed"
    INAPPLICABLE = "inapplicable"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Run:
    graph: GraphName | None
    """The graph that holds the run; None is the default graph."""
    track: str
    kind: str
    subject: str
    dataset: str
    status: str
    version: str | None = None
    api: str | None = None
    digest: str | None = None
    size: int | None = None
    seed: int | None = None
    synthetic: bool = False
    note: str | None = None
    """For any status but `completed`, the cause."""
    statements: int | None = None
    export: NamedNode | None = None
    export_statements: int | None = None
    batch: str | None = None
    """Shared by the runs that were written together, so that a missing one shows."""
    batch_size: int | None = None
    position: int | None = None
    format: int = FORMAT_VERSION
    sample: int | None = None
    """The size that was asked for. With the seed, traits and `only`, it fixes the workload."""
    traits: Traits = field(default_factory=Traits)
    only: tuple[str, ...] = ()
    demanded: bool = False
    """Whether its track was asked for by name, so that the subject may not lack it."""
    time_limit: str | None = None
    """The `--timeout` that was given."""
    protocol: int | None = None
    """If the subject was a command, the version of the protocol that it spoke."""

    def select(self, source: Engine, query: str) -> list[Row]:
        """Ask a query of this run's graph alone."""
        return source.select(query, default_graphs=None if self.graph is None else [self.graph])


_TEXTS = {
    "track": "track",
    "kind": "kind",
    "subject": "subject",
    "version": "subjectVersion",
    "api": "api",
    "dataset": "dataset",
    "digest": "digest",
    "status": "status",
    "note": "note",
    "batch": "batch",
    "time_limit": "timeLimit",
}
_NUMBERS = {
    "format": "formatVersion",
    "sample": "sampleLimit",
    "size": "sampleSize",
    "seed": "seed",
    "protocol": "protocolVersion",
    "batch_size": "batchSize",
    "position": "position",
    "statements": "statementCount",
    "export_statements": "exportStatementCount",
}


def header(run: Run, started: datetime, ended: datetime) -> str:
    """The run's description in Turtle. Its graph and the run itself have one name."""
    properties = [
        "a sc:Run, prov:Activity",
        f"prov:startedAtTime {literal(started)}",
        f"prov:endedAtTime {literal(ended)}",
        f"sc:synthetic {literal(run.synthetic)}",
        *(
            f"sc:{term} {literal(value)}"
            for name, term in {**_TEXTS, **_NUMBERS}.items()
            if (value := getattr(run, name)) is not None
        ),
        *([f"sc:export {run.export}"] if run.export else []),
        *(f"sc:only {literal(name)}" for name in run.only),
        *(["sc:demanded true"] if run.demanded else []),
        *_declared(run.traits),
    ]
    return f"{run.graph} " + " ;\n  ".join(properties) + " .\n"


def _declared(traits: Traits) -> Iterator[str]:
    if traits.tick != FINEST_TICK:
        yield f"sc:declaredTickMicroseconds {traits.tick // FINEST_TICK}"
    for term, instant in (("declaredEarliest", traits.earliest), ("declaredLatest", traits.latest)):
        if instant is not None:
            yield f"sc:{term} {literal(instant)}"


def find_runs(source: Engine) -> list[Run]:
    """Every run that a source describes. What a subject's export says is not believed."""
    pattern = f"?run a {SC.Run} . ?run ?property ?value"
    named = _described(source.select(f"SELECT * WHERE {{ GRAPH ?graph {{ {pattern} }} }}"))
    unnamed = _described(source.select(f"SELECT * WHERE {{ {pattern} }}"))
    # Where the default graph is the union of the named ones, it shows their runs again.
    seen = {name for name, _ in named}
    described = named | {key: values for key, values in unnamed.items() if key[0] not in seen}
    exports = {export for values in described.values() for export in values.get(SC.export, ())}
    runs = [
        _run(source.name, graph, values)
        for (_, graph), values in described.items()
        if graph not in exports
    ]
    return sorted(runs, key=lambda run: (run.track, run.batch or "", run.position or 0, run.kind))


_Values = dict[Term, list[Term]]


def _described(rows: list[Row]) -> dict[tuple[Term, Term | None], _Values]:
    described: dict[tuple[Term, Term | None], _Values] = defaultdict(dict)
    for row in rows:
        described[row["run"], row.get("graph")].setdefault(row["property"], []).append(row["value"])
    return described


def _run(source: str, graph: Term | None, values: _Values) -> Run:
    """Read what is there. The shapes say what is missing or malformed."""
    text = {key: value.value for key, (value, *_) in values.items() if isinstance(value, Literal)}
    if (version := text.get(SC.formatVersion, "1")) not in map(str, range(1, FORMAT_VERSION + 1)):
        raise ConformanceError(
            f"{source} is in evidence format {version}; "
            f"this release reads formats up to {FORMAT_VERSION}"
        )
    fields: dict[str, Any] = dict.fromkeys(("track", "kind", "subject", "dataset", "status"), "?")
    fields |= {name: text[SC[term]] for name, term in _TEXTS.items() if SC[term] in text}
    for name, term in _NUMBERS.items():
        with suppress(KeyError, ValueError):
            fields[name] = int(text[SC[term]])
    export = next(iter(values.get(SC.export, ())), None)
    only = sorted(each.value for each in values.get(SC.only, ()) if isinstance(each, Literal))
    assert not isinstance(graph, Literal | Triple)
    return Run(
        graph,
        synthetic=text.get(SC.synthetic) in ("true", "1"),
        export=export if isinstance(export, NamedNode) else None,
        demanded=text.get(SC.demanded) in ("true", "1"),
        traits=_traits(text),
        only=tuple(only),
        **fields,
    )


def _traits(text: dict[Term, str]) -> Traits:
    def instant(term: Term) -> datetime | None:
        return datetime.fromisoformat(text[term]) if term in text else None

    try:
        tick = int(text.get(SC.declaredTickMicroseconds, 1)) * FINEST_TICK
        earliest, latest = instant(SC.declaredEarliest), instant(SC.declaredLatest)
        return Traits(tick, earliest=earliest, latest=latest)
    except (ValueError, OverflowError) as error:
        raise ConformanceError(f"a run's declared traits cannot be read: {error}") from error


def count_statements(source: Engine, graph: GraphName | None) -> int:
    (row,) = source.select(
        "SELECT (COUNT(*) AS ?n) WHERE { ?s ?p ?o }",
        default_graphs=None if graph is None else [graph],
    )
    assert isinstance(row["n"], Literal)
    return int(row["n"].value)
