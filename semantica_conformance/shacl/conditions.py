"""Conditions on nodes, and how to write them so that engines decide them in linear time.

A condition that needs more than one triple pattern is a set, computed once for the whole graph
and then joined. The same patterns inside NOT EXISTS take quadratic time.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from pyoxigraph import Literal, Variable

from semantica_conformance.rdf.vocabulary import XSD
from semantica_conformance.sparql.tree import (
    Bind,
    Call,
    Exists,
    Expression,
    Filter,
    Group,
    Optional,
    Part,
    Union,
    call,
    distinct,
)

Parts: TypeAlias = tuple[Part, ...]
"""Some of the parts of a group."""
ONE = Literal(1)


@dataclass(frozen=True)
class Test:
    """An expression that is true or false, and never an error."""

    expression: Expression


@dataclass(frozen=True)
class Member:
    """The values of the variables are among the solutions of a pattern."""

    variables: tuple[Variable, ...]
    pattern: Parts


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class All:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Some:
    parts: tuple["Condition", ...]


Condition: TypeAlias = Test | Member | Not | All | Some
ALWAYS = All(())
NEVER = Some(())


def negate(condition: Condition) -> Condition:
    match condition:
        case Not(part):
            return part
        case All(parts):
            return some(map(negate, parts))
        case Some(parts):
            return every(map(negate, parts))
    return Not(condition)


def every(conditions: Iterable[Condition]) -> Condition:
    parts = [part for each in conditions for part in (each.parts if type(each) is All else [each])]
    if NEVER in parts:
        return NEVER
    return parts[0] if len(parts) == 1 else All(tuple(parts))


def some(conditions: Iterable[Condition]) -> Condition:
    parts = [part for each in conditions for part in (each.parts if type(each) is Some else [each])]
    if ALWAYS in parts:
        return ALWAYS
    return parts[0] if len(parts) == 1 else Some(tuple(parts))


def several(conditions: Sequence[Condition]) -> Condition:
    """At least two hold. Halving keeps this far shorter than a list of all pairs."""
    if len(conditions) < 2:
        return NEVER
    half = len(conditions) // 2
    first, second = conditions[:half], conditions[half:]
    return some([every([some(first), some(second)]), several(first), several(second)])


def exists(*pattern: Part) -> Test:
    """For one triple pattern."""
    return Test(Exists(Group(pattern)))


def either(patterns: Iterable[Parts]) -> Parts:
    branches = list(patterns)
    return branches[0] if len(branches) == 1 else (Union(tuple(map(Group, branches))),)


def integer(number: int) -> Literal:
    return Literal(str(number), datatype=XSD.integer)


class Writer:
    """Writes the patterns of one query, and keeps its variables apart."""

    def __init__(self) -> None:
        self._numbers = count(1)

    def variable(self) -> Variable:
        # The name must not be one that an author of sh:sparql would choose.
        return Variable(f"sc{next(self._numbers)}_")

    def where(self, pattern: Parts, condition: Condition) -> Parts:
        """The solutions of a pattern that meet a condition on its variables."""
        if condition == ALWAYS:
            return pattern
        flags: dict[Member, Variable] = {}
        test = self._expression(condition, flags)
        # MINUS would say it more plainly, but some stores subtract a subquery wrongly.
        flagged = (
            Optional(Group((distinct([*member.variables, Bind(ONE, flag)], *member.pattern),)))
            for member, flag in flags.items()
        )
        return (*pattern, *flagged, Filter(test))

    def _expression(self, condition: Condition, flags: dict[Member, Variable]) -> Expression:
        """The condition as an expression, in which a variable flags the members of each set."""
        match condition:
            case Test(expression):
                return expression
            case Member():
                return call("BOUND", flags.setdefault(condition, self.variable()))
            case Not(part):
                return call("!", self._expression(part, flags))
        is_all = isinstance(condition, All)
        if not condition.parts:
            return call("=", ONE, integer(int(is_all)))
        operands = tuple(self._expression(part, flags) for part in condition.parts)
        return Call("&&" if is_all else "||", operands)
