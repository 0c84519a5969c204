"""Documents that a Python caller holds: bytes, open files and the `prov` library's."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any, TypeAlias

from pyoxigraph import Quad

from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import shown
from semantica_conformance.inputs.declarations import Declarations

_XML_ENCODING = re.compile(r"""\A(\ufeff?<\?xml\s[^>]*?encoding\s*=\s*["'])[^"']*""")


@dataclass(frozen=True, eq=False)
class Held:
    """It has bytes or statements, and either can be read again and again."""

    name: str
    rewound: Callable[[], IO[bytes]] | None = None
    statements: Callable[[Declarations], Iterator[Quad]] | None = None
    path: Path | None = None
    """The file that was opened. Relative IRIs and imports start from there."""


Readable: TypeAlias = str | Path | Held


def held(given: Any) -> Held | None:
    """None if it is of no kind that is known here."""
    if isinstance(given, Held):
        return given
    if isinstance(given, bytes | bytearray | memoryview):
        return Held("<bytes>", partial(BytesIO, given))
    if hasattr(given, "read") and not isinstance(given, type):
        return _of_file(given)
    # Whoever has such a document has imported its library, which is slow to load.
    if (model := sys.modules.get("prov.model")) and isinstance(given, model.ProvDocument):
        from semantica_conformance.inputs.prov.converting import converted

        return Held("<ProvDocument>", statements=partial(converted, lambda _: given))
    return None


def path_of(given: object) -> Path | None:
    """The regular file behind an open one."""
    name = getattr(given, "name", None)
    is_file = isinstance(name, str | os.PathLike) and os.path.isfile(name)  # noqa: PTH113 (never raises)
    return Path(name) if name and is_file else None


def _of_file(file: IO[Any]) -> Held:
    named = getattr(file, "name", None)
    name = shown(named) if named and isinstance(named, str | os.PathLike) else "<stream>"
    try:
        nothing = file.read(0)
        can_seek = hasattr(file, "seekable") and file.seekable()
        if can_seek and _has_been_read(file):
            raise ConformanceError(
                f"{name} is not at its start, so a part of it would go unchecked. "
                "Call seek(0) first, or pass the bytes that you mean"
            )
        if can_seek and isinstance(nothing, bytes):
            return Held(name, partial(_rewound, file), path=path_of(file))
        content = file.read()
        if isinstance(content, str):  # it is no longer in the encoding that it may declare
            content = _XML_ENCODING.sub(r"\1UTF-8", content).encode()
        return Held(name, partial(BytesIO, content), path=path_of(file))
    except UnicodeError as error:
        raise ConformanceError(f"{name}: {error}. Open it in binary mode, 'rb'") from error
    except (OSError, ValueError, EOFError) as error:
        raise ConformanceError(f"cannot read {name}: {error}. Open it for reading") from error


def _has_been_read(file: IO[Any]) -> bool:
    try:
        return file.tell() != 0
    except OSError:  # a text file does not tell while it is being iterated over
        return True


def _rewound(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    return file
