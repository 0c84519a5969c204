"""Has the executors read the files of a dump, and makes sure that they read all of each."""

import json
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from semantica_conformance.engines.spark.files import File
from semantica_conformance.engines.spark.parsing import (
    LINE,
    ROWS,
    Part,
    Piece,
    parsed_files,
    parsed_lines,
)
from semantica_conformance.errors import ConformanceError

COLUMNS = from_arrow_schema(ROWS)
_READ_WHOLE = re.compile(r"(?i:[.](bz2|xz|zstd?|gzip|deflate|lz4|lzo|snappy))$|[.](GZ|Gz|gZ)$")
"""Of Hadoop's codecs only gzip is trusted: that of bzip2 skips a damaged block without a word."""
_LARGEST_WHOLE = 2**31 - 1
_EXPANSION = 15


def text_size(file: File) -> int:
    """A guess, for compressed files."""
    return file.size * (_EXPANSION if _is_compressed(file) else 1)


def parsed(session: SparkSession, files: dict[File, Part]) -> list[DataFrame]:
    """Rows of terms, among which are the pieces for `require_whole`."""
    whole = [file for file in files if _READ_WHOLE.search(file.url)]
    split = [file for file in files if not _READ_WHOLE.search(file.url)]
    for file in files:
        if file.is_hidden:
            raise ConformanceError(f"{file.name}: Spark reads no file whose name begins so")
    for file in whole:
        if file.size > _LARGEST_WHOLE:
            raise ConformanceError(f"{file.name}: over 2 GB, a part must be plain or .gz")
    parts, found = {file.place: part for file, part in files.items()}, []
    if split:
        lines = session.read.text([file.pattern for file in split]).selectExpr(
            "_metadata.file_path", "_metadata.file_block_start", "CAST(value AS BINARY)"
        )
        found.append(_mapped(lines, partial(parsed_lines, parts)))
    if whole:
        contents = session.read.format("binaryFile").load([file.pattern for file in whole])
        contents = contents.select("_metadata.file_path", "content")
        found.append(_mapped(contents, partial(parsed_files, parts)))
    return found


def _mapped(table: DataFrame, parse: Callable[..., Iterator[Any]]) -> DataFrame:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "PySpark .* pandas")  # which it asks for, and never uses
        return table.mapInArrow(parse, COLUMNS)


def require_whole(rows: DataFrame, files: Sequence[File]) -> None:
    """Names the first line that could not be read."""
    notes = rows.where("p IS NULL").select("s").collect()
    pieces = sorted((Piece(*json.loads(text)) for (text,) in notes), key=lambda piece: piece[:2])
    lines: dict[str, int] = {}
    for piece in pieces:
        before = lines.get(piece.name, 0)
        if piece.fault:
            raise ConformanceError(piece.fault.replace(LINE, str(before + piece.line), 1))
        lines[piece.name] = before + piece.lines
    for file in files:
        if file.size and file.name not in lines and not _is_compressed(file):
            raise ConformanceError(f"{file.name}: Spark read none of it")


def _is_compressed(file: File) -> bool:
    return file.url.endswith(".gz") or bool(_READ_WHOLE.search(file.url))
