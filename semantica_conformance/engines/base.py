"""The one interface through which files, stores and endpoints are asked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, RdfFormat, Triple

from semantica_conformance.engines.scope import Graphs, Scope
from semantica_conformance.engines.workers import workers
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.naming import unlabelled
from semantica_conformance.rdf.terms import GraphName, Row, Term
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.sparql.tree import Select

if TYPE_CHECKING:
    from semantica_conformance.engines.sql.numbered import Numbered


class NotAtHand(IncompleteAnswer):
    """The statements are held elsewhere, and can be reached only by queries."""


class ChangedTimes(NamedTuple):
    """What a store is known to do to times as it loads them."""

    store: str
    how: str
    cuts_clock_readings: bool = False
    """Whether it keeps less than the microseconds that common clocks give."""


class Selection(NamedTuple):
    """The statements of a scope that have one of the properties, or give one of the classes."""

    scope: Scope
    properties: Set[Term]
    classes: Set[Term]
    """A blank node among them stands for every class that is one."""


class Cut(NamedTuple):
    """Which solutions to fetch, where there may be too many."""

    keys: Sequence[str]
    """The solutions that agree on these variables count as one."""
    by: Sequence[str]
    """Some of the keys. Their terms, as N-Triples writes them, put the solutions in order."""
    most: int


class Engine(ABC):
    """Holds or reaches some statements, and hides all that differs between stores.

    Its methods are safe to call from any thread. An answer is whole, or `IncompleteAnswer` is
    raised. Blank nodes can be compared within one answer, or one `ask_as_one`.
    """

    name: str
    prefixes: Mapping[str, str]
    """The user's own prefixes, for writing findings."""
    as_written: bool = False
    """Whether trees see literals as they were written, and not as a store rewrote them."""
    literal_kinds: set[tuple[NamedNode, NamedNode]] | None = None
    """Each property that has literals, with their datatype, if that is known."""
    spills: bool = False
    """Whether it may hold more than fits in memory."""

    @abstractmethod
    def ask(self, query: Select, scope: Scope, *, vetted: bool = True) -> list[Row]:
        """The solutions in that scope. With `scope.each`, they also bind ?graph.

        A query is `vetted` if the toolkit ships it, and so has tried it on every store.
        """

    def matches(self, query: Select, scope: Scope, *, vetted: bool = True) -> bool:
        """Whether it is worth asking: false only if there is no solution."""
        return bool(self.ask(replace(query, limit=1), scope, vetted=vetted))

    def trace(
        self, query: Select, traced: Select, scope: Scope, *, vetted: bool = True
    ) -> list[Row]:
        """The solutions of `traced`, which are those of `query` with their witnesses."""
        return self.ask(traced, scope, vetted=vetted)

    def trace_first(
        self, query: Select, traced: Select, scope: Scope, cut: Cut, *, vetted: bool = True
    ) -> tuple[list[Row], int]:
        """As `trace`, for the first values of `cut.by` only, and the count of them all."""

        def place(row: Row) -> tuple[str, ...]:
            terms = (row.get(name, "") for name in cut.by)
            return tuple(f"<<( {t} )>>" if type(t) is Triple else str(t) for t in terms)

        rows = self.trace(query, traced, scope, vetted=vetted)
        total = len({tuple(map(row.get, cut.keys)) for row in rows})
        if total <= cut.most:
            return rows, total
        first = set(sorted(set(map(place, rows)))[: cut.most])
        return [row for row in rows if place(row) in first], total

    def numbered(self) -> "Numbered | None":
        """What gives answers as arrays, if the engine numbers its terms."""
        return None

    def ask_as_one(self, queries: Sequence[Select], scope: Scope) -> list[list[Row]]:
        """Answers whose blank nodes can be compared with each other."""
        return [self.ask(query, scope) for query in queries]

    def comparable(self, answers: Sequence[Sequence[Row]]) -> bool:
        """Whether these answers, though asked apart, are as `ask_as_one` would give them."""
        return True

    @abstractmethod
    def select(self, query: str, *, default_graphs: Sequence[GraphName] | None = None) -> list[Row]:
        """For SPARQL that is no tree. `default_graphs` merge into its default graph."""

    def for_deep_queries(self, graph: GraphName | None) -> "Engine":
        """What to give a `select` on this graph whose subqueries nest many levels deep."""
        return self

    @abstractmethod
    def opened(
        self, named: Sequence[GraphName], *, default: bool
    ) -> AbstractContextManager[Callable[[str], list[Row]]]:
        """A `select` for users' SPARQL: it sees these graphs as one, and literals by value."""

    @abstractmethod
    def graphs(self) -> Graphs: ...

    def surveyed(self) -> Graphs:
        """What `graphs` last said, if asking again would be costly."""
        return self.graphs()

    def fingerprint(self, graphs: Sequence[NamedNode] = ()) -> Hashable:
        """A value that differs between two calls if the data changed in between."""
        return None

    @abstractmethod
    def statements(
        self, chosen: Sequence[str] = (), everywhere: Sequence[str] = ()
    ) -> Iterator[Quad]:
        """All statements, or at least those in the `chosen` graphs and, from the other graphs,
        those whose property or class begins as one in `everywhere`."""

    def copy(self, *selections: Selection) -> list[list[Quad]]:
        """The statements of each selection, whose blank nodes can be compared with each other."""
        return [
            sorted(self._selected(each), key=unlabelled) if each.properties or each.classes else []
            for each in selections
        ]

    @property
    def keeps_labels(self) -> bool:
        """Whether blank nodes can be compared across all answers."""
        return True

    def _selected(self, selection: Selection) -> Iterator[Quad]:
        scope, properties, classes = selection
        has_blank = BlankNode in map(type, classes)
        for quad in self._having(properties | {RDF.type} if classes else properties):
            if scope.reads(quad.graph_name) and (
                quad.predicate in properties
                or quad.object in classes
                or (has_blank and type(quad.object) is BlankNode)
            ):
                yield quad

    def _having(self, properties: Set[Term]) -> Iterator[Quad]:
        return (quad for quad in self.statements() if quad.predicate in properties)

    def matching(
        self,
        subject: NamedNode | BlankNode | None = None,
        value: Term | None = None,
        graph: GraphName | DefaultGraph | None = None,
    ) -> Iterator[Quad]:
        """The statements with this subject, object and graph, looked up without a query."""
        raise NotAtHand(f"{self.name} is not held here")

    def around(self, nodes: Set[NamedNode | BlankNode]) -> Iterator[Quad]:
        """What `matching` finds with any of these as subject or object, once."""
        for node in nodes:
            yield from self.matching(node)
            yield from (quad for quad in self.matching(None, node) if quad.subject not in nodes)

    def merged(self, named: Sequence[GraphName], *, default: bool) -> Iterator[Quad]:
        """What `matching` finds in these graphs, all in the default graph."""
        for graph in (*named, *[DefaultGraph()] * default):
            for quad in self.matching(graph=graph):
                yield Quad(quad.subject, quad.predicate, quad.object)

    def datatypes(self) -> set[NamedNode] | None:
        """Those with which its literals were written, unless that is past telling."""
        return None

    def keeps(self, datatype: NamedNode) -> bool:
        """Whether trees can tell the datatype from the one that it is derived from."""
        return True

    def changed_times(self) -> ChangedTimes | None:
        return None

    def matches_bytes(self) -> bool:
        """Whether REGEX matches UTF-8 bytes and not characters."""
        return False

    def workers(self) -> AbstractContextManager[Executor]:
        """Where to run the work that asks this engine."""
        return workers()


class Writable(Engine):
    """Holds its statements itself, and can take more."""

    bundles: Set[GraphName] = frozenset()

    @abstractmethod
    def add(self, quads: Iterable[Quad]) -> None: ...

    def skim(self, lines: bytes, syntax: RdfFormat) -> bool:
        """The `Skim` for the reader of the quads that are being added."""
        return False
