"""The reasoner's contradictions, in the user's own terms."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from pyoxigraph import Literal, Triple

from semantica_conformance.rdf.terms import Term
from semantica_conformance.reasoning.rl.proofs import Proofs
from semantica_conformance.reasoning.rl.reasoner import Reasoner
from semantica_conformance.reasoning.rl.terms import Fact


class Inconsistency(NamedTuple):
    rule: str
    focus: Term
    clash: tuple[tuple[Term | None, ...], ...]
    """The generalized triples that the rule's body matched."""
    witness: tuple[Triple, ...]
    rules: tuple[str, ...]
    """All that were used, `rule` last."""


def inconsistencies(reasoner: Reasoner, built_in: Set[Triple]) -> Iterator[Inconsistency]:
    """One for each set of statements that cannot hold together, less the `built_in` axioms."""
    proofs, terms = reasoner.proofs, reasoner.terms.terms
    seen: set[frozenset[Triple]] = set()
    for rule, facts, same in reasoner.contradictions.values():
        statements, rules = proofs.explain(facts + rule.because, same)
        if (together := frozenset(statements)) in seen:
            continue
        seen.add(together)
        witness = tuple(triple for triple in statements if triple not in built_in) or statements
        if rule.name == "cax-adc":  # which matches places in the list, each given by a type
            facts = tuple(_first_premise(proofs, fact) or fact for fact in facts)
        clash = tuple(tuple(terms[n] for n in proofs.spelled(fact)) for fact in facts)
        # A literal is no place to look: the focus is the thing that has it.
        about: Fact | None = facts[0]
        while about and isinstance(terms[proofs.spelled(about)[0]], Literal):
            about = _first_premise(proofs, about)
        focus = about and terms[proofs.spelled(about)[0]]
        used = (*(name for name in rules if name != rule.name), rule.name)
        yield Inconsistency(rule.name, focus or witness[0].subject, clash, witness, used)


def _first_premise(proofs: Proofs, fact: Fact) -> Fact | None:
    reason = proofs.reasons[proofs.origin(fact)]
    return None if isinstance(reason, Triple) else next(iter(reason[1]), None)
