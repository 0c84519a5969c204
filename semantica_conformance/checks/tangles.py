"""Spots the one fault that makes the other PROV checks quadratic: see tangled-relation.rq."""

from collections.abc import Sequence
from contextlib import suppress

from semantica_conformance.checks.catalogue import Check
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.unification import Unifier, ask_candidates
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.reasoning.asking import Asker

TANGLED = (
    "one node stands for over a hundred relations, which ties unrelated statements together. "
    "Mend that c23 error first"
)


def tangles(checks: Sequence[Check], asker: Asker) -> list[Fault]:
    named = {check.name: check for check in checks}
    guard, key = named.get("tangled-relation"), named.get("relation-subject")
    # If this cannot be answered, the key is asked again with the others and reported there.
    with suppress(IncompleteAnswer):
        if guard and key and asker.matches(guard.query):
            return Unifier().unify(key, ask_candidates(key, asker), asker)
    return []
