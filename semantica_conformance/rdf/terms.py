"""The types of terms, and of the answers that hold them."""

from typing import TypeAlias

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

Term: TypeAlias = NamedNode | BlankNode | Literal | Triple
GraphName: TypeAlias = NamedNode | BlankNode
Row: TypeAlias = dict[str, Term]
"""One solution of a SELECT. An unbound variable is absent."""
