"""Loads a document into an in-memory store."""

from pathlib import Path

from semantica_conformance import progress
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.inputs.reading import Document


def load(
    path: str | Path, *, as_written: bool = True, input_format: str | None = None
) -> EmbeddedSource:
    """A document in an in-memory store. Unless `as_written`, literals are held by value."""
    return load_document(Document(path, input_format=input_format), as_written=as_written)


def load_document(document: Document, *, as_written: bool = True) -> EmbeddedSource:
    source = EmbeddedSource(name=document.name, as_written=as_written)
    progress.doing(f"Reading {document.name}")
    source.add(document.quads())
    source.prefixes, source.bundles = document.prefixes, document.bundles
    return source
