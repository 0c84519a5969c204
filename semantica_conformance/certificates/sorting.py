"""Sorts more lines than memory holds."""

import weakref
from collections.abc import Iterable, Iterator
from heapq import merge
from tempfile import TemporaryFile
from typing import IO

MOST_BYTES_HELD = 1 << 27
_MOST_OPEN = 100
_BYTES_FOR_A_LINE = 48


class SortedLines:
    """Gives the lines back in the order of their bytes. Each ends with its only line feed."""

    def __init__(self) -> None:
        self._held: list[bytes] = []
        self._size = 0
        self._runs: list[IO[bytes]] = []
        weakref.finalize(self, _discard, self._runs)

    def add(self, line: bytes) -> None:
        self._held.append(line)
        self._size += len(line) + _BYTES_FOR_A_LINE
        if self._size > MOST_BYTES_HELD:
            self._held.sort()
            if len(self._runs) < _MOST_OPEN:
                run = _written(self._held)
            else:
                run = _written(self)
                _discard(self._runs)
            self._runs.append(run)
            self._held, self._size = [], 0

    def __iter__(self) -> Iterator[bytes]:
        self._held.sort()
        for run in self._runs:
            run.seek(0)
        return iter(merge(self._held, *self._runs) if self._runs else self._held)


def _written(lines: Iterable[bytes]) -> IO[bytes]:
    run = TemporaryFile()  # noqa: SIM115 (it is read when all are written)
    run.writelines(lines)
    return run


def _discard(runs: list[IO[bytes]]) -> None:
    while runs:
        runs.pop().close()
