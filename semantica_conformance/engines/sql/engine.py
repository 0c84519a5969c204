"""What every SQL engine shares: it asks compiled trees, and turns numbers back into terms."""

import logging
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

import numpy as np
from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad, Variable

from semantica_conformance.engines.base import Cut, Engine
from semantica_conformance.engines.embedded import copy_of, opened_copy
from semantica_conformance.engines.scope import Graphs, Scope
from semantica_conformance.engines.sql import instants
from semantica_conformance.engines.sql.compiler import Compiled, Facts, compiled
from semantica_conformance.engines.sql.dialect import Dialect
from semantica_conformance.engines.sql.layout import (
    ABSENT,
    DEFAULT_GRAPH,
    KINDS,
    Kind,
    parsed,
    spelt,
)
from semantica_conformance.engines.sql.numbered import Numbered, Numbers
from semantica_conformance.engines.sql.values import Sort, Untranslatable, quoted
from semantica_conformance.rdf.terms import GraphName, Row, Term
from semantica_conformance.sparql.passes import find, predicates
from semantica_conformance.sparql.tree import Atom, Graph, Select, Table

_log = logging.getLogger(__name__)
_DECODED_AT_ONCE = 100_000
_AS_TERM: dict[Sort, Callable[..., Term]] = {
    Sort.TRUTH: Literal,
    Sort.INTEGER: Literal,
    Sort.TEXT: Literal,
    Sort.IRI: NamedNode,
    Sort.INSTANT: instants.literal,
}


