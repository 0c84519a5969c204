"""Turns the paths that the user named into sources on Spark."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from pyspark.sql import SparkSession

from semantica_conformance.engines.spark.engine import SparkEngine
from semantica_conformance.engines.spark.files import File, Listing, listed
from semantica_conformance.engines.spark.parsing import Part
from semantica_conformance.engines.spark.session import connected
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.merging import Merged
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.reading import Document
from semantica_conformance.inputs.streams import opened
from semantica_conformance.inputs.syntaxes import SHARED_EXTENSIONS

MOST_LOCATED = 1 << 28
"""Bytes. To tell the line of a finding, the driver reads the files itself."""

_IN_LINES = ("n-triples", "n-quads")


class Cluster(ExitStack):
    def __init__(
        self,
        spark: SparkSession | str,
        reader: Callable[[str | Path], Document],
        exclude: Sequence[str],
    ) -> None:
        super().__init__()
        self.session = self.enter_context(connected(spark))
        self.reader, self.exclude = reader, exclude


class Dump:
    """One dataset. A label names one blank node in all its parts, unless they are `merged`."""

    def __init__(self, cluster: Cluster, name: str, paths: Sequence[str], *, merged: bool) -> None:
        self.name, self._cluster, self._paths, self._is_merged = name, cluster, paths, merged
        self.origins: list[Origin] = []
        """Filled once it has been opened."""
        self.listing = cache(self._listing)

    def open(self) -> SparkEngine:
        if not (files := self.listing().files):
            raise ConformanceError(f"{self.name} holds no RDF or PROV file")
        parts: dict[File, Part] = {}
        others: list[Document] = []
        documents = [self._cluster.reader(file.name) for file in files]
        for file, document in zip(files, documents, strict=True):
            [origin] = document.origins
            syntax = origin.syntax or (None if origin.extension in SHARED_EXTENSIONS else "n-quads")
            if syntax in _IN_LINES:
                parts[file] = Part(file.name, syntax, "")
            elif file.is_local:
                others.append(document)
            else:
                raise ConformanceError(f"{file.name}: Spark reads only N-Triples and N-Quads")
        if files[1:] and (others or self._is_merged):
            for number, file in enumerate(parts, 1):
                parts[file] = parts[file]._replace(suffix=f"-part{number * self._is_merged}")
        engine = SparkEngine(self._cluster.session, self.name, parts, self._stamp)
        self._cluster.callback(_quietly, engine.close)
        # The other syntaxes cannot be split, nor do they give the same blank nodes twice.
        on_driver = Merged(others)
        engine.add(on_driver.quads())
        engine.prefixes, engine.bundles = on_driver.prefixes, on_driver.bundles
        if self._stamp() != tuple(files):
            raise ConformanceError(f"{self.name} changed while it was being read")
        if all(file.is_local for file in files) and sum(f.size for f in files) <= MOST_LOCATED:
            self.origins[:] = map(_remembered, documents)
        return engine

    def _listing(self) -> Listing:
        return listed(self._cluster.session, self._paths, self._cluster.exclude)

    def _stamp(self) -> Hashable:
        return tuple(self._listing().files)


def _remembered(document: Document) -> Origin:
    [origin] = document.origins
    with suppress(OSError, SyntaxError), opened(document.path, origin):
        pass
    return origin


def _quietly(close: Callable[[], None]) -> None:
    """A cluster that has failed has said so already, and holds nothing."""
    with suppress(ConformanceError):
        close()
