"""The bytes of a file or of standard input, unzipped and without a byte order mark."""

import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from gzip import BadGzipFile, GzipFile
from io import BufferedReader, BytesIO, RawIOBase
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, cast

from semantica_conformance.inputs.read_errors import ReadError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MOST_GZIP_RATIO = 250
_BLOCK = 1 << 18
_LONGEST_LINE = 1 << 24
_HEAD = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b"
# The ratio is judged a stride ahead of the parser, so a bomb is refused before it is parsed.
# A file that unzips to less than one stride may have any ratio.
_GZIP_STRIDE = 1 << 23
_GZIP_SIP = 1 << 12


class Blocks(RawIOBase):
    """A stream of the blocks. One read never takes from two of them."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._current = BytesIO()
        self.taken = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not (size := self._current.readinto(buffer)):
            self._current = BytesIO(next(self._blocks, b""))
            size = self._current.readinto(buffer)
        self.taken += size
        return size


def stream_of(blocks: Iterable[bytes]) -> BufferedReader:
    return BufferedReader(Blocks(blocks), _BLOCK)


def blocks_of_lines(stream: BufferedReader) -> Iterator[bytes]:
    while block := stream.read(_BLOCK) + stream.readline(_LONGEST_LINE):
        yield block


@contextmanager
def opened(path: Path | None) -> Iterator[tuple[bytes, BufferedReader]]:
    """How the content begins, and a stream of all of it. With no path, standard input."""
    opening = path.open("rb") if path else nullcontext(cast(BufferedReader, sys.stdin.buffer))
    with opening as file:
        first = file.read(_GZIP_SIP)
        zipped = first.startswith(_GZIP_MAGIC)
        # `read` would wait for a whole block from a pipe, and keep Ctrl-C waiting too.
        blocks = chain([first], iter(partial(file.read1, _GZIP_SIP if zipped else _BLOCK), b""))
        content = stream_of(_unzipped(blocks) if zipped else blocks)
        head = content.read(_HEAD).removeprefix(BOM_UTF8)
        yield head, stream_of(chain([head], iter(partial(content.read, _BLOCK), b"")))


def _unzipped(blocks: Iterable[bytes]) -> Iterator[bytes]:
    zipped = Blocks(blocks)
    try:
        with GzipFile(fileobj=BufferedReader(zipped, _GZIP_SIP)) as content:
            while block := content.read(_GZIP_STRIDE):
                if content.tell() >= max(_GZIP_STRIDE, MOST_GZIP_RATIO * zipped.taken):
                    raise ReadError(
                        f"the gzip data expands more than {MOST_GZIP_RATIO} times, which is the "
                        "limit. If you trust the file, unzip it first"
                    )
                yield block
    except EOFError as error:
        raise ReadError("the gzip file is truncated. Download or export it again") from error
    except (zlib.error, BadGzipFile) as error:
        cause = f"the gzip file is damaged ({error}). Download or export it again"
        raise ReadError(cause) from error
