"""Lists the files of a dump on any file system that Spark reads."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pyspark.sql import SparkSession

from semantica_conformance.engines.spark.parsing import place_of
from semantica_conformance.engines.spark.session import explained
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import shown
from semantica_conformance.inputs import syntaxes
from semantica_conformance.inputs.folders import matcher

_NOTES = re.compile(r"(?i)(readme|licen[cs]e)([.-].*)?|.*\.(md|crc|md5|sha\d+)")
_PASSWORD = re.compile(r"\w+://[^/]*:.*@")
_HIDDEN = ("_", ".")


class File(NamedTuple):
    name: str
    """As the user would write it."""
    url: str
    """As Hadoop writes it, with nothing escaped."""
    place: tuple[str, str]
    size: int
    changed: int

    @property
    def is_local(self) -> bool:
        """Whether the driver can open it by its name."""
        return self.url.startswith("file:") and not self.name.startswith("file:")

    @property
    def is_hidden(self) -> bool:
        """Spark passes over such a file without a word, even if it is named."""
        return self.url.rpartition("/")[2].startswith(_HIDDEN)

    @property
    def pattern(self) -> str:
        """Spark takes every path as a glob."""
        return re.sub(r"[\[\]{}*?\\]", r"\\\g<0>", self.url)


class Listing(NamedTuple):
    files: list[File]
    passed_over: dict[str, str]


def listed(session: SparkSession, paths: Sequence[str], exclude: Sequence[str] = ()) -> Listing:
    """Each path is a file, a folder with all that is below it, or a glob."""
    files: dict[tuple[str, str], File] = {}
    passed_over: dict[str, str] = {}
    for given in paths:
        if given.startswith(("http:", "https:")) or _PASSWORD.match(given):
            raise ConformanceError(
                f"{shown(given)}: Spark takes no web address, and credentials only in its settings"
            )
        with explained(given):
            for file, why in sorted(_found(session, given, exclude)):
                if why:
                    passed_over[file.name] = why
                else:
                    files.setdefault(file.place, file)
    return Listing(list(files.values()), passed_over)


def _found(session: SparkSession, given: str, exclude: Sequence[str]) -> Iterator[tuple[File, str]]:
    path = session._jvm.org.apache.hadoop.fs.Path(given)
    system = path.getFileSystem(session._jsparkSession.sessionState().newHadoopConf())
    is_plain = system.exists(path)
    if not (roots := [system.getFileStatus(path)] if is_plain else system.globStatus(path)):
        raise ConformanceError(f"{given}: No such file or directory")
    for root in roots:
        top = given if is_plain else root.getPath().toString().removeprefix("file:")
        for status, inner in _below(system, root, Path()):
            file = _file(status, f"{top.rstrip('/')}/{inner}" if inner.parts else top)
            is_named = is_plain and not inner.parts
            yield file, "" if is_named else _why_passed_over(Path(top), inner, exclude)


def _below(system: Any, status: Any, inner: Path) -> Iterator[tuple[Any, Path]]:
    if not status.isDirectory():
        yield status, inner
        return
    for each in system.listStatus(status.getPath()):
        yield from _below(system, each, inner / each.getPath().getName())


def _file(status: Any, name: str) -> File:
    path = status.getPath()
    place = place_of(path.toUri().toString())
    return File(name, path.toString(), place, status.getLen(), status.getModificationTime())


def _why_passed_over(top: Path, inner: Path, exclude: Sequence[str]) -> str:
    """Nothing is passed over for its content: a part that is damaged must not go unseen."""
    path, folder = top / inner, top if inner.parts else top.parent
    steps = [path, *(top / each for each in inner.parents[:-1])]
    if any(any(map(matcher(glob, folder), steps)) for glob in exclude):
        return "it is excluded"
    if syntaxes.extension(path) in syntaxes.BY_EXTENSION and not path.name.startswith((".#", "._")):
        return ""
    is_aside = _NOTES.fullmatch(path.name) or path.name.startswith(_HIDDEN)
    is_aside = is_aside or any(step.name.startswith(".") for step in steps)
    return "it is not RDF or PROV" if is_aside else ""
