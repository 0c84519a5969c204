"""Compares a run's record with the statements that its workload should have left there."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from semantica_conformance.evidence.recorder import PREAMBLE, shown
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.rdf.vocabulary import PREFIXES, RDF, SC, TIME, XSD

_MOST_SHOWN = 3
_DEEPEST = 4
_TIME_AXES = SC.validTime, SC.transactionTime
# Asked for even where the workload has no end, so that an added one shows.
_BOUNDS = TIME.hasBeginning, TIME.hasEnd, TIME.inXSDDateTimeStamp
# Gold that a workload may have none of. Added to one of its things, each would excuse an answer.
_OPTIONAL_GOLD = frozenset(
    SC[name]
    for name in """validFrom validUntil recordedAt supersededAt goldPrecedent goldAncestor mentions
    injected deletes openStart key validAt knownAt word""".split()  # noqa: SIM905
)

_Statement = tuple[Term, Term, Term]


def differences(
    select: Callable[[str], list[Row]], turtle: Iterable[str], *, whole: bool
) -> list[str]:
    """The first few ways in which the run departs from the Turtle.

    If that is the `whole` workload, the run may hold no further things of the same sorts.
    """
    quads = parse(PREAMBLE + "\n".join(turtle), RdfFormat.TURTLE)
    expected = _Record((quad.subject, quad.predicate, quad.object) for quad in quads)
    properties = " ".join(map(str, {RDF.type, *_BOUNDS, *_OPTIONAL_GOLD, *expected.properties}))
    rows = select(f"SELECT ?s ?p ?o WHERE {{ VALUES ?p {{ {properties} }} ?s ?p ?o }}")
    found = _Record((row["s"], row["p"], row["o"]) for row in rows)
    return list(islice(_differences(expected, found, whole), _MOST_SHOWN))


class _Record:
    """A thing's values by term: a property or, since things may have further types, a class."""

    def __init__(self, statements: Iterable[_Statement]) -> None:
        self.things: dict[Term, dict[Term, list[Term]]] = defaultdict(dict)
        self.properties: set[Term] = set()
        self.classes: set[Term] = set()
        self.nested: set[Term] = set()
        is_a = RDF.type
        for thing, predicate, value in statements:
            self.properties.add(predicate)
            term = predicate
            if predicate == is_a:
                self.classes.add(term := value)
            self.things[thing].setdefault(term, []).append(value)
            if type(value) is BlankNode:
                self.nested.add(value)

    def values(self, thing: Term, term: Term, depth: int = 0) -> frozenset[Hashable]:
        return frozenset(
            self.content(value, depth + 1) if type(value) is BlankNode else _by_value(value)
            for value in self.things.get(thing, {}).get(term, ())
        )

    def content(self, blank: Term, depth: int = 0) -> Hashable:
        terms = self.things.get(blank, ()) if depth < _DEEPEST else ()
        return frozenset((term, self.values(blank, term, depth)) for term in terms)

    def users(self, terms: set[Term]) -> Counter[Term]:
        """How many things have each of the terms."""
        things = (own for own in self.things.values() if SC.Run not in own)
        return Counter(term for own in things for term in own if term in terms)


def _differences(expected: _Record, found: _Record, whole: bool) -> Iterator[str]:
    things = [thing for thing in expected.things if thing not in expected.nested]
    terms = {term for thing in things for term in expected.things[thing]}
    terms |= _OPTIONAL_GOLD | set(filter(_is_ours, found.classes))
    unnamed = Counter(expected.content(thing) for thing in things if type(thing) is BlankNode)
    if unnamed - Counter(
        found.content(t) for t in found.things if unnamed and t not in found.nested
    ):
        yield "a blank node of the workload is missing or changed"
    for thing in things:
        if type(thing) is BlankNode:
            continue
        if thing not in found.things:
            yield f"the workload's {_named(thing)} is missing"
            continue
        for term in terms.intersection([*expected.things[thing], *found.things[thing]]):
            if expected.values(thing, term) != found.values(thing, term):
                yield f"{_named(thing)} differs from the workload in its {_prefixed(term)}"
    if whole:
        # A thing that another refers to, such as a span, counts only through that other.
        parts = {part for each in expected.things.values() for part in chain(*each.values())}
        own = set().union(*(_defining(expected.things[t], t in parts) for t in things))
        for term, more in (found.users(own) - expected.users(own)).items():
            yield f"the run has {more:,} more of {_prefixed(term)} than the workload"


def _defining(terms: dict[Term, list[Term]], is_part: bool) -> set[Term]:
    """What marks a thing as the workload's: its `sc:` classes or, with none, its properties."""
    own = set(filter(_is_ours, terms))
    classes = {term for term in own if terms[term] == [term]}
    return classes if classes or is_part else own.difference(_TIME_AXES)


def _is_ours(term: Term) -> bool:
    return isinstance(term, NamedNode) and term.value.startswith(SC.iri)


def _by_value(term: Term) -> Hashable:
    """Stores spell times, numbers and booleans in their own ways."""
    if type(term) is not Literal:
        return term
    datatype = term.datatype
    if datatype == XSD.string:
        return term.value
    with suppress(ValueError, ArithmeticError):
        if datatype in (XSD.dateTime, XSD.dateTimeStamp):
            return datetime.fromisoformat(term.value)
        if datatype == XSD.boolean:
            return term.value in ("true", "1")
        if (number := Decimal(term.value)).is_finite():
            return number
    return term


def _named(thing: Term) -> str:
    kind = thing.value.rpartition(":")[2].partition(".")[0] if isinstance(thing, NamedNode) else ""
    return kind if kind == shown(thing) else f"{kind} {shown(thing)}"


def _prefixed(term: Term) -> str:
    iri = shown(term)
    short = (
        f"{p}:{iri.removeprefix(base)}" for p, base in PREFIXES.items() if iri.startswith(base)
    )
    return next(short, iri)
