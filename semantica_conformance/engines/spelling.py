"""Turns a tree into one that is standard SPARQL, and that engines answer in linear time."""

from itertools import count

from pyoxigraph import Literal, Variable

from semantica_conformance.engines.tables import with_tables_joined
from semantica_conformance.rdf.lexical import LEXICAL_FORMS
from semantica_conformance.rdf.terms import Row
from semantica_conformance.rdf.vocabulary import SC, XSD
from semantica_conformance.sparql.passes import Pass, find
from semantica_conformance.sparql.printer import as_union
from semantica_conformance.sparql.tree import (
    AnyOf,
    Atom,
    Bind,
    Call,
    Exists,
    Expression,
    Filter,
    Group,
    Part,
    Pattern,
    Select,
    Union,
    Values,
    call,
    group,
    union,
)

LEXICAL_TESTS: dict[object, str] = {
    SC.isDate: LEXICAL_FORMS[XSD.date],
    SC.isDateTime: LEXICAL_FORMS[XSD.dateTime],
    SC.isDateTimeStamp: LEXICAL_FORMS[XSD.dateTimeStamp],
}
"""Functions that match the text of a term, whatever its datatype."""


class Spelling(Pass):
    """Spells one query. A store's own subclass states what it needs otherwise."""

    def __init__(self) -> None:
        self._numbers = count()
        self._exists_depth = 0

    def spelt(self, query: Select) -> Select:
        spelt: Select = self.visit(self.without_tables(query))
        return spelt

    def without_tables(self, query: Select) -> Select:
        return with_tables_joined(query)

    def restored(self, rows: list[Row]) -> list[Row]:
        """The answer to the query, from the answer to its spelling."""
        return rows

    def instant(self, term: Expression) -> Expression:
        """`sc:instant`: the xsd:dateTime that a term's text spells, whatever its datatype."""
        return call(XSD.dateTime, call("STR", term))

    def isolated(self, join: Group) -> Pattern:
        """A nested join as a subquery, so that it is evaluated once.

        Oxigraph orders one without knowing what will be bound, then may repeat it for every outer
        row, which is quadratic. Only inside EXISTS does it know.
        """
        return Select((), join)

    def on_atom(self, atom: Atom) -> Atom:
        return atom

    def on_any_of(self, choice: AnyOf) -> Pattern:
        return as_union(AnyOf(tuple(map(self.on_atom, choice.atoms)), choice.marker))

    def on_call(self, node: Call) -> Expression:
        arguments = self.visit(node.arguments)
        if form := LEXICAL_TESTS.get(node.function):
            return call("REGEX", call("STR", *arguments), Literal(form))
        if node.function == SC.instant:
            return self.instant(*arguments)
        return Call(node.function, arguments)

    def on_exists(self, exists: Exists) -> Exists:
        self._exists_depth += 1
        inner = self.on_group(exists.group)
        self._exists_depth -= 1
        return Exists(inner)

    def on_group(self, node: Group) -> Group:
        return Group(tuple([self._nested(part) for part in node.parts]))

    def on_union(self, node: Union) -> Pattern:
        return union(group(self._nested(branch)) for branch in node.branches)

    def fresh(self) -> Variable:
        return Variable(f"_s{next(self._numbers)}")

    def _nested(self, part: Part) -> Part:
        spelt: Part = self.visit(part)
        is_join = type(part) is Group and sum(map(reads_statements, part.parts)) > 1
        return self.isolated(group(spelt)) if is_join and not self._exists_depth else spelt


def reads_statements(part: Part) -> bool:
    return not isinstance(part, Filter | Bind | Values) or any(find(part, Exists))
