"""Identifies a finding, whatever its blank node labels and wherever the project is checked out."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode, Quad, Triple

from semantica_conformance.engines.base import Engine, NotAtHand
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.results.findings import Extent, Finding

_FILE = "file://"
_BLANK = "[]"
_LONGEST = 300
_MOST_NEIGHBOURS = 8
_MOST_OWNERS = 3
_DIGEST_LENGTH = 12
_LABEL_OR_FILE = re.compile(r"(?<![\w:])_:[\w-]+(?:\.[\w-]+)*|file:///[^\s>]*")


class Identity(NamedTuple):
    rule: str
    graph: str
    focus: str
    detail: str
    """The path and value of a shape's result, or the message of a query's row."""
    statements: tuple[str, ...] | None
    """Digests of the finding's statements, and of those that tell a blank focus from others.
    An entry of format 1 has none."""
    near: tuple[str, ...] = ()
    """In format 1, for a blank focus, names and values from the witness."""


class Identifier:
    def __init__(self, engine: Engine | None, folder: Path | None = None, height: int = 0) -> None:
        """`folder` is what the source's relative IRIs were resolved against.

        File IRIs up to `height` folders above it are made relative again.
        """
        self._folder = folder and posixpath.normpath(folder.absolute().as_uri().removeprefix(_FILE))
        self._height = height
        self._engine = engine
        self._descriptions: dict[tuple[BlankNode, Term | None, int], str] = {}
        self._around: dict[Term, list[Quad]] = {}

    def identities(self, findings: Sequence[Finding]) -> list[Identity]:
        self._fetch({node for finding in findings for node in _described_by(finding)})
        return list(map(self._identity, findings))

    def _identity(self, finding: Finding) -> Identity:
        detail = ""
        if shacl := finding.shacl:
            detail = " ".join(self._name(term) for term in (shacl.path, shacl.value) if term)
        elif finding.rule.profile == "queries":
            detail = _LABEL_OR_FILE.sub(self._portable, finding.message)
        graph = self._name(finding.graph) if finding.graph else ""
        focus = _short(self._name(finding.focus))
        return Identity(finding.rule.id, graph, focus, _short(detail), self._statements(finding))

    def _statements(self, finding: Finding) -> tuple[str, ...]:
        if finding.rule.profile == "vocabulary":
            return ()  # the finding is about a term, and its witness is only a sample
        extent = finding.extent or Extent(finding.focus, finding.witness)
        texts = list(map(self._name, {*extent.statements, *extent.others}))
        texts += (self._described(n, finding.graph, _MOST_OWNERS) for n in _described_by(finding))
        return tuple(sorted(_digest(text)[:_DIGEST_LENGTH] for text in texts))

    def _described(self, node: BlankNode, graph: Term | None, depth: int) -> str:
        """A blank node is known by what is said of it, and by whose it is."""
        if (key := (node, graph, depth)) not in self._descriptions:
            texts = []
            for quad in self._around.get(node, ()):
                if graph in (None, quad.graph_name):
                    texts.append(self._name(quad.triple))
                    owner = quad.subject
                    if depth and isinstance(owner, BlankNode) and owner != node:
                        texts.append(self._described(owner, graph, depth - 1))
            self._descriptions[key] = _digest("\n".join(sorted(texts)))
        return self._descriptions[key]

    def _fetch(self, nodes: set[BlankNode]) -> None:
        """Together, since a look-up in SQL is a pass over the data. Owners are fetched too."""
        for _ in range(_MOST_OWNERS + 1):
            if not (self._engine and (nodes := nodes - self._around.keys())):
                return
            found: dict[Term, list[Quad]] = {node: [] for node in nodes}
            with suppress(NotAtHand):
                for quad in self._engine.around(nodes):
                    for end in (quad.subject, quad.object):
                        found.get(end, []).append(quad)
            self._around |= found
            owners = (quad.subject for quads in found.values() for quad in quads)
            nodes = {owner for owner in owners if isinstance(owner, BlankNode)}

    def neighbours(self, finding: Finding) -> tuple[str, ...]:
        """What format 1 knew a blank focus by."""
        if self._name(finding.focus) != _BLANK:
            return ()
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


def _described_by(finding: Finding) -> set[BlankNode]:
    """Labels decide which of several nodes that merge is the focus, so all are described."""
    extent = finding.extent or Extent(finding.focus, finding.witness)
    if not isinstance(extent.focus, BlankNode):
        return set()
    ends = {end for each in extent.statements for end in (each.subject, each.object)}
    return {node for node in {extent.focus, *ends} if isinstance(node, BlankNode)}


def _short(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    return f"{text[:_LONGEST]}... {_digest(text)[:16]}"


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()
