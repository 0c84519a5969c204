"""Histories with SIGKILL in them. They have eight kills in all, as a server is slow to start."""

import random
from collections.abc import Iterator
from dataclasses import replace

from semantica_conformance.tracks.gauntlet.histories import Kill, Moment, Probe, Step, Write
from semantica_conformance.tracks.gauntlet.protocol import DURABLE, Feature, Key
from semantica_conformance.tracks.gauntlet.scenarios.plans import (
    OFFSETS,
    Plan,
    Scenario,
    after,
    at,
    delete,
    put,
)
from semantica_conformance.tracks.model import Settings
from semantica_conformance.tracks.variety import FOREIGN_WORDS, PUNCTUATED, long_text

_DISPENSABLE = frozenset({Feature.AS_OF, Feature.DELETE, Feature.DELETE_PORTION, Feature.RECALL})
_BOUNDS = range(10, 60, 10)
_MIDDLES = range(5, 60, 10)
_HISTORIES, _BURST = 2, 8
_AWKWARD = (*FOREIGN_WORDS[-2:], *PUNCTUATED[:2], "two\nlines", "", long_text("kept", 70_000))
_BACKLOG = 300


def _splits(chance: random.Random, number: int, key: Key | None = None) -> Iterator[Write]:
    """Each lies inside `put(0)`, so that it changes several rows."""
    for _ in range(number):
        yield chance.choices((put, delete), (4, 1))[0](*sorted(chance.sample(_BOUNDS, 2)), key=key)


def _opening(chance: random.Random, key: Key | None = None) -> list[Step]:
    """With probes that tell a store which is wrong anyway from one that a kill harms."""
    splits = (replace(split, deletes=False) for split in _splits(chance, 2, key))
    return [put(0, key=key), *splits, *at(*_MIDDLES, key=key)]


def _questions(steps: list[Step], key: Key | None = None) -> list[Probe]:
    """The key's present, and what was known after each write: inside it, and either side."""
    probes = at(*_MIDDLES, key=key)
    for number, write in enumerate(step for step in steps if isinstance(step, Write)):
        if write.key == key:
            inside = [int(write.start.days) + 5] if write.start and write.end else []
            probes += at(*inside, _MIDDLES[0], _MIDDLES[-1], known=after(number), key=key)
            probes.append(Probe(known=after(number), key=key))
    return probes


def _to_recover() -> tuple[list[Write], list[Probe]]:
    """Texts and zones that a journal may garble, and then more writes than it may replay."""
    writes, probes = [], [Probe()]
    for number, value in enumerate(_AWKWARD):
        key = Key(FOREIGN_WORDS[number], PUNCTUATED[number])
        writes.append(put(10, 20, key=key, value=value, zone=OFFSETS[number % len(OFFSETS)]))
        probes += (Probe(Moment(day, tick), key=key) for day in (10, 20) for tick in (-1, 0))
    for number in range(_BACKLOG):
        key, day = Key("backlog", f"ledger{number // 10}"), number % 10 * 2
        writes.append(put(day, day + 2, key=key, value=f"entry {number}"))
        probes += at(day + 1, key=key) if number % 11 == 0 else ()
    return writes, probes


def _after_a_write(settings: Settings) -> dict[str, Plan]:
    chance, other = random.Random(f"{settings.seed}/kills"), Key("gauntlet", "deleted")
    writes, probes = _to_recover()
    steps = [*_opening(chance), *writes, *probes, put(0, key=other)]
    steps += [*_splits(chance, chance.randint(1, 4)), Kill()]
    steps += [*_questions(steps), *probes]
    steps += [*_splits(chance, chance.randint(1, 4)), put(20, 40), delete(key=other), Kill()]
    steps += [*_questions(steps), *_questions(steps, other)]
    return {f"seed {settings.seed}": Plan(steps, requires=DURABLE)}


def _in_a_write(settings: Settings) -> Iterator[tuple[str, Plan]]:
    """A key for each kill. All are asked about again at the end, after further recoveries."""
    for number in range(1, _HISTORIES + 1):
        chance = random.Random(f"{settings.seed}/kills/{number}")
        keys = [Key("gauntlet", f"killed{number}{letter}") for letter in "abc"]
        steps: list[Step] = []
        for key in keys:
            steps += _opening(chance, key)
            steps += [Kill(chance.uniform(0.1, 2)), *_splits(chance, _BURST, key)]
            steps += _questions(steps, key)
        steps += [probe for key in keys[:-1] for probe in _questions(steps, key)]
        yield f"seed {settings.seed}, history {number}", Plan(steps, requires=DURABLE)


AFTER_A_WRITE = Scenario("kill-after-write", _after_a_write, _DISPENSABLE)
IN_A_WRITE = Scenario("kill-in-write", lambda settings: dict(_in_a_write(settings)), _DISPENSABLE)
