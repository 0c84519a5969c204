"""A store in use: hundreds of writes, hundreds of keys, and reads between the writes.

The judge's work is a key's writes times the points asked about, so a long history asks few.
"""

import random

from semantica_conformance.tracks.gauntlet.histories import Moment, Probe, Restart, Step
from semantica_conformance.tracks.gauntlet.protocol import Key
from semantica_conformance.tracks.gauntlet.scenarios.plans import (
    ANY_FEATURE,
    Scenario,
    after,
    around_a_restart,
    at,
    delete,
    every_way,
    put,
)

# Each is just past a round number that a store might stop at.
_CORRECTIONS, _PERIODS, _KEYS = 520, 260, 300


def _corrections() -> list[Step]:
    steps: list[Step] = [put(-30, -20)]
    for written in range(1, _CORRECTIONS):
        steps.append(put(-10))
        if written.bit_count() == 1:  # early, so that a small limit fails in a short history
            steps += [*at(-25, 5), *at(5, known=after(1))]
    states = (1, 2, *range(50, _CORRECTIONS, 67), _CORRECTIONS - 2, _CORRECTIONS - 1)
    questions = [probe for state in states for probe in every_way(5, state)[1:]]
    return [*steps, *around_a_restart([*questions, *at(-25, 5)])]


def _daily_periods() -> list[Step]:
    days = random.Random(0).sample(range(_PERIODS), _PERIODS)
    asked = [*days[:3], *days[-3:], 0, _PERIODS - 1, _PERIODS]
    return [
        *(put(day, day + 1) for day in days),
        *at(*asked),
        Probe(known=after(_PERIODS - 1)),
        put(1, _PERIODS - 1),
        *at(*asked),
        *at(*asked, known=after(_PERIODS - 1)),
    ]


def _many_keys() -> list[Step]:
    keys = [Key("accounts", f"account{number}") for number in range(_KEYS)]
    questions = [probe for key in keys for probe in at(5, key=key)]
    return [*(put(-10, key=key) for key in keys), *questions[:3], Restart(), *questions]


def _same_questions() -> list[Step]:
    """The very same calls, from before the first write: a cache would answer them wrongly."""
    ahead = Moment(1)
    questions = [*at(-5, 15), *at(-5, 15, known=ahead), Probe(known=ahead), Probe()]
    changes: list[Step] = [put(-10), put(-10), delete(10), Restart(), delete(), Restart(), put(-10)]
    return [*questions, *(step for change in changes for step in (change, *questions))]


def _one_question(probe: Probe) -> list[Step]:
    """With nothing else asked between, for a cache of the last answer."""
    return [probe, put(-10), probe, put(-10), probe, delete(), probe, put(-10), delete(-10), probe]


LONG_HISTORY = Scenario(
    "long-history",
    lambda _: {
        f"{_CORRECTIONS} versions": _corrections(),
        f"{_PERIODS} periods in no order": _daily_periods(),
        f"{_KEYS} keys": _many_keys(),
    },
    ANY_FEATURE,
)
READS_BETWEEN_WRITES = Scenario(
    "reads-between-writes",
    lambda _: {
        "every question": _same_questions(),
        "valid_at alone": _one_question(Probe(Moment(5))),
        "bitemporal alone": _one_question(Probe(Moment(5), Moment(1))),
        "as_of alone": _one_question(Probe(known=Moment(1))),
        "recall alone": _one_question(Probe()),
    },
    ANY_FEATURE,
)
