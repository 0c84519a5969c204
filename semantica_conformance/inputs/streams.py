"""The bytes of a file or of standard input, decompressed and without a byte order mark."""

import os
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from io import BufferedReader, BytesIO, RawIOBase
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from semantica_conformance import progress
from semantica_conformance.files import local_path
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.read_errors import ReadError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MOST_EXPANSION = 250
MOST_LAYERS = 4
_BLOCK = 1 << 18
_LONGEST_LINE = 1 << 24
_HEAD = 1 << 16
# The ratio is judged a stride ahead of the parser, so a bomb is refused before it is parsed.
# A file that expands to less than one stride may have any ratio.
_STRIDE = 1 << 23
_SIP = 1 << 12
_TEXT_BEGINNINGS = b"@#<{[Ppd \n"  # importing xopen would add a tenth to a small file's time


class Blocks(RawIOBase):
    """A stream of the blocks. One read never takes from two of them."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._current = BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not (size := self._current.readinto(buffer)):
            self._current = BytesIO(next(self._blocks, b""))
            size = self._current.readinto(buffer)
        return size


class _Metered(RawIOBase):
    """Hands a decompressor little at a time, so that `taken` is what it has really used."""

    def __init__(self, stream: BufferedReader) -> None:
        self._stream = stream
        self.peek = stream.peek
        self.taken = 0
        self.has_ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        size = self._stream.readinto(memoryview(buffer)[:_SIP])
        self.taken += size
        self.has_ended = not size
        return size


def stream_of(blocks: Iterable[bytes]) -> BufferedReader:
    return BufferedReader(Blocks(blocks), _BLOCK)


def blocks_of_lines(stream: BufferedReader) -> Iterator[bytes]:
    while block := stream.read(_BLOCK) + stream.readline(_LONGEST_LINE):
        yield block


@contextmanager
def opened(
    path: Path | None, origin: Origin | None = None, held: IO[bytes] | None = None
) -> Iterator[tuple[bytes, BufferedReader]]:
    """How the content begins, and a stream of all of it. With no path, `held` or standard input."""
    opening = (
        local_path(path).open("rb")
        if path
        else nullcontext(sys.stdin.buffer if held is None else held)
    )
    with opening as file:
        blocks: Iterable[bytes] = _blocks(file)
        if origin:
            size = os.fstat(file.fileno()).st_size if path else 0
            blocks = progress.reading(origin.name, origin.remembered(file, path, blocks), size)
        yield unpacked(blocks)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    yield file.read(_SIP)
    # `read` would wait for a whole block from a pipe, and keep Ctrl-C waiting too.
    yield from iter(partial(getattr(file, "read1", file.read), _BLOCK), b"")


def unpacked(blocks: Iterable[bytes]) -> tuple[bytes, BufferedReader]:
    content = _decompressed(stream_of(blocks))
    head = content.read(_HEAD).removeprefix(BOM_UTF8)
    return head, stream_of(chain([head], iter(partial(content.read, _BLOCK), b"")))


def _decompressed(stream: BufferedReader) -> BufferedReader:
    """A download may be compressed again on its way, so each layer is taken off."""
    if stream.peek(1)[:1] in _TEXT_BEGINNINGS:
        return stream
    from xopen import xopen

    layers: list[_Metered] = []
    while len(layers) <= MOST_LAYERS:
        layers.append(packed := _Metered(stream))
        content: object = xopen(cast(IO[bytes], packed), "rb", threads=0)
        if content is packed:
            return stream
        stream = stream_of(_expanded(cast(IO[bytes], content), packed, layers[0]))
    raise ReadError(f"the file is compressed more than {MOST_LAYERS} times, which is the limit")


def _expanded(content: IO[bytes], packed: _Metered, file: _Metered) -> Iterator[bytes]:
    size = 0
    again = "Download or export it again"
    try:
        while block := content.read(_STRIDE):
            size += len(block)
            if size >= max(_STRIDE, MOST_EXPANSION * file.taken):
                raise ReadError(
                    f"the compressed data expands more than {MOST_EXPANSION} times, which is the "
                    "limit. If you trust the file, decompress it first"
                )
            yield block
    except (ReadError, MemoryError):
        raise
    except EOFError as error:
        raise ReadError(f"the compressed file is truncated. {again}") from error
    except Exception as error:  # each of xopen's libraries has errors of its own
        raise ReadError(f"the compressed file is damaged ({error}). {again}") from error
    # bz2 and lzma stop at a damaged later member as if the file ended there.
    if not packed.has_ended:
        raise ReadError(f"the compressed file is damaged after its first part. {again}")
