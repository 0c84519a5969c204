"""The types of terms, and of the answers that hold them."""

from collections.abc import Iterable
from typing import TypeAlias

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

Term: TypeAlias = NamedNode | BlankNode | Literal | Triple
GraphName: TypeAlias = NamedNode | BlankNode
Row: TypeAlias = dict[str, Term]
"""One solution of a SELECT. An unbound variable is absent."""


def has_blank_nodes(rows: Iterable[Row]) -> bool:
    return any(type(term) is BlankNode for row in rows for term in row.values())
