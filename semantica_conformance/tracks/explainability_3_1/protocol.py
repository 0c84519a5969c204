"""What track 3.1 asks of a subject. Every id is an IRI."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

MAIN_FACTORS = 3


@dataclass(frozen=True)
class Factor:
    """A piece of evidence that one decision weighed."""

    id: str
    text: str
    contribution: float
    """Positive if it spoke for the outcome, negative if against."""


@dataclass(frozen=True)
class Policy:
    id: str
    """Ends in a colon and the version."""
    text: str


@dataclass(frozen=True)
class Decision:
    id: str
    scenario: str
    outcome: str
    factors: tuple[Factor, ...]
    policy: str
    precedent: str | None
    """An earlier decision that this one followed."""


@dataclass(frozen=True)
class Explanation:
    """The nodes that an explanation cites, by their IRIs in the subject's export."""

    factors: Sequence[str] = ()
    policies: Sequence[str] = ()
    precedents: Sequence[str] = ()


@dataclass(frozen=True)
class Sentence:
    document: str
    start: int
    """The position of its first token. Positions run on from one document to the next."""
    tokens: tuple[str, ...]

    @property
    def span(self) -> range:
        return range(self.start, self.start + len(self.tokens))


@dataclass(frozen=True)
class TextDecision:
    """A verdict on a query, reached by reading the sentences."""

    query: str
    outcome: str
    sentences: tuple[Sentence, ...]


class Explainer(Protocol):
    def record_decisions(self, decisions: Sequence[Decision], policies: Sequence[Policy]) -> None:
        """Store the decisions, which come in the order they were made."""

    def explain_decision(self, decision: str) -> Explanation:
        """Cite the three factors that did most for its outcome, its policy and its precedent.

        Nothing else: not the precedent's own precedent, nor another version of the policy.
        """

    def export_decisions(self) -> str:
        """The stored graph, as Turtle."""

    def find_rationale(self, decision: TextDecision) -> Iterable[range]:
        """The positions of the tokens that justify the outcome."""
