"""Writes terms and statements in Turtle, with the user's own prefixes."""

import re
from collections.abc import Mapping
from typing import TypeGuard

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import PREFIXES, RDF, XSD

_LOCAL_NAME = re.compile(r"(\w([\w.:-]*[\w:-])?)?")
_RANDOM = "[0-9a-f]{24,32}"
MADE_UP = rf"N?{_RANDOM}|n[0-9a-f]{{32}}b[0-9]+"
"""The labels that Oxigraph and rdflib give to anonymous nodes."""
ANONYMOUS = "[]"
MENTION = re.compile(rf"_:({MADE_UP})\b")
is_made_up = re.compile(MADE_UP).fullmatch
_FAMILIAR = ("prov", "time", "xsd", "rdf", "rdfs", "owl", "sh")


class Namer:
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        familiar = {
            name: PREFIXES[name] for name in _FAMILIAR if PREFIXES[name] not in prefixes.values()
        }
        self.prefixes = familiar | dict(prefixes)
        self._longest_first = sorted(self.prefixes.items(), key=lambda item: -len(item[1]))
        self._names: dict[NamedNode, str] = {}

    def mention(self, term: Term) -> str:
        """For a message, in which checks/anonymous.py will describe an anonymous node."""
        return str(term) if isinstance(term, BlankNode) else self.term(term)

    def term(self, term: Term) -> str:
        if isinstance(term, NamedNode):
            if (name := self._names.get(term)) is None:
                name = self._names[term] = self._iri(term.value)
            return name
        if isinstance(term, Literal) and not term.language and term.datatype != XSD.string:
            return f"{Literal(term.value)}^^{self.term(term.datatype)}"
        if isinstance(term, Triple):
            return f"<<( {self.statement(term).removesuffix(' .')} )>>"
        return self._blank(term) if type(term) is BlankNode else str(term)

    def statement(self, triple: Triple) -> str:
        predicate = triple.predicate
        verb = "a" if predicate == RDF.type else self.term(predicate)
        return f"{self.term(triple.subject)} {verb} {self.term(triple.object)} ."

    def _blank(self, node: BlankNode) -> str:
        return ANONYMOUS if is_made_up(node.value) else str(node)

    def _iri(self, iri: str) -> str:
        for prefix, namespace in self._longest_first:
            if iri.startswith(namespace) and _LOCAL_NAME.fullmatch(iri, len(namespace)):
                return f"{prefix}:{iri[len(namespace) :]}"
        return f"<{iri}>"


class Labeller(Namer):
    """For programs, which must tell anonymous nodes apart. The labels are the same in each run."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        super().__init__(prefixes)
        self._labels: dict[BlankNode, str] = {}

    def identifier(self, term: Term) -> str:
        return self._blank(term) if type(term) is BlankNode else identifier(term)

    def _blank(self, node: BlankNode) -> str:
        if not re.fullmatch(_RANDOM, node.value):
            return str(node)
        return self._labels.setdefault(node, f"_:anon{len(self._labels) + 1}")


def identifier(term: Term) -> str:
    """A term for programs to read: an IRI in full and bare, anything else as in N-Triples."""
    return term.value if isinstance(term, NamedNode) else str(term)


def unlabelled(*things: object) -> str:
    """A key that orders terms or statements alike in every run, whatever labels were made up."""
    text = " ".join(map(str, things))
    return MENTION.sub("_:", text) if "_:" in text else text


def is_anonymous(term: object) -> TypeGuard[BlankNode]:
    return type(term) is BlankNode and is_made_up(term.value) is not None


def made_up(number: int) -> BlankNode:
    """An anonymous node that is the same in every run."""
    return BlankNode(f"a{number:031x}")
