"""Turns statements into lines that a database splits without parsing."""

from collections.abc import Iterable

import numpy as np
from pyoxigraph import Quad, RdfFormat, serialize

_TAB, _NEWLINE, _SPACE, _QUOTE = b'\t\n "'


def n_quads(quads: Iterable[Quad]) -> bytes:
    return serialize(quads, format=RdfFormat.N_QUADS) or b""


def tabbed(lines: bytes) -> memoryview:
    """Canonical N-Quads as subject, predicate, object, and the graph with a final " ." or ".".

    Only an object can hold a space, and no term holds a tab or a line break.
    """
    text = np.frombuffer(lines, np.uint8).copy()
    gaps = np.flatnonzero(text <= _SPACE)
    ends = np.flatnonzero(text[gaps] == _NEWLINE)
    firsts = np.concatenate(([0], ends[:-1] + 1))
    last_words, stops = gaps[ends - 2] + 1, gaps[ends - 1]
    # The last word is a graph if it follows the object. That of a literal holds a quote, and that
    # of a triple term begins with a bracket.
    has_graph = (ends - firsts > 3) & (text[last_words] != ord(")"))
    if has_graph.any():
        quotes = np.flatnonzero(text == _QUOTE)
        has_graph &= quotes.searchsorted(last_words) == quotes.searchsorted(stops)
    text[gaps[firsts]] = text[gaps[firsts + 1]] = _TAB
    text[np.where(has_graph, last_words - 1, stops)] = _TAB
    return text.data
