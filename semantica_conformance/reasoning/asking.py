"""Puts checks to one scope of an engine, and reads witnesses off the answers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from pyoxigraph import Literal, NamedNode, Quad, Triple, Variable

from semantica_conformance.engines.base import Cut, Engine
from semantica_conformance.engines.scope import Scope
from semantica_conformance.rdf.naming import unlabelled
from semantica_conformance.rdf.terms import GraphName, Row, Term, has_blank_nodes
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.sparql.passes import find
from semantica_conformance.sparql.tree import (
    Aggregate,
    AnyOf,
    Atom,
    Bind,
    Select,
    Table,
    distinct,
    group,
)


@dataclass(frozen=True)
class Answer:
    rows: list[Row]
    traces: dict[str, tuple[Atom, ...]]
    """For each marker variable, the source pattern that each of its values stands for."""

    @staticmethod
    def to(query: Select | None, rows: list[Row]) -> "Answer":
        """The rows are put in order, so that a witness does not depend on the engine."""
        choices = find(query, AnyOf) if query else ()
        rows = in_order(rows)
        return Answer(rows, {each.marker.value: each.atoms for each in choices if each.marker})

    def witness(self, row: Row) -> dict[str, Triple]:
        """The source statements that a row of a traced answer matched, by pattern."""
        found = {}
        for marker, atoms in self.traces.items():
            if (choice := row.get(marker)) is not None:
                subject, predicate, value = (
                    row[slot.value]
                    if type(slot) is Variable
                    else row[slot.variable.value]
                    if isinstance(slot, Table)
                    else slot
                    for slot in atoms[int(cast(Literal, choice).value)]
                )
                found[marker] = Triple(cast(NamedNode, subject), cast(NamedNode, predicate), value)
        return found


@dataclass(frozen=True)
class Asker:
    source: Engine
    scope: Scope
    rewriter: Rewriter
    vetted: bool = True
    """Whether the queries ship with the toolkit."""
    most: int | None = None
    """How many findings a check may list."""

    def matches(self, query: Select) -> bool:
        """Whether the query has any answer: the cheap question, asked first."""
        rewritten = self.rewriter.rewrite(query)
        return bool(rewritten and self.source.matches(rewritten, self.scope, vetted=self.vetted))

    def ask(self, query: Select, *, traced: bool = False) -> Answer:
        if (plain := self.rewriter.rewrite(query)) is None:
            return Answer([], {})
        if not traced:
            return Answer(self.source.ask(plain, self.scope, vetted=self.vetted), {})
        full = self.rewriter.rewrite(query, traced=True) or plain
        return Answer.to(full, self.source.trace(plain, full, self.scope, vetted=self.vetted))

    def ask_for_findings(self, query: Select, keys: Sequence[str]) -> tuple[Answer, int]:
        """The traced rows of the `most` findings that come first, and how many more there are.

        The rows of one graph that agree on the keys are one finding.
        """
        if self.most is None or (plain := self.rewriter.rewrite(query)) is None:
            return self.ask(query, traced=True), 0
        full, keys = self.rewriter.rewrite(query, traced=True) or plain, ["graph", *keys]
        computed = {each.variable.value for each in find(query, Bind)} - {"focus"}
        cut = Cut(keys, [key for key in keys if key not in computed], self.most)
        rows, total = self.source.trace_first(plain, full, self.scope, cut, vetted=self.vetted)
        return Answer.to(full, rows), total - len({tuple(map(row.get, keys)) for row in rows})

    def reconciled(
        self, queries: Sequence[Select], answers: Sequence[Answer], *, traced: bool
    ) -> list[Answer]:
        """The answers to the queries, asked again as one if blank nodes must match across them."""
        if self.source.comparable([answer.rows for answer in answers]):
            return list(answers)
        blank = [n for n, answer in enumerate(answers) if has_blank_nodes(answer.rows)]
        again = self.ask_as_one([queries[n] for n in blank], traced=traced)
        replaced = dict(zip(blank, again, strict=True))
        return [replaced.get(n, answer) for n, answer in enumerate(answers)]

    def ask_as_one(self, queries: Sequence[Select], *, traced: bool) -> list[Answer]:
        """Answers whose blank nodes can be compared with each other."""
        rewritten = [self.rewriter.rewrite(query, traced=traced) for query in queries]
        answers = iter(self.source.ask_as_one([each for each in rewritten if each], self.scope))
        return [Answer.to(each, next(answers) if each else []) for each in rewritten]

    def graph_of(self, row: Row) -> Term | None:
        return row.get("graph") if self.scope.each else self.scope.graph


def in_order(rows: list[Row]) -> list[Row]:
    """By the text of their terms, each of which is written once however many rows hold it."""
    columns = []
    for name in sorted(set().union(*rows)):
        terms = [row.get(name) for row in rows]
        texts = {term: unlabelled(term) for term in set(terms)}
        columns += [map(texts.__getitem__, terms)] * (len(texts) > 1)
    keys = list(map(" ".join, zip(*columns, strict=True)))
    return [rows[n] for n in sorted(range(len(keys)), key=keys.__getitem__)] or rows


def stated(engine: Engine, scope: Scope, atoms: Iterable[Atom]) -> list[Quad]:
    """The statements that match one of the patterns, from one answer and with nothing entailed."""
    choice = AnyOf(tuple(sorted(atoms, key=str)), Variable("_which"))
    if not choice.atoms:
        return []
    query = distinct(dict.fromkeys(find(choice, Variable)), choice)
    answer = Answer.to(query, engine.ask(query, scope))
    return [
        Quad(
            each.subject,
            each.predicate,
            each.object,
            cast(GraphName, row.get("graph", scope.graph)),
        )
        for row in answer.rows
        for each in answer.witness(row).values()
    ]


def counted(engine: Engine, scope: Scope, atom: Atom, key: Variable) -> Counter[Term]:
    """For each value of the variable, how many statements match the pattern."""
    size = Bind(Aggregate("COUNT", None), Variable("n"))
    rows = engine.ask(Select((key, size), group(atom), group_by=(key,)), scope.merged())
    return Counter({r[key.value]: int(cast(Literal, r["n"]).value) for r in rows if key.value in r})
