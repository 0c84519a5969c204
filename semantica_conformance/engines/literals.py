"""Keeps typed literals exactly as they were written.

Oxigraph stores XSD literals by value: `xsd:dateTimeStamp` becomes `xsd:dateTime`, `xsd:int`
becomes `xsd:integer`, `01.50` becomes `1.5`. Moving the datatype into a private namespace
stops that, so checks can judge, and findings can quote, what the user wrote.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

from pyoxigraph import Literal, NamedNode, Triple

from semantica_conformance.engines.spelling import Spelling
from semantica_conformance.rdf.vocabulary import SC, XSD
from semantica_conformance.sparql.tree import Atom, Call, Expression, Values

AS_WRITTEN = SC.iri + "as-written:"
HOLDERS = (Literal, Triple)
"""The terms that are literals, or may hold one."""
Held = TypeVar("Held")


@lru_cache(maxsize=1024)
def disguised_datatype(datatype: NamedNode) -> NamedNode | None:
    """The private stand-in for a datatype, or None if the store leaves the datatype alone."""
    if datatype.value.startswith(XSD.iri) and datatype != XSD.string:
        return NamedNode(AS_WRITTEN + datatype.value.removeprefix(XSD.iri))
    return None


@lru_cache(maxsize=1024)
def _real_datatype(datatype: NamedNode) -> NamedNode | None:
    if datatype.value.startswith(AS_WRITTEN):
        return XSD[datatype.value.removeprefix(AS_WRITTEN)]
    return None


def disguise(term: Held) -> Held:
    return cast(Held, _retyped(term, disguised_datatype))


def reveal(term: Held) -> Held:
    return cast(Held, _retyped(term, _real_datatype))


def _retyped(term: Any, other: Callable[[NamedNode], NamedNode | None]) -> Any:
    if type(term) is Triple:
        inner = _retyped(term.object, other) if type(term.object) in HOLDERS else term.object
        return Triple(term.subject, term.predicate, inner)
    datatype = other(term.datatype)
    return term if datatype is None else Literal(term.value, datatype=datatype)


class DisguisedSpelling(Spelling):
    """Disguises the constants that a query holds against stored terms, or their datatypes."""

    def on_atom(self, atom: Atom) -> Atom:
        return atom._replace(object=_as_stored(atom.object))

    def on_values(self, table: Values) -> Values:
        return Values(table.variable, tuple(map(_as_stored, table.terms)))

    def on_call(self, node: Call) -> Expression:
        if node.function == "SAMETERM":
            node = Call(node.function, tuple(map(_as_stored, node.arguments)))
        elif node.function in ("=", "!=", "IN", "NOT IN") and any(
            map(_is_datatype, node.arguments)
        ):
            kinds = ((type(a) is NamedNode and disguised_datatype(a)) or a for a in node.arguments)
            node = Call(node.function, tuple(kinds))
        return super().on_call(node)


def _as_stored(node: Any) -> Any:
    return disguise(node) if type(node) in HOLDERS else node


def _is_datatype(node: Expression) -> bool:
    return isinstance(node, Call) and node.function == "DATATYPE"
