"""Loads a document into the engine that suits it."""

from pathlib import Path

from semantica_conformance import progress
from semantica_conformance.engines.base import Writable
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.reading import Document

ENGINES = ("auto", "oxigraph", "duckdb")


def load(
    path: str | Path, *, as_written: bool = True, input_format: str | None = None
) -> EmbeddedSource:
    """A document in an in-memory store. Unless `as_written`, literals are held by value."""
    source = EmbeddedSource(as_written=as_written)
    _fill(source, Document(path, input_format=input_format))
    return source


def load_document(document: Document, engine: str = "auto") -> Writable:
    source: Writable = EmbeddedSource(as_written=True)
    if engine == "duckdb":
        from semantica_conformance.engines.sql.duck import DuckEngine

        source = DuckEngine()
    _fill(source, document)
    return source


def require_engine(name: str) -> None:
    if name not in ENGINES:
        raise ConformanceError(f"unknown engine '{name}': use {', '.join(ENGINES)}")


def _fill(source: Writable, document: Document) -> None:
    progress.doing(f"Reading {document.name}")
    source.add(document.quads())
    source.name, source.prefixes, source.bundles = (
        document.name,
        document.prefixes,
        document.bundles,
    )
