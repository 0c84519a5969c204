"""MultiTQ's and CronQuestions' own questions, where the loaded graph bears their answers out."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from semantica_conformance import datasets
from semantica_conformance.datasets import Fact
from semantica_conformance.text import plural
from semantica_conformance.tracks.model import Settings
from semantica_conformance.tracks.validity_2_1.histories import is_held, midnight, wordings
from semantica_conformance.tracks.validity_2_1.protocol import TimedFact
from semantica_conformance.tracks.validity_2_1.workloads import Question, Tenure, Workload, nearest

DATASETS = ("multitq", "cronquestions")

_AT_ONE_TIME = ("equal", "simple_entity")
_LONGEST_NAME = 10  # words
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4})"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_SPELLINGS = tuple(
    re.compile(rf"\b{spelling}\b", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?",
        rf"{_DAY} {_MONTH},? {_YEAR}",
        rf"{_MONTH}(?: {_DAY})?,? {_YEAR}",
        _YEAR,
    )
)

Period = tuple[date, date]
"""A day, a month or a year: its first day, and the day after its last."""


class _Topic(NamedTuple):
    """The facts of one relation that have the entity at one end."""

    entity: str
    relation: str
    is_subject: bool


def choose(copy: datasets.Copy, size: int, settings: Settings) -> tuple[Workload, str]:
    """At most `size` of the questions that can be put, and how many cannot, by reason."""
    left_out: Counter[str] = Counter()
    timed = []
    for question in datasets.questions(copy, without="train"):
        if question.kind in _AT_ONE_TIME and (period := period_of(question)):
            timed.append((question, period))
        else:
            left_out["it asks for a time or an order of events, not what held at a time"] += 1
    left_out.update(copy.skipped)

    graph = _Graph(copy, {name for question, _ in timed for name in _names(question)}, settings)
    supported = []
    for question, period in timed:
        if topics := graph.supporting(question, period):
            supported.append((question.text, period, topics))
        elif period[1] <= graph.first_day or graph.last_day <= period[0]:
            left_out["its time is outside the loaded graph"] += 1
        else:
            left_out["the loaded graph does not give its published answers"] += 1

    generator = random.Random(settings.seed)
    asked = generator.sample(supported, min(size, len(supported)))
    reasons = (f"{plural(count, 'question')} not asked: {why}" for why, count in left_out.items())
    return _workload(copy, graph, asked, generator), "; ".join(reasons)


def period_of(question: datasets.Question) -> Period | None:
    """CronQuestions gives the year apart. MultiTQ has its time only in the text."""
    text = " ".join(map(str, question.years)) if question.entities else question.text
    if not (match := next(filter(None, (each.search(text) for each in _SPELLINGS)), None)):
        return None
    year, month, day = int(match["year"]), *map(match.groupdict().get, ("month", "day"))
    try:
        if not month:
            return date(year, 1, 1), date(year + 1, 1, 1)
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
        first = date(year, number, int(day or 1))
        after = first + timedelta(1) if day else (first + timedelta(31)).replace(day=1)
    except (ValueError, OverflowError):
        return None
    return first, after


def _names(question: datasets.Question) -> Iterator[str]:
    """What may name its entity: CronQuestions' ids, or any run of MultiTQ's words."""
    if question.entities:
        yield from map(_key, question.entities)
        return
    words = _key(question.text).split()
    for start in range(len(words)):
        for end in range(start, min(start + _LONGEST_NAME, len(words))):
            yield " ".join(words[start : end + 1])


def _key(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.casefold()))


class _Graph:
    """The facts about the entities that the questions name."""

    def __init__(self, copy: datasets.Copy, names: set[str], settings: Settings) -> None:
        self.first_day, self.last_day = date.max, date.min
        self.topics: dict[str, dict[_Topic, list[Fact]]] = defaultdict(lambda: defaultdict(list))
        key = cache(_key)
        for fact in datasets.facts(copy):
            if is_held(settings.traits, midnight(fact.start), midnight(fact.end)):
                self.first_day = min(self.first_day, fact.start or date.min)
                self.last_day = max(self.last_day, fact.end or date.max)
                for entity, is_subject in (fact.subject, True), (fact.object, False):
                    if key(entity) in names:
                        topic = _Topic(entity, fact.relation, is_subject)
                        self.topics[key(entity)][topic].append(fact)
        self._answers = cache(self._other_ends)

    def facts(self, topic: _Topic) -> list[Fact]:
        return self.topics[_key(topic.entity)][topic]

    def supporting(self, question: datasets.Question, period: Period) -> list[_Topic]:
        """The topics whose facts of that period give the published answers, and no others."""
        published = set(map(_key, question.answers))
        return [
            topic
            for name in dict.fromkeys(_names(question))
            for topic in self.topics.get(name, ())
            if topic.relation in (question.relations or (topic.relation,))
            and published
            and self._answers(topic, period) == published
        ]

    def _other_ends(self, topic: _Topic, period: Period) -> set[str]:
        during = (fact for fact in self.facts(topic) if _overlaps(fact, *period))
        return {_key(fact.object if topic.is_subject else fact.subject) for fact in during}


def _overlaps(fact: Fact, first: date, after: date) -> bool:
    return (fact.start or date.min) < after and first < (fact.end or date.max)


def _workload(
    copy: datasets.Copy,
    graph: _Graph,
    asked: list[tuple[str, Period, list[_Topic]]],
    generator: random.Random,
) -> Workload:
    """A retriever takes an instant: noon on the day when most of the supporting facts begin."""
    entity, relation = wordings(copy)
    posed = []
    for text, (first, after), topics in asked:
        facts = list(dict.fromkeys(fact for topic in topics for fact in graph.facts(topic)))
        days = Counter(max(f.start or first, first) for f in facts if _overlaps(f, first, after))
        at = midnight(days.most_common(1)[0][0]) + timedelta(hours=12)
        history = [
            Tenure(
                f"{entity(fact.subject)} {relation(fact.relation)} {entity(fact.object)}",
                midnight(fact.start),
                midnight(fact.end),
            )
            for fact in facts
        ]
        posed.append((text, at, [history[place] for place in nearest(history, at)]))

    # Shuffled before they are numbered, so that neither order nor id gives time away.
    tenures = list(dict.fromkeys(tenure for _, _, history in posed for tenure in history))
    generator.shuffle(tenures)
    indexed = {tenure: TimedFact(f"f{number}", *tenure) for number, tenure in enumerate(tenures)}
    places = {tenure: number for number, tenure in enumerate(tenures)}
    questions = [
        Question.about(
            text, at, [indexed[each] for each in sorted({*history}, key=places.__getitem__)]
        )
        for text, at, history in posed
    ]
    return Workload(list(indexed.values()), questions)
