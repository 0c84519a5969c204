"""What the position finders of all syntaxes share.

A finder knows a statement by its text in N-Triples, without the final dot: comparing strings is
several times cheaper than making terms.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from pyoxigraph import DefaultGraph, Quad

from semantica_conformance.results.locations import Location

WIDEST = 240
_MOST_LINES = 6
_LEAD = 40
_LONE_RETURN = re.compile(r"\r(?!\n)")
Span = tuple[int, int]


class Placed(NamedTuple):
    statement: str
    graph: str
    """Empty for the default graph."""
    location: Location


class Wanted:
    """With `blanks`, every statement that has a blank node is wanted too."""

    def __init__(self, statements: set[str], owned: Iterable[str] = (), *, blanks: bool) -> None:
        self.statements, self._owned, self.blanks = statements, owned, blanks

    @cached_property
    def subjects(self) -> set[str]:
        """A finder may pass over what is said of other subjects, and of their `[ ]` nodes."""
        return {statement.partition(" ")[0] for statement in chain(self.statements, self._owned)}

    def __contains__(self, statement: str) -> bool:
        return statement in self.statements or (self.blanks and "_:" in statement)


def with_newlines(text: str) -> str:
    """The text, of the same length, with a line feed at the end of every line."""
    return _LONE_RETURN.sub("\n", text) if "\r" in text else text


class Text:
    """Part of a file, which begins at this line and column."""

    def __init__(self, file: str, text: str, line: int = 1, column: int = 1) -> None:
        self._file, self._line = file, line
        self._lines = with_newlines(text).split("\n")
        self._starts = [1 - column, *accumulate(map((1).__add__, map(len, self._lines)))]
        self._lines[0] = " " * (column - 1) + self._lines[0]

    def position(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        return self._line + index, offset - self._starts[index] + 1

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - self._line] + column - 1

    def location(self, start: int, end: int, heading: int | None = None) -> Location:
        """`heading` is the offset of the subject."""
        starts, number = self._starts, self._line
        first = bisect_right(starts, start) - 1
        last = first if end < starts[first + 1] else bisect_right(starts, end) - 1
        begins = starts[first]
        skipped, text = self._shown(first, start)
        for index in range(first + 1, min(last + 1, first + _MOST_LINES)) if last > first else ():
            text += "\n" + self._shown(index, starts[index])[1]
        above = None
        if heading is not None and heading < begins:
            index = bisect_right(starts, heading) - 1
            above = number + index, self._shown(index, heading)[1]
        ends = number + last, end - starts[last] + 1
        return Location(
            self._file, number + first, start - begins + 1, *ends, text, skipped + 1, above
        )

    def _shown(self, index: int, offset: int) -> tuple[int, str]:
        """How much of the line is passed over to show the offset, and what is shown."""
        if len(line := self._lines[index]) <= WIDEST:
            return 0, line.rstrip("\r")
        skipped = max(offset - self._starts[index] - _LEAD, 0)
        return skipped, line[skipped : skipped + WIDEST].rstrip("\r")


def placed(quads: Iterable[tuple[Quad, Span]], text: Text, wanted: Wanted) -> Iterator[Placed]:
    for quad, span in quads:
        if (statement := str(quad.triple)) in wanted:
            yield Placed(statement, graph_of(quad), text.location(*span))


def graph_of(quad: Quad) -> str:
    return "" if type(graph := quad.graph_name) is DefaultGraph else str(graph)
