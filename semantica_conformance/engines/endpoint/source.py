"""A source that is asked over the SPARQL 1.1 Protocol. It sends nothing but SELECTs."""

import threading
from collections.abc import Hashable, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from itertools import chain

from pyoxigraph import NamedNode

from semantica_conformance.engines.endpoint.answering import RemoteEngine
from semantica_conformance.engines.endpoint.dialect import Dialect, known_dialects
from semantica_conformance.engines.endpoint.fingerprint import take_fingerprint
from semantica_conformance.engines.endpoint.http import (
    Connection,
    EndpointError,
    Parameters,
    RequestFailed,
)
from semantica_conformance.engines.endpoint.paging import Pager, QueryRefused, proven_rows
from semantica_conformance.engines.endpoint.results import Page, read_page
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.endpoint.wire import Traffic
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.terms import GraphName, Row
from semantica_conformance.rdf.vocabulary import SC

GREETING = "SELECT (1 < 2 AS ?less) WHERE {}"
_DIGITS = "{ 0 1 2 3 4 5 6 7 8 9 }"
_A_THOUSAND_EMPTY_ROWS = (
    f"SELECT ?none WHERE {{ VALUES ?a {_DIGITS} VALUES ?b {_DIGITS} VALUES ?c {_DIGITS} }}"
)


class EndpointSource(RemoteEngine):
    def __init__(self, endpoint: Endpoint | str, *, inferred: bool = False) -> None:
        """What the store infers is left out where it can be, unless `inferred` asks for it."""
        super().__init__()
        self._inferred = inferred
        if isinstance(endpoint, str):
            endpoint = Endpoint.from_environment(endpoint)
        self.name = endpoint.name
        self.prefixes: Mapping[str, str] = {}
        self._connection = Connection(endpoint)
        self._failure: EndpointError | None = None
        self._lock = threading.Lock()
        self._most_rows: int | None = None
        self._turn = threading.Lock()
        self._greeting = threading.RLock()

    @property
    def traffic(self) -> Traffic:
        return self._connection.traffic

    @property
    def dialect(self) -> Dialect:
        with self._greeting:
            if self._dialect is None:
                self._dialect = self._recognised()
            return self._dialect

    def _recognised(self) -> Dialect:
        greeting, known = self._page(GREETING, ()), known_dialects(self)
        signed = (d for d in known if d.signature and self._has_row(d.signature))
        return next(chain((d for d in known if d.greets(greeting)), signed), Dialect(self))

    def _has_row(self, query: str) -> bool:
        return bool(proven_rows(partial(self._page, parameters=()), query))

    def fingerprint(self, graphs: Sequence[NamedNode] = ()) -> Hashable:
        return take_fingerprint(self, graphs, has_graphs=self.dialect.has_graphs)

    def select(self, query: str, *, default_graphs: Sequence[GraphName] | None = None) -> list[Row]:
        if not all(isinstance(graph, NamedNode) for graph in default_graphs or ()):
            raise IncompleteAnswer("an endpoint cannot be asked for a graph named by a blank node")
        dataset = [] if default_graphs is None else default_graphs or [SC["no-graph"]]
        parameters = [("default-graph-uri", graph.value) for graph in dataset]
        if self.dialect.stated_only and not self._inferred:
            parameters.append(self.dialect.stated_only)
        ask = partial(self._ask, parameters=parameters)
        if self.dialect.proves_completion:
            return proven_rows(ask, query, sort=not self.dialect.streams_unions)
        first = ask(query)
        if first.capped or self._could_be_capped(len(first.rows)):
            return Pager(ask, query, first).rows()
        return first.rows

    def _could_be_capped(self, rows: int) -> bool:
        """An answer with fewer rows than another is below any cap, and needs no COUNT."""
        if not rows:
            return False
        with self._lock:
            if self._most_rows is None:
                self._most_rows = 0
                with suppress(IncompleteAnswer):
                    self._most_rows = len(self._ask(_A_THOUSAND_EMPTY_ROWS).rows)
            self._most_rows = max(self._most_rows, rows)
            return rows == self._most_rows

    def _ask(self, query: str, parameters: Parameters = ()) -> Page:
        with self._turn if self.dialect.takes_turns else nullcontext():
            return self._page(query, parameters)

    def _page(self, query: str, parameters: Parameters) -> Page:
        if self._failure:  # queries that are still queued need not wait for a dead server
            raise self._failure
        try:
            return read_page(self._connection.query(query, parameters), self._connection)
        except EndpointError as error:
            if isinstance(error, RequestFailed) and query != GREETING and self._is_alive():
                raise QueryRefused(f"the endpoint {error.cause}") from None
            self._failure = error
            raise

    def _is_alive(self) -> bool:
        try:
            return bool(read_page(self._connection.query(GREETING, retry=False), self._connection))
        except (EndpointError, IncompleteAnswer):
            return False
