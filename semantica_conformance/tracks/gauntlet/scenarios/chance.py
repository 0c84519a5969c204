"""Random histories, in which all that the other scenarios try one at a time comes together."""

import random
from collections.abc import Iterator
from dataclasses import replace

from semantica_conformance.errors import ConformanceError
from semantica_conformance.tracks.gauntlet.histories import (
    SIDES,
    Mark,
    Moment,
    Probe,
    Restart,
    Step,
    Write,
)
from semantica_conformance.tracks.gauntlet.protocol import Key
from semantica_conformance.tracks.gauntlet.scenarios.plans import (
    ANY_FEATURE,
    OFFSETS,
    WORDS,
    Scenario,
    delete,
    edges,
    in_zone,
)
from semantica_conformance.tracks.model import Settings

DEFAULT_HISTORIES, MOST_HISTORIES = 100, 10_000

_MOST_WRITES = 6
_HISTORIES_WITH_A_RESTART = 3  # a restart takes a real server about a second


def require_count(histories: int) -> None:
    if not 0 <= histories <= MOST_HISTORIES:
        raise ConformanceError(f"the number of histories must be from 0 to {MOST_HISTORIES:,}")


def _plans(settings: Settings) -> dict[str, list[Step]]:
    """History n depends on the seed and n alone, and so is the same for every subject."""
    count = DEFAULT_HISTORIES if settings.sample is None else settings.sample
    require_count(count)
    plans = {}
    for number in range(1, count + 1):
        chance = random.Random(f"{settings.seed}/{number}")
        steps = list(_steps(chance, number))
        if chance.random() < 0.3:
            steps = [in_zone([step], chance.choice(OFFSETS))[0] for step in steps]
        plans[f"seed {settings.seed}, history {number}"] = steps
    return plans


def _steps(chance: random.Random, number: int) -> Iterator[Step]:
    writes = [_write(chance, place) for place in range(chance.randint(2, _MOST_WRITES))]
    moments = edges(writes)
    keys = [None, Key("gauntlet", f"other{number:07}")] if chance.random() < 0.2 else [None]
    restart_after = chance.randint(1, len(writes)) if number <= _HISTORIES_WITH_A_RESTART else None

    def probe(valid: Moment | None, written: int = 0) -> Probe:
        known = Mark(chance.randrange(written), chance.choice(SIDES)) if written else None
        return Probe(valid, known, key=chance.choice(keys))

    for written, write in enumerate(writes, 1):
        yield replace(write, key=chance.choice(keys))
        if written == restart_after:
            yield Restart()
        yield probe(chance.choice(moments), chance.choice([0, written]))
    yield from map(probe, chance.sample(moments, min(len(moments), 8)))
    yield from (probe(chance.choice(moments), len(writes)) for _ in range(6))
    yield from (probe(None, len(writes)) for _ in range(2))
    if number <= len(WORDS):
        yield Probe()


def _write(chance: random.Random, place: int) -> Write:
    # Few distinct days, so that periods often meet, share an end or miss by one tick.
    ends: set[Moment] = set()
    while len(ends) < 2:
        ends.add(Moment(chance.randrange(-30, 40, 10), chance.choices(SIDES, (1, 10, 1))[0]))
    start, end = sorted(ends)
    kind = (
        chance.choices(("put", "again", "portion", "whole"), (12, 4, 3, 1))[0] if place else "put"
    )
    if kind == "whole":
        return delete()
    repeats = chance.randrange(place) if kind == "again" else None
    return Write(start, None if chance.random() < 0.3 else end, kind == "portion", repeats=repeats)


RANDOM = Scenario("random-histories", _plans, ANY_FEATURE)
