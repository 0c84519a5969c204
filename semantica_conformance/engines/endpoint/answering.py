"""Answers trees at an endpoint: by its store where that is safe, and otherwise on a copy."""

import threading
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from pyoxigraph import Literal, NamedNode, Quad, Variable

from semantica_conformance.engines.base import ChangedTimes, Engine, Selection
from semantica_conformance.engines.endpoint import times
from semantica_conformance.engines.endpoint.copying import (
    Copier,
    download,
    properties_read,
    selected,
)
from semantica_conformance.engines.endpoint.dialect import Dialect, Question, known_dialects
from semantica_conformance.engines.endpoint.paging import QueryRefused
from semantica_conformance.engines.scope import Graphs, Scope
from semantica_conformance.engines.scoping import GRAPH, scoped
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.terms import GraphName, Row, Term, has_blank_nodes
from semantica_conformance.rdf.vocabulary import XSD
from semantica_conformance.sparql.printer import printed
from semantica_conformance.sparql.tree import Bind, Group, Select, call, group, union

_MOST_ROWS_TO_TRACE = 2000
_PART = Variable("_part")


class RemoteEngine(Engine):
    """All but the protocol."""

    def __init__(self) -> None:
        self._dialect: Dialect | None = None
        self._graphs: Graphs | None = None
        self._copiers: dict[tuple[Scope, bool], Copier] = {}
        self._kinds_of_time: dict[tuple[Scope, NamedNode], set[str]] = {}
        self._learning = threading.RLock()

    @property
    @abstractmethod
    def dialect(self) -> Dialect: ...

    def graphs(self) -> Graphs:
        """Also forgets what was learnt of the data, which may have changed."""
        sizes = self.dialect.graph_sizes()
        if type(self.dialect) is Dialect:  # a proxy may have hidden its name
            owners = (each for each in known_dialects(self) if each.owns(list(sizes)))
            self._dialect = next(owners, self.dialect)
        self._copiers, self._kinds_of_time = {}, {}
        self._graphs = self.dialect.graphs(sizes)
        return self._graphs

    def surveyed(self) -> Graphs:
        return self._graphs or self.graphs()

    def ask(self, query: Select, scope: Scope, *, vetted: bool = True) -> list[Row]:
        return self.trace(query, query, scope, vetted=vetted)

    def trace(
        self, query: Select, traced: Select, scope: Scope, *, vetted: bool = True
    ) -> list[Row]:
        question = self._question(traced, scope, vetted)
        try:
            if self._can_ask(question):
                return self._asked(question)
            if query is not traced and self.dialect.keeps_labels and vetted:
                plain = self._question(query, scope, vetted)
                if self._can_ask(plain) and (rows := self._nearby(plain, traced)) is not None:
                    return rows
        except QueryRefused:
            if not self.dialect.may_copy_if_refused(question):
                raise
        return self._copier(question).whole(properties_read(traced)).ask(traced, scope.copied())

    def ask_as_one(self, queries: Sequence[Select], scope: Scope) -> list[list[Row]]:
        """From one response, because a server may relabel blank nodes in each."""
        if self.dialect.keeps_labels or not queries:
            return super().ask_as_one(queries, scope)
        parts = (Group((query, Bind(Literal(n), _PART))) for n, query in enumerate(queries))
        answers: list[list[Row]] = [[] for _ in queries]
        for row in self.ask(Select((), group(union(parts))), scope):
            answers[int(cast(Literal, row.pop(_PART.value)).value)].append(row)
        return answers

    def comparable(self, answers: Sequence[Sequence[Row]]) -> bool:
        return self.dialect.keeps_labels or sum(map(has_blank_nodes, answers)) < 2

    def for_deep_queries(self, graph: GraphName | None) -> Engine:
        """A copy: such a query takes some stores minutes, and crashes others."""
        scope = Scope(listed=(graph,)) if graph else Scope(default=True)
        return Copier(self.dialect, scope, vetted=False).whole(None)

    @contextmanager
    def opened(
        self, named: Sequence[GraphName], *, default: bool
    ) -> Iterator[Callable[[str], list[Row]]]:
        def select(query: str) -> list[Row]:
            graphs = self.surveyed()
            if default and graphs.default_name:
                return self.select(query, default_graphs=[*named, graphs.default_name])
            in_default = (*graphs.named, *graphs.system) if graphs.default_is_union else ()
            if default and set(named) != set(in_default):
                raise IncompleteAnswer(
                    "the SPARQL protocol cannot merge an endpoint's default graph with its named "
                    "graphs, or part it from them. Choose the graphs with --graph"
                )
            return self.select(query, default_graphs=None if default else named)

        yield select

    def statements(
        self, chosen: Sequence[str] = (), everywhere: Sequence[str] = ()
    ) -> Iterator[Quad]:
        self.graphs()  # which may change the dialect
        return download(self.dialect, chosen, everywhere)

    def copy(self, *selections: Selection) -> list[list[Quad]]:
        return selected(self.dialect, selections)

    @property
    def keeps_labels(self) -> bool:
        return self.dialect.keeps_labels

    def keeps(self, datatype: NamedNode) -> bool:
        text = "2000-01-01T00:00:00Z" if datatype == XSD.dateTimeStamp else "0"
        probe = Bind(call("DATATYPE", Literal(text, datatype=datatype)), Variable("datatype"))
        return self.select(printed(Select((probe,), Group(())))) == [{"datatype": datatype}]

    def changed_times(self) -> ChangedTimes | None:
        return self.dialect.changed_times

    def matches_bytes(self) -> bool:
        return self.dialect.matches_bytes

    def _question(self, query: Select, scope: Scope, vetted: bool) -> Question:
        spelling = self.dialect.spelling(scope)
        # Leaving system graphs out of each pattern can overflow a store's stack.
        is_harmless = scope.each and vetted and not scope.system_has_data
        placed = scoped(spelling.spelt(query), replace(scope, system=()) if is_harmless else scope)
        return Question(query, self.dialect.finished(placed), spelling, scope, vetted)

    def _asked(self, question: Question) -> list[Row]:
        rows = question.spelling.restored(self.select(printed(question.spelt)))
        if question.query.limit is not None or not question.scope.system:
            return rows  # a row from a system graph may have taken the place of a true one
        return [row for row in rows if row.get(GRAPH.value) not in question.scope.system]

    def _can_ask(self, question: Question) -> bool:
        return self.dialect.can_answer(question) and self._orders(question)

    def _orders(self, question: Question) -> bool:
        """Whether the store would put every two times that the query reads in their right order."""
        if not (properties := times.compared(question.query)):
            return True
        kinds: set[str] = set()
        with self._learning:
            if not (misjudged := self.dialect.misjudged_times) or None in properties:
                return not misjudged
            for each in filter(None, properties):
                if (key := (question.scope, each)) not in (known := self._kinds_of_time):
                    query = times.kinds_query(each, misjudged, self.dialect.kinds_of_time)
                    rows = self._asked(self._question(query, question.scope.merged(), vetted=True))
                    known[key] = times.kinds_in(rows)
                kinds |= known[key]
        return not times.include(kinds, misjudged)

    def _copier(self, question: Question) -> Copier:
        key = question.scope, question.vetted
        with self._learning:
            if key not in (copiers := self._copiers):
                copiers[key] = Copier(self.dialect, question.scope, vetted=question.vetted)
            return copiers[key]

    def _nearby(self, plain: Question, traced: Select) -> list[Row] | None:
        """The store's rows, with witnesses from the statements around them if those suffice."""
        rows = self._asked(plain)
        if not rows or len(rows) > _MOST_ROWS_TO_TRACE:
            return None if rows else []
        names = {name for row in rows for name in row}

        def solution(row: Row) -> tuple[Term | None, ...]:
            return tuple(map(row.get, names))

        copy = self._copier(plain).around(rows, properties_read(traced))
        wanted = set(map(solution, rows))
        # Other nodes have only some of their statements in the copy.
        kept = [row for row in copy.ask(traced, plain.scope.copied()) if solution(row) in wanted]
        return kept if set(map(solution, kept)) == wanted else None