class SqlEngine(Engine):
    """Holds statements in the tables of `layout`. What SQL cannot answer, an Oxigraph copy does."""

    as_written = spills = True
    dialect = Dialect()
    bundles: Set[GraphName] = frozenset()
    has_blank_nodes = True
    """Unless it is known to have none."""

    def __init__(self, name: str) -> None:
        self.name, self.prefixes = name, {}
        self._absent_numbers = count(ABSENT)
        self.forget()

    @abstractmethod
    def rows(self, sql: str) -> Iterator[tuple[Any, ...]]:
        """The answer to SQL in the engine's own dialect.

        Raises `Untranslatable` if it fails with `dialect.REFUSAL`, and `IncompleteAnswer` if
        the engine runs out of something.
        """

    def arrays(self, sql: str, width: int) -> list[Numbers]:
        """As `rows`, by column, of an answer that holds nothing but integers."""
        return list(np.fromiter(self.rows(sql), (np.int64, (width,))).T)

    def numbered(self) -> Numbered:
        return Numbered(self)

    def forget(self) -> None:
        """To be called when the tables have changed."""
        self._numbers: dict[Term, int] = {}
        self._absent: dict[int, Term] = {}
        self._graphs: Graphs | None = None

    def describe(self) -> None:
        """To be called when the tables have been filled."""
        self.forget()
        blank = f"SELECT 1 FROM terms WHERE id BETWEEN {Kind.BLANK} AND {Kind.TRIPLE - 1} LIMIT 1"
        self.has_blank_nodes = bool(list(self._asked(blank)))
        self.literal_kinds = self.held_literal_kinds()

    def ask(self, query: Select, scope: Scope, *, vetted: bool = True) -> list[Row]:
        try:
            translation = self.compiled(query, scope)
            return list(self._solutions(self.rows(translation.sql), translation))
        except Untranslatable as why:
            return self._asked_of_a_copy(query, scope, str(why))

    def solutions(self, sql: str, query: Compiled) -> list[Row]:
        """Of SQL that picks among the rows of `query.written`."""
        return list(self._solutions(self._asked(sql), query))

    def trace_first(
        self, query: Select, traced: Select, scope: Scope, cut: Cut, *, vetted: bool = True
    ) -> tuple[list[Row], int]:
        try:
            full = self.compiled(traced, scope)
            keys, by = ([name for name in some if name in full.columns] for some in cut[:2])
            if not by or any(full.columns[name] is not Sort.STORED for name in by):
                raise Untranslatable("findings are told apart by a computed value")
            places = (full.place(k) + n for k in keys for n in range(len(full.columns[k].types)))
            answer = f"({full.written}) AS answer"
            each = f"SELECT DISTINCT {', '.join(f'c{n}' for n in places)} FROM {answer}"
            [(total,)] = self._asked(f"SELECT count(*) FROM ({each}) AS found")
            if total <= cut.most:
                return self.solutions(full.written, full), total
            columns = [f"c{full.place(name)}" for name in by]
            listed = ", ".join(columns)
            first = (
                f"SELECT {listed} FROM (SELECT DISTINCT {listed} FROM {answer}) AS found "
                + " ".join(f"LEFT JOIN terms AS {c}s ON {c}s.id = {c}" for c in columns)
                + f" ORDER BY {', '.join(f'{c}s.term NULLS FIRST' for c in columns)}"
                + f" LIMIT {cut.most}"
            )
            same = " AND ".join(f"answer.{c} IS NOT DISTINCT FROM chosen.{c}" for c in columns)
            sql = f"SELECT answer.* FROM {answer} JOIN ({first}) AS chosen ON {same}"
            return self.solutions(sql, full), total
        except Untranslatable:
            return super().trace_first(query, traced, scope, cut)

    def matches(self, query: Select, scope: Scope, *, vetted: bool = True) -> bool:
        modifier = query.modifier if query.offset else ""
        first = replace(query, modifier=modifier, limit=0 if query.limit == 0 else 1)
        try:
            return bool(list(self.rows(self.compiled(first, scope).sql)))
        except Untranslatable as why:
            return bool(self._asked_of_a_copy(first, scope, str(why)))

    def compiled(self, query: Select, scope: Scope) -> Compiled:
        tables = {table.terms for table in find(query, Table)}
        constants = chain(scope.listed, *tables, *(find(query, kind) for kind in KINDS))
        facts = Facts(self.numbers(constants), self.datatypes(), self.has_blank_nodes)
        return compiled(query, scope, facts, self.dialect)

    def numbers(self, terms: Iterable[Term]) -> dict[Term, int]:
        """Terms are looked up by their text, so one that is absent matches no other."""
        wanted = set(terms)
        if new := {spelt(term): term for term in wanted - self._numbers.keys()}:
            held = self._held(new)
            for text, term in new.items():
                if (number := held.get(text)) is None:
                    number = KINDS[type(term)] + next(self._absent_numbers)
                    self._absent[number] = term
                self._numbers.setdefault(term, number)
        return {term: self._numbers[term] for term in wanted}

    def _held(self, texts: Collection[str]) -> dict[str, int]:
        # One string is parsed far faster than a long list. No term holds a line break.
        listed = f"SELECT unnest(string_split({quoted(chr(10).join(texts))}, chr(10)))"
        return dict(self._asked(f"SELECT term, id FROM terms WHERE term IN ({listed})"))

    def terms(self, numbers: Iterable[int]) -> dict[int, Term]:
        wanted = set(numbers)
        found = {number: self._absent[number] for number in wanted if number & ABSENT}
        if held := wanted - found.keys():
            is_held = self.dialect.among("id", held)
            texts = dict(self._asked(f"SELECT id, term FROM terms WHERE {is_held}"))
            quads = parsed(f"<x:> <x:> {text} .\n" for text in texts.values())
            found.update(zip(texts, (quad.object for quad in quads), strict=True))
        return found

    def select(self, query: str, *, default_graphs: Sequence[GraphName] | None = None) -> list[Row]:
        with copy_of(self.statements(), as_written=True) as copy:
            return copy.select(query, default_graphs=default_graphs)

    def opened(
        self, named: Sequence[GraphName], *, default: bool
    ) -> AbstractContextManager[Callable[[str], list[Row]]]:
        return opened_copy(self.merged(named, default=default))

    def graphs(self) -> Graphs:
        if self._graphs is None:
            numbers = sorted(g for (g,) in self._asked("SELECT DISTINCT g FROM statements"))
            names: dict[int, Any] = self.terms(g for g in numbers if g != DEFAULT_GRAPH)
            self._numbers |= {name: number for number, name in names.items()}
            named = tuple(names[g] for g in numbers if g != DEFAULT_GRAPH)
            self._graphs = Graphs(named, DEFAULT_GRAPH in numbers)
        return replace(self._graphs, bundles=self.bundles)

    def datatypes(self) -> set[NamedNode]:
        if self.literal_kinds is None:
            self.literal_kinds = self.held_literal_kinds()
        return {datatype for _, datatype in self.literal_kinds}

    def held_literal_kinds(self) -> set[tuple[NamedNode, NamedNode]]:
        pairs = "SELECT DISTINCT p, datatype FROM statements JOIN literals ON o = id"
        kinds = self._asked(f"SELECT term, datatype FROM ({pairs}) AS pairs JOIN terms ON p = id")
        return {(NamedNode(predicate[1:-1]), NamedNode(datatype)) for predicate, datatype in kinds}

    def statements(
        self, chosen: Sequence[str] = (), everywhere: Sequence[str] = ()
    ) -> Iterator[Quad]:
        return self._quads("TRUE")

    def matching(
        self,
        subject: NamedNode | BlankNode | None = None,
        value: Term | None = None,
        graph: GraphName | DefaultGraph | None = None,
    ) -> Iterator[Quad]:
        given = {"s": subject, "o": value, "g": None if type(graph) is DefaultGraph else graph}
        terms: dict[str, Any] = {column: t for column, t in given.items() if t is not None}
        numbers = self.numbers(terms.values())
        tests = [f"{column} = {numbers[term]}" for column, term in terms.items()]
        tests += [f"g = {DEFAULT_GRAPH}"] * (type(graph) is DefaultGraph)
        condition = " AND ".join(tests) or "TRUE"
        return self._quads(condition) if subject is value is None else self._few_quads(condition)

    def around(self, nodes: Set[NamedNode | BlankNode]) -> Iterator[Quad]:
        numbers = self.numbers(nodes).values()
        return self._few_quads(*(self.dialect.among(column, numbers) for column in "so"))

    def _having(self, properties: Set[Term]) -> Iterator[Quad]:
        return self._quads(self.dialect.among("p", self.numbers(properties).values()))

    def _asked_of_a_copy(self, query: Select, scope: Scope, why: str) -> list[Row]:
        _log.debug("asking a copy: %s", why)
        with copy_of(self._read_by(query), as_written=True) as copy:
            return copy.ask(query, scope)

    def _read_by(self, query: Select) -> Iterator[Quad]:
        properties = predicates(find(query, Atom))
        if any(find(query, Graph)) or Variable in map(type, properties):
            return self.statements()
        return self._having(properties)  # type: ignore[arg-type]

    def _quads(self, condition: str) -> Iterator[Quad]:
        joins = " ".join(f"LEFT JOIN terms AS {c}s ON {c}s.id = {c}" for c in "spog")
        line = "ss.term || ' ' || ps.term || ' ' || os.term || ' ' || COALESCE(gs.term, '')"
        rows = self._asked(f"SELECT {line} FROM statements {joins} WHERE {condition}")
        while batch := list(islice(rows, _DECODED_AT_ONCE)):
            yield from parsed(f"{text} .\n" for (text,) in batch)

    def _few_quads(self, *conditions: str) -> Iterator[Quad]:
        selects = (f"SELECT s, p, o, g FROM statements WHERE {each}" for each in conditions)
        rows = list(self._asked(" UNION ".join(selects)))
        terms: dict[int, Any] = self.terms({n for row in rows for n in row} - {DEFAULT_GRAPH})
        return (Quad(terms[s], terms[p], terms[o], terms.get(g)) for s, p, o, g in rows)

    def _asked(self, sql: str) -> Iterator[tuple[Any, ...]]:
        return self.rows(self.dialect.spelt(sql))

    def _solutions(self, rows: Iterator[tuple[Any, ...]], query: Compiled) -> Iterator[Row]:
        """By column, so that a term that many rows share is made once."""
        stored = [query.place(name) for name, sort in query.columns.items() if sort is Sort.STORED]
        while batch := list(islice(rows, _DECODED_AT_ONCE)):
            parts = list(zip(*batch, strict=True))
            held = self.terms(set().union(*(parts[n] for n in stored)) - {None})
            solutions: list[Row] = [{} for _ in batch]
            for name, sort in query.columns.items():
                own = parts[query.place(name) :][: len(sort.types)]
                keys: Sequence[Any] = own[0]
                terms: dict[Any, Term] = held
                if sort is not Sort.STORED:
                    keys = list(zip(*own, strict=True))
                    terms = {key: _AS_TERM[sort](*key) for key in set(keys) if key[0] is not None}
                for solution, term in zip(solutions, map(terms.get, keys), strict=True):
                    if term is not None:
                        solution[name] = term
            yield from solutions
