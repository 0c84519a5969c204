"""Turns Oxigraph's terms into rdflib's, and back. Importing this module loads rdflib."""

import re
from typing import NamedTuple

import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, Triple
from rdflib.term import Identifier, Node

from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import XSD

# rdflib takes any text as a label, and Oxigraph does not.
_ENCODED = "rdflib-label-"


class RdflibTerms(NamedTuple):
    """Those of a finding."""

    focus: Identifier
    witness: tuple[tuple[Identifier, Identifier, Identifier], ...]
    graph: Identifier | None


def to_rdflib(term: Term) -> Identifier:
    """A literal stays as it was written."""
    if isinstance(term, NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, BlankNode):
        encoded = re.fullmatch(f"{_ENCODED}((?:[0-9a-f]{{2}})*)", term.value)
        return rdflib.BNode(
            bytes.fromhex(encoded[1]).decode(errors="replace") if encoded else term.value
        )
    if isinstance(term, Triple):
        raise IncompleteAnswer("rdflib and pySHACL cannot read triple terms")
    if term.language or term.datatype == XSD.string:
        return rdflib.Literal(term.value, lang=term.language)
    return rdflib.Literal(term.value, datatype=term.datatype.value, normalize=False)


def rdflib_triple(triple: Triple) -> tuple[Identifier, Identifier, Identifier]:
    return to_rdflib(triple.subject), to_rdflib(triple.predicate), to_rdflib(triple.object)


def from_rdflib(node: Node) -> NamedNode | BlankNode | Literal:
    if isinstance(node, rdflib.Literal):
        datatype = NamedNode(node.datatype) if node.datatype else None
        return Literal(str(node), datatype=datatype, language=node.language)
    try:
        return BlankNode(str(node)) if isinstance(node, rdflib.BNode) else NamedNode(str(node))
    except ValueError as error:
        if isinstance(node, rdflib.BNode):
            return BlankNode(_ENCODED + str(node).encode().hex())
        raise ValueError(f"<{node}>: {error}") from error
