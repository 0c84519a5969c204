"""Releases many writers at once. Tracks 2.2 and 3.2 share it."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from semantica_conformance.evidence.recorder import Recorder
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Settings, Trial
from semantica_conformance.tracks.revisions_2_2.evidence import (
    read_back,
    timed,
    write_node,
    written,
)
from semantica_conformance.tracks.revisions_2_2.protocol import Revision
from semantica_conformance.tracks.threads import together

WRITERS = 50
_ROUNDS = 10
_NEIGHBOURS = 5
# At Python's usual 5 ms, a short write is never interrupted and a race would stay hidden.

Round = Mapping[str, Sequence[str]]
"""The values for each entity. No two are alike."""


class Access(NamedTuple):
    """A store's histories, by whatever names its protocol has for them."""

    write: Callable[[str, str], None]
    read: Callable[[str], Iterable[Revision]]
    load: Callable[[Sequence[Revision]], None] | None = None


def concurrent_trial(settings: Settings, access: Callable[[Any], Access]) -> Trial:
    # A sample keeps a round of each sort.
    count = max(2, min(_ROUNDS, -(-(settings.sample or sys.maxsize) // WRITERS)))
    rounds = list(_rounds(count))
    return Trial(
        "concurrent",
        "concurrent-writes",
        partial(_contend, rounds, access, settings.traits.tick),
        digest_of(repr(rounds)),
        len(rounds) * WRITERS,
        synthetic=True,
        given=partial(_writes, rounds),
    )


def _rounds(count: int) -> Iterator[Round]:
    """In every other round, one write more creates the entity before the others start.

    An extra one is spread over several entities, which a lock for each does not keep apart.
    """
    for number in range(count):
        writes = WRITERS + (number % 2 == 0)
        yield {f"contended-{number}": [f"w{number}-{writer:02}" for writer in range(writes)]}
    yield {
        f"neighbour-{number}": [f"n{number}-{writer}" for writer in range(WRITERS // _NEIGHBOURS)]
        for number in range(_NEIGHBOURS)
    }


def _writes(rounds: Sequence[Round]) -> Iterator[str]:
    for each in rounds:
        for entity, values in each.items():
            yield from written((entity,), values)


def _contend(
    rounds: Sequence[Round],
    access: Callable[[Any], Access],
    tick: timedelta,
    open_store: Callable[[], Any],
    evidence: Recorder,
) -> None:
    for each in rounds:
        _write_together(each, access(open_store()), tick, evidence)


def _write_together(histories: Round, store: Access, tick: timedelta, evidence: Recorder) -> None:
    owners = {value: entity for entity, values in histories.items() for value in values}
    every, clocks = list(owners), {}

    def write(value: str) -> None:
        clocks[value] = timed(partial(store.write, owners[value], value), tick, len(every))

    for value in every[:-WRITERS]:
        write(value)
    together(write, every[-WRITERS:])
    for entity, values in histories.items():
        for position, value in enumerate(values, 1):
            evidence.add(f"{write_node((entity,), position)} {clocks[value]} .")
        evidence.add(read_back((entity,), values, store.read(entity)))
