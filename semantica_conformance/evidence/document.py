"""Puts the runs of one track together as a TriG document."""

import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, parse

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.evidence.recorder import EXPORT, PREAMBLE, STATEMENTS
from semantica_conformance.evidence.runs import Run, count_statements, header
from semantica_conformance.files import replacing
from semantica_conformance.rdf.terms import GraphName


def new_name() -> NamedNode:
    """Unique, so that the evidence of many runs and subjects can share one store."""
    return NamedNode(uuid.uuid4().urn)


class RecordedSource(EmbeddedSource):
    """Evidence that this process recorded, and so need not compare with its workloads."""

    def __init__(self, name: str) -> None:
        super().__init__(name=name)
        self.declared: set[GraphName | None] = set()
        """The runs whose trial declares its workload."""


@dataclass(frozen=True)
class Record:
    """What a run holds besides its header."""

    given: Callable[[], Iterable[str]] = tuple
    statements: bytes = b""
    export: bytes | None = None
    log: bytes = b""
    """The subject's standard error. It is no part of the evidence, and is kept beside it."""

    @classmethod
    def left_in(cls, folder: Path, given: Callable[[], Iterable[str]] | None) -> "Record":
        """The workload, and whatever a `Recorder` wrote."""
        return cls(
            given or tuple, _whole_lines(folder / STATEMENTS) or b"", _whole_lines(folder / EXPORT)
        )


class Evidence:
    """The text that will be written, and the same statements in a store, ready to be judged."""

    def __init__(self, name: str, batch_size: int) -> None:
        self.source = RecordedSource(name)
        self.runs: list[Run] = []
        self.offered: set[str] = set()
        """The names that `--only` could have given."""
        self._batch, self._batch_size = str(uuid.uuid4()), batch_size
        self._blocks: list[bytes] = []
        self._logs: list[bytes] = []

    def add(self, run: Run, record: Record, started: datetime, ended: datetime) -> None:
        assert isinstance(run.graph, NamedNode)
        graph, position = run.graph, len(self._blocks)
        if record.export is not None:
            export = NamedNode(graph.value + "#export")
            self._append(export, record.export)
            run = replace(
                run, export=export, export_statements=count_statements(self.source, export)
            )
        workload = "".join(f"{line}\n" for line in record.given()).encode()
        self._append(graph, workload + record.statements, position)
        run = replace(
            run,
            batch=self._batch,
            batch_size=self._batch_size,
            position=len(self.runs) + 1,
            statements=0,
        )
        own = sum(1 for _ in parse(PREAMBLE + header(run, started, ended), RdfFormat.TURTLE))
        run = replace(run, statements=own + count_statements(self.source, graph))
        self._append(graph, header(run, started, ended).encode(), position)
        self.runs.append(run)
        if record.log:
            heading = ", ".join(filter(None, [run.kind, run.dataset, run.api]))
            self._logs.append(b"==> %s <==\n%s\n" % (heading.encode(), record.log))

    def write(self, path: Path) -> None:
        with replacing(path) as stream:
            stream.write(PREAMBLE.encode())
            stream.writelines(self._blocks)
        log = Path(f"{path.resolve()}.log")
        if path.is_file() and (self._logs or log.exists()):  # an earlier run's would mislead
            with replacing(log) as stream:
                stream.writelines(self._logs)

    def _append(self, graph: NamedNode, turtle: bytes, position: int | None = None) -> None:
        if not turtle:
            return
        block = b"\n%s {\n%s}\n" % (str(graph).encode(), turtle)
        self.source.store.load(PREAMBLE.encode() + block, RdfFormat.TRIG)
        self._blocks.insert(len(self._blocks) if position is None else position, block)


def _whole_lines(path: Path) -> bytes | None:
    """A subject that was stopped may have left half a line."""
    if not path.exists():
        return None
    text = path.read_bytes()
    return text[: text.rfind(b"\n") + 1]
