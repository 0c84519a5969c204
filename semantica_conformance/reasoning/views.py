"""Rules that derive one property from a graph pattern, and are unfolded into checks."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from pyoxigraph import NamedNode, Variable

from semantica_conformance.rdf.vocabulary import PROV, RDF, SC
from semantica_conformance.reasoning.entailment import Step
from semantica_conformance.sparql.parser import parse_construct
from semantica_conformance.sparql.passes import find, substituted
from semantica_conformance.sparql.tree import Atom, Group, O, S, Slot

STATED = SC.iri + "stated:"
"""`stated:Usage` matches a stated type; domains and ranges do not count."""
ONLY = SC.iri + "only:"
"""`only:influencer` matches that PROV property, but none of PROV's subproperties of it.
`only:Influence` matches by statements that do not also say which kind of relation it is."""


@dataclass(frozen=True, eq=False)
class View:
    """Derives `?s property ?o` from a graph pattern over ?s and ?o."""

    property: NamedNode
    body: Group

    @classmethod
    def read(cls, text: str) -> Self:
        template, body = parse_construct(text)
        match template.parts:
            case [Atom(subject, NamedNode() as derived, value)] if (subject, value) == (S, O):
                return cls(derived, body)
        raise SyntaxError("a view constructs one statement, from ?s to ?o")

    def applied(self, subject: Slot, value: Slot, fresh: Variable) -> Group:
        """The body about these two nodes, with its other variables made unique by `fresh`."""
        own = {each: Variable(f"{fresh.value}_{each.value}") for each in self._variables}
        return substituted(self.body, {**own, S: subject, O: value})

    def restates(self, steps: Container[Step], *, inverse: bool) -> bool:
        """Whether the body already links ?s to ?o by one of the steps."""
        return any(
            (atom.subject, atom.object) == (S, O) and Step(predicate, inverse) in steps
            for atom, predicate in self._premises()
        )

    def already_types(self, node: Slot, classes: Container[Slot], steps: Container[Step]) -> bool:
        """Whether the body already gives the node one of the classes, or starts such a step."""
        return any(
            (atom.subject == node and predicate == RDF.type and atom.object in classes)
            or (atom.subject == node and Step(predicate) in steps)
            or (atom.object == node and Step(predicate, inverse=True) in steps)
            for atom, predicate in self._premises()
        )

    @cached_property
    def key(self) -> str:
        """Sorts views."""
        return f"{self.property} {self.body.parts[0]}"

    @cached_property
    def _variables(self) -> set[Variable]:
        return set(find(self.body, Variable))

    def _premises(self) -> Iterator[tuple[Atom, NamedNode]]:
        for atom in self.body.parts:
            if isinstance(atom, Atom) and isinstance(atom.predicate, NamedNode):
                yield atom, NamedNode(atom.predicate.value.replace(ONLY, PROV.iri))
