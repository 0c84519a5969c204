"""Fetches statements from an endpoint: all of them, or those that a query reads."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Variable

from semantica_conformance.engines.base import Selection
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.endpoint.dialect import Dialect
from semantica_conformance.engines.endpoint.paging import number
from semantica_conformance.engines.scope import Scope, scopes
from semantica_conformance.engines.scoping import GRAPH, placed
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.progress import doing
from semantica_conformance.rdf.terms import GraphName, Row, Term
from semantica_conformance.rdf.vocabulary import RDF, SC
from semantica_conformance.sparql.passes import find, predicates
from semantica_conformance.sparql.printer import printed
from semantica_conformance.sparql.tree import (
    ANY_STATEMENT,
    Aggregate,
    Atom,
    Bind,
    Filter,
    Graph,
    Group,
    O,
    P,
    Part,
    Pattern,
    S,
    Select,
    call,
    group,
    union,
)

MOST_COPIED = 2_000_000
"""The most statements that one built-in check, or the reasoner, may fetch."""

_NODES_PER_QUERY = 500
_STATEMENT = Atom(S, P, O)

Properties = frozenset[Term] | None
"""None stands for all."""


def properties_read(query: Select) -> Properties:
    read = predicates(atom for atom in find(query, Atom) if atom != ANY_STATEMENT)
    named = frozenset(each for each in read if isinstance(each, NamedNode))
    return named if len(named) == len(read) else None


def download(dialect: Dialect, chosen: Sequence[str], everywhere: Sequence[str]) -> Iterator[Quad]:
    """From one answer, as a server may relabel blank nodes in each."""
    engine = dialect.engine
    doing(f"Downloading {engine.name}")
    graphs = engine.surveyed()
    listed = scopes(graphs, chosen, union=True)[0].listed
    branches: list[Pattern] = [Group((Graph(g, group(_STATEMENT)), Bind(g, GRAPH))) for g in listed]
    term = call("STR", call("IF", call("=", P, RDF.type), O, P))
    wanted = call("||", *(call("STRSTARTS", term, Literal(start)) for start in everywhere))
    for scope in scopes(graphs) or [Scope(default=True)] if everywhere or not listed else ():
        place = placed(_STATEMENT, replace(scope, system=()))
        branches.append(Group((place, Filter(wanted))) if listed else place)
    watched = cast(Sequence[NamedNode], listed)
    before = engine.fingerprint(watched)
    quads = _fetched(dialect, union(branches), by_graph=bool(graphs.named or listed))
    if engine.fingerprint(watched) != before:
        raise IncompleteAnswer(f"{engine.name} changed while it was being read")
    return (q for q in quads if q.graph_name in listed or q.graph_name not in graphs.system)


def selected(dialect: Dialect, selections: Sequence[Selection]) -> list[list[Quad]]:
    """From one answer, as a server may relabel blank nodes in each."""
    part, engine = Variable("_part"), dialect.engine
    answers: list[list[Quad]] = [[] for _ in selections]
    branches = [
        Group((placed(pattern, selection.scope), *constants, Bind(Literal(n), part)))
        for n, selection in enumerate(selections)
        for pattern, *constants in _patterns(selection)
    ]
    if not branches:
        return answers
    where = group(union(branches))
    if (size := _size(dialect, where)) > MOST_COPIED:
        raise IncompleteAnswer(
            f"the {size:,} statements that the axioms bear on are more than the "
            f"{MOST_COPIED:,} that may be fetched from an endpoint. Check an export of it"
        )
    doing(f"Fetching {size:,} statements that the axioms bear on")
    by_graph = any(selection.scope.each for selection in selections)
    columns: tuple[Variable | Bind, ...] = (
        part,
        *[GRAPH] * by_graph,
        S,
        P,
        O,
        *dialect.exact_columns,
    )
    for row in engine.select(printed(dialect.finished(Select(columns, where)))):
        n = number(row[part.value])
        answers[n].append(_quad(dialect, row, selections[n].scope.graph))
    return answers


def _patterns(selection: Selection) -> Iterator[tuple[Atom | Group] | tuple[Group, Bind]]:
    _, properties, classes = selection
    for some in _in_batches(properties):
        yield (Group((_STATEMENT, Filter(call("IN", P, *some)))),)
    tests = [call("IN", O, *some) for some in _in_batches(classes)]
    for test in tests + [call("ISBLANK", O)] * (BlankNode in map(type, classes)):
        yield Group((Atom(S, RDF.type, O), Filter(test))), Bind(RDF.type, P)


def _in_batches(terms: Iterable[Term]) -> Iterator[list[NamedNode]]:
    names = sorted((term for term in terms if isinstance(term, NamedNode)), key=str)
    return (names[n : n + _NODES_PER_QUERY] for n in range(0, len(names), _NODES_PER_QUERY))


def _size(dialect: Dialect, where: Group) -> int:
    counting = Select((Bind(Aggregate("COUNT", None), Variable("n")),), where)
    return sum(
        number(row.get("n")) for row in dialect.engine.select(printed(dialect.finished(counting)))
    )


class Copier:
    """Makes copies of one scope, which `scope.copied()` reads."""

    def __init__(self, dialect: Dialect, scope: Scope, *, vetted: bool) -> None:
        self._dialect, self._scope, self._vetted = dialect, scope, vetted
        self._whole = self._empty()
        self._copied: Properties = frozenset()
        self._lock = threading.Lock()

    def whole(self, properties: Properties) -> EmbeddedSource:
        """A copy that holds every statement with one of the properties."""
        with self._lock:
            held = self._copied
            if held is None or (properties is not None and properties <= held):
                return self._whole
            wanted = None if properties is None else held | properties
            if self._dialect.keeps_labels:
                self._whole.add(self._counted(properties and properties - held))
            else:  # blank nodes match only within one answer
                quads, self._whole = self._counted(wanted), self._empty()
                self._whole.add(quads)
            self._copied = wanted
            return self._whole

    def around(self, rows: Sequence[Row], properties: Properties) -> EmbeddedSource:
        """A copy of the statements that touch the rows' nodes, or are about their neighbours."""
        nodes = {term for row in rows for name, term in row.items() if name != GRAPH.value}
        graphs = sorted({row[GRAPH.value] for row in rows if GRAPH.value in row}, key=str)
        in_graphs = [Filter(call("IN", GRAPH, *graphs))] if graphs else []

        def touching(end: Variable, terms: Iterable[Term]) -> Iterator[Quad]:
            named = (self._dialect.named(t) if isinstance(t, BlankNode) else t for t in terms)
            for some in _in_batches(named):
                yield from self._quads(properties, Filter(call("IN", end, *some)), *in_graphs)

        near = [*touching(S, nodes), *touching(O, nodes)]
        neighbours = {end for quad in near for end in (quad.subject, quad.object)} - nodes
        copy = self._empty()
        copy.add([*near, *touching(S, neighbours)])
        return copy

    def _empty(self) -> EmbeddedSource:
        # Users' shapes were compiled for a store that rewrites literals.
        copy = EmbeddedSource(as_written=self._vetted)
        if self._scope.each and not self._vetted:
            # A graph with none of the statements can still lack what a listed node must have.
            named = self._dialect.engine.surveyed().named
            copy.add(Quad(BlankNode(), SC.inScope, BlankNode(), graph) for graph in named)
        return copy

    def _counted(self, properties: Properties) -> list[Quad]:
        where, name = group(placed(_having(properties), self._scope)), self._dialect.name
        size = _size(self._dialect, where)
        if size > MOST_COPIED and self._vetted:
            raise IncompleteAnswer(
                f"{name} cannot decide it, and the {size:,} statements that it reads are "
                f"more than the {MOST_COPIED:,} that may be fetched"
            )
        doing(f"Fetching {size:,} statements for a check that {name} cannot decide")
        return self._quads(properties)

    def _quads(self, properties: Properties, *tests: Filter) -> list[Quad]:
        scope = self._scope
        pattern = placed(_having(properties), scope)
        return _fetched(self._dialect, pattern, *tests, by_graph=scope.each, home=scope.graph)


def _having(properties: Properties) -> Atom | Group:
    if properties is None:
        return _STATEMENT
    return Group((_STATEMENT, Filter(call("IN", P, *sorted(properties, key=str)))))


def _fetched(
    dialect: Dialect, *where: Part, by_graph: bool, home: GraphName | None = None
) -> list[Quad]:
    columns: tuple[Variable | Bind, ...] = (*[GRAPH] * by_graph, S, P, O, *dialect.exact_columns)
    rows = dialect.engine.select(printed(dialect.finished(Select(columns, group(*where)))))
    return [_quad(dialect, row, home) for row in rows]


def _quad(dialect: Dialect, row: Row, home: GraphName | None) -> Quad:
    graph = cast(GraphName | None, row.get(GRAPH.value, home))
    return Quad(cast(NamedNode, row["s"]), cast(NamedNode, row["p"]), dialect.exact(row), graph)
