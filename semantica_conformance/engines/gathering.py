"""Turns what the user named into sources, each opened only when its turn comes."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, NoReturn, TypeAlias

from semantica_conformance.engines.abandoning import load_next
from semantica_conformance.engines.base import Source
from semantica_conformance.engines.disk import DiskStore
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.folders import list_folder
from semantica_conformance.inputs.reading import STANDARD_INPUT, Document

if TYPE_CHECKING:
    import rdflib

Input: TypeAlias = "str | os.PathLike[str] | rdflib.Graph | Source"


class Pending(NamedTuple):
    name: str
    open: Callable[[], Source]


def gather(
    inputs: Sequence[Input],
    *,
    endpoint: str | Endpoint | None = None,
    store: Path | None = None,
    reader: Callable[[str | Path], Document] = Document,
) -> list[Pending]:
    if not inputs and endpoint is None and store is None:
        raise ConformanceError("nothing to check: name a file, a folder, '-' or an endpoint")
    items = [item for given in inputs for item in _expanded(given, reader)]
    if store is not None:
        pending = _stored(items, DiskStore(store))
    else:
        pending = [
            Pending(item.name, partial(load_next, item)) if isinstance(item, Document) else item
            for item in items
        ]
    if endpoint is not None:
        from semantica_conformance.engines.endpoint.source import EndpointSource

        source = EndpointSource(endpoint)
        pending.append(Pending(source.name, lambda: source))
    return pending


def _expanded(
    given: Input, reader: Callable[[str | Path], Document]
) -> Iterator[Document | Pending]:
    if isinstance(given, str | os.PathLike):
        yield from _at_path(os.fspath(given), reader)
    elif isinstance(given, Source):
        yield Pending(given.name, lambda: given)
    else:
        import rdflib

        from semantica_conformance.engines.rdflib_graphs import source_of

        if not isinstance(given, rdflib.Graph):
            kind = type(given).__name__
            raise ConformanceError(f"cannot check a {kind}: pass paths or rdflib graphs, one each")
        yield Pending(f"<rdflib.{type(given).__name__}>", partial(source_of, given))


def _at_path(path: str, reader: Callable[[str | Path], Document]) -> Iterator[Document | Pending]:
    if path == STANDARD_INPUT or not os.path.isdir(path):  # noqa: PTH112 (never raises)
        yield reader(path)
    else:
        listing = list_folder(Path(path))
        yield from map(reader, listing.documents)
        yield from (_unreadable(str(left.path), left.reason) for left in listing.unopened)
        if not (listing.documents or listing.unopened):
            yield _unreadable(path, "holds no RDF or PROV file")


def _unreadable(name: str, cause: str) -> Pending:
    def refuse() -> NoReturn:
        raise ConformanceError(f"{name} {cause}")

    return Pending(name, refuse)


def _stored(items: Sequence[Document | Pending], store: DiskStore) -> list[Pending]:
    others = [item for item in items if isinstance(item, Pending)]
    if documents := [item for item in items if isinstance(item, Document)]:
        store.load(documents)
    elif others:
        return others
    return [Pending(d.name, partial(store.open, d)) for d in store.documents()] + others
