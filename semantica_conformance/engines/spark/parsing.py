"""Runs on the executors: turns lines into rows of terms, and reports on each piece of a file.

The same lines always give the same rows, since Spark parses again what a lost executor held.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from itertools import groupby, islice
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyoxigraph import BlankNode, Quad, RdfFormat, serialize

from semantica_conformance.engines.sql.numbering import words_of
from semantica_conformance.inputs.blank_nodes import relabelled
from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.read_errors import TOO_LONG, ReadError, explained
from semantica_conformance.inputs.streams import blocks_of_lines, stream_of, unpacked
from semantica_conformance.inputs.syntaxes import TURTLE_FORMATS
from semantica_conformance.inputs.turtle.documents import turtle_quads
from semantica_conformance.rdf.naming import made_up

ROWS = pa.schema(dict.fromkeys("spog", pa.string()))
"""A row with no predicate holds a `Piece`, as JSON."""
LINE = "\0"
"""In a fault, where the number of the line belongs. Only the driver can count the lines before."""

_HEAD = 1 << 16


class Part(NamedTuple):
    name: str
    syntax: str
    suffix: str
    """Is added to the labels of blank nodes that are its own."""


class Piece(NamedTuple):
    """What became of one split of a file."""

    name: str
    start: int
    lines: int
    fault: str | None
    line: int
    """Of the fault, within the piece."""


Parts = Mapping[tuple[str, str], Part]


def place_of(uri: str) -> tuple[str, str]:
    """What all spellings of a file's URI share."""
    parts = urlsplit(uri)
    return parts.netloc, unquote(parts.path)


def parsed_lines(parts: Parts, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """A batch has each line's file, the start of its split, and its bytes."""
    runs = (run for batch in batches for run in _runs(batch))
    for (uri, start), some in groupby(runs, key=lambda run: run[:2]):
        blocks = (b"\n".join([*lines.to_pylist(), b""]) for *_, lines in some)
        yield from _parsed(parts[place_of(uri)], start, blocks)


def parsed_files(parts: Parts, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """A batch has each file's URI and all its bytes."""
    for batch in batches:
        for uri, content in zip(*batch.columns, strict=True):
            yield from _parsed(parts[place_of(uri.as_py())], 0, _unpacked(content.as_py()))


def rows_of(quads: Iterable[Quad], suffix: str = "") -> Iterator[pa.RecordBatch]:
    stream = (
        relabelled(quads, lambda node: BlankNode(node.value + suffix)) if suffix else iter(quads)
    )
    while lines := serialize(islice(stream, 10_000), format=RdfFormat.N_QUADS):
        split = words_of(lines)
        assert split, "a statement was not written as canonical N-Quads"
        words, has_graph = pa.array(split[0], pa.string()), split[1]
        firsts = np.cumsum(4 + has_graph) - 4 - has_graph
        places = [firsts, firsts + 1, firsts + 2, pa.array(firsts + 3, mask=~has_graph)]
        yield pa.record_batch([words.take(each) for each in places], ROWS)


def _runs(batch: pa.RecordBatch) -> Iterator[tuple[str, int, pa.Array]]:
    uris, starts, lines = batch.columns
    differs = pc.or_(pc.not_equal(uris[1:], uris[:-1]), pc.not_equal(starts[1:], starts[:-1]))
    firsts = [0, *np.flatnonzero(differs) + 1]
    for first, end in zip(firsts, [*firsts[1:], len(batch)], strict=True):
        yield uris[first].as_py(), starts[first].as_py(), lines[first:end]


def _unpacked(content: bytes) -> Iterator[bytes]:
    yield from blocks_of_lines(unpacked([content])[1])


def _parsed(part: Part, start: int, blocks: Iterable[bytes]) -> Iterator[pa.RecordBatch]:
    declared, lines, head = Declarations(), 0, b""
    fault, line = None, 0
    try:
        for block in blocks:
            head = head or block[:_HEAD]
            stream = stream_of([block])
            quads = turtle_quads(stream, TURTLE_FORMATS[part.syntax], "file:///", declared)
            yield from rows_of(quads, part.suffix if b"_:" in block else "")
            lines += len(re.findall(b"\r\n?|\n", block)) if b"\r" in block else block.count(b"\n")
    except SyntaxError as error:
        place = f":{LINE}:{error.offset}" if error.lineno else ""
        unplaced = ReadError(error.msg)
        fault = explained(unplaced, part.name + place, b"" if start else head, part.syntax)
        line = lines + (error.lineno or 0)
    except MemoryError:
        fault = f"{part.name}: {TOO_LONG}"
    yield from rows_of(
        Quad(_node_for(quad.object), quad.predicate, quad.object)
        for quad in declared.mendings.traces()
    )
    piece = json.dumps(Piece(part.name, start, lines, fault, line))
    yield pa.RecordBatch.from_pylist([{"s": piece}], ROWS)


def _node_for(sentence: object) -> BlankNode:
    """One anonymous node, however many pieces say the same."""
    return made_up(int.from_bytes(sha256(str(sentence).encode()).digest()[:8]))
