"""Writes terms and statements in Turtle, with the user's own prefixes."""

import re
from collections.abc import Mapping

from pyoxigraph import Literal, NamedNode, Triple

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import PREFIXES, RDF, XSD

_LOCAL_NAME = re.compile(r"(\w([\w.:-]*[\w:-])?)?")
_MADE_UP = re.compile(r"_:[0-9a-f]{24,32}\b")
_FAMILIAR = ("prov", "time", "xsd", "rdf", "rdfs", "owl", "sh")


class Namer:
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        familiar = {
            name: PREFIXES[name] for name in _FAMILIAR if PREFIXES[name] not in prefixes.values()
        }
        self.prefixes = familiar | dict(prefixes)
        self._longest_first = sorted(self.prefixes.items(), key=lambda item: -len(item[1]))
        self._names: dict[NamedNode, str] = {}

    def term(self, term: Term) -> str:
        if isinstance(term, NamedNode):
            if (name := self._names.get(term)) is None:
                name = self._names[term] = self._iri(term.value)
            return name
        if isinstance(term, Literal) and not term.language and term.datatype != XSD.string:
            return f"{Literal(term.value)}^^{self.term(term.datatype)}"
        if isinstance(term, Triple):
            return f"<<( {self.statement(term).removesuffix(' .')} )>>"
        return str(term)

    def statement(self, triple: Triple) -> str:
        predicate = triple.predicate
        verb = "a" if predicate == RDF.type else self.term(predicate)
        return f"{self.term(triple.subject)} {verb} {self.term(triple.object)} ."

    def _iri(self, iri: str) -> str:
        for prefix, namespace in self._longest_first:
            if iri.startswith(namespace) and _LOCAL_NAME.fullmatch(iri, len(namespace)):
                return f"{prefix}:{iri[len(namespace) :]}"
        return f"<{iri}>"


def identifier(term: Term) -> str:
    """A term for programs to read: an IRI in full and bare, anything else as in N-Triples."""
    return term.value if isinstance(term, NamedNode) else str(term)


def unlabelled(*things: object) -> str:
    """A key that orders terms or statements alike in every run, whatever labels were made up."""
    text = " ".join(map(str, things))
    return _MADE_UP.sub("_:", text) if "_:" in text else text
