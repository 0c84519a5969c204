"""What track 2.1 asks of a subject."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Protocol


class TimedFact(NamedTuple):
    """True from `valid_from` until just before `valid_until`. None is an open end.

    Times, here and in questions, may be in any zone.
    """

    id: str
    text: str
    valid_from: datetime | None
    valid_until: datetime | None


class Retriever(Protocol):
    def index_facts(self, facts: Sequence[TimedFact]) -> None:
        """Take in every fact. Called once, before any question."""

    def retrieve_facts(self, question: str, at: datetime, limit: int) -> Sequence[str]:
        """The ids of at most `limit` facts that answer the question at that time, best first."""
