"""Makes faults of the contradictions that OWL 2 RL finds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from semantica_conformance.checks.catalogue import Check, vocabulary_check
from semantica_conformance.checks.faults import Fault
from semantica_conformance.rdf.terms import Term
from semantica_conformance.reasoning.rl.inconsistencies import Inconsistency

# {s1}, {p1} and {o1} are the terms of the first statement that the rule matched, and so on.
_MESSAGES = {
    "eq-diff1": "{s1} is said to differ from {o1}, but they are one thing.",
    "eq-diff2 eq-diff3": "{s1} and {s2} are said to differ, but they are one thing.",
    "prp-irp": "{s1} is related to itself by {p1}, which is irreflexive.",
    "prp-asyp": "{s1} and {o1} are related both ways by {p1}, which is asymmetric.",
    "prp-pdw prp-adp": "{s1} is related to {o1} by both {p1} and {p2}, which are disjoint.",
    "prp-npa1 prp-npa2": "{s1} is related to {o1} by {p1}, which is also denied.",
    "cls-com cax-dw cax-adc": "{s1} is in both {o1} and {o2}, which have no common member.",
    "cls-maxc1 cls-maxqc2": "{s1} has the {p2} {o2}, but may have none.",
    "cls-maxqc1": "{s1} has the {p2} {o2}, but may have none in {o3}.",
    "dt-diff": "{s1} and {o1} would have to be the same value.",
    "dt-not-type": "{s1} would have to be a value of {o1}, and is not.",
}


def fault_of(found: Inconsistency, graph: Term | None) -> Fault:
    values = {
        f"{place}{number}": term
        for number, terms in enumerate(found.clash, 1)
        for place, term in zip("spo", terms, strict=True)
        if term is not None
    }
    notes = (rules_used(found.rules),)
    return Fault(_worded(found.rule), graph, found.focus, found.witness, values, notes=notes)


def rules_used(names: Sequence[str]) -> str:
    return f"By the OWL 2 RL rule{'s' * (len(names) > 1)} {', '.join(names)}."


@cache
def _worded(rule: str) -> Check:
    check = vocabulary_check("owl-inconsistent")
    message = next((text for names, text in _MESSAGES.items() if rule in names.split()), None)
    return replace(check, message=message or check.message)
