"""Counts the statements of a scope, by property and by class."""

from collections import Counter
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import cast

from pyoxigraph import Literal

from semantica_conformance.checks.scope import Scope
from semantica_conformance.engines.base import Source, Term
from semantica_conformance.reasoning.rewriting import Census


@dataclass(frozen=True)
class Usage:
    properties: Counter[Term] = field(default_factory=Counter)
    classes: Counter[Term] = field(default_factory=Counter)

    @property
    def census(self) -> Census:
        return Census(frozenset(self.properties), frozenset(self.classes))

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.properties + other.properties, self.classes + other.classes)


def usage_in(source: Source, scope: Scope, pool: Executor) -> Usage:
    classes = pool.submit(_counted, source, scope, "?s a ?term")
    return Usage(_counted(source, scope, "?s ?term ?o"), classes.result())


def size_of(source: Source, scope: Scope) -> int:
    where = scope.pattern("?s ?p ?o", "?g")
    return sum(map(_count, source.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {where} }}")))


def _counted(source: Source, scope: Scope, triple: str) -> Counter[Term]:
    where = scope.pattern(triple, "?g")
    rows = source.select(f"SELECT ?term (COUNT(*) AS ?n) WHERE {{ {where} }} GROUP BY ?term")
    return Counter({row["term"]: _count(row) for row in rows if "term" in row})


def _count(row: dict[str, Term]) -> int:
    return int(cast(Literal, row["n"]).value)
