"""The query tree: SPARQL's graph patterns and expressions as values, which no one changes.

Each node means what it means in SPARQL 1.1. `AnyOf`, `Table` and `Witness` are the toolkit's own.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pyoxigraph import NamedNode, Variable

from semantica_conformance.rdf.terms import Term

S, P, O = Variable("s"), Variable("p"), Variable("o")  # noqa: E741


class _Value:
    """What a frozen dataclass would generate for each node, at a cost to every start."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}{tuple(vars(self).values())}"


@dataclass(eq=False, repr=False)
class Table(_Value):
    """Any of many properties or classes. Only the atoms of an `AnyOf` hold one."""

    variable: Variable
    """Is bound to the one that matched."""
    terms: frozenset[Term]
    """No pass walks them, so a tree is as small for a large vocabulary as for any other."""


Slot: TypeAlias = Variable | Term | Table


@dataclass(eq=False, repr=False)
class Call(_Value):
    function: str | NamedNode
    """An operator such as `&&` or `NOT IN`, a built-in's name in capitals, or an IRI."""
    arguments: tuple["Expression", ...]
    """`&&` and `||` take any number. After the first, those of `IN` are its list."""


@dataclass(eq=False, repr=False)
class Aggregate(_Value):
    function: str
    argument: "Expression | None"
    """None in `COUNT(*)`."""
    distinct: bool = False


@dataclass(eq=False, repr=False)
class Exists(_Value):
    group: "Group"


Expression: TypeAlias = Slot | Call | Aggregate | Exists


class Atom(NamedTuple):
    """A triple pattern."""

    subject: Slot
    predicate: Slot
    object: Slot


ANY_STATEMENT = Atom(Variable("_anyS"), Variable("_anyP"), Variable("_anyO"))
"""Asks only whether a graph holds something."""


@dataclass(eq=False, repr=False)
class AnyOf(_Value):
    """The union of some triple patterns, such as the spellings of one statement."""

    atoms: tuple[Atom, ...]
    marker: Variable | None = None
    """Is bound to the position of the pattern that matched."""


@dataclass(eq=False, repr=False)
class Group(_Value):
    """Each part acts on the solutions of those before it, but a `Filter` on those of all."""

    parts: tuple["Part", ...]


@dataclass(eq=False, repr=False)
class Union(_Value):
    branches: tuple[Group, ...]


@dataclass(eq=False, repr=False)
class Optional(_Value):
    group: Group


class Witness(Optional):
    """Lines that start with `#>`: more statements to show, asked for only if there is a fault."""


@dataclass(eq=False, repr=False)
class Minus(_Value):
    group: Group


@dataclass(eq=False, repr=False)
class Graph(_Value):
    name: Slot
    group: Group


@dataclass(eq=False, repr=False)
class Filter(_Value):
    test: Expression


@dataclass(eq=False, repr=False)
class Bind(_Value):
    expression: Expression
    variable: Variable


@dataclass(eq=False, repr=False)
class Values(_Value):
    variable: Variable
    terms: tuple[Term, ...]


@dataclass(eq=False, repr=False)
class Select(_Value):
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
