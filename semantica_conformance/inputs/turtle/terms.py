"""Turtle's tokens, and the terms that they stand for, as N-Triples."""

import re

from pyoxigraph import RdfFormat

from semantica_conformance.inputs.turtle.documents import quads_in
from semantica_conformance.rdf.vocabulary import RDF, XSD

# The file has been parsed, so these need only tell where a token ends.
GAP = r"(?:[ \t\r\n]++|#[^\r\n]*+)*+"
IRI = r"<(?!<)[^>]*+>"
STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+{q * 3}|{q}(?!{q * 2})(?:[^{q}\\]++|\\.)*+{q}"
    for q in "\"'"
)
_CHAR = r"[^\x00-,./:-@\[-^`{-\x7f]"
_LOCAL = rf"(?:{_CHAR}++|[:%]|\\.)"
PREFIX = rf"(?:(?![-0-9]){_CHAR}++(?:\.++{_CHAR}++)*+)?:"
NAME = rf"_:{_CHAR}++(?:\.++{_CHAR}++)*+|{PREFIX}(?:(?!-){_LOCAL}(?:\.*+{_LOCAL})*+)?"
_NUMBER = r"[+-]?(?:[0-9]+\.[0-9]*(?=[eE][-+0-9])|[0-9]*\.[0-9]+|[0-9]+)(?:[eE][+-]?[0-9]+)?"
LITERAL = rf"(?:{STRING})(?:{GAP}(?:@[-a-zA-Z0-9]++|\^\^{GAP}(?:{IRI}|{NAME})))?"
TOKEN = re.compile(
    rf"(?s){GAP}({IRI}|{NAME}|{LITERAL}|{_NUMBER}|[A-Za-z]++|<<\(|\)>>|<<|>>|\{{\||\|\}}|"
    r"[\[\](){},;.~])"
)
_PARTS = re.compile(rf"(?s)({STRING}){GAP}(?:\^\^{GAP}(.*))?")
_PLAIN_STRING = re.compile(r'"[ !#-\[\]-~]*+"')
_ABSOLUTE = re.compile(r"<[A-Za-z][A-Za-z0-9+.-]*+:[^\\]*+")
_ESCAPE = re.compile(r"\\(.)")
_XSD_STRING = str(XSD.string)
_MOST_KEPT = 100_000


class Terms(dict[str, str]):
    """From a token to its term, under the directives read so far."""

    def __init__(self, base: str) -> None:
        self._base = base
        self._prefixes: dict[str, str] = {}

    def declare(self, prefix: str | None, iri: str) -> None:
        """With no prefix, the base."""
        if prefix is None:
            self._base = self[iri][1:-1]
        else:
            self._prefixes[prefix[:-1]] = self[iri][:-1]
        self.clear()

    def __missing__(self, token: str) -> str:
        if len(self) > _MOST_KEPT:
            self.clear()
        prefix, colon, local = token.partition(":")
        if colon and (namespace := self._prefixes.get(prefix)):
            plain = _ESCAPE.sub(r"\1", local) if "\\" in local else local
            term = self[token] = f"{namespace}{plain}>"
        else:
            term = self[token] = self._term(token)
        return term

    def _term(self, token: str) -> str:
        first = token[0]
        if first == "_" or (first == "<" and _ABSOLUTE.fullmatch(token)):
            return token
        if first in "\"'":
            return self._literal(token)
        return str(RDF.type) if token == "a" else self._parsed(token)

    def _literal(self, token: str) -> str:
        if not (parts := _PARTS.fullmatch(token)):
            return self._parsed(token)
        string, datatype = parts[1], self[parts[2]] if parts[2] else _XSD_STRING
        if not _PLAIN_STRING.fullmatch(string):
            string = self._parsed(string)
        return string if datatype == _XSD_STRING else f"{string}^^{datatype}"

    def _parsed(self, token: str) -> str:
        [quad] = quads_in(f"[] a {token} .", RdfFormat.TURTLE, self._base)
        return str(quad.object)
