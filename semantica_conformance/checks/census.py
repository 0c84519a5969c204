"""Counts the statements of a scope, by property and by class."""

from collections import Counter
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import cast

from pyoxigraph import Literal, Variable

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.scope import Scope
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.reasoning.asking import counted
from semantica_conformance.reasoning.rewriting import Census
from semantica_conformance.sparql.tree import Aggregate, Atom, Bind, O, P, S, Select, group


@dataclass(frozen=True)
class Usage:
    properties: Counter[Term] = field(default_factory=Counter)
    classes: Counter[Term] = field(default_factory=Counter)

    @property
    def census(self) -> Census:
        return Census(frozenset(self.properties), frozenset(self.classes))

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.properties + other.properties, self.classes + other.classes)


def usage_in(source: Engine, scope: Scope, pool: Executor) -> Usage:
    classes = pool.submit(counted, source, scope, Atom(S, RDF.type, O), O)
    return Usage(counted(source, scope, Atom(S, P, O), P), classes.result())


def take_census(source: Engine, scope: Scope) -> Census:
    with source.workers() as pool:
        return usage_in(source, scope, pool).census


def size_of(source: Engine, scope: Scope) -> int:
    counting = Select((Bind(Aggregate("COUNT", None), Variable("n")),), group(Atom(S, P, O)))
    return sum(int(cast(Literal, row["n"]).value) for row in source.ask(counting, scope.merged()))
