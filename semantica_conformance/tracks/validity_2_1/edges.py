"""Questions on the bounds of facts, and on facts of every awkward shape. Each has one right answer.

Topics share no word unless a story needs them to, so finding the topic takes no skill.
"""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain, product
from typing import NamedTuple

from semantica_conformance.evidence.traits import Traits
from semantica_conformance.tracks import variety
from semantica_conformance.tracks.validity_2_1.protocol import TimedFact
from semantica_conformance.tracks.validity_2_1.workloads import LIMIT, Question, Tenure, Workload

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
# Beyond the dates that careless code puts in place of an open bound.
_LONG_AGO, _FAR_AHEAD = datetime(1066, 10, 14, tzinfo=UTC), datetime(2999, 6, 1, tzinfo=UTC)
_LONG_HISTORY = 600

_PLACES = """abbey airport bakery barracks brewery canal castle circus clinic college dairy embassy
    factory ferry forest gallery garage glacier hotel island kitchen library lighthouse market
    museum observatory orchard palace prison quarry railway stadium temple theatre vineyard zoo"""
_ROLES = """abbot pilot baker sergeant brewer keeper steward juggler surgeon dean farmer ambassador
    foreman captain ranger curator mechanic guide porter governor chef librarian watchman trader
    archivist astronomer gardener butler warden mason driver referee priest director vintner vet"""
_NAMES = ("Alice", "Bruno", "Carmen", "Dmitri", "Elena", "Farid", "Greta", "Hiro")


class _Story(NamedTuple):
    tenures: list[Tenure]
    topic: str | None = None
    """If not given, it gets words of its own."""
    probed: list[Tenure] | None = None
    """The tenures whose bounds are asked about, if not all."""
    limits: tuple[int, ...] = (LIMIT,)


def edge_cases(seed: int, traits: Traits) -> Workload:
    generator = random.Random(seed)
    start = datetime(2015, 1, 1, tzinfo=UTC) + timedelta(minutes=generator.randrange(10**6))
    stories = [
        *_handovers(traits),
        *_shapes(start, traits.tick),
        _long_history(start, generator),
        *_wordings(start),
    ]
    plain_topics = map(" ".join, zip(_PLACES.split(), _ROLES.split(), strict=True))
    topics = [story.topic or next(plain_topics) for story in stories]

    def spelled(instant: datetime) -> datetime:
        return variety.zoned(instant, generator.randrange(len(variety.ZONES)))

    # The first and the last fact are answers, so a loop that is off by one loses something.
    first, *others, last = [
        (topic, tenure)
        for topic, story in zip(topics, stories, strict=True)
        for tenure in story.tenures
    ]
    generator.shuffle(others)
    ids = _awkward_ids()
    facts: list[TimedFact] = []
    on_topic: dict[str, list[TimedFact]] = {}
    for number, (topic, (value, begins, ends)) in enumerate([first, *others, last]):
        name = ids.pop(value, f"f{number}")
        bounds = begins and spelled(begins), ends and spelled(ends)
        facts.append(TimedFact(name, f"{topic} {value}", *bounds))
        on_topic.setdefault(topic, []).append(facts[-1])

    questions = [
        Question.about(topic, spelled(at), on_topic[topic])._replace(control=(), limit=limit)
        for topic, story in zip(topics, stories, strict=True)
        for at, limit in product(_probes(story.probed or story.tenures, traits), story.limits)
    ]
    generator.shuffle(questions)
    return Workload(facts, questions)


def _probes(tenures: list[Tenure], traits: Traits) -> list[datetime]:
    """Each bound, a tick either side of it, and the far side of an open one."""
    long_ago, far_ahead = _within(_LONG_AGO, traits), _within(_FAR_AHEAD, traits)
    probes = set()
    for _, start, end in tenures:
        for bound, beyond in (start, long_ago), (end, far_ahead):
            probes |= {bound - traits.tick, bound, bound + traits.tick} if bound else {beyond}
    return sorted(probes)


