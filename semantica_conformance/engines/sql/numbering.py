"""Turns lines of N-Quads into rows of numbers, and lists each term when it is first met."""

import re
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import compress, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from semantica_conformance.engines.sql.layout import DEFAULT_GRAPH, Kind
from semantica_conformance.engines.sql.numbered import Numbers

MOST_REMEMBERED = 500_000
"""Terms. Then all are forgotten, and one that comes again gets a second number."""

_BATCH = 100_000
_MOST_BYTES = 1 << 24
_LONGEST_PAUSE = 32
_NEWLINE, _SPACE, _QUOTE = b'\n "'
_STOP = b"."
_PLAIN_TEXT = re.compile(rb'\n"[ !#-\[\]-~]*+"')
_KIND_OF_FIRST_BYTE = np.full(256, Kind.IRI, np.int64)
_KIND_OF_FIRST_BYTE[list(b'_"')] = Kind.BLANK, Kind.LITERAL


class Batch(NamedTuple):
    statements: Numbers
    """Subjects, predicates, objects and graphs."""
    first: int
    terms: bytes
    """A line for each new term. Its number is its `Kind`, plus its place counted from `first`."""


class Numbering:
    def __init__(self, first: int, deliver: Callable[[Batch], None]) -> None:
        """Terms are numbered from `first`."""
        self.has_forgotten = False
        self._first, self._deliver = first, deliver
        self._waiting: list[Batch] = []
        self._statements = self._bytes = self._pause = self._to_pass = 0
        self._forget()

    def add(self, quads: Iterable[Quad]) -> None:
        stream = iter(quads)
        while lines := serialize(islice(stream, 2000), format=RdfFormat.N_QUADS):
            if not self._take(lines, None):
                raise AssertionError("a statement was not written as canonical N-Quads")
        self._flush()

    def skim(self, lines: bytes, syntax: RdfFormat) -> bool:
        """Takes a block as it is written, if it is canonical and the parser passes each new term.

        Most terms come many times, so that is far less to parse.
        """
        if self._to_pass:
            self._to_pass -= 1
            return False
        # A very long term is left to the parser, which has a limit.
        is_taken = len(lines) < _MOST_BYTES // 4 and self._take(lines, syntax)
        # A file that is written otherwise would pay for both ways.
        self._to_pass = self._pause = 0 if is_taken else min(2 * self._pause + 1, _LONGEST_PAUSE)
        return is_taken

    def _forget(self) -> None:
        self._places: defaultdict[bytes, int] = defaultdict(None, {_STOP: 0})
        self._places.default_factory = self._places.__len__
        self._numbers = np.full(1, DEFAULT_GRAPH, np.int64)

    def _take(self, lines: bytes, unchecked: RdfFormat | None) -> bool:
        if len(self._places) > MOST_REMEMBERED:
            self._places.clear()
            self._forget()
            self.has_forgotten = True
        if (split := words_of(lines)) is None:
            return False
        words, has_graph = split
        places, known = self._places, len(self._places)
        # The fastest way that there is from a list of keys to an array of their values.
        found = np.frombuffer(struct.pack(f"{len(words)}q", *itemgetter(*words)(places)), np.int64)
        new = list(islice(reversed(places), len(places) - known))[::-1]
        terms = b"\n".join([*new, b""])
        kinds = _kinds(terms)
        if len(places) > len(self._numbers):
            self._numbers = np.resize(self._numbers, 2 * len(places))
        self._numbers[known : len(places)] = kinds + np.arange(len(new)) + self._first
        ends = np.cumsum(4 + has_graph)
        rows = self._numbers[found[ends - 4 - has_graph + np.arange(4)[:, None]]]
        if unchecked and not (
            not found[ends - 1].any()
            and (unchecked == RdfFormat.N_QUADS or not has_graph.any())
            and _are_in_place(rows, has_graph)
            and _are_canonical(new, kinds)
        ):
            for term in new:
                del places[term]
            return False
        self._waiting.append(Batch(rows, self._first, terms))
        self._first += len(new)
        self._statements += len(ends)
        self._bytes += len(terms)
        if self._statements >= _BATCH or self._bytes >= _MOST_BYTES:
            self._flush()
        return True

    def _flush(self) -> None:
        if self._waiting:
            rows, firsts, terms = zip(*self._waiting, strict=True)
            self._deliver(Batch(np.hstack(rows), firsts[0], b"".join(terms)))
        self._waiting, self._statements, self._bytes = [], 0, 0


