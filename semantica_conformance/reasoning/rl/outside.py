"""Finds the axioms that OWL 2 RL's grammar does not allow. They are listed, and decide nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from pyoxigraph import BlankNode, Literal, Triple

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS, XSD
from semantica_conformance.reasoning.axioms import is_in
from semantica_conformance.reasoning.rl.values import DATATYPES

OUTSIDE_PROPERTIES = frozenset[Term](
    OWL[name]
    for name in (
        *("cardinality", "minCardinality", "qualifiedCardinality", "minQualifiedCardinality"),
        *("hasSelf", "onProperties", "disjointUnionOf"),
        *("onDatatype", "withRestrictions", "datatypeComplementOf"),
    )
)
OUTSIDE_CLASSES = frozenset[Term]([OWL.ReflexiveProperty])
UNSUPPORTED = frozenset[Term](
    OWL[name]
    for name in (
        *("topObjectProperty", "bottomObjectProperty", "topDataProperty", "bottomDataProperty"),
        *("real", "rational"),
    )
)
OUTSIDE = OUTSIDE_PROPERTIES | OUTSIDE_CLASSES | UNSUPPORTED

_AT_MOST = (OWL.maxCardinality, OWL.maxQualifiedCardinality)
_LISTS = (
    *(OWL.intersectionOf, OWL.unionOf, OWL.oneOf, OWL.members, OWL.distinctMembers),
    *(OWL.propertyChainAxiom, OWL.hasKey),
)
_ABOVE, _BELOW = "a superclass", "a subclass"
_NOT_ALLOWED = {
    _ABOVE: (OWL.someValuesFrom, OWL.unionOf, OWL.oneOf),
    _BELOW: (OWL.allValuesFrom, OWL.complementOf, *_AT_MOST),
}
# The places that an axiom gives to its subject and its object.
_PLACES = {
    RDFS.subClassOf: ([_BELOW], [_ABOVE]),
    OWL.equivalentClass: ([_BELOW, _ABOVE], [_BELOW, _ABOVE]),
    OWL.disjointWith: ([_BELOW], [_BELOW]),
    OWL.hasKey: ([_BELOW], []),
    OWL.complementOf: ([], [_BELOW]),
    OWL.onClass: ([], [_BELOW]),
    RDFS.domain: ([], [_ABOVE]),
    RDFS.range: ([], [_ABOVE]),
    RDF.type: ([], [_ABOVE]),
}
_NESTING = (
    OWL.someValuesFrom,
    OWL.allValuesFrom,
    OWL.intersectionOf,
    OWL.unionOf,
    RDF.first,
    RDF.rest,
)


def outside_rl(axioms: Sequence[Triple], used: Set[Term]) -> Iterator[tuple[Term, str]]:
    """Each construct, with the use of it that is outside the profile, or "" for any use."""
    about: dict[Term, list[Triple]] = defaultdict(list)
    placed: list[tuple[Term, str]] = []
    for axiom in axioms:
        subject, predicate, value = axiom.subject, axiom.predicate, axiom.object
        about[subject].append(axiom)
        if predicate in OUTSIDE_PROPERTIES:
            yield predicate, ""
        elif predicate == RDF.type and value in OUTSIDE_CLASSES:
            yield value, ""
        elif predicate in _AT_MOST and not _is_zero_or_one(value):
            yield predicate, " above 1"
        elif predicate == RDFS.subClassOf and subject == OWL.Thing != value:
            yield subject, f" in {_BELOW}"
        yield from ((end, "") for end in (subject, value) if _is_unsupported(end))
        for end, places in zip((subject, value), _PLACES.get(predicate, ([], [])), strict=True):
            placed += ((end, place) for place in places if type(end) is BlankNode)
        if type(subject) is not BlankNode:  # a named class that is defined is on both sides
            yield from _misplaced(axiom, _ABOVE, _BELOW)
    for axiom in axioms:
        if axiom.predicate in _LISTS and not _is_list(axiom.object, about):
            yield axiom.predicate, " without a whole RDF list"
    yield from ((term, "") for term in used & UNSUPPORTED)
    if BlankNode in map(type, used):  # a class that no axiom names is there to be given to things
        linked = {axiom.object for axiom in axioms} | {node for node, _ in placed}
        placed += ((node, _ABOVE) for node in about.keys() - linked if type(node) is BlankNode)
    seen = set(placed)
    while placed:
        node, place = placed.pop()
        for part in about[node]:
            yield from _misplaced(part, place)
            inner = part.object, place
            if part.predicate in _NESTING and type(part.object) is BlankNode and inner not in seen:
                seen.add(inner)
                placed.append(inner)


def _misplaced(part: Triple, *places: str) -> Iterator[tuple[Term, str]]:
    for place in places:
        if part.predicate in _NOT_ALLOWED[place]:
            yield part.predicate, f" in {place}"


def _is_unsupported(term: Term) -> bool:
    return term in UNSUPPORTED or (is_in(term, XSD.iri) and term not in DATATYPES)


def _is_zero_or_one(value: Term) -> bool:
    return type(value) is Literal and value.value.lstrip("+0") in ("", "1")


def _is_list(cell: Term, about: dict[Term, list[Triple]]) -> bool:
    passed = set()
    while cell != RDF.nil:
        parts = {part.predicate: part.object for part in about[cell]}
        if cell in passed or not {RDF.first, RDF.rest} <= parts.keys():
            return False
        passed.add(cell)
        cell = parts[RDF.rest]
    return True
