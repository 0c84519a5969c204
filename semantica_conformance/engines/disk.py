"""An on-disk store, for graphs larger than memory, that can be validated again without loading.

The folder holds one DuckDB file for each document, with the tables of `sql.layout`, and a manifest
that is written last. Format 1 had an Oxigraph store in place of each file.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from pyoxigraph import BlankNode, NamedNode, Store

from semantica_conformance import progress
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.files import local_path, replacing
from semantica_conformance.inputs.reading import Document
from semantica_conformance.inputs.syntaxes import BY_EXTENSION, extension
from semantica_conformance.rdf.vocabulary import SC

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from semantica_conformance.engines.sql.duck import DuckEngine

FORMAT_VERSION = 2
_MANIFEST = "semantica-conformance-store.json"
_LOCK = "semantica-conformance-store.lock"
_DOCUMENTS = "documents"


@dataclass(frozen=True)
class StoredDocument:
    name: str
    folder: str
    """What its file is called, without the extension."""
    quads: int
    prefixes: dict[str, str]
    error: str | None = None
    """Why the document could not be loaded."""
    bundle_names: list[str] | None = None
    """IRIs, and labels after `_:`. Format 1 has none."""
    origins: Sequence[dict[str, Any]] = ()
    """The files that it was loaded from, in which findings are located while they last."""
    unopened: str | None = None
    """Why a file that could hold a fault, such as an archive, was not read."""

    @property
    def bundles(self) -> set[NamedNode | BlankNode]:
        """As `Document.bundles`."""
        return {
            BlankNode(name[2:]) if name.startswith("_:") else NamedNode(name)
            for name in self.bundle_names or ()
        }


class DiskStore:
    def __init__(self, folder: Path) -> None:
        """From its first use, no one else can use the folder until `close`."""
        self._folder = local_path(folder)
        self._manifest = folder / _MANIFEST
        self._lock: BaseFileLock | None = None
        self._version = FORMAT_VERSION
        self._opened: WeakValueDictionary[str, DuckEngine] = WeakValueDictionary()

    def close(self) -> None:
        for source in list(self._opened.values()):
            source.close()
        self._opened.clear()
        if self._lock:
            self._lock.release()

    def load(self, documents: Sequence[Document], unopened: Mapping[str, str]) -> None:
        """Replace the store's content with these documents, and a note of those not opened."""
        if "?" in str(self._folder.absolute()):
            raise ConformanceError(f"{self._folder}: DuckDB cannot write to a path that has a '?'")
        # A mistyped name must not cost what took long to load.
        for document in documents:
            if document.path and not local_path(document.path).exists():
                raise ConformanceError(f"{document.name}: No such file or directory")
        names = {path.name for path in self._folder.glob("*")}
        if names and names.isdisjoint([_MANIFEST, _LOCK]):
            raise ConformanceError(
                f"{self._folder} holds other files. Give --store a new or empty folder"
            )
        with self._locking(to_write=True):
            if self._manifest.exists():
                self._read_manifest()
            self._write_manifest(None)
            shutil.rmtree(self._folder / _DOCUMENTS, ignore_errors=True)
            (self._folder / _DOCUMENTS).mkdir()
            stored = [self._load_one(d, str(n)) for n, d in enumerate(documents)]
            for name, why in unopened.items():
                stored.append(StoredDocument(name, str(len(stored)), 0, {}, unopened=why))
            self._write_manifest(stored)

    @contextmanager
    def _locking(self, *, to_write: bool) -> Iterator[None]:
        """Keeps the lock unless the block fails. The system frees it if the process dies."""
        from filelock import FileLock, Timeout

        lock = self._lock or FileLock(self._folder / _LOCK, blocking=False, thread_local=False)
        try:
            if not lock.is_locked and (to_write or os.access(self._folder, os.W_OK)):
                lock.acquire()
        except Timeout as error:
            raise ConformanceError(
                f"the store {self._folder} is in use by another run. Wait for that to end, or "
                "give --store another folder"
            ) from error
        except OSError as error:
            raise ConformanceError(f"cannot write {self._folder}: {error.strerror}") from error
        self._lock = lock
        try:
            yield
        except BaseException:
            lock.release()
            raise

    def _load_one(self, document: Document, place: str) -> StoredDocument:
        from semantica_conformance.engines.sql.duck import DuckEngine

        progress.doing(f"Loading {document.name} into {self._folder}")
        source = DuckEngine()
        with closing(source):
            try:
                source.add(document.quads(source.skim))
            except IncompleteAnswer:
                raise
            except ConformanceError as error:
                return StoredDocument(document.name, place, 0, {}, str(error))
            progress.doing(f"Writing {document.name} to {self._folder}")
            source.save(self._file(place))
        bundles, origins = _names(document.bundles), [each.saved() for each in document.origins]
        return StoredDocument(
            document.name, place, source.size, document.prefixes, None, bundles, origins
        )

    def documents(self) -> list[StoredDocument]:
        if not self._manifest.exists():
            raise ConformanceError(f"{self._folder} is not a store. Name the files to load into it")
        with self._locking(to_write=False):
            documents = self._read_manifest()
            if documents is None:
                raise ConformanceError(
                    f"the last load into {self._folder} did not finish. "
                    "Name the files to load again"
                )
            return self._migrated(documents) if self._version == 1 else documents

    def open(self, document: StoredDocument) -> Engine:
        from semantica_conformance.engines.sql.duck import DuckEngine

        if document.error:
            raise ConformanceError(document.error)
        # DuckDB opens a file only once.
        if (source := self._opened.get(document.folder)) is None:
            with self._reading():
                if self._version == 1:
                    source = self._read_format_1(document)
                else:
                    source = DuckEngine(file=self._file(document.folder))
                _require_whole(source.size, document)
            self._opened[document.folder] = source
        source.name, source.prefixes = document.name, document.prefixes
        source.bundles = document.bundles if self._version > 1 else _bundles_of(document, source)
        return source

    def _migrated(self, documents: Sequence[StoredDocument]) -> list[StoredDocument]:
        """The old files go only once the manifest names the new ones.

        A store that cannot be converted whole stays as it is, and is read anew each time.
        """
        migrated = []
        try:
            for document in documents:
                if not document.error:
                    (file := self._file(document.folder)).touch()  # fails early if it is read-only
                    for partial in (file, file.with_suffix(".duckdb.wal")):
                        partial.unlink(missing_ok=True)
                    progress.doing(f"Converting {document.name} in {self._folder}")
                    with self._reading(), closing(self._read_format_1(document)) as source:
                        _require_whole(source.size, document)
                        source.save(file)
                        bundles = _names(_bundles_of(document, source))
                    document = replace(document, bundle_names=bundles)
                migrated.append(document)
            self._write_manifest(migrated)
        except (ConformanceError, OSError):
            return list(documents)
        for document in documents:
            shutil.rmtree(self._folder / _DOCUMENTS / document.folder, ignore_errors=True)
        return migrated

    def _read_format_1(self, document: StoredDocument) -> "DuckEngine":
        from semantica_conformance.engines.sql.duck import DuckEngine

        old = Store.read_only(str(self._folder / _DOCUMENTS / document.folder))
        source = DuckEngine()
        source.add(EmbeddedSource(old, as_written=True).statements())
        return source

    def _file(self, place: str) -> Path:
        return self._folder / _DOCUMENTS / f"{place}.duckdb"

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, ValueError) as error:
            raise ConformanceError(f"{self._folder} is damaged, load it again: {error}") from error

    def _read_manifest(self) -> list[StoredDocument] | None:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            if manifest["format"] not in range(1, FORMAT_VERSION + 1):
                raise ConformanceError(
                    f"{self._folder} has store format {manifest['format']}, and this version "
                    f"reads up to format {FORMAT_VERSION}. Upgrade semantica-conformance"
                )
            self._version, entries = manifest["format"], manifest["documents"]
            for entry in entries if entries and self._version == 1 else ():
                del entry["literal_kinds"]
            for entry in entries or ():
                int(entry["folder"])  # or it could name a place outside the store
            return None if entries is None else [StoredDocument(**entry) for entry in entries]
        except (ValueError, KeyError, TypeError) as error:
            raise ConformanceError(f"{self._manifest} is damaged: delete the folder") from error

    def _write_manifest(self, documents: Sequence[StoredDocument] | None) -> None:
        entries = None if documents is None else list(map(asdict, documents))
        with replacing(self._manifest) as stream:
            stream.write(json.dumps({"format": FORMAT_VERSION, "documents": entries}).encode())
        self._version = FORMAT_VERSION


def _names(graphs: Iterable[NamedNode | BlankNode]) -> list[str]:
    return sorted(str(graph).strip("<>") for graph in graphs)


def _require_whole(size: int, document: StoredDocument) -> None:
    if size != document.quads:
        raise ValueError("statements are missing")


def _bundles_of(document: StoredDocument, source: Engine) -> set[NamedNode | BlankNode]:
    """Format 1 names none. Only the readers of PROV's own formats add the prefix sc."""
    suffix = extension(Path(document.name))
    may_be_prov = suffix in (".json", ".xml") or BY_EXTENSION.get(suffix, "").startswith("prov")
    is_prov = may_be_prov and document.prefixes.get("sc") == SC.iri
    return set(source.graphs().named) if is_prov else set()
