"""The one DuckDB of a process. All that it holds shares one memory limit, and spills to disk."""

import os
import re
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.files import remove_scratch, scratch_folder

MEMORY_VARIABLE = "SEMANTICA_CONFORMANCE_MEMORY"
_MEGABYTES, _MEGABYTES_IF_HUGE = 1000, 2000
_HUGE = 30_000_000
"""Statements."""
_MEGABYTES_A_THREAD = 125
_SETTINGS = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "preserve_insertion_order": False,
    # Its estimates for one table of all properties are guesses, and a wrong order is quadratic.
    "disabled_optimizers": "join_order",
}

_lock = threading.Lock()
_living: "weakref.WeakValueDictionary[object, Database]" = weakref.WeakValueDictionary()

Cursor = duckdb.DuckDBPyConnection


class Database:
    @classmethod
    def shared(cls) -> "Database":
        chosen = _chosen_megabytes()
        with _lock:
            if (found := _living.get(key := (os.getpid(), chosen))) is None:
                found = _living[key] = cls(chosen)
            return found

    def __init__(self, megabytes: int | None) -> None:
        self._chosen, self._megabytes = megabytes, 0
        self._folder = scratch_folder()
        weakref.finalize(self, remove_scratch, self._folder)
        spilling = {"temp_directory": str(self._folder / "spilled")}
        self._connection = duckdb.connect(":memory:", config=_SETTINGS | spilling)  # type: ignore[arg-type]
        self.expect(0)

    def expect(self, statements: int) -> None:
        """Sets the limit that suits so many. Each thread needs some memory that cannot spill."""
        megabytes = self._chosen or (_MEGABYTES if statements < _HUGE else _MEGABYTES_IF_HUGE)
        if megabytes > self._megabytes:
            self._megabytes = megabytes
            threads = min(os.cpu_count() or 1, max(1, megabytes // _MEGABYTES_A_THREAD))
            with self.cursor() as cursor:
                cursor.execute(f"SET memory_limit = '{megabytes}MB'; SET threads = {threads}")

    @contextmanager
    def cursor(self) -> Iterator[Cursor]:
        """A connection for one thread."""
        try:
            with self._connection.cursor() as cursor:
                yield cursor
        except duckdb.OutOfMemoryException as error:
            raise IncompleteAnswer(
                f"DuckDB needs more than {self._megabytes} MB of memory, or more room in "
                f"{self._folder.parent}: raise {MEMORY_VARIABLE}, or set TMPDIR"
            ) from error
        except duckdb.IOException as error:
            cause = str(error).partition("\n")[0]
            raise IncompleteAnswer(f"DuckDB could not use the disk: {cause}") from error
        except RuntimeError as error:
            if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
                raise KeyboardInterrupt from error
            raise


def _chosen_megabytes() -> int | None:
    if not (text := os.environ.get(MEMORY_VARIABLE, "").strip()):
        return None
    size = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([MG])B?", text.upper())
    megabytes = int(float(size[1]) * (1000 if size[2] == "G" else 1)) if size else 0
    if megabytes < 50:
        raise ConformanceError(f"{MEMORY_VARIABLE} must be a size from 50MB up, such as 4GB")
    return megabytes
