"""Puts checks to one scope of a source, and reads witnesses off the answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semantica_conformance.checks.scope import Scope
from semantica_conformance.engines.base import Row, Source, Term
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.literals import AS_WRITTEN, reveal
from semantica_conformance.rdf.lexical import LEXICAL_FORMS
from semantica_conformance.rdf.vocabulary import PREFIXES, XSD
from semantica_conformance.reasoning.rewriting import Census, Rewriter, Rewritten
from semantica_conformance.sparql.patterns import IRI, STRING, Atom

_MACROS = re.compile(rf"sc:(?P<macro>\w+)\((?P<argument>\?\w+)\)|{STRING}|{IRI}")
_DISTINCT_COLUMNS = re.compile(r"\s*SELECT DISTINCT ((?:\?\w+ +)+)WHERE")
_LEXICAL_TESTS = {
    "isDate": LEXICAL_FORMS[XSD.date],
    "isDateTime": LEXICAL_FORMS[XSD.dateTime],
    "isDateTimeStamp": LEXICAL_FORMS[XSD.dateTimeStamp],
}


@dataclass(frozen=True)
class Answer:
    rows: list[Row]
    traces: dict[str, list[Atom]]

    def witness(self, row: Row) -> dict[str, Triple]:
        """The source statements that a row of a traced answer matched, by pattern."""
        found = {}
        for marker, atoms in self.traces.items():
            if (choice := row.get(marker[1:])) is not None:
                subject, predicate, value = (
                    row[slot[1:]] if isinstance(slot, str) else slot
                    for slot in atoms[int(cast(Literal, choice).value)]
                )
                found[marker] = Triple(
                    cast(NamedNode, subject),
                    cast(NamedNode, predicate),
                    reveal(value) if type(value) is Literal else value,
                )
        return found

    def has_blank_nodes(self) -> bool:
        return any(type(term) is BlankNode for row in self.rows for term in row.values())


class Asker:
    def __init__(self, source: Source, rewriter: Rewriter) -> None:
        self.source = source
        self.rewriter = rewriter
        self.scope = rewriter.scope

    def matches(self, query: str) -> bool:
        """Whether the query has any answer: the cheap question, asked first."""
        rewritten = self.rewriter.rewrite(query)
        return rewritten is not None and bool(self._select(f"{rewritten.text} LIMIT 1"))

    def ask(self, query: str, *, traced: bool = False) -> Answer:
        rewritten = self.rewriter.rewrite(query, traced=traced)
        if rewritten is None:
            return Answer([], {})
        rows = self._select(rewritten.text if traced else self._sorted(rewritten.text))
        for row in rows if rewritten.choices else ():
            for marker, choice in filter(None, map(rewritten.choices.get, list(row.items()))):
                row[marker[1:]] = Literal(choice)
        return Answer(rows, rewritten.traces)

    def reconciled(
        self, queries: Sequence[str], answers: Sequence[Answer], *, traced: bool
    ) -> list[Answer]:
        """The answers to the queries, asked again as one if blank nodes must match across them."""
        if isinstance(self.source, EmbeddedSource):
            return list(answers)
        blank = [n for n, answer in enumerate(answers) if answer.has_blank_nodes()]
        if len(blank) < 2:
            return list(answers)
        again = self.ask_as_one([queries[n] for n in blank], traced=traced)
        replaced = dict(zip(blank, again, strict=True))
        return [replaced.get(n, answer) for n, answer in enumerate(answers)]

    def ask_as_one(self, queries: Sequence[str], *, traced: bool) -> list[Answer]:
        """Answers from one response, because a server may relabel blank nodes in each."""
        rewritten = [self.rewriter.rewrite(query, traced=traced) for query in queries]
        answers = [Answer([], one.traces if one else {}) for one in rewritten]
        asked: list[tuple[int, Rewritten]] = [(n, one) for n, one in enumerate(rewritten) if one]
        if asked:
            parts = (f"{{ {{ {one.text} }} BIND({n} AS ?_part) }}" for n, one in asked)
            for row in self._select(f"SELECT * WHERE {{ {' UNION '.join(parts)} }}"):
                answers[int(cast(Literal, row.pop("_part")).value)].rows.append(row)
        return answers

    def graph_of(self, row: Row) -> Term | None:
        return row.get("graph") if self.scope.each else self.scope.graph

    def _sorted(self, query: str) -> str:
        """Jena's DISTINCT is quadratic on pairs of like names, so they are sorted and REDUCED."""
        columns = _DISTINCT_COLUMNS.match(query)
        is_worth_it = self.scope.remote and not self.scope.on_virtuoso and "sc:instant" not in query
        if columns and is_worth_it and query.rstrip().endswith("}"):
            rows = f"SELECT {columns[1]}WHERE{query[columns.end() :]} ORDER BY {columns[1]}"
            return f"SELECT REDUCED {columns[1]}WHERE {{ {{ {rows} }} }}"
        return query

    def _select(self, query: str) -> list[Row]:
        # `stored:date` is xsd:date as DATATYPE() returns it in this source.
        prefixes = PREFIXES | {"stored": AS_WRITTEN if self.source.as_written else XSD.iri}
        query = _MACROS.sub(self._expand_macro, query)
        prologue = "".join(
            f"PREFIX {name}: <{iri}>\n" for name, iri in prefixes.items() if f"{name}:" in query
        )
        return self.source.select(prologue + query)

    def _expand_macro(self, match: re.Match[str]) -> str:
        """`sc:instant(?v)` is the xsd:dateTime that ?v spells, whatever its datatype."""
        if not match["macro"]:
            return match[0]
        text = f"STR({match['argument']})"
        if pattern := _LEXICAL_TESTS.get(match["macro"]):
            return f'REGEX({text}, "{pattern}")'
        if self.scope.on_virtuoso:  # where a failed cast aborts the whole query
            pattern = _LEXICAL_TESTS["isDateTime"]
            return f'xsd:dateTime(IF(REGEX({text}, "{pattern}"), {text}, ?_unbound))'
        return f"xsd:dateTime({text})"


def used_properties(source: Source, scope: Scope) -> frozenset[Term]:
    return _distinct(source, scope, "?s ?term ?o")


def used_classes(source: Source, scope: Scope) -> frozenset[Term]:
    return _distinct(source, scope, "?s a ?term")


def take_census(source: Source, scope: Scope) -> Census:
    return Census(used_properties(source, scope), used_classes(source, scope))


def _distinct(source: Source, scope: Scope, triple: str) -> frozenset[Term]:
    rows = source.select(f"SELECT DISTINCT ?term WHERE {{ {scope.pattern(triple, '?g')} }}")
    return frozenset(row["term"] for row in rows)
