"""Loads statements into the engine that suits their number."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from pyoxigraph import Quad, RdfFormat

from semantica_conformance import progress
from semantica_conformance.engines.base import Engine, Writable
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.reading import Document

ENGINES = ("auto", "oxigraph", "duckdb", "spark")
MOST_FOR_OXIGRAPH = 50_000
"""Statements. With more, DuckDB makes up for the time that it takes to start."""
_SURELY_LARGE = 20_000_000
"""Bytes of a file whose statements need no counting."""


def load(
    path: str | Path, *, as_written: bool = True, input_format: str | None = None
) -> EmbeddedSource:
    """A document in an in-memory store. Unless `as_written`, literals are held by value."""
    document = Document(path, input_format=input_format)
    source = EmbeddedSource(as_written=as_written)
    source.add(document.quads())
    _describe(source, document)
    return source


def load_document(document: Document, engine: str = "auto") -> Writable:
    source: Writable | None = None

    def skim(lines: bytes, syntax: RdfFormat) -> bool:
        return source is not None and source.skim(lines, syntax)

    progress.doing(f"Reading {document.name}")
    with suppress(OSError):  # which the reader reports
        if engine == "auto" and document.path and document.path.stat().st_size > _SURELY_LARGE:
            engine = "duckdb"
    source, quads = _chosen(document.quads(skim), engine)
    source.add(quads)
    _describe(source, document)
    return source


def holding(quads: Iterable[Quad], engine: str = "auto") -> Writable:
    """An engine with these statements, and their literals as written."""
    source, quads = _chosen(iter(quads), engine)
    source.add(quads)
    return source


def copy_like(original: Engine, quads: Iterable[Quad]) -> Writable:
    """An engine with these statements, which sees literals as the original does."""
    if original.spills:
        copy = holding(quads)
    else:
        (copy := EmbeddedSource(as_written=original.as_written)).add(quads)
    copy.name, copy.prefixes = original.name, original.prefixes
    return copy


def writable(engine: Engine, *, in_place: bool) -> Writable:
    """The engine itself if it may be written to and can be, and otherwise a copy."""
    if in_place and isinstance(engine, Writable):
        return engine
    copy = copy_like(engine, engine.statements())
    copy.bundles = engine.surveyed().bundles
    return copy


def require_engine(name: str) -> None:
    if name not in ENGINES:
        raise ConformanceError(f"unknown engine '{name}': use {', '.join(ENGINES)}")


def _describe(source: Writable, document: Document) -> None:
    source.name, source.prefixes = document.name, document.prefixes
    source.bundles = document.bundles


def _chosen(quads: Iterator[Quad], engine: str) -> tuple[Writable, Iterator[Quad]]:
    """They are counted, since neither a pipe nor a compressed file tells its size."""
    if engine == "auto":
        first = list(islice(quads, MOST_FOR_OXIGRAPH + 1))
        engine = "duckdb" if len(first) > MOST_FOR_OXIGRAPH else "oxigraph"
        quads = chain(iter(first), quads)
    if engine == "oxigraph":
        return EmbeddedSource(as_written=True), quads
    from semantica_conformance.engines.sql.duck import DuckEngine

    return DuckEngine(), quads
