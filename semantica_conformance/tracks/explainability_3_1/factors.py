"""Has a subject store decisions and explain each, and records what it cites."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import NamedNode

from semantica_conformance.evidence.recorder import ITEM, Recorder, literal, node
from semantica_conformance.tracks.explainability_3_1.protocol import (
    MAIN_FACTORS,
    Decision,
    Explainer,
    Factor,
    Policy,
)
from semantica_conformance.tracks.explainability_3_1.scorecard import ScoredCase

# Some tracers scan every edge at every step. Many small graphs keep them linear in the cases.
_DECISIONS_PER_GRAPH = 25

_POLICIES = (
    Policy(f"{ITEM}scorecard:1", "The first scorecard, since withdrawn"),
    Policy(f"{ITEM}scorecard:2", "Flag a case that is riskier than the mean case"),
    Policy(f"{ITEM}clearance:1", "Clear a case that is no riskier than the mean case"),
    Policy(f"{ITEM}appeals:1", "Hear an appeal within thirty days"),
)


class Batch(NamedTuple):
    """What one instance of the subject stores, and the decisions that it is asked to explain."""

    decisions: tuple[Decision, ...]
    policies: tuple[Policy, ...]
    asked: tuple[Decision, ...]


def batches_of(cases: Sequence[ScoredCase]) -> list[Batch]:
    groups = (
        tuple(_decisions(cases[first : first + _DECISIONS_PER_GRAPH], first))
        for first in range(0, len(cases), _DECISIONS_PER_GRAPH)
    )
    return [Batch(decisions, _POLICIES, decisions) for decisions in groups]


def given(batches: Sequence[Batch]) -> Iterator[str]:
    for number, decision in enumerate(each for batch in batches for each in batch.asked):
        ranked = sorted(decision.factors, key=lambda factor: -factor.contribution)
        factors = ", ".join(f"<{factor.id}>" for factor in ranked[:MAIN_FACTORS])
        precedent = f"sc:goldPrecedent <{decision.precedent}> ; " if decision.precedent else ""
        yield (
            f"{node('explained', number)} a sc:Decision ; sc:goldFactor {factors} ; {precedent}"
            f"sc:goldPolicy <{decision.policy}> ; rdfs:label {literal(decision.scenario)} ."
        )


def explain(
    batches: Sequence[Batch], open_part: Callable[[], Explainer], evidence: Recorder
) -> None:
    exports, numbers = [], count()
    for decisions, policies, asked in batches:
        explainer = open_part()
        explainer.record_decisions(list(decisions), policies)
        for decision in asked:
            explanation = explainer.explain_decision(decision.id)
            explained = node("explained", next(numbers))
            for role, cited in (
                ("citesFactor", explanation.factors),
                ("citesPolicy", explanation.policies),
                ("citesPrecedent", explanation.precedents),
            ):
                if terms := ", ".join(map(_citation, cited)):
                    evidence.add(f"{explained} sc:{role} {terms} .")
        exports.append(explainer.export_decisions())
    evidence.export("\n".join(exports))


def _decisions(cases: Sequence[ScoredCase], first: int) -> Iterator[Decision]:
    """Of the decisions with one outcome, every second follows the one before as its precedent."""
    unfollowed: dict[bool, str] = {}
    for number, scored in enumerate(cases, first):
        iri = f"{ITEM}decision.{number}"
        factors = tuple(
            Factor(f"{iri}.{quote(name, safe='')}", f"{name} = {value}", scored.contributions[name])
            for name, value in scored.case.features.items()
        )
        outcome, policy = ("flagged", _POLICIES[1]) if scored.adverse else ("cleared", _POLICIES[2])
        precedent = unfollowed.pop(scored.adverse, None)
        if precedent is None:
            unfollowed[scored.adverse] = iri
        scenario = f"decision {number} (case {scored.case.id})"
        yield Decision(iri, scenario, outcome, factors, policy.id, precedent)


def _citation(cited: str) -> str:
    """What is not an IRI stays text: it counts as a citation, and no node bears it out."""
    try:
        return str(NamedNode(cited))
    except ValueError:
        return literal(cited)
