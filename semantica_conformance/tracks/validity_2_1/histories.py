"""The histories that questions are asked about: generated, or read from a public graph."""

import random
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from itertools import product
from typing import overload

from semantica_conformance import datasets
from semantica_conformance.evidence.traits import Traits
from semantica_conformance.tracks.validity_2_1.workloads import Histories, Tenure

# A sample of this many topics is held in memory, however large the graph.
MOST_TOPICS = 30_000

_SYLLABLES = ("ba", "del", "fi", "gor", "ka", "lun", "mi", "nor", "pe", "ros", "ta", "vin")
_ORGANISATIONS = 60
# Each relation's seats, and the unit in which a seat changes hands.
_ROLES = {
    "surgeon on call": (1, timedelta(hours=1)),
    "nurses on duty": (6, timedelta(hours=1)),
    "approved supplier": (2, timedelta(days=1)),
    "drugs in stock": (8, timedelta(days=1)),
    "chief executive": (1, timedelta(days=180)),
    "board members": (5, timedelta(days=180)),
}


def generated(seed: int) -> Histories:
    """Invented hospitals, whose rotas, suppliers and boards change by the hour, day and year."""
    generator = random.Random(seed)
    names = ["".join(parts).title() for parts in product(_SYLLABLES, repeat=3)]

    def succession(unit: timedelta) -> Iterator[Tenure]:
        start = datetime(1990, 1, 1, tzinfo=UTC) + unit * generator.randrange(6)
        for remaining in reversed(range(generator.randint(6, 10))):
            end = start + unit * generator.randint(1, 8)
            yield Tenure(generator.choice(names), start, end if remaining else None)
            start = end + unit * (generator.random() < 0.1)  # now and then a seat is empty

    return {
        f"{name} Hospital {role}": [tenure for _ in range(seats) for tenure in succession(unit)]
        for name in generator.sample(names, _ORGANISATIONS)
        for role, (seats, unit) in _ROLES.items()
    }


def read(copy: datasets.Copy, seed: int) -> Histories:
    """The facts of a graph by subject and relation, in one pass over its files."""
    entity, relation = map(cache, wordings(copy))
    facts = datasets.sample_groups(
        datasets.facts(copy), lambda fact: f"{fact.subject} {fact.relation}", MOST_TOPICS, seed
    )
    histories: dict[str, dict[Tenure, None]] = {}
    for fact in facts:
        tenure = Tenure(entity(fact.object), midnight(fact.start), midnight(fact.end))
        histories.setdefault(f"{entity(fact.subject)} {relation(fact.relation)}", {})[tenure] = None
    return {name: list(tenures) for name, tenures in histories.items()}


def held(histories: Histories, traits: Traits) -> Histories:
    return {
        topic: [tenure for tenure in history if is_held(traits, tenure.start, tenure.end)]
        for topic, history in histories.items()
    }


def is_held(traits: Traits, start: datetime | None, end: datetime | None) -> bool:
    """Whether the subject's range has room for a fact, and for a question a day after it."""
    if not (traits.earliest or traits.latest):
        return True
    return traits.holds(start, end, *(bound + timedelta(days=1) for bound in (start, end) if bound))


def wordings(copy: datasets.Copy) -> tuple[Callable[[str], str], Callable[[str], str]]:
    """How to write an entity and a relation."""
    if copy.dataset == "cronquestions":
        labels = datasets.labels(copy)
        return (lambda name: labels.get(name) or name,) * 2
    if copy.dataset == "tkgl-icews":
        # It has only numbers, and actors and actions share them.
        return (lambda number: f"actor{number:0>5}"), (lambda number: f"action{number:0>3}")
    return str, str


@overload
def midnight(day: date) -> datetime: ...
@overload
def midnight(day: date | None) -> datetime | None: ...
@lru_cache(maxsize=1 << 14)
def midnight(day: date | None) -> datetime | None:
    return datetime(day.year, day.month, day.day, tzinfo=UTC) if day else None
