"""All that follows from each graph of a dataset, written out under every name."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode, Triple

from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, SC
from semantica_conformance.reasoning.axioms import is_in, standard_terms
from semantica_conformance.reasoning.rl.inconsistencies import Inconsistency, inconsistencies
from semantica_conformance.reasoning.rl.reasoner import Reasoner
from semantica_conformance.reasoning.rl.terms import SAME, Fact

MOST_DERIVED = 2_000_000
_MOST_RENAMED = 20_000_000


class Entailed(NamedTuple):
    statements: dict[Triple, None]
    inconsistencies: list[Inconsistency]


class Closure:
    def __init__(self, axioms: Sequence[Triple], built_in: Sequence[Triple] = ()) -> None:
        """What the `built_in` axioms entail by themselves is left out, as are their own nodes."""
        self._reasoner = reasoner = Reasoner(limit=MOST_DERIVED)
        self._built_in = frozenset(built_in) - frozenset(axioms)
        ends = {end for axiom in built_in for end in (axiom.subject, axiom.object)}
        self._private = {reasoner.terms.number(end) for end in ends if _is_private(end)}
        reasoner.add(built_in)
        self._known: dict[Triple, None] = {}
        self._sizes: dict[int, int] = {}
        self._known = self._gained(0)
        self.of_axioms = self._entailed(axioms)
        self._known |= self.of_axioms.statements
        self._sizes = {root: len(names) for root, names in reasoner.equality.classes.items()}

    def of(self, statements: Sequence[Triple]) -> Entailed:
        """The statements, and what follows from them that does not from the axioms alone."""
        with self._reasoner.supposing():
            return self._entailed(statements)

    def _entailed(self, statements: Sequence[Triple]) -> Entailed:
        count = len(self._reasoner.reasons)
        self._reasoner.add(statements)
        found = list(inconsistencies(self._reasoner, self._built_in))
        return Entailed(dict.fromkeys(statements) | self._gained(count), found)

    def _gained(self, count: int) -> dict[Triple, None]:
        reasoner = self._reasoner
        facts = dict.fromkeys(filter(reasoner.index.__contains__, reasoner.facts_since(count)))
        for root, names in reasoner.equality.classes.items():
            if len(names) != self._sizes.get(root):
                facts |= dict.fromkeys([*reasoner.index.mentioning(root), (root, SAME, root)])
        members = reasoner.equality.members
        if reasoner.equality.classes:
            spellings = sum(
                len(members(s)) * len(members(p)) * len(members(o)) for s, p, o in facts
            )
            if spellings - len(facts) > _MOST_RENAMED:
                raise IncompleteAnswer(
                    f"writing each statement under every name that owl:sameAs gives would take "
                    f"{spellings:,} statements, and the limit is {_MOST_RENAMED:,}"
                )
        known = self._known
        return {
            triple: None
            for fact in facts
            for triple in self._spellings(fact)
            if triple not in known
        }

    def _spellings(self, fact: Fact) -> Iterator[Triple]:
        reasoner = self._reasoner
        terms, equality = reasoner.terms.terms, reasoner.equality
        named: Iterable[Fact] = (fact,)
        if equality.classes and any(map(equality.is_shared, fact)):
            # Of the literals that have one value, only that which the statement came from.
            values = reasoner.terms.values
            own = reasoner.proofs.spelled(fact)[2] if fact in reasoner.index else fact[2]
            own = own if own in values else fact[2]
            objects = [n for n in equality.members(fact[2]) if n == own or n not in values]
            named = product(equality.members(fact[0]), equality.members(fact[1]), objects)
        for numbers in named:
            s, p, o = terms[numbers[0]], terms[numbers[1]], terms[numbers[2]]
            if (
                isinstance(s, NamedNode | BlankNode)
                and isinstance(p, NamedNode)
                and o is not None
                and self._private.isdisjoint(numbers)
                and not (s == o and p == OWL.sameAs)
            ):
                yield Triple(s, p, o)


def _is_private(term: Term) -> bool:
    """The toolkit's own classes only group the standards' classes for the checks."""
    return type(term) is BlankNode or (
        is_in(term, SC.iri) and term not in standard_terms(RDF.Property)
    )
