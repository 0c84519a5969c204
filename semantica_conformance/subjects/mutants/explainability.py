"""The reference explainer, with one fault each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from semantica_conformance.subjects.reference.explainability import ReferenceExplainer
from semantica_conformance.tracks.explainability_3_1.protocol import (
    Decision,
    Explanation,
    Policy,
    TextDecision,
)


class ExplainsNothing(ReferenceExplainer):
    fails = (
        "explanation-completeness",
        "citation-groundedness",
        "policy-recall",
        "precedent-recall",
        "rationale-f1",
        "exact-completeness",
        "exact-groundedness",
        "exact-rationale-f1",
    )

    def explain_decision(self, decision: str) -> Explanation:
        return Explanation()

    def find_rationale(self, decision: TextDecision) -> Iterator[range]:
        return iter(())


class EchoesEveryFactor(ReferenceExplainer):
    fails = ("explanation-precision", "exact-precision")

    def _main_factors(self, contributions: dict[str, float]) -> list[str]:
        return list(contributions)


class EchoesEveryToken(ReferenceExplainer):
    fails = ("rationale-f1", "exact-rationale-f1")

    def find_rationale(self, decision: TextDecision) -> Iterator[range]:
        return (sentence.span for sentence in decision.sentences)


class DropsTheThirdFactor(ReferenceExplainer):
    fails = ("explanation-completeness", "exact-completeness")

    def _main_factors(self, contributions: dict[str, float]) -> list[str]:
        return super()._main_factors(contributions)[:-1]


class IgnoresDirection(ReferenceExplainer):
    """Takes what spoke most against the outcome for a reason too."""

    fails = (
        "explanation-completeness",
        "explanation-precision",
        "exact-completeness",
        "exact-precision",
    )

    def _main_factors(self, contributions: dict[str, float]) -> list[str]:
        return super()._main_factors({node: abs(size) for node, size in contributions.items()})


class BorrowsFromThePrecedent(ReferenceExplainer):
    """Walks one step too far, and cites the earlier decision's factors."""

    fails = (
        "explanation-completeness",
        "explanation-precision",
        "exact-completeness",
        "exact-precision",
    )

    def explain_decision(self, decision: str) -> Explanation:
        own = super().explain_decision(decision)
        if not own.precedents:
            return own
        return replace(own, factors=super().explain_decision(own.precedents[0]).factors)


class InventsAPrecedent(ReferenceExplainer):
    fails = ("citation-groundedness", "precedent-precision", "exact-groundedness")

    def explain_decision(self, decision: str) -> Explanation:
        own = super().explain_decision(decision)
        return replace(own, precedents=own.precedents or [f"{decision}.precedent"])


class ExportsNothing(ReferenceExplainer):
    fails = ("citation-groundedness", "exact-groundedness")

    def export_decisions(self) -> str:
        return ""


class CitesEveryPolicy(ReferenceExplainer):
    fails = ("policy-precision",)

    def record_decisions(self, decisions: Sequence[Decision], policies: Sequence[Policy]) -> None:
        super().record_decisions(decisions, policies)
        self._policies = [policy.id for policy in policies]

    def explain_decision(self, decision: str) -> Explanation:
        return replace(super().explain_decision(decision), policies=self._policies)


class CitesTheLatestVersion(ReferenceExplainer):
    """Cites the policy as it is today, not the version that was applied."""

    fails = ("policy-recall", "policy-precision")

    def record_decisions(self, decisions: Sequence[Decision], policies: Sequence[Policy]) -> None:
        latest = {policy.id.rpartition(":")[0]: policy.id for policy in policies}
        updated = [
            replace(decision, policy=latest[decision.policy.rpartition(":")[0]])
            for decision in decisions
        ]
        super().record_decisions(updated, policies)


class CitesTheOldestPrecedent(ReferenceExplainer):
    """Follows a chain of precedents to its end."""

    fails = ("precedent-recall", "precedent-precision")

    def explain_decision(self, decision: str) -> Explanation:
        own = super().explain_decision(decision)
        further = [self.explain_decision(each).precedents for each in own.precedents]
        return replace(own, precedents=next(filter(None, further), own.precedents))


class RoundsContributions(ReferenceExplainer):
    """Keeps four decimal places."""

    fails = ("exact-completeness", "exact-precision")

    def _main_factors(self, contributions: dict[str, float]) -> list[str]:
        return super()._main_factors({node: round(size, 4) for node, size in contributions.items()})


class DropsTheLastToken(ReferenceExplainer):
    fails = ("exact-rationale-f1",)

    def find_rationale(self, decision: TextDecision) -> Iterator[range]:
        return (span[:-1] for span in super().find_rationale(decision))
