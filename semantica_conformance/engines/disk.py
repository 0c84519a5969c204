"""An on-disk store, for graphs larger than memory, that can be validated again without loading.

The folder holds one Oxigraph store for each document, and a manifest that is written last.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import BlankNode, NamedNode, Store

from semantica_conformance import progress
from semantica_conformance.engines.embedded import EmbeddedSource, disguised
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import local_path, replacing
from semantica_conformance.inputs.reading import Document
from semantica_conformance.inputs.syntaxes import BY_EXTENSION, extension
from semantica_conformance.rdf.vocabulary import SC

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT_VERSION = 2
_MANIFEST = "semantica-conformance-store.json"
_LOCK = "semantica-conformance-store.lock"
_DOCUMENTS = "documents"


@dataclass(frozen=True)
class StoredDocument:
    name: str
    folder: str
    quads: int
    prefixes: dict[str, str]
    literal_kinds: list[list[str]]
    """Each property that has literals, with their datatype, which rules out some checks."""
    error: str | None = None
    """Why the document could not be loaded."""
    bundle_names: list[str] | None = None
    """IRIs, and labels after `_:`. Format 1 has none."""
    origins: Sequence[dict[str, Any]] = ()
    """The files that it was loaded from, in which findings are located while they last."""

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

    def close(self) -> None:
        if self._lock:
            self._lock.release()

    def load(self, documents: Sequence[Document]) -> None:
        """Replace the store's content with these documents."""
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
            self._write_manifest([self._load_one(d, str(n)) for n, d in enumerate(documents)])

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

    def _load_one(self, document: Document, folder: str) -> StoredDocument:
        progress.doing(f"Loading {document.name} into {self._folder}")
        store = Store(self._folder / _DOCUMENTS / folder)
        kinds: set[tuple[NamedNode, NamedNode]] = set()
        try:
            store.bulk_extend(disguised(document.quads(), kinds))
        except ConformanceError as error:
            return StoredDocument(document.name, folder, 0, {}, [], str(error))
        store.optimize()  # or each look-up would search one file for every batch that was loaded
        store.flush()
        listed = sorted([iri.value for iri in kind] for kind in kinds)
        bundles = _names(document.bundles)
        origins = [origin.saved() for origin in document.origins]
        return StoredDocument(
            document.name, folder, len(store), document.prefixes, listed, None, bundles, origins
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
            return [self._migrated(document) for document in documents]

    def _migrated(self, document: StoredDocument) -> StoredDocument:
        """Format 1 names no bundles. Only the readers of PROV's own formats add the prefix sc."""
        suffix = extension(Path(document.name))
        may_be_prov = suffix in (".json", ".xml") or BY_EXTENSION.get(suffix, "").startswith("prov")
        if document.bundle_names is None and may_be_prov and document.prefixes.get("sc") == SC.iri:
            with suppress(ConformanceError):  # reported when its turn comes
                graphs = self.open(document).store.named_graphs()
                return replace(document, bundle_names=_names(graphs))
        return document

    def open(self, document: StoredDocument) -> EmbeddedSource:
        if document.error:
            raise ConformanceError(document.error)
        try:
            store = Store.read_only(str(self._folder / _DOCUMENTS / document.folder))
            if len(store) != document.quads:
                raise RuntimeError("statements are missing")
            kinds = {(NamedNode(p), NamedNode(datatype)) for p, datatype in document.literal_kinds}
        except (OSError, RuntimeError, ValueError) as error:
            raise ConformanceError(f"{self._folder} is damaged, load it again: {error}") from error
        source = EmbeddedSource(
            store, name=document.name, prefixes=document.prefixes, as_written=True
        )
        source.literal_kinds, source.bundles = kinds, document.bundles
        return source

    def _read_manifest(self) -> list[StoredDocument] | None:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            if manifest["format"] not in range(1, FORMAT_VERSION + 1):
                raise ConformanceError(
                    f"{self._folder} has store format {manifest['format']}, and this version "
                    f"reads up to format {FORMAT_VERSION}. Upgrade semantica-conformance"
                )
            entries = manifest["documents"]
            return None if entries is None else [StoredDocument(**entry) for entry in entries]
        except (ValueError, KeyError, TypeError) as error:
            raise ConformanceError(f"{self._manifest} is damaged: delete the folder") from error

    def _write_manifest(self, documents: Sequence[StoredDocument] | None) -> None:
        entries = None if documents is None else list(map(asdict, documents))
        with replacing(self._manifest) as stream:
            stream.write(json.dumps({"format": FORMAT_VERSION, "documents": entries}).encode())


def _names(graphs: Iterable[NamedNode | BlankNode]) -> list[str]:
    return sorted(str(graph).strip("<>") for graph in graphs)
