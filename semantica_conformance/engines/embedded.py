"""The engine that holds statements in an embedded Oxigraph store."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import chain, islice

from pyoxigraph import (
    BlankNode,
    DefaultGraph,
    Literal,
    NamedNode,
    Quad,
    QuerySolutions,
    Store,
    Triple,
)

from semantica_conformance.engines.base import Writable
from semantica_conformance.engines.literals import (
    HOLDERS,
    DisguisedSpelling,
    disguise,
    disguised_datatype,
    reveal,
)
from semantica_conformance.engines.scope import Graphs, Scope
from semantica_conformance.engines.scoping import scoped
from semantica_conformance.engines.spelling import Spelling
from semantica_conformance.engines.workers import workers
from semantica_conformance.rdf.lexical import FOLDED_INTO
from semantica_conformance.rdf.terms import GraphName, Row, Term
from semantica_conformance.sparql.printer import printed
from semantica_conformance.sparql.tree import Select

MAX_COPIED_IN_MEMORY = 3_000_000
"""A larger graph is copied to a temporary folder."""

_BATCH = 5000
_FEW_STATEMENTS = 500


class EmbeddedSource(Writable):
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
        self.prefixes = prefixes or {}
        self.as_written = as_written
        self.literal_kinds = set() if store is None and as_written else None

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
        return self._revealed(
            self.store.quads_for_pattern(subject, None, value, self._only_graph or graph)
        )

    def _having(self, properties: Set[Term]) -> Iterator[Quad]:
        for each in sorted((p for p in properties if type(p) is NamedNode), key=str):
            yield from self._revealed(
                self.store.quads_for_pattern(None, each, None, self._only_graph)
            )

    def _revealed(self, quads: Iterable[Quad]) -> Iterator[Quad]:
        for quad in quads:
            found = quad.object
            if self._only_graph or (self.as_written and type(found) in HOLDERS):
                found = reveal(found) if type(found) in HOLDERS else found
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

    def statements(
        self, chosen: Sequence[str] = (), everywhere: Sequence[str] = ()
    ) -> Iterator[Quad]:
        return self.matching()

    def datatypes(self) -> set[NamedNode] | None:
        if not self.as_written:
            return None
        if self.literal_kinds is not None:
            return {datatype for _, datatype in self.literal_kinds}
        return {quad.object.datatype for quad in self.quads() if type(quad.object) is Literal}

    def keeps(self, datatype: NamedNode) -> bool:
        return self.as_written or datatype not in FOLDED_INTO

    def workers(self) -> AbstractContextManager[Executor]:
        """For a few statements, threads cost more than they save."""
        return workers(side_by_side=any(islice(self.quads(), _FEW_STATEMENTS, None)))

    def ask(self, query: Select, scope: Scope, *, vetted: bool = True) -> list[Row]:
        spelt = (DisguisedSpelling() if self.as_written else Spelling()).spelt(query)
        if isinstance(scope.graph, BlankNode):  # which no query can name
            return self.select(printed(spelt), default_graphs=[scope.graph])
        return self.select(printed(scoped(spelt, scope)))

    def opened(
        self, named: Sequence[GraphName], *, default: bool
    ) -> AbstractContextManager[Callable[[str], list[Row]]]:
        # Oxigraph would count a statement once for each of the merged graphs that holds it.
        if not self.as_written and len(named) + default <= 1:
            return nullcontext(partial(self.select, default_graphs=None if default else named))
        return opened_copy(self.merged(named, default=default))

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
                name: reveal(term) if type(term) in HOLDERS else term
                for name, term in zip(names, solution, strict=True)
                if term is not None
            }
            for solution in solutions
        ]


@contextmanager
def copy_of(quads: Iterator[Quad], *, as_written: bool) -> Iterator[EmbeddedSource]:
    """In memory or, if there are too many, in a temporary folder."""
    copy = EmbeddedSource(as_written=as_written)
    copy.add(islice(quads, MAX_COPIED_IN_MEMORY))
    if (more := next(quads, None)) is None:
        yield copy
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        held, copy.store, rest = copy.store, Store(folder), chain([more], quads)
        copy.store.bulk_extend(
            chain(held, disguised(rest, copy.literal_kinds) if as_written else rest)
        )
        del held
        yield copy
        del copy.store  # closes its files before their folder is removed


@contextmanager
def opened_copy(quads: Iterator[Quad]) -> Iterator[Callable[[str], list[Row]]]:
    """As `Engine.opened`."""
    with copy_of(quads, as_written=False) as copy:
        yield copy.select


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
        elif type(value) is Triple:
            quad = Quad(quad.subject, quad.predicate, disguise(value), quad.graph_name)
        yield quad
