"""Walks query trees, and turns them into other trees."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, TypeVar

from pyoxigraph import Literal, Variable

from semantica_conformance.sparql import tree
from semantica_conformance.sparql.tree import Aggregate, Atom, Node, Select, Slot, Table

Kind = TypeVar("Kind")

_HOOKS: dict[type, str] = {
    Variable: "on_variable",
    Literal: "on_literal",
    tree.Table: "on_table",
    tree.Call: "on_call",
    tree.Aggregate: "on_aggregate",
    tree.Exists: "on_exists",
    tree.Atom: "on_atom",
    tree.AnyOf: "on_any_of",
    tree.Group: "on_group",
    tree.Union: "on_union",
    tree.Optional: "on_optional",
    tree.Witness: "on_witness",
    tree.Minus: "on_minus",
    tree.Graph: "on_graph",
    tree.Filter: "on_filter",
    tree.Bind: "on_bind",
    tree.Values: "on_values",
    tree.Select: "on_select",
}
_FIELDS: dict[type, tuple[str, ...]] = {
    kind: getattr(kind, "__match_args__", ()) for kind in _HOOKS if kind not in (Variable, Literal)
}


class Pass:
    """Copies a tree. A method such as `on_call` says what to put for each node of that kind."""

    _hooks: ClassVar[dict[type, Callable[[Any, Any], Any]]] = {}

    def __init_subclass__(cls) -> None:
        cls._hooks = {kind: getattr(cls, on) for kind, on in _HOOKS.items() if hasattr(cls, on)}

    def visit(self, node: Any) -> Any:
        kind = type(node)
        if hook := self._hooks.get(kind):
            return hook(self, node)
        if kind is tuple:
            return tuple(map(self.visit, node))
        return self.inside(node) if kind in _FIELDS else node

    def inside(self, node: Kind) -> Kind:
        """The node, with each of its children visited."""
        kind = type(node)
        return kind(*[self.visit(getattr(node, name)) for name in _FIELDS[kind]])


class _Substitution(Pass):
    def __init__(self, values: Mapping[Variable, Slot]) -> None:
        self._values = values

    def on_variable(self, variable: Variable) -> Slot:
        return self._values.get(variable, variable)


def substituted(node: Kind, values: Mapping[Variable, Slot]) -> Kind:
    return _Substitution(values).inside(node)


def children(node: Node) -> Iterator[Node]:
    for name in _FIELDS.get(type(node), ()):
        value = getattr(node, name)
        if type(value) is tuple:
            yield from value
        elif not isinstance(value, str | int | frozenset | None):
            yield value


def find(node: Node, kind: type[Kind]) -> Iterator[Kind]:
    """The nodes of that kind, at any depth, in the order in which they are written."""
    waiting: list[Any] = [node]
    while waiting:
        each = waiting.pop()
        if isinstance(each, kind):
            yield each
        if type(each) is tuple:
            waiting += each[::-1]
        elif fields := _FIELDS.get(type(each)):
            waiting += [getattr(each, name) for name in fields[::-1]]


def predicates(atoms: Iterable[Atom]) -> set[Slot]:
    """Those of the patterns, with each `Table` taken apart."""
    slots = {atom.predicate for atom in atoms}
    tables = {slot.terms for slot in slots if type(slot) is Table}
    return {slot for slot in slots if type(slot) is not Table}.union(*tables)


def aggregates(query: Select) -> bool:
    """Whether it groups its solutions, if only into one group."""
    computed = (column for column in query.columns if not isinstance(column, Variable))
    return bool(query.group_by or query.having) or any(any(find(c, Aggregate)) for c in computed)
