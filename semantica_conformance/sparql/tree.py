"""The query tree: SPARQL's graph patterns and expressions as immutable values.

Each node means what it means in SPARQL 1.1. Only `AnyOf` and `Witness` are the toolkit's own.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pyoxigraph import NamedNode, Variable

from semantica_conformance.rdf.terms import Term

Slot: TypeAlias = Variable | Term
S, P, O = Variable("s"), Variable("p"), Variable("o")  # noqa: E741


@dataclass(frozen=True)
class Call:
    function: str | NamedNode
    """An operator such as `&&` or `NOT IN`, a built-in's name in capitals, or an IRI."""
    arguments: tuple["Expression", ...]
    """`&&` and `||` take any number. After the first, those of `IN` are its list."""


@dataclass(frozen=True)
class Aggregate:
    function: str
    argument: "Expression | None"
    """None in `COUNT(*)`."""
    distinct: bool = False


@dataclass(frozen=True)
class Exists:
    group: "Group"


Expression: TypeAlias = Slot | Call | Aggregate | Exists


class Atom(NamedTuple):
    """A triple pattern."""

    subject: Slot
    predicate: Slot
    object: Slot


ANY_STATEMENT = Atom(Variable("_anyS"), Variable("_anyP"), Variable("_anyO"))
"""Asks only whether a graph holds something."""


@dataclass(frozen=True)
class AnyOf:
    """The union of some triple patterns, such as the spellings of one statement."""

    atoms: tuple[Atom, ...]
    marker: Variable | None = None
    """Is bound to the position of the pattern that matched."""


@dataclass(frozen=True)
class Group:
    """Each part acts on the solutions of those before it, but a `Filter` on those of all."""

    parts: tuple["Part", ...]


@dataclass(frozen=True)
class Union:
    branches: tuple[Group, ...]


@dataclass(frozen=True)
class Optional:
    group: Group


class Witness(Optional):
    """Lines that start with `#>`: more statements to show, asked for only if there is a fault."""


@dataclass(frozen=True)
class Minus:
    group: Group


@dataclass(frozen=True)
class Graph:
    name: Slot
    group: Group


@dataclass(frozen=True)
class Filter:
    test: Expression


@dataclass(frozen=True)
class Bind:
    expression: Expression
    variable: Variable


@dataclass(frozen=True)
class Values:
    variable: Variable
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Select:
    columns: tuple[Variable | Bind, ...]
    """Empty in `SELECT *`."""
    where: Group
    modifier: str = ""
    """`DISTINCT`, `REDUCED` or nothing."""
    group_by: tuple[Variable, ...] = ()
    having: Expression | None = None
    order_by: tuple[Variable, ...] = ()
    limit: int | None = None
    offset: int | None = None

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(c.variable if isinstance(c, Bind) else c for c in self.columns)


Pattern: TypeAlias = Atom | AnyOf | Group | Union | Graph | Values | Select
"""What is joined to the parts before it."""
Part: TypeAlias = Pattern | Optional | Minus | Filter | Bind
Node: TypeAlias = Part | Expression


def call(function: str | NamedNode, *arguments: Expression) -> Call:
    return Call(function, arguments)


def group(*parts: Part) -> Group:
    return parts[0] if len(parts) == 1 and isinstance(parts[0], Group) else Group(parts)


def union(branches: Iterable[Pattern]) -> Pattern:
    """One flat union, or the only branch."""
    given = list(branches)
    if len(given) == 1:
        return given[0]
    flat: list[Group] = []
    for branch in map(group, given):
        only = branch.parts[0] if len(branch.parts) == 1 else None
        flat += only.branches if isinstance(only, Union) else [branch]
    return Union(tuple(flat))


def distinct(columns: Iterable[Variable | Bind], *parts: Part) -> Select:
    return Select(tuple(columns), group(*parts), "DISTINCT")
