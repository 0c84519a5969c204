"""Identifies a finding, whatever its blank node labels and wherever the project is checked out."""

import posixpath
import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode, Triple

from semantica_conformance.engines.base import Term
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.results.findings import Finding

_FILE = "file://"
_BLANK = "[]"
_LONGEST = 300
_MOST_NEIGHBOURS = 8
_LABEL_OR_FILE = re.compile(r"(?<![\w:])_:[\w-]+(?:\.[\w-]+)*|file:///[^\s>]*")


class Identity(NamedTuple):
    """It leaves the witness out: a fault often has several, and blank labels decide among them."""

    rule: str
    graph: str
    focus: str
    detail: str
    """The path and value of a shape's result, or the message of a query's row."""
    near: tuple[str, ...]
    """For a blank focus, names and values from the witness. One in common makes a match."""


class Identifier:
    def __init__(self, folder: Path | None = None, height: int = 0) -> None:
        """`folder` is what the source's relative IRIs were resolved against.

        File IRIs up to `height` folders above it are made relative again.
        """
        self._folder = folder and posixpath.normpath(folder.absolute().as_uri().removeprefix(_FILE))
        self._height = height

    def identity(self, finding: Finding) -> Identity:
        detail = ""
        if shacl := finding.shacl:
            detail = " ".join(self._name(term) for term in (shacl.path, shacl.value) if term)
        elif finding.rule.profile == "queries":
            detail = _LABEL_OR_FILE.sub(self._portable, finding.message)
        graph = self._name(finding.graph) if finding.graph else ""
        focus = self._name(finding.focus)
        near = self._neighbours(finding) if focus == _BLANK else ()
        return Identity(finding.rule.id, graph, _short(focus), _short(detail), near)

    def _neighbours(self, finding: Finding) -> tuple[str, ...]:
        terms: list[Term] = [triple.subject for triple in finding.witness]
        terms += [triple.object for triple in finding.witness if triple.predicate != RDF.type]
        return tuple(map(_short, sorted(set(map(self._name, terms)) - {_BLANK})[:_MOST_NEIGHBOURS]))

    def _name(self, term: Term) -> str:
        if isinstance(term, NamedNode):
            return f"<{self._iri(term.value)}>"
        if isinstance(term, Triple):
            parts = map(self._name, (term.subject, term.predicate, term.object))
            return f"<<( {' '.join(parts)} )>>"
        return _BLANK if isinstance(term, BlankNode) else str(term)

    def _portable(self, found: re.Match[str]) -> str:
        return self._iri(found[0]) if found[0].startswith(_FILE) else _BLANK

    def _iri(self, iri: str) -> str:
        if not self._folder or not iri.startswith(_FILE + "/"):
            return iri
        path, mark, fragment = iri.removeprefix(_FILE).partition("#")
        relative = posixpath.relpath(path, self._folder) + ("/" if path.endswith("/") else "")
        is_near = relative.split("/").count("..") <= self._height
        return relative + mark + fragment if is_near else iri


def _short(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    return f"{text[:_LONGEST]}... {sha256(text.encode(errors='surrogatepass')).hexdigest()[:16]}"
