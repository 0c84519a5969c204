"""A set of solutions as a FROM clause that is still being written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from pyoxigraph import Variable

from semantica_conformance.engines.sql.expressions import coalesced
from semantica_conformance.engines.sql.values import Sort, Untranslatable, Value, common_sort

Bindings = Mapping[Variable, Value]


class Names:
    """Names for the tables and columns of one query. None comes from a user."""

    def __init__(self) -> None:
        self._numbers = count()

    def fresh(self) -> str:
        return f"t{next(self._numbers)}"


@dataclass
class Frame:
    source: str
    bindings: dict[Variable, Value] = field(default_factory=dict)
    conditions: list[str] = field(default_factory=list)
    is_join: bool = False
    rows: dict[tuple[str, str], str] = field(default_factory=dict)
    """For each table and stored term, the row that has been joined."""

    def select(self, columns: Iterable[str], *, distinct: bool = False) -> str:
        where = f" WHERE {' AND '.join(self.conditions)}" if self.conditions else ""
        listed = ", ".join(columns) or "1 AS nothing"
        return f"SELECT {'DISTINCT ' * distinct}{listed} FROM {self.source}{where}"

    def join(self, kind: str, other: "Frame", conditions: Sequence[str]) -> None:
        """The other's own conditions are for the caller to place."""
        source = f"({other.source})" if other.is_join else other.source
        if kind == "JOIN" and not conditions:
            self.source += f" CROSS JOIN {source}"
        else:
            self.source += f" {kind} {source} ON {' AND '.join(conditions) or 'TRUE'}"
        self.is_join = True

    def looked_up(self, table: str, source: str, number: str, names: Names) -> str:
        if (table, number) not in self.rows:
            row = self.rows[table, number] = names.fresh()
            self.join("LEFT JOIN", Frame(f"{source} AS {row}"), [f"{row}.id = {number}"])
        return self.rows[table, number]


def columns_of(values: Iterable[Value]) -> list[str]:
    """A later part is NULL where the first is, so that DISTINCT takes all errors as one."""
    parts = (
        f"CASE WHEN {value.sql} IS NOT NULL THEN {part} END"
        if n and not _is_column(value)
        else part
        for value in values
        for n, part in enumerate(value.parts)
    )
    return [f"{part} AS c{n}" for n, part in enumerate(parts)]


def over(sql: str, bindings: Bindings, names: Names, rest: str = "") -> Frame:
    """The rows of a query that selects the `columns_of` these bindings."""
    name, numbers = names.fresh(), count()
    return Frame(
        f"({sql}{rest}) AS {name}",
        {
            variable: value._replace(parts=tuple(f"{name}.c{next(numbers)}" for _ in value.parts))
            for variable, value in bindings.items()
        },
    )


def sealed(frame: Frame, names: Names) -> Frame:
    """The same solutions as one table, in which each part of each variable is a column."""
    return over(frame.select(columns_of(frame.bindings.values())), frame.bindings, names)


def compatible(left: Bindings, right: Bindings) -> list[str]:
    """The conditions on which two solutions join."""
    conditions = []
    for variable, one in left.items():
        if other := right.get(variable):
            if common_sort([one, other]) is Sort.TYPED:
                raise Untranslatable("a join on a computed literal")
            equal = " AND ".join(f"{a} = {b}" for a, b in zip(one.parts, other.parts, strict=True))
            unbound = [f"{side.sql} IS NULL" for side in (one, other) if not side.certain]
            conditions.append(f"({' OR '.join([*unbound, equal])})")
    return conditions


def merged(left: Bindings, right: Bindings) -> dict[Variable, Value]:
    """The bindings of two compatible solutions."""
    found = {**right, **left}
    for variable, one in left.items():
        if not one.certain and (other := right.get(variable)):
            found[variable] = other if other.certain else coalesced([one, other])
    return found


def _is_column(value: Value) -> bool:
    table, _, column = value.sql.partition(".c")
    return table[1:].isdecimal() and column.isdecimal()
