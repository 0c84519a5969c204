"""A lexical retriever that ranks only the facts valid at the time of the question."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from semantica_conformance.subjects import Api
from semantica_conformance.tracks.validity_2_1.protocol import TimedFact

_DAWN, _DUSK = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class LexicalRetriever:
    """Scores a fact by the inverse document frequency of the terms it shares with the question."""

    def index_facts(self, facts: Sequence[TimedFact]) -> None:
        self.ids = [fact.id for fact in facts]
        self.starts = np.array([ticks(fact.valid_from or _DAWN) for fact in facts])
        self.ends = np.array([ticks(fact.valid_until or _DUSK) for fact in facts])
        postings: dict[str, list[int]] = {}
        for place, fact in enumerate(facts):
            for term in _terms(fact.text):
                postings.setdefault(term, []).append(place)
        self._postings = {term: np.array(places) for term, places in postings.items()}

    def retrieve_facts(self, question: str, at: datetime, limit: int) -> list[str]:
        scores = self.scores(question)
        candidates = np.flatnonzero((scores > 0) & self.valid_at(ticks(at)))
        best = candidates[np.argsort(-scores[candidates], kind="stable")[:limit]]
        return [self.ids[place] for place in best]

    def scores(self, question: str) -> NDArray[np.float64]:
        scores = np.zeros(len(self.ids))
        for term in _terms(question):
            if (places := self._postings.get(term)) is not None:
                scores[places] += math.log(1 + len(self.ids) / len(places))
        return scores

    def valid_at(self, now: int) -> NDArray[np.bool_]:
        return (self.starts <= now) & (now < self.ends)


def _terms(text: str) -> list[str]:
    """Words, and pairs of them, which tell "Iran accuses Iraq" from "Iraq accuses Iran"."""
    words = re.findall(r"\w+", text.casefold())
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(["^", *words]))]))


def ticks(instant: datetime) -> int:
    """Whole microseconds, which a float of seconds cannot hold for long."""
    return (instant - _DAWN) // timedelta(microseconds=1)


APIS = (Api(LexicalRetriever),)
