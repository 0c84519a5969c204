"""What an expression is in SQL: a few columns, of a sort that is known when it is compiled."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from semantica_conformance.rdf.terms import Term


class Untranslatable(Exception):
    """SQL cannot be trusted to give SPARQL's answer. Another engine must be asked."""


class Sort(Enum):
    """Each holds the SQL types of its parts. A NULL first part is unbound, or an error."""

    STORED = ("a term's number", "BIGINT")
    TRUTH = ("a boolean", "BOOLEAN")
    INTEGER = ("an integer", "BIGINT")
    TEXT = ("a string", "VARCHAR")
    IRI = ("an IRI's text", "VARCHAR")
    INSTANT = ("seconds and a zone", "DECIMAL(35, 18)", "INTEGER")
    TYPED = ("a text and a datatype", "VARCHAR", "VARCHAR")

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(self.value[1:])


class Value(NamedTuple):
    sort: Sort
    parts: tuple[str, ...]
    certain: bool = False
    """Whether it is never NULL."""
    options: frozenset[Term] | None = None
    """All that it can be, if that is known. Of `TYPED`, all that its datatype can be."""

    @property
    def sql(self) -> str:
        return self.parts[0]


def nothing(sort: Sort) -> Value:
    return Value(sort, tuple(f"CAST(NULL AS {kind})" for kind in sort.types), False, frozenset())


def truth(sql: str, *, certain: bool = False) -> Value:
    return Value(Sort.TRUTH, (f"({sql})",), certain)


def either(values: Iterable[Value]) -> frozenset[Term] | None:
    """The options of what may be any of the values."""
    found: set[Term] = set()
    for value in values:
        if value.options is None:
            return None
        found |= value.options
    return frozenset(found)


def common_sort(values: Iterable[Value]) -> Sort:
    sorts = {value.sort for value in values}
    if len(sorts) != 1:
        raise Untranslatable(f"one column holds {' and '.join(sorted(s.value[0] for s in sorts))}")
    return sorts.pop()


def quoted(text: str) -> str:
    if "\0" in text:
        raise Untranslatable("a constant holds the character NUL")
    return "'" + text.replace("'", "''") + "'"
