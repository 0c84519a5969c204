"""Writes each `Table` as a join in standard SPARQL, which is evaluated once."""

from collections.abc import Iterator, Set
from functools import lru_cache
from itertools import count

from pyoxigraph import Literal, Variable

from semantica_conformance.rdf.terms import Term
from semantica_conformance.sparql.passes import Pass, children, find
from semantica_conformance.sparql.tree import (
    AnyOf,
    Atom,
    Bind,
    Call,
    Exists,
    Expression,
    Filter,
    Group,
    Node,
    Optional,
    Part,
    Pattern,
    Select,
    Table,
    Union,
    Values,
    call,
    distinct,
    group,
    union,
)


def with_tables_joined(query: Select) -> Select:
    return _Joining().on_select(query) if _has_table(query) else query


def bare(atom: Atom) -> Atom:
    """The pattern with a variable in place of its table."""
    return Atom(*(slot.variable if type(slot) is Table else slot for slot in atom))


class _Joining(Pass):
    """An EXISTS would read its table again for each row, so it becomes a set that is joined."""

    def __init__(self) -> None:
        self._numbers = count()
        self._in_scope: Set[Variable] = set()
        self._bound: Set[Variable] = set()
        self._sets: list[Part] = []

    def on_select(self, query: Select) -> Select:
        outer = self._in_scope, self._bound
        self._in_scope, self._bound = set(_visible(query.where)), set()
        query = self.inside(query)
        self._in_scope, self._bound = outer
        return query

    def on_group(self, node: Group) -> Group:
        outer = self._bound, self._sets
        parts: list[Part] = []
        last: list[Part] = []
        for n, part in enumerate(node.parts):
            # A FILTER sees the whole group, and a BIND what is before it.
            seen, self._sets = (
                (node.parts, last) if type(part) is Filter else (node.parts[:n], parts)
            )
            self._bound = _certain(Group(seen)) if isinstance(part, Filter | Bind) else set()
            joined = self.visit(part)
            parts.append(joined)
        self._bound, self._sets = outer
        return Group((*parts, *last))

    def on_exists(self, exists: Exists) -> Expression:
        tests: list[Expression] = []
        others: list[Pattern] = []
        for branch in _branches(exists.group) if _has_table(exists) else [exists.group]:
            shared = sorted(self._in_scope & set(find(branch, Variable)), key=str)
            if _has_table(branch) and shared and {*shared} <= self._bound & _certain(branch):
                flag = Variable(f"_found{next(self._numbers)}")
                members = self.on_select(distinct([*shared, Bind(Literal(1), flag)], branch))
                self._sets.append(Optional(group(members)))
                tests.append(call("BOUND", flag))
            else:
                others.append(branch)
        if others:
            tests.append(Exists(group(_InPlace().visit(union(others)))))
        return Call("||", tuple(tests)) if tests[1:] else tests[0]

    def on_any_of(self, choice: AnyOf) -> Pattern:
        return _joined(choice)


class _InPlace(Pass):
    def on_any_of(self, choice: AnyOf) -> Pattern:
        return _joined(choice)


def _joined(choice: AnyOf) -> Pattern:
    if not _has_table(choice):
        return choice
    branches: list[Pattern] = []
    for position, atom in enumerate(choice.atoms):
        match: Pattern = atom
        if table := next(find(atom, Table), None):
            # As subqueries, neither the list nor the join can be repeated for each outer row.
            listed = Select((), group(Values(table.variable, _in_order(table.terms))))
            match = Select((), Group((listed, bare(atom))))
        marks = [Bind(Literal(position), choice.marker)] if choice.marker else []
        branches.append(group(match, *marks))
    return union(branches)


@lru_cache(maxsize=32)
def _in_order(terms: frozenset[Term]) -> tuple[Term, ...]:
    return tuple(sorted(terms, key=str))


def _has_table(node: Node) -> bool:
    return any(find(node, Table))


def _branches(pattern: Pattern) -> Iterator[Pattern]:
    """Patterns of which one has a solution just if this one has."""
    match pattern:
        case Group([Group() | Union() | AnyOf() as only]):
            yield from _branches(only)
        case Union(branches):
            yield from (each for branch in branches for each in _branches(branch))
        case AnyOf(atoms):
            yield from (AnyOf((atom,)) for atom in atoms)
        case _:
            yield pattern


def _visible(node: Node) -> Iterator[Variable]:
    """The variables that a pattern may bind."""
    match node:
        case Variable():
            yield node
        case Select() if node.columns:
            yield from node.variables
        case Bind():
            yield node.variable
        case Filter():
            pass
        case _:
            yield from (each for child in children(node) for each in _visible(child))


def _certain(part: Part) -> set[Variable]:
    """Variables that every solution binds."""
    match part:
        case Atom() | Values():
            return set(find(part, Variable))
        case Group(parts):
            return set[Variable]().union(*map(_certain, parts))
        case AnyOf(options) | Union(options) if options:
            return set.intersection(*map(_certain, options))
        case Select():
            return _certain(part.where).intersection(part.variables or find(part, Variable))
    return set()
