"""Reads small files, and writes files so that no interrupted run leaves one that looks whole."""

import atexit
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from semantica_conformance.errors import ConformanceError

# pathlib turns "https://host" into "https:/host", and may put a folder before it.
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:(?=[/\\])")


def shown(path: str | os.PathLike[str]) -> str:
    """The name of a path in reports. A URL loses its user, password and query."""
    text = os.fspath(path)
    if not (scheme := _scheme_of(text)):
        return text
    user, _, place = text[scheme.end() :].rpartition("@")
    # After a "?", the last "@" may end a password or lie within a token.
    place = "..." if re.search("[?#;]", user) else re.split("[?#;]", place)[0]
    slashes = "///" if scheme[0].lower() == "file:" and not user else "//"
    return scheme[0] + slashes + place.lstrip("/")


def local_path(path: str | os.PathLike[str]) -> Path:
    """Every path that a user gives comes through here, so that no message echoes a URL."""
    if _scheme_of(os.fspath(path)):
        raise ConformanceError(
            f"{shown(path)} is a URL, where a path belongs. Download it first, or use --endpoint "
            "for SPARQL"
        )
    return Path(path)


def _scheme_of(text: str) -> re.Match[str] | None:
    """A folder that really has a name such as `https:` is no scheme."""
    found = _SCHEME.finditer(text)
    return next((each for each in found if not os.path.lexists(text[: each.end()])), None)


def read_text(path: Path) -> str:
    """The text of a small UTF-8 file, without its byte order mark."""
    try:
        return local_path(path).read_text("utf-8-sig")
    except OSError as error:
        raise ConformanceError(f"cannot read {path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise ConformanceError(f"{path} is not UTF-8. Save it as UTF-8") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes take the place of `path` only once all are written."""
    path = local_path(path)
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as stream:
                yield stream
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ConformanceError(f"cannot write {path}: {error.strerror or error}") from error


_scratch_folders: set[Path] = set()


def scratch_folder() -> Path:
    """A private folder that lasts until `remove_scratch`, or the end of the process."""
    from tempfile import mkdtemp

    _scratch_folders.add(folder := Path(mkdtemp(prefix="semantica-conformance-")))
    return folder


@atexit.register
def remove_scratch(*folders: Path) -> None:
    """These, or else all."""
    for folder in folders or list(_scratch_folders):
        from shutil import rmtree

        rmtree(folder, ignore_errors=True)
        _scratch_folders.discard(folder)
