"""Remembers where a document came from, so that it can be read a second time."""

import os
import stat
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

_BLOCK = 1 << 18
_MOST_KEPT_IN_MEMORY = 1 << 24


@dataclass(eq=False)
class Origin:
    name: str
    base: str
    syntax: str | None = None
    extension: str = ""
    contexts: dict[str, str] = field(default_factory=dict)
    path: str | None = None
    """Set, with `stamp`, once a regular file has been opened."""
    stamp: list[int] | None = None
    _copy: IO[bytes] | None = None

    def remembered(
        self, file: IO[bytes], path: Path | None, blocks: Iterable[bytes]
    ) -> Iterable[bytes]:
        """The blocks of the open file. What can be read only once, such as a pipe, is copied."""
        if path and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            self.path, self.stamp = str(path.absolute()), _stamp(file)
            return blocks
        return self._copying(blocks)

    def _copying(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        from tempfile import SpooledTemporaryFile

        copy = SpooledTemporaryFile(_MOST_KEPT_IN_MEMORY)  # noqa: SIM115 (it outlives the reading)
        discard = weakref.finalize(self, _discard, copy)
        for block in blocks:
            try:
                if discard.alive:
                    copy.write(block)
            except OSError:  # a full disk costs the locations, and not the verdict
                discard()
            yield block
        self._copy = copy if discard.alive else None

    def blocks(self) -> Iterator[bytes]:
        """The same bytes again. If they are not, `OSError` is raised, at the latest at the end."""
        if self._copy:
            self._copy.seek(0)
            yield from iter(partial(self._copy.read, _BLOCK), b"")
            return
        if not (self.path and Path(self.path).is_file()):
            raise OSError("it is no longer at hand")
        with Path(self.path).open("rb") as file:
            self._require_unchanged(file)
            yield from iter(partial(file.read, _BLOCK), b"")
            self._require_unchanged(file)

    def _require_unchanged(self, file: IO[bytes]) -> None:
        if _stamp(file) != self.stamp:
            raise OSError("it has changed since it was read")

    def saved(self) -> dict[str, Any]:
        """The arguments that make it again, as JSON."""
        return {key: value for key, value in vars(self).items() if key != "_copy"}


def _stamp(file: IO[bytes]) -> list[int]:
    status = os.fstat(file.fileno())
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _discard(copy: IO[bytes]) -> None:
    with suppress(OSError):
        copy.close()
