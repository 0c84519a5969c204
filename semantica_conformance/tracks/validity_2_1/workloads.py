"""Chooses questions that cannot be answered without heeding time, and the facts to search."""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

from semantica_conformance.tracks.validity_2_1.protocol import TimedFact

LIMIT = 5
_MOST_ANSWERS = 20
_LEAST_DISTRACTORS = 11
_DISTRACTORS_PER_ANSWER = 5
_DAWN, _DUSK = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class Tenure(NamedTuple):
    """One value of a topic, and when it held."""

    value: str
    start: datetime | None
    end: datetime | None


Histories = Mapping[str, list[Tenure]]
"""By topic: a subject and a relation, such as "Ward 4 doctor on call"."""


class Question(NamedTuple):
    text: str
    at: datetime
    answers: tuple[str, ...]
    control: tuple[str, ...]
    """What a retriever that matches the topic perfectly but ignores time would return."""
    limit: int = LIMIT

    @classmethod
    def about(cls, text: str, at: datetime, facts: list[TimedFact]) -> "Question":
        """The question that those of a topic's facts answer which hold at that time."""
        answers = (
            fact.id
            for fact in facts
            if (fact.valid_from or _DAWN) <= at < (fact.valid_until or _DUSK)
        )
        return cls(text, at, tuple(answers), tuple(fact.id for fact in facts[:LIMIT]))


class Workload(NamedTuple):
    facts: list[TimedFact]
    questions: list[Question]


Criterion = Callable[[int, int], bool]
"""Whether a question is worth asking, given its number of answers and of facts on its topic."""


def needs_ranking(answers: int, facts: int) -> bool:
    # By chance alone, one answer among five facts has an MRR of 0.457; among six, 0.381.
    # With a page of answers, their order would not matter.
    return 1 <= answers < LIMIT and facts >= 6 * answers


def fills_a_page(answers: int, facts: int) -> bool:
    # With fewer answers, no retriever reaches a precision of 1; chance gets at most half.
    return answers >= LIMIT and facts >= 2 * answers


def choose(histories: Histories, criterion: Criterion, size: int, seed: int) -> Workload:
    """At most `size` questions, spread over as many topics as there are."""
    shuffle = random.Random(seed).shuffle
    topics = sorted(topic for topic, history in histories.items() if len(history) > LIMIT)
    shuffle(topics)
    offers: list[list[tuple[str, datetime]]] = []
    for topic in topics:
        if len(offers) == size:
            break
        if moments := list(_moments(histories[topic], criterion)):
            shuffle(moments)
            offers.append([(topic, at) for at in moments])
    asked = list(islice(filter(None, chain.from_iterable(zip_longest(*offers))), size))

    entries = sorted(
        {(topic, place) for topic, at in asked for place in nearest(histories[topic], at)}
    )
    # Shuffled before they are numbered, so that neither order nor id gives time away.
    shuffle(entries)
    facts: list[TimedFact] = []
    on_topic: dict[str, list[TimedFact]] = {}
    for number, (topic, place) in enumerate(entries):
        value, start, end = histories[topic][place]
        facts.append(TimedFact(f"f{number}", f"{topic} {value}", start, end))
        on_topic.setdefault(topic, []).append(facts[-1])
    return Workload(facts, [Question.about(topic, at, on_topic[topic]) for topic, at in asked])


def _moments(history: list[Tenure], criterion: Criterion) -> Iterator[datetime]:
    """One instant from each stretch in which the topic's answers stay the same."""
    starts = sorted(tenure.start or _DAWN for tenure in history)
    ends = sorted(tenure.end or _DUSK for tenure in history)
    changes = sorted({*starts, *ends} - {_DAWN, _DUSK})
    for begin, end in pairwise([*changes, *(last + timedelta(days=1) for last in changes[-1:])]):
        # Never on a bound of any fact, where closed and half-open intervals would disagree.
        at = begin + (end - begin) / 2 + timedelta(minutes=1)
        answers = bisect_right(starts, at) - bisect_right(ends, at)
        if answers <= _MOST_ANSWERS and criterion(answers, len(history)):
            yield at


def nearest(history: list[Tenure], at: datetime) -> list[int]:
    """The places of the answers, and of the distractors that only just miss the time."""
    distances = [
        max(timedelta(0), (tenure.start or _DAWN) - at, at - (tenure.end or _DUSK))
        for tenure in history
    ]
    answers = distances.count(timedelta(0))
    wanted = answers + max(_LEAST_DISTRACTORS, _DISTRACTORS_PER_ANSWER * answers)
    return sorted(range(len(history)), key=distances.__getitem__)[:wanted]
