"""The rows of the queries in queries/history/, by query and by the node that they are about."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from pyoxigraph import Triple

from semantica_conformance.checks import catalogue
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.reasoning.asking import Answer, Asker


class Said(NamedTuple):
    value: Term
    graph: Term | None
    answer: Answer
    row: Row

    @property
    def witness(self) -> tuple[Triple, ...]:
        return tuple(self.answer.witness(self.row).values())


Statements: TypeAlias = defaultdict[str, dict[Term, list[Said]]]


def fetched(asker: Asker) -> dict[Term | None, Statements]:
    """For each graph of the scope. They come in one answer, in which blank nodes match."""
    checks = catalogue.checks(catalogue.HISTORY)
    answers = asker.ask_as_one([check.query for check in checks], traced=True)
    graphs: dict[Term | None, Statements] = defaultdict(lambda: defaultdict(dict))
    for check, answer in zip(checks, answers, strict=True):
        for row in answer.rows:
            graph = asker.graph_of(row)
            said = Said(row["value"], graph, answer, row)
            graphs[graph][check.name].setdefault(row["focus"], []).append(said)
    return graphs


def joined(parts: Iterable[Statements]) -> Statements:
    whole: Statements = defaultdict(dict)
    for part in parts:
        for name, nodes in part.items():
            for node, said in nodes.items():
                whole[name].setdefault(node, []).extend(said)
    return whole


def witness_of(statements: Iterable[Said]) -> tuple[Triple, ...]:
    return tuple(dict.fromkeys(triple for said in statements for triple in said.witness))