def words_of(lines: bytes) -> tuple[list[bytes], NDArray[np.bool_]] | None:
    """The terms and the stop of each line, and which lines name a graph.

    In canonical N-Quads only an object can hold a space, and nothing holds a control character.
    """
    if not lines.endswith(b"\n"):
        return None
    text = np.frombuffer(lines, np.uint8).copy()
    gaps = np.flatnonzero(text <= _SPACE)
    ends = np.flatnonzero(text[gaps] != _SPACE)
    firsts = np.concatenate(([0], ends[:-1] + 1))
    if (ends - firsts).min() < 3 or (text[gaps[ends]] != _NEWLINE).any():
        return None
    last_words, stops = gaps[ends - 2] + 1, gaps[ends - 1]
    # The last word is a graph if it follows the object. That of a literal holds a quote, and that
    # of a triple term begins with a bracket.
    has_graph = (ends - firsts > 3) & (text[last_words] != ord(")"))
    if has_graph.any():
        quotes = np.flatnonzero(text == _QUOTE)
        has_graph &= quotes.searchsorted(last_words) == quotes.searchsorted(stops)
    for cuts in (gaps[firsts], gaps[firsts + 1], stops, last_words[has_graph] - 1):
        text[cuts] = _NEWLINE
    return bytes(text.data[:-1]).split(b"\n"), has_graph


def _kinds(terms: bytes) -> Numbers:
    text = np.frombuffer(b"\n" + terms + b"\n", np.uint8)
    starts = np.flatnonzero(text == _NEWLINE)[:-2] + 1
    is_triple = (text[starts] == ord("<")) & (text[starts + 1] == ord("<"))
    return np.where(is_triple, Kind.TRIPLE.value, _KIND_OF_FIRST_BYTE[text[starts]])


def _are_in_place(rows: Numbers, has_graph: NDArray[np.bool_]) -> bool:
    subjects, predicates, _, graphs = rows
    return bool(
        rows[:3].min() > DEFAULT_GRAPH
        and ((graphs > DEFAULT_GRAPH) == has_graph).all()
        and max(subjects.max(), graphs.max()) < Kind.TRIPLE
        and predicates.max() < Kind.BLANK
    )


def _are_canonical(terms: list[bytes], kinds: Numbers) -> bool:
    """Whether each is one term, as the parser would write it again."""
    iris = list(compress(terms, (kinds == Kind.IRI.value).tolist()))
    others = b"\n".join([b"", *compress(terms, (kinds != Kind.IRI.value).tolist())])
    if b"(" in others and b"<<(" in others:  # whose depth has a limit
        return False
    # A plain text cannot be at fault, so literals that differ in nothing else are parsed as one.
    unlike = set(_PLAIN_TEXT.sub(b'\n""', others).split(b"\n")[1:])
    lines = b"".join([b"<x:> <x:> %b .\n" % term for term in unlike])
    try:
        bare = b"\n".join([b">", *iris, b"<"]).decode().split(">\n<")
        return (bare[0], len(list(map(NamedNode, bare[1:-1]))), bare[-1]) == (
            "",
            len(iris),
            "",
        ) and serialize(parse(lines, RdfFormat.N_TRIPLES), format=RdfFormat.N_TRIPLES) == lines
    except (SyntaxError, ValueError):
        return False
