"""The OWL-RL closure of a set of axioms, read backwards: what entails this term?"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from pyoxigraph import NamedNode, Triple

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS

Node = TypeVar("Node", bound=Hashable)

APPLIED_AXIOMS = (
    RDFS.subClassOf,
    RDFS.subPropertyOf,
    RDFS.domain,
    RDFS.range,
    OWL.inverseOf,
    OWL.equivalentClass,
    OWL.equivalentProperty,
)


class Step(NamedTuple):
    """A property, followed from subject to object or, if inverse, the other way."""

    property: Term
    inverse: bool = False

    def flipped(self) -> "Step":
        return Step(self.property, not self.inverse)


class Entailment:
    def __init__(self, axioms: Iterable[Triple] = ()) -> None:
        self._subclasses: dict[Term, set[Term]] = defaultdict(set)
        self._substeps: dict[Step, set[Step]] = defaultdict(set)
        self._starts_at: dict[Term, set[Step]] = defaultdict(set)
        self._classes_below: dict[Term, frozenset[Term]] = {}
        self._steps_below: dict[Step, frozenset[Step]] = {}
        self._steps_typing: dict[Term, frozenset[Step]] = {}
        for axiom in axioms:
            self._learn(axiom.subject, axiom.predicate, axiom.object)

    def _learn(self, left: Term, predicate: NamedNode, right: Term) -> None:
        if predicate in (RDFS.subClassOf, OWL.equivalentClass):
            self._subclasses[right].add(left)
            if predicate == OWL.equivalentClass:
                self._subclasses[left].add(right)
        elif predicate in (RDFS.domain, RDFS.range):
            self._starts_at[right].add(Step(left, inverse=predicate == RDFS.range))
        elif predicate in (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf):
            lower, upper = Step(left), Step(right, inverse=predicate == OWL.inverseOf)
            self._place(lower, below=upper)
            if predicate != RDFS.subPropertyOf:
                self._place(upper, below=lower)

    def _place(self, step: Step, below: Step) -> None:
        self._substeps[below].add(step)
        self._substeps[below.flipped()].add(step.flipped())

    def subclasses(self, kind: Term) -> frozenset[Term]:
        """The class and every class whose members belong to it."""
        if kind not in self._classes_below:
            self._classes_below[kind] = reachable([kind], lambda c: self._subclasses.get(c, ()))
        return self._classes_below[kind]

    def spellings(self, step: Step) -> frozenset[Step]:
        """The step and every step that entails it."""
        if step not in self._steps_below:
            self._steps_below[step] = reachable([step], lambda s: self._substeps.get(s, ()))
        return self._steps_below[step]

    def typing_steps(self, kind: Term) -> frozenset[Step]:
        """The steps whose starting node is thereby in the class, by a domain or a range."""
        if kind not in self._steps_typing:
            self._steps_typing[kind] = frozenset(
                spelling
                for subclass in self.subclasses(kind)
                for step in self._starts_at.get(subclass, ())
                for spelling in self.spellings(step)
            )
        return self._steps_typing[kind]

    def type_properties(self) -> frozenset[Step]:
        return self.spellings(Step(RDF.type))


def reachable(
    starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]
) -> frozenset[Node]:
    seen = set(starts)
    frontier = list(seen)
    while frontier:
        for node in neighbours(frontier.pop()):
            if node not in seen:
                seen.add(node)
                frontier.append(node)
    return frozenset(seen)
