"""Keeps typed literals exactly as they were written.

Oxigraph stores XSD literals by value: `xsd:dateTimeStamp` becomes `xsd:dateTime`, `xsd:int`
becomes `xsd:integer`, `01.50` becomes `1.5`. Moving the datatype into a private namespace
stops that, so checks can judge, and findings can quote, what the user wrote.
"""

from functools import lru_cache

from pyoxigraph import Literal, NamedNode

from semantica_conformance.rdf.vocabulary import SC, XSD

AS_WRITTEN = SC.iri + "as-written:"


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


def disguise(literal: Literal) -> Literal:
    datatype = disguised_datatype(literal.datatype)
    return literal if datatype is None else Literal(literal.value, datatype=datatype)


def reveal(literal: Literal) -> Literal:
    datatype = _real_datatype(literal.datatype)
    return literal if datatype is None else Literal(literal.value, datatype=datatype)
