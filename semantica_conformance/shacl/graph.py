"""A shapes graph, with the look-ups that reading shapes needs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Triple, parse

from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import PREFIXES, RDF, RDFS, SH, XSD

_BARE = {XSD.integer: "-?[0-9]+", XSD.decimal: "-?[0-9]+[.][0-9]+", XSD.boolean: "true|false"}


class Unsupported(Exception):
    """Well-formed SHACL that has no whole-graph query."""

    def __init__(self, reason: str, *, pyshacl_can: bool = True) -> None:
        super().__init__(reason)
        self.pyshacl_can = pyshacl_can


def plainest_first(texts: Iterable[Term]) -> tuple[Literal, ...]:
    """Labels or messages: the one without a language, then the English one, then the rest."""
    literals = (each for each in texts if isinstance(each, Literal))
    return tuple(sorted(literals, key=lambda t: (bool(t.language), (t.language or "")[:2] != "en")))


class ShapesGraph:
    def __init__(
        self, triples: Iterable[Triple | Quad], prefixes: Mapping[str, str] | None = None
    ) -> None:
        self.prefixes = {**PREFIXES, **(prefixes or {})}
        self._namer = Namer(prefixes or {})
        self.triples = tuple(
            dict.fromkeys(Triple(each.subject, each.predicate, each.object) for each in triples)
        )
        self._about: dict[Term, dict[NamedNode, list[Term]]] = {}
        self._naming: dict[Term, list[Triple]] = {}
        for triple in self.triples:
            about = self._about.setdefault(triple.subject, {})
            about.setdefault(triple.predicate, []).append(triple.object)
            self._naming.setdefault(triple.object, []).append(triple)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read one of the toolkit's own Turtle files."""
        parser = parse(path=path, format=RdfFormat.TURTLE)
        return cls(list(parser), parser.prefixes)

    def nodes(self) -> Iterator[Term]:
        return iter(self._about)

    def about(self, node: Term) -> Mapping[NamedNode, list[Term]]:
        return self._about.get(node, {})

    def values(self, node: Term, predicate: NamedNode) -> list[Term]:
        return self.about(node).get(predicate, [])

    def value(self, node: Term, predicate: NamedNode) -> Term | None:
        """The one value of a property that may have at most one."""
        values = self.values(node, predicate)
        if len(values) > 1:
            raise self.ill_formed(node, f"{self.show(predicate)} may have only one value")
        return values[0] if values else None

    def subjects(self, predicate: NamedNode, value: Term) -> list[Term]:
        return [each.subject for each in self._naming.get(value, ()) if each.predicate == predicate]

    def text(self, node: Term, predicate: NamedNode) -> str | None:
        return next((each.value for each in plainest_first(self.values(node, predicate))), None)

    def is_true(self, node: Term, predicate: NamedNode) -> bool:
        return self.value(node, predicate) == Literal(True)

    def is_instance(self, node: Term, *classes: NamedNode) -> bool:
        kinds = list(self.values(node, RDF.type))
        for kind in kinds:
            kinds.extend(each for each in self.values(kind, RDFS.subClassOf) if each not in kinds)
        return any(kind in classes for kind in kinds)

    def instances(self, kind: NamedNode) -> list[Term]:
        kinds: list[Term] = [kind]
        for each in kinds:
            kinds.extend(sub for sub in self.subjects(RDFS.subClassOf, each) if sub not in kinds)
        return list(dict.fromkeys(node for each in kinds for node in self.subjects(RDF.type, each)))

    def members(self, head: Term) -> list[Term] | None:
        """The members of an RDF list, or None if the node is not a well-formed list."""
        cells: dict[Term, Term] = {}
        while head != RDF.nil:
            first, rest = self.values(head, RDF.first), self.values(head, RDF.rest)
            if len(first) != 1 or len(rest) != 1 or head in cells:
                return None
            cells[head], head = first[0], rest[0]
        return list(cells.values())

    def description(self, node: Term) -> tuple[Triple, ...]:
        """The triples about a blank node, and about the blank nodes that it leads to."""
        triples = []
        nodes = [node]
        for subject in nodes:
            if isinstance(subject, BlankNode):
                for predicate, values in self.about(subject).items():
                    triples += [Triple(subject, predicate, value) for value in values]
                    nodes.extend(value for value in values if value not in nodes)
        return tuple(triples)

    def show(self, term: Term) -> str:
        """A term as the shapes' author would write it."""
        if isinstance(term, Literal) and re.fullmatch(_BARE.get(term.datatype, "(?!)"), term.value):
            return term.value
        return self._namer.term(term)

    def locate(self, node: Term) -> str:
        """Words that lead the author to a shape, which often has no name."""
        owner = node
        seen = set()
        while isinstance(owner, BlankNode) and owner in self._naming and owner not in seen:
            seen.add(owner)
            owner = self._naming[owner][0].subject
        if isinstance(node, NamedNode):
            return self.show(node)
        words = "a shape"
        for predicate in (SH.path, SH.targetClass, SH.targetSubjectsOf, SH.targetObjectsOf):
            if named := [v for v in self.values(node, predicate) if isinstance(v, NamedNode)]:
                words = f"the shape for {self.show(named[0])}"
                break
        return f"{words} in {self.show(owner)}" if isinstance(owner, NamedNode) else words

    def ill_formed(self, node: Term, problem: str) -> ConformanceError:
        return ConformanceError(f"ill-formed shapes: in {self.locate(node)}, {problem}")
