"""Lets the command exit without freeing its last graph, which is slow for a large one."""

import gc

from semantica_conformance.engines.base import Writable
from semantica_conformance.engines.loading import load_document
from semantica_conformance.inputs.reading import Document

_keeper: list[object] = []


def abandon_the_last_document() -> None:
    """For a process of our own. Not even its exit frees a frozen list that holds itself."""
    _keeper[:] = [_keeper]
    gc.freeze()


def load_next(document: Document, engine: str) -> Writable:
    del _keeper[1:]
    source = load_document(document, engine)
    if _keeper:
        _keeper.append(source)
    return source
