"""A source held in an embedded Oxigraph store."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad, QuerySolutions, Store

from semantica_conformance.engines.base import GraphName, Graphs, Row, Term
from semantica_conformance.engines.literals import disguised_datatype, reveal

_BATCH = 5000


class EmbeddedSource:
    def __init__(
        self,
        store: Store | None = None,
        *,
        name: str = "graph",
        prefixes: Mapping[str, str] | None = None,
        as_written: bool = False,
        only_graph: GraphName | DefaultGraph | None = None,
    ) -> None:
        """With `only_graph`, that graph of the store is the default graph, and no other shows."""
        self._only_graph = only_graph
        self.store = Store() if store is None else store
        self.name = name
        self.prefixes: Mapping[str, str] = prefixes or {}
        self.bundles: Set[GraphName] = frozenset()
        self.as_written = as_written
        self.literal_kinds: set[tuple[NamedNode, NamedNode]] | None = (
            set() if store is None and as_written else None
        )
        """Each property that has literals, with their datatype, if `add` has seen every quad."""

    def add(self, quads: Iterable[Quad]) -> None:
        """Store quads. The store indexes one batch while the next is being read."""
        stream = disguised(quads, self.literal_kinds) if self.as_written else iter(quads)
        with ThreadPoolExecutor(1) as indexer:
            batch = list(islice(stream, _BATCH))
            while len(batch) == _BATCH:
                indexing = indexer.submit(self.store.extend, batch)
                batch = list(islice(stream, _BATCH))
                indexing.result()
        self.store.extend(batch)

    def matching(
        self,
        subject: NamedNode | BlankNode | None = None,
        value: Term | None = None,
        graph: GraphName | DefaultGraph | None = None,
    ) -> Iterator[Quad]:
        """The quads with this subject, object and graph, with their literals undisguised."""
        for quad in self.store.quads_for_pattern(subject, None, value, self._only_graph or graph):
            found = quad.object
            if self._only_graph or (self.as_written and type(found) is Literal):
                found = reveal(found) if type(found) is Literal else found
                home = DefaultGraph() if self._only_graph else quad.graph_name
                yield Quad(quad.subject, quad.predicate, found, home)
            else:
                yield quad

    def quads(self) -> Iterator[Quad]:
        return self.matching()

    def graphs(self) -> Graphs:
        def filled(graph: GraphName | DefaultGraph) -> bool:
            return next(self.matching(graph=graph), None) is not None

        named = () if self._only_graph else tuple(filter(filled, self.store.named_graphs()))
        return Graphs(named, filled(DefaultGraph()), self.bundles)

    def fingerprint(self, graphs: Sequence[NamedNode] = ()) -> Hashable:
        return None

    def select(self, query: str, *, default_graphs: Sequence[GraphName] | None = None) -> list[Row]:
        if self._only_graph:
            solutions = self.store.query(query, default_graph=self._only_graph, named_graphs=[])
        elif default_graphs is None:
            solutions = self.store.query(query)
        else:
            solutions = self.store.query(query, default_graph=list(default_graphs))
        assert isinstance(solutions, QuerySolutions)
        names = [variable.value for variable in solutions.variables]
        return [
            {
                name: reveal(term) if type(term) is Literal else term
                for name, term in zip(names, solution, strict=True)
                if term is not None
            }
            for solution in solutions
        ]


def disguised(
    quads: Iterable[Quad], kinds: set[tuple[NamedNode, NamedNode]] | None = None
) -> Iterator[Quad]:
    """The quads with their literals disguised, noting in `kinds` the property and datatype."""
    note = (set() if kinds is None else kinds).add
    for quad in quads:
        value = quad.object
        if type(value) is Literal:
            predicate, datatype = quad.predicate, value.datatype
            note((predicate, datatype))
            if stand_in := disguised_datatype(datatype):
                value, graph = Literal(value.value, datatype=stand_in), quad.graph_name
                # Passing a DefaultGraph doubles the cost of making a Quad.
                named = None if type(graph) is DefaultGraph else graph
                yield Quad(quad.subject, predicate, value, named)
                continue
        yield quad