def _within(instant: datetime, traits: Traits) -> datetime:
    """The nearest whole tick that leaves a story room in the subject's range, in any zone."""
    if traits.earliest:
        instant = max(instant, traits.earliest + 2 * _DAY)
    if traits.latest:
        instant = min(instant, traits.latest - 2 * _DAY)
    return traits.floor(instant)


def _handovers(traits: Traits) -> Iterator[_Story]:
    """One holder follows another at each awkward instant, with open bounds and with closed."""
    for at in dict.fromkeys(_within(instant, traits) for instant in variety.INSTANTS):
        yield _Story([Tenure("Alice", None, at), Tenure("Bruno", at, None)])
        yield _Story([Tenure("Carmen", at - _HOUR, at), Tenure("Dmitri", at, at + _HOUR)])


def _shapes(start: datetime, tick: timedelta) -> Iterator[_Story]:
    def story(*terms: tuple[str, int | None, int | None]) -> _Story:
        def day(number: int | None) -> datetime | None:
            return None if number is None else start + number * _DAY

        return _Story([Tenure(value, day(begins), day(ends)) for value, begins, ends in terms])

    yield story(("Alice", 0, 1), ("Bruno", 1, 2), ("Alice", 2, None))  # comes back
    yield story(("Alice", 0, 1), ("Alice", 2, 3))  # comes back after a vacancy
    yield story(("Alice", 0, 1), ("Alice", 1, 2))  # stays on, as a new fact
    yield story(("Alice", 0, 3000), ("Bruno", 1, 2))  # a long term outlasts a later one
    yield story(("Alice", 0, 2), ("Bruno", 1, 3), ("Carmen", 0, 3))
    yield story(("Alice", 0, None), ("Bruno", 1, None), ("Carmen", None, None))
    yield story(("Alice", 0, 1), ("Bruno", 1, 1), ("Carmen", 1, 2))  # replaced at once
    yield story(("Alice", None, 0))
    yield story(("Alice", 0, None))
    yield _Story([Tenure("Alice", start, start + tick)])
    page = [Tenure(name, start, None) for name in _NAMES]
    yield _Story(page[:LIMIT])
    yield _Story(page, limits=(1, 3, LIMIT))


def _long_history(start: datetime, generator: random.Random) -> _Story:
    """Longer than the page of candidates that a retriever might filter after ranking."""
    tenures = [
        Tenure(generator.choice(_NAMES), start + hour * _HOUR, start + (hour + 1) * _HOUR)
        for hour in range(_LONG_HISTORY)
    ]
    return _Story(tenures, probed=[tenures[0], *generator.sample(tenures, 8), tenures[-1]])


def _wordings(start: datetime) -> Iterator[_Story]:
    always = [Tenure("Elena", None, None)]
    long_topics = (variety.long_text(season) for season in ("spring", "autumn"))
    for topic in (*variety.FOREIGN_WORDS, *variety.LONG_WORDS, *variety.PUNCTUATED, *long_topics):
        yield _Story(always, topic)
    values = list(_awkward_ids())
    terms = [
        Tenure(value, start + day * _DAY, start + (day + 1) * _DAY)
        for day, value in enumerate(values)
    ]
    yield _Story(terms, probed=terms[::2])
    # Each of these shares a word with more than a page of others, so they have to be ranked.
    for words in product(("north", "south", "east", "west"), ("gate", "tower", "bridge", "pier")):
        yield _Story(always, " ".join(words))


def _awkward_ids() -> dict[str, str]:
    """Values, each with the id of the one fact that has it. Neighbours are easily confused."""
    twins = list(chain.from_iterable(variety.NEAR_TWINS))
    others = [*variety.PUNCTUATED, *(variety.long_text(ending) for ending in "12"), "𠮷"]
    return {twin: twin for twin in twins} | {
        f"deputy{number}": name for number, name in enumerate(others)
    }
