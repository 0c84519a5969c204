"""Turns what the user named into sources, each opened only when its turn comes."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn, TypeAlias, TypeGuard

from pyoxigraph import Dataset, Quad, Store

from semantica_conformance.arguments import WrongCall
from semantica_conformance.engines.abandoning import load_next
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.disk import DiskStore
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.loading import require_engine
from semantica_conformance.errors import ConformanceError, IncompleteAnswer, MissingExtra
from semantica_conformance.files import shown
from semantica_conformance.inputs.folders import list_folder
from semantica_conformance.inputs.held import Held, Readable, held
from semantica_conformance.inputs.merging import MERGED, Merged
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.reading import STANDARD_INPUT, Document
from semantica_conformance.inputs.turtle.documents import Skim
from semantica_conformance.rdf.terms import GraphName

if TYPE_CHECKING:
    import rdflib
    from prov.model import ProvDocument
    from pyspark.sql import SparkSession

Input: TypeAlias = (
    "str | os.PathLike[str] | bytes | IO[bytes] | IO[str] | rdflib.Graph | ProvDocument | Store"
    " | Dataset | Held | Engine"
)
Inputs: TypeAlias = "Input | Iterable[Input]"
Reader: TypeAlias = Callable[[Readable], Document]

_DOCUMENT_TEXT = re.compile(r"[\n\0]|^[<{]|^@prefix\s")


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
    loads_anew: bool = False
    """As with a document."""

    @property
    def origins(self) -> Sequence[Origin]:
        """Where its statements are written."""
        return self.document.origins if self.document else self.loaded_from


@dataclass
class Gathered:
    sources: list[Pending] = field(default_factory=list)
    unopened: dict[str, str] = field(default_factory=dict)
    """Archives and the like, each with why it is inconclusive."""
    passed_over: dict[str, str] = field(default_factory=dict)
    store: DiskStore | None = None
    engine: str = "auto"
    """What its documents are loaded into."""
    cluster: ExitStack | None = None

    def everything(self) -> list[Pending]:
        doubts = (_refused(name, IncompleteAnswer(why)) for name, why in self.unopened.items())
        return [*self.sources, *doubts]

    def close(self) -> None:
        if self.cluster:
            self.cluster.close()
        if self.store:
            self.store.close()


def gather(
    inputs: Sequence[Inputs],
    *,
    endpoint: str | Endpoint | None = None,
    store: Path | None = None,
    reader: Reader = Document,
    exclude: Sequence[str] = (),
    merge: bool = False,
    engine: str = "auto",
    spark: "SparkSession | str | None" = None,
) -> Gathered:
    require_engine(engine)
    engine = "spark" if spark is not None and engine == "auto" else engine
    if (engine == "spark") != (spark is not None):
        raise ConformanceError("--engine spark goes with --spark MASTER, such as 'local[*]'")
    if not inputs and endpoint is None and store is None:
        raise ConformanceError("nothing to check: name a file, a folder, '-' or an endpoint")
    if store is not None and engine not in ("auto", "duckdb"):
        raise ConformanceError(f"a store is held by DuckDB: leave out --store or --engine {engine}")
    if spark is not None:
        paths = [os.fspath(given) for given in inputs if isinstance(given, str | os.PathLike)]
        if endpoint is not None or len(paths) < len(inputs) or STANDARD_INPUT in paths:
            raise ConformanceError("Spark reads only files: name them, or their folders")
        return _on_spark(spark, paths, reader, exclude, merge=merge)
    found = Gathered(engine=engine)
    sources = [
        one for given in _told_apart(inputs) for one in _expanded(given, reader, exclude, found)
    ]
    if endpoint is not None:
        from semantica_conformance.engines.endpoint.source import EndpointSource

        sources += _expanded(EndpointSource(endpoint), reader, exclude, found)
    if store is None and len(sources) > 1:
        # Another source may import from standard input, which can be read only once.
        sources = [
            Pending(one.name, cache(one.open), loaded_from=one.origins)
            if one.document and not (one.path or one.document.held)
            else one
            for one in sources
        ]
    if merge and inputs:
        sources = merged(sources, engine)
    if store is not None and (not inputs or any(one.document for one in sources)):
        found.store = DiskStore(store)
        sources = _stored(sources, found.store, found.unopened)
    found.sources = merged(sources, engine) if merge else sources
    return found


def _on_spark(
    spark: "SparkSession | str",
    paths: Sequence[str],
    reader: Callable[[str | Path], Document],
    exclude: Sequence[str],
    *,
    merge: bool,
) -> Gathered:
    """A folder is one source, as it holds the parts of one dump."""
    if not all(map(find_spec, ("pyspark", "pyarrow", "pandas"))):
        raise MissingExtra("spark")
    from semantica_conformance.engines.spark.cluster import Cluster, Dump

    def pending(name: str, some: Sequence[str], parts: Sequence[Pending] = ()) -> Pending:
        dump = Dump(cluster, name, some, merged=merge)
        with suppress(ConformanceError):  # which opening it raises again
            found.passed_over |= dump.listing().passed_over
        path = Path(name) if os.path.isfile(name) else None  # noqa: PTH113 (never raises)
        return Pending(name, dump.open, path, None, tuple(parts), dump.origins, loads_anew=True)

    cluster = Cluster(spark, reader, exclude)
    found = Gathered(cluster=cluster)
    found.sources = [pending(shown(p) if ":" in p and "@" in p else p, [p]) for p in paths]
    if merge and paths[1:]:
        found.sources = [pending(MERGED, paths, found.sources)]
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


def readable(given: object) -> Readable:
    """What a `Document` can be made of."""
    if isinstance(given, str | os.PathLike):
        return given if isinstance(given, str) else Path(given)
    if isinstance(given, Store | Dataset):
        return Held(f"<pyoxigraph.{type(given).__name__}>", statements=lambda _: iter(given))
    if document := held(given):
        return document
    if _is_rdflib_graph(given):
        from semantica_conformance.engines.rdflib_graphs import held_graph

        return held_graph(given)
    hint = " For JSON, pass json.dumps(...).encode()" * isinstance(given, Mapping)
    raise WrongCall(
        f"cannot read an object of type {type(given).__name__}: pass paths, bytes, open files, "
        f"rdflib graphs, pyoxigraph stores or ProvDocuments.{hint}".removesuffix(".")
    )


def _is_rdflib_graph(given: object) -> "TypeGuard[rdflib.Graph]":
    return "rdflib" in sys.modules and isinstance(given, sys.modules["rdflib"].Graph)


def _told_apart(inputs: Sequence[Inputs]) -> Iterator[object]:
    """Reports, baselines and stores know a source by its name, so the second is "<bytes 2>"."""
    seen: Counter[str] = Counter()
    for given in inputs:
        if isinstance(given, Engine | Store) or _is_rdflib_graph(given):
            yield given
        elif isinstance(one := readable(given), Held) and not one.path:
            seen[one.name] += 1
            numbered = f"<{one.name.strip('<>')} {seen[one.name]}>"
            yield one if seen[one.name] == 1 else replace(one, name=numbered)
        else:
            yield one


def _expanded(
    given: Any, reader: Reader, exclude: Sequence[str], found: Gathered
) -> Iterator[Pending]:
    if isinstance(given, Store):  # read where it is, and never written to
        given = EmbeddedSource(given, name="<pyoxigraph.Store>")
    if isinstance(given, Engine):
        yield Pending(given.name, lambda: given)
    elif _is_rdflib_graph(given):
        from semantica_conformance.engines.rdflib_graphs import source_of

        yield Pending(f"<rdflib.{type(given).__name__}>", partial(source_of, given))
    elif isinstance(given, Held):
        yield _of_document(reader(given), found.engine)
    elif isinstance(given, str) and _DOCUMENT_TEXT.search(given) and not os.path.lexists(given):
        advice = "a string is the name of a file. For a document's text, pass text.encode()"
        yield _refused("<text>", ConformanceError(advice))
    elif (path := os.fspath(given)) == STANDARD_INPUT or not os.path.isdir(path):  # noqa: PTH112 (never raises)
        yield _of_document(reader(path), found.engine)
    else:
        listing = list_folder(Path(path), exclude)
        found.passed_over |= {str(left.path): f"it {left.reason}" for left in listing.skipped}
        found.passed_over |= dict.fromkeys(map(str, listing.excluded), "it is excluded")
        for inner, reason in listing.unopened:
            found.unopened[str(inner)] = f"it {reason}, or leave it out with --exclude"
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


def _stored(
    sources: Sequence[Pending], store: DiskStore, unopened: dict[str, str]
) -> list[Pending]:
    if documents := [one.document for one in sources if one.document]:
        store.load(documents, unopened)
    stored = store.documents()
    unopened |= {d.name: d.unopened for d in stored if d.unopened}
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
        for d in stored
        if not d.unopened
    ] + [one for one in sources if not one.document]
