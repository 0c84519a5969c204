"""Gives each graph in scope to SPARQL that users wrote, as an ordinary default graph."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryDirectory

from pyoxigraph import DefaultGraph, Quad, Store

from semantica_conformance.checks.scope import Scope
from semantica_conformance.engines.base import GraphName, Graphs, Row, Source
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import IncompleteAnswer

MAX_COPIED_IN_MEMORY = 3_000_000
"""A larger graph is copied to a temporary folder."""


@dataclass(frozen=True)
class DataGraph:
    """What is judged as one: a graph, or the merge of several."""

    name: GraphName | None
    named: tuple[GraphName, ...]
    default: bool = False

    def quads(self, source: EmbeddedSource) -> Iterator[Quad]:
        """Its statements as written, all in the default graph."""
        for graph in (*self.named, *[DefaultGraph()] * self.default):
            for quad in source.matching(graph=graph):
                yield Quad(quad.subject, quad.predicate, quad.object)

    @contextmanager
    def opened(self, source: Source, graphs: Graphs) -> Iterator[Callable[[str], list[Row]]]:
        """A function that answers a SELECT about this graph, with literals held by value."""
        is_merge = len(self.named) + self.default > 1
        # Oxigraph would count a statement once for each of the merged graphs that holds it.
        if isinstance(source, EmbeddedSource) and (source.as_written or is_merge):
            with ExitStack() as stack:
                copy = EmbeddedSource(self._copy(source, stack))
                yield copy.select
                del copy.store  # closes its files before their folder is removed
        else:
            yield partial(self._select, source, graphs)

    def _copy(self, source: EmbeddedSource, stack: ExitStack) -> Store:
        quads, store = self.quads(source), Store()
        EmbeddedSource(store).add(islice(quads, MAX_COPIED_IN_MEMORY))
        if (more := next(quads, None)) is None:
            return store
        on_disk = Store(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        on_disk.bulk_extend(chain(store, [more], quads))
        return on_disk

    def _select(self, source: Source, graphs: Graphs, query: str) -> list[Row]:
        if not self.default:
            return source.select(query, default_graphs=self.named)
        in_default = (*graphs.named, *graphs.system) if graphs.default_is_union else ()
        if set(self.named) != set(in_default):
            raise IncompleteAnswer(
                "the SPARQL protocol cannot merge an endpoint's default graph with its named "
                "graphs, or part it from them. Choose the graphs with --graph"
            )
        return source.select(query)


def data_graphs(graphs: Graphs, scopes: Sequence[Scope]) -> Iterator[DataGraph]:
    for scope in scopes:
        if scope.each:
            yield from (DataGraph(graph, (graph,)) for graph in graphs.named)
        else:
            named = graphs.named if scope.all_named else scope.listed
            yield DataGraph(scope.graph, named, scope.default)
