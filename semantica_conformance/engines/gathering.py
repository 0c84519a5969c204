"""Turns what the user named into sources, each opened only when its turn comes."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from pyoxigraph import Quad

from semantica_conformance.engines.abandoning import load_next
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.disk import DiskStore
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.loading import require_engine
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.inputs.folders import list_folder
from semantica_conformance.inputs.merging import Merged
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.reading import STANDARD_INPUT, Document
from semantica_conformance.inputs.turtle.documents import Skim
from semantica_conformance.rdf.terms import GraphName

if TYPE_CHECKING:
    import rdflib

Input: TypeAlias = "str | os.PathLike[str] | rdflib.Graph | Engine"


@dataclass(frozen=True, eq=False)
class Pending:
    name: str
    open: Callable[[], Engine]
    path: Path | None = None
    document: Document | None = None
    """If there is one, each `open` loads it anew, into a store that nothing else holds."""
    parts: tuple["Pending", ...] = ()
    """What was merged into it."""
    loaded_from: Sequence[Origin] = ()

    @property
    def origins(self) -> Sequence[Origin]:
        """Where its statements are written."""
        return self.document.origins if self.document else self.loaded_from


@dataclass
class Gathered:
    sources: list[Pending] = field(default_factory=list)
    unopened: list[Pending] = field(default_factory=list)
    """Archives and the like, each of which is inconclusive."""
    passed_over: dict[str, str] = field(default_factory=dict)
    store: DiskStore | None = None
    engine: str = "auto"
    """What its documents are loaded into."""

    def close(self) -> None:
        if self.store:
            self.store.close()


def gather(
    inputs: Sequence[Input],
    *,
    endpoint: str | Endpoint | None = None,
    store: Path | None = None,
    reader: Callable[[str | Path], Document] = Document,
    exclude: Sequence[str] = (),
    merge: bool = False,
    engine: str = "auto",
) -> Gathered:
    require_engine(engine)
    if not inputs and endpoint is None and store is None:
        raise ConformanceError("nothing to check: name a file, a folder, '-' or an endpoint")
    if store is not None and engine not in ("auto", "duckdb"):
        raise ConformanceError(f"a store is held by DuckDB: leave out --store or --engine {engine}")
    found = Gathered(engine=engine)
    sources = [one for given in inputs for one in _expanded(given, reader, exclude, found)]
    if endpoint is not None:
        from semantica_conformance.engines.endpoint.source import EndpointSource

        sources += _expanded(EndpointSource(endpoint), reader, exclude, found)
    if store is None and len(sources) > 1:
        # Another source may import from standard input, which can be read only once.
        sources = [
            Pending(one.name, cache(one.open), loaded_from=one.origins)
            if one.document and not one.path
            else one
            for one in sources
        ]
    if merge and inputs:
        sources = merged(sources, engine)
    if store is not None and (not inputs or any(one.document for one in sources)):
        found.store = DiskStore(store)
        sources = _stored(sources, found.store)
    found.sources = merged(sources, engine) if merge else sources
    return found


def merged(sources: Sequence[Pending], engine: str = "auto") -> list[Pending]:
    """The sources as one."""
    if len(sources) < 2:
        return list(sources)
    document = Merged([one.document or _Opened(one) for one in sources])
    return [replace(_of_document(document, engine), parts=tuple(sources))]


@dataclass
class _Opened:
    """A source that is no file, as a part of a merge."""

    pending: Pending

    @cached_property
    def _source(self) -> Engine:
        return self.pending.open()

    @property
    def prefixes(self) -> Mapping[str, str]:
        return self._source.prefixes

    @property
    def bundles(self) -> Set[GraphName]:
        return self._source.graphs().bundles

    @property
    def origins(self) -> Sequence[Origin]:
        return self.pending.origins

    def quads(self, skim: Skim | None = None) -> Iterator[Quad]:
        return self._source.statements()


def _expanded(
    given: Input, reader: Callable[[str | Path], Document], exclude: Sequence[str], found: Gathered
) -> Iterator[Pending]:
    if isinstance(given, Engine):
        yield Pending(given.name, lambda: given)
    elif not isinstance(given, str | os.PathLike):
        import rdflib

        from semantica_conformance.engines.rdflib_graphs import source_of

        if not isinstance(given, rdflib.Graph):
            kind = type(given).__name__
            raise ConformanceError(f"cannot check a {kind}: pass paths or rdflib graphs, one each")
        yield Pending(f"<rdflib.{type(given).__name__}>", partial(source_of, given))
    elif (path := os.fspath(given)) == STANDARD_INPUT or not os.path.isdir(path):  # noqa: PTH112 (never raises)
        yield _of_document(reader(path), found.engine)
    else:
        listing = list_folder(Path(path), exclude)
        found.passed_over |= {str(left.path): f"it {left.reason}" for left in listing.skipped}
        found.passed_over |= dict.fromkeys(map(str, listing.excluded), "it is excluded")
        for inner, reason in listing.unopened:
            advice = f"it {reason}, or leave it out with --exclude"
            found.unopened.append(_refused(str(inner), IncompleteAnswer(advice)))
        yield from (_of_document(reader(each), found.engine) for each in listing.documents)
        if not (listing.documents or listing.unopened):
            others = " that is not excluded" * bool(listing.excluded)
            yield _refused(path, ConformanceError(f"{path} holds no RDF or PROV file{others}"))


def _of_document(document: Document, engine: str) -> Pending:
    return Pending(document.name, partial(load_next, document, engine), document.path, document)


def _refused(name: str, error: ConformanceError) -> Pending:
    def refuse() -> NoReturn:
        raise error

    return Pending(name, refuse)


def _stored(sources: Sequence[Pending], store: DiskStore) -> list[Pending]:
    if documents := [one.document for one in sources if one.document]:
        store.load(documents)
    parts = {one.name: one.parts for one in sources}
    origins = {one.name: one.origins for one in sources}
    return [
        Pending(
            d.name,
            partial(store.open, d),
            Path(d.name),
            parts=parts.get(d.name, ()),
            loaded_from=origins.get(d.name) or [Origin(**saved) for saved in d.origins],
        )
        for d in store.documents()
    ] + [one for one in sources if not one.document]
