"""Races: four writes to one key, in waves, while other clients read it; and writes to many keys.

No state that a read may meet comes back, so each read fits one stretch of any order. That is why a
delete comes only after a first write that covers all, and is shorter than any put or takes all.
"""

import random
from collections.abc import Iterator

from semantica_conformance.tracks.gauntlet.histories import Moment, Probe, Racing, Step, Watch
from semantica_conformance.tracks.gauntlet.protocol import CONCURRENT, Feature, Key
from semantica_conformance.tracks.gauntlet.scenarios.plans import Plan, Scenario, after, at
from semantica_conformance.tracks.model import Settings

_RACES = 24
_CROWD, _CROWD_WAVES = 8, 13
_WAVES = (0, 1, 1, 1), (0, 0, 1, 1), (0, 1, 1, 1), (0, 1, 1, 2), (0, 1, 1, 1), (0, 0, 0, 0)
_PERIODS = (10, 30), (20, 40), (30, 50), (10, 40), (20, 50), (10, 50)
_MIDDLES = range(5, 60, 10)


def _writes(chance: random.Random, waves: tuple[int, ...]) -> list[Racing]:
    periods = [(*chance.choice(_PERIODS), wave) for wave in waves]
    writes = [Racing(Moment(first), Moment(last), wave=wave) for first, last, wave in periods]
    if waves.count(0) == 1:
        writes[0] = Racing(Moment(0), None)
        # Only one of three, so that a store without deletes still has a race.
        if waves.count(1) == 3 and chance.random() < 0.5:
            day = chance.randrange(10, 50, 10)
            start, end = chance.choice([(Moment(day), Moment(day + 10))] * 2 + [(None, None)])
            writes[3] = Racing(start, end, deletes=True, wave=1)
    return writes


def _steps(chance: random.Random, waves: tuple[int, ...]) -> list[Step]:
    # A transaction time still to come gives the present timeline in one call. The closing questions
    # are new ones, so that an answer kept from the race is not taken for a lost write.
    watches = Watch(known=Moment(1)), Watch(Moment(chance.choice(_MIDDLES[1:-1]) - 2))
    past = after(waves.count(0) - 1)
    closing = *at(*_MIDDLES), Probe(known=Moment(2)), *at(25, known=past), Probe(known=past)
    return [*_writes(chance, waves), *watches, *closing]


def _plans(settings: Settings) -> Iterator[tuple[str, Plan]]:
    for number in range(1, _RACES + 1):
        chance = random.Random(f"{settings.seed}/races/{number}")
        steps = _steps(chance, _WAVES[(number - 1) % len(_WAVES)])
        yield f"seed {settings.seed}, race {number}", Plan(steps, requires=CONCURRENT)


RACING_CLIENTS = Scenario(
    "racing-clients",
    lambda settings: dict(_plans(settings)),
    frozenset({Feature.AS_OF, Feature.BITEMPORAL, Feature.DELETE, Feature.DELETE_PORTION}),
)


def _crowd(_: Settings) -> dict[str, Plan]:
    """Each client has its own key: a new one in every third wave, and so in the last."""
    writes = [
        Racing(Moment(2 * wave), Moment(2 * wave + 2), wave=wave, key=key)
        for wave in range(_CROWD_WAVES)
        for key in (Key("crowd", f"client{client}-{wave // 3}") for client in range(_CROWD))
    ]
    probes = [probe for write in writes for probe in at(2 * write.wave + 1, key=write.key)]
    return {"eight clients": Plan([*writes, *probes, Probe()], requires=CONCURRENT)}


RACING_KEYS = Scenario("racing-keys", _crowd, frozenset({Feature.RECALL}))
