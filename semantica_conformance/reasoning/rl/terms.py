"""Terms as small integers. The vocabulary of the rules has the same numbers everywhere."""

from collections.abc import Hashable
from typing import TypeAlias

from pyoxigraph import Literal, Triple

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS, XSD
from semantica_conformance.reasoning.rl.values import DATATYPES, Value, value_of

Fact: TypeAlias = tuple[int, int, int]
"""A generalized triple. In a rule, a negative number is a variable."""

_OWL_NAMES = """
    differentFrom AllDifferent members distinctMembers FunctionalProperty InverseFunctionalProperty
    IrreflexiveProperty SymmetricProperty AsymmetricProperty TransitiveProperty propertyChainAxiom
    equivalentProperty propertyDisjointWith AllDisjointProperties inverseOf hasKey sourceIndividual
    assertionProperty targetIndividual targetValue Thing Nothing Class intersectionOf unionOf
    complementOf someValuesFrom allValuesFrom onProperty hasValue maxCardinality onClass onDataRange
    maxQualifiedCardinality oneOf equivalentClass disjointWith AllDisjointClasses ObjectProperty
    DatatypeProperty AnnotationProperty deprecated versionInfo priorVersion backwardCompatibleWith
    incompatibleWith
"""
_RDFS_NAMES = "subClassOf subPropertyOf domain range Datatype label comment seeAlso isDefinedBy"

VOCABULARY: dict[str, Term | None] = {
    "sameAs": OWL.sameAs,
    **{name: RDF[name] for name in ("type", "first", "rest", "nil")},
    **{name: RDFS[name] for name in _RDFS_NAMES.split()},
    **{name: OWL[name] for name in _OWL_NAMES.split()},
    **{datatype.value.partition("#")[2]: datatype for datatype in DATATYPES},
    **{digit: Literal(digit, datatype=XSD.nonNegativeInteger) for digit in "01"},
    **dict.fromkeys(["directSubClassOf", "directSubPropertyOf", "comparedOn"]),
}
NUMBERS = {name: number for number, name in enumerate(VOCABULARY)}
SAME, TYPE, FIRST, REST, NIL = range(5)
DATATYPE_NUMBERS = {NUMBERS[each.value.partition("#")[2]]: each for each in DATATYPES}


class Terms:
    def __init__(self) -> None:
        self.terms: list[Term | None] = []
        """None for a term that the reasoner made up."""
        self.values: dict[int, Value] = {}
        self.first_spelling: dict[Value, int] = {}
        self._numbers: dict[Hashable, int] = {}
        for name, term in VOCABULARY.items():
            if term is None:
                self.made_up(name)
            else:
                self.number(term)

    def number(self, term: Term) -> int:
        number = self._numbers.get(term)
        if number is None:
            number = self._numbers[term] = len(self.terms)
            self.terms.append(term)
            if type(term) is Literal and (value := value_of(term)):
                self.values[number] = value
                self.first_spelling.setdefault(value, number)
        return number

    def made_up(self, purpose: Hashable) -> int:
        if purpose not in self._numbers:
            self._numbers[purpose] = len(self.terms)
            self.terms.append(None)
        return self._numbers[purpose]

    def fact(self, triple: Triple) -> Fact:
        number = self.number
        return number(triple.subject), number(triple.predicate), number(triple.object)
