"""The data values of literals, in the datatypes that OWL 2 RL supports."""

import re
import struct
from base64 import b64decode
from collections.abc import Hashable
from decimal import Decimal
from functools import cache
from math import copysign, inf
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from semantica_conformance.rdf.instants import Instant, instant
from semantica_conformance.rdf.lexical import INTEGERS, LEXICAL_FORMS
from semantica_conformance.rdf.vocabulary import RDF, RDFS, XSD

_NAME_START = (
    "A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f"
    "\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
)
_NAME_REST = _NAME_START + "\\-.0-9\xb7\u0300-\u036f\u203f\u2040"
_FORMS = LEXICAL_FORMS | {
    XSD.Name: f"[:{_NAME_START}][:{_NAME_REST}]*",
    XSD.NCName: f"[{_NAME_START}][{_NAME_REST}]*",
    XSD.NMTOKEN: f"[:{_NAME_REST}]+",
}
_STRINGS = ("string", "normalizedString", "token", "language", "Name", "NCName", "NMTOKEN")
_PRIMITIVES = ("decimal", "float", "double", "boolean", "hexBinary", "base64Binary", "anyURI")

FAMILIES: dict[NamedNode, NamedNode] = {
    **{XSD[name]: XSD[name] for name in _PRIMITIVES},
    **dict.fromkeys(INTEGERS, XSD.decimal),
    **dict.fromkeys([*(XSD[name] for name in _STRINGS), RDF.PlainLiteral], RDF.PlainLiteral),
    **dict.fromkeys([XSD.dateTime, XSD.dateTimeStamp], XSD.dateTime),
    RDF.XMLLiteral: RDF.XMLLiteral,
}
"""Each datatype with the widest that holds it. No value is in two families."""
DATATYPES = (*FAMILIES, RDFS.Literal)


class Value(NamedTuple):
    family: NamedNode
    identity: Hashable


def is_supported(literal: Literal) -> bool:
    return literal.datatype in FAMILIES or literal.datatype == RDF.langString


def value_of(literal: Literal) -> Value | None:
    """None if the literal is ill-typed, or its datatype is not supported."""
    text, datatype = literal.value, literal.datatype
    if datatype == RDF.langString:
        return Value(RDF.PlainLiteral, (text, literal.language))
    if (family := FAMILIES.get(datatype)) is None or not _spells(text, datatype):
        return None
    identity = _identity(text, datatype, family)
    return None if identity is None else Value(family, identity)


def holds(datatype: NamedNode, value: Value) -> bool:
    """Whether the value is in the value space of a supported datatype."""
    family, identity = value
    if datatype in (family, RDFS.Literal):
        return True
    if FAMILIES[datatype] != family:
        return False
    if isinstance(identity, Instant):
        return identity.zoned
    if isinstance(identity, Decimal):
        whole = identity.to_integral_value()
        return whole == identity and _spells(f"{whole:f}", datatype)
    assert isinstance(identity, tuple)
    return not identity[1] and _spells(identity[0], datatype)


def _identity(text: str, datatype: NamedNode, family: NamedNode) -> Hashable:
    if datatype == RDF.PlainLiteral:
        words, at, language = text.rpartition("@")
        return (words, language.lower()) if at else None
    if family == RDF.PlainLiteral:
        return text, ""
    if family == XSD.decimal:
        return Decimal(text)
    if family == XSD.dateTime:
        return instant(text)
    if family == XSD.boolean:
        return text in ("true", "1")
    if family in (XSD.float, XSD.double):
        return _bits(float(text), "<f" if family == XSD.float else "<d")
    if family == XSD.hexBinary:
        return text.lower()
    if family == XSD.base64Binary:
        return b64decode(text)
    if family == RDF.XMLLiteral:
        from xml.etree.ElementTree import ParseError, canonicalize

        try:
            return canonicalize(f"<content>{text}</content>")
        except ParseError:
            return None
    return text


def _bits(number: float, layout: str) -> bytes:
    """OWL tells 0 from -0, and takes NaN to be itself."""
    try:
        return struct.pack(layout, number)
    except OverflowError:
        return struct.pack(layout, copysign(inf, number))


def _spells(text: str, datatype: NamedNode) -> bool:
    form = _form(datatype)
    return form is None or form.fullmatch(text) is not None


@cache
def _form(datatype: NamedNode) -> re.Pattern[str] | None:
    return re.compile(_FORMS[datatype]) if datatype in _FORMS else None
