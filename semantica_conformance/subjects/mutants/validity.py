"""The reference retriever with one fault each."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from semantica_conformance.subjects.reference.validity import LexicalRetriever
from semantica_conformance.tracks.validity_2_1.protocol import TimedFact

_DAY = 86_400_000_000


class TimeBlind(LexicalRetriever):
    """Ranks by text alone."""

    fails = (
        "stale-rate",
        "future-rate",
        "mrr",
        "precision-at-5",
        "stale-hits",
        "future-hits",
        "missed-answers",
        "misranked-answers",
    )

    def valid_at(self, now: int) -> NDArray[np.bool_]:
        return np.ones(len(self.ids), dtype=bool)


class NeverExpires(LexicalRetriever):
    """Heeds when a fact begins, but not when it ends."""

    fails = ("stale-rate", "precision-at-5", "stale-hits", "missed-answers", "misranked-answers")

    def valid_at(self, now: int) -> NDArray[np.bool_]:
        return self.starts <= now


class SeesAhead(LexicalRetriever):
    """Heeds when a fact ends, but not when it begins."""

    fails = ("future-rate", "precision-at-5", "future-hits", "missed-answers", "misranked-answers")

    def valid_at(self, now: int) -> NDArray[np.bool_]:
        return now < self.ends


class WholeDays(LexicalRetriever):
    """Compares dates, so it takes the morning's rota for the evening's."""

    fails = (
        "stale-rate",
        "future-rate",
        "precision-at-5",
        "stale-hits",
        "future-hits",
        "missed-answers",
        "misranked-answers",
    )

    def valid_at(self, now: int) -> NDArray[np.bool_]:
        midnight = now - now % _DAY
        return (self.starts < midnight + _DAY) & (midnight < self.ends)


class TextBlind(LexicalRetriever):
    """Returns valid facts, whatever was asked."""

    fails = ("mrr", "precision-at-5", "missed-answers", "misranked-answers")

    def scores(self, question: str) -> NDArray[np.float64]:
        return np.ones(len(self.ids))


class ReturnsNothing(LexicalRetriever):
    """Never injects a stale fact, or any other."""

    fails = ("mrr", "precision-at-5", "missed-answers")

    def retrieve_facts(self, question: str, at: datetime, limit: int) -> list[str]:
        return []


class RepeatsItsBest(LexicalRetriever):
    """Fills every place with its first hit."""

    fails = ("precision-at-5", "missed-answers", "misranked-answers")

    def retrieve_facts(self, question: str, at: datetime, limit: int) -> list[str]:
        return super().retrieve_facts(question, at, 1) * limit


class WorstFirst(LexicalRetriever):
    """Finds the right facts and reverses their order."""

    fails = ("mrr", "misranked-answers")

    def retrieve_facts(self, question: str, at: datetime, limit: int) -> list[str]:
        return super().retrieve_facts(question, at, limit)[::-1]


class IncludesTheEnd(LexicalRetriever):
    """Takes windows to be closed, as SQL's BETWEEN does."""

    fails = ("stale-hits", "misranked-answers")

    def valid_at(self, now: int) -> NDArray[np.bool_]:
        return (self.starts <= now) & (now <= self.ends)


class ExcludesTheStart(LexicalRetriever):
    """A fact begins a tick late."""

    fails = ("missed-answers",)

    def valid_at(self, now: int) -> NDArray[np.bool_]:
        return (self.starts < now) & (now < self.ends)


class NeverCurrent(LexicalRetriever):
    """Compares with SQL's NULL, so a fact with no end is never found."""

    fails = ("precision-at-5", "missed-answers")

    def index_facts(self, facts: Sequence[TimedFact]) -> None:
        super().index_facts([fact for fact in facts if fact.valid_until])


class DropsOffsets(LexicalRetriever):
    """Reads a question's 12:00+05:30 as 12:00Z."""

    fails = ("stale-hits", "future-hits", "missed-answers", "misranked-answers")

    def retrieve_facts(self, question: str, at: datetime, limit: int) -> list[str]:
        return super().retrieve_facts(question, at.replace(tzinfo=UTC), limit)
