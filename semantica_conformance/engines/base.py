"""The one interface through which files, stores and endpoints are asked."""

from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Protocol, TypeAlias, runtime_checkable

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

Term: TypeAlias = NamedNode | BlankNode | Literal | Triple
GraphName: TypeAlias = NamedNode | BlankNode
Row: TypeAlias = dict[str, Term]
"""One solution of a SELECT. An unbound variable is absent."""


@dataclass(frozen=True)
class Graphs:
    """Where a source keeps the user's data."""

    named: tuple[GraphName, ...]
    """The named graphs that hold triples, without the system graphs."""
    default: bool
    """Whether the default graph holds triples that no named graph holds."""
    bundles: Set[GraphName] = frozenset()
    """The graphs that the document's syntax makes bundles, as PROV-N does."""
    system: tuple[NamedNode, ...] = ()
    default_is_union: bool = False
    default_name: NamedNode | None = None
    """The name by which to reach a default graph that the store hides behind the union."""
    on_virtuoso: bool = False
    """Virtuoso needs its queries spelt with care: see `checks.compacting`."""
    remote: bool = False
    """Whether queries may meet an engine other than the embedded one."""


@runtime_checkable
class Source(Protocol):
    name: str
    prefixes: Mapping[str, str]
    """The user's own prefixes, for writing findings."""
    as_written: bool
    """Whether typed literals are held in the disguise of `engines.literals`."""

    def select(self, query: str, *, default_graphs: Sequence[GraphName] | None = None) -> list[Row]:
        """Every solution of a SELECT, or `IncompleteAnswer`. Safe to call from any thread.

        Blank nodes can be compared only within one answer. Literals come back undisguised.
        With `default_graphs`, their merge is the query's default graph.
        """

    def graphs(self) -> Graphs: ...

    def fingerprint(self, graphs: Sequence[NamedNode] = ()) -> Hashable:
        """A value that differs between two calls if the data changed in between."""
