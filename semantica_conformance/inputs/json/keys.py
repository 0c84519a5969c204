"""Keeps a trace of the JSON-LD keys that look like PROV or OWL-Time, but state nothing."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, parse

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import PROV, RDF, SC, TIME
from semantica_conformance.resources import bundled

_STANDARDS = (PROV.iri, TIME.iri)


class UndefinedKeys:
    def __init__(self, parse_leniently: Callable[[], Iterable[Quad]]) -> None:
        """A lenient parser gives a key that the context does not define as a property."""
        self._parse = parse_leniently
        self._seen = False

    def without_them(self) -> Iterator[Quad]:
        """The lenient parser's other quads."""
        for quad in self._parse():
            if ":" in quad.predicate.value:
                yield quad
            else:
                self._seen = True

    def traces(self) -> Iterator[Quad]:
        """One statement for each suspect key of each graph. Only a key seen costs a pass."""
        undefined = []
        described: set[Term] = set()
        for quad in self._parse() if self._seen else ():
            if ":" not in quad.predicate.value:
                undefined.append(quad)
            elif _is_standard(quad.predicate) or _is_standard(quad.object):
                described.add(quad.subject)
                if isinstance(quad.object, BlankNode):
                    described.add(quad.object)
        suspects = (quad for quad in undefined if _is_suspect(quad, described))
        for key, graph in dict.fromkeys((q.predicate.value, q.graph_name) for q in suspects):
            yield Quad(BlankNode(), SC.undefinedKey, Literal(key), graph)


def _is_suspect(quad: Quad, described: set[Term]) -> bool:
    key, value = quad.predicate.value, quad.object
    if key == "id":
        return isinstance(quad.subject, BlankNode) and quad.subject in described
    if key == "type" and isinstance(value, Literal):
        return re.split("[#:]", value.value)[-1] in _names(of_properties=False)
    return key in _names(of_properties=True) or value in described


def _is_standard(term: Term) -> bool:
    return isinstance(term, NamedNode) and term.value.startswith(_STANDARDS)


@cache
def _names(*, of_properties: bool) -> frozenset[str]:
    """The local names of the standards' properties, or of their classes."""
    return frozenset(
        axiom.subject.value.partition("#")[2]
        for path in bundled("shapes", "axioms").glob("*.ttl")
        for axiom in parse(path=path)
        if isinstance(axiom.subject, NamedNode) and _is_standard(axiom.subject)
        if axiom.predicate == RDF.type and (axiom.object == RDF.Property) == of_properties
    )
