"""Releases many writers on one entity at once. Tracks 2.2 and 3.2 share it."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from semantica_conformance.evidence.recorder import Recorder
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Item, Settings, Trial
from semantica_conformance.tracks.revisions_2_2.evidence import (
    read_back,
    timed,
    write_node,
    written,
)
from semantica_conformance.tracks.revisions_2_2.protocol import Revision

WRITERS = 50
_ROUNDS = 10
# At Python's usual 5 ms, a short write is never interrupted and a race would stay hidden.
_SWITCH_SECONDS = 1e-5


class Access(NamedTuple):
    """A store's histories, by whatever names its protocol has for them."""

    write: Callable[[str, str], None]
    read: Callable[[str], Iterable[Revision]]
    load: Callable[[Sequence[Revision]], None] | None = None


def concurrent_trial(settings: Settings, access: Callable[[Any], Access]) -> Trial:
    # A sample keeps a round of each sort.
    rounds = max(2, min(_ROUNDS, -(-(settings.sample or sys.maxsize) // WRITERS)))
    return Trial(
        "concurrent",
        "concurrent-writes",
        partial(_contend, rounds, access, settings.traits.tick),
        digest_of(f"{rounds} rounds of {WRITERS} writers"),
        rounds * WRITERS,
        synthetic=True,
        given=partial(_writes, rounds),
    )


def together(work: Callable[[Item], None], items: Sequence[Item]) -> None:
    """A thread for each item, all released at once."""
    barrier = threading.Barrier(len(items))

    def released(item: Item) -> None:
        barrier.wait()
        work(item)

    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        with ThreadPoolExecutor(len(items)) as pool:
            list(pool.map(released, items))
    finally:
        sys.setswitchinterval(usual)


def _round(number: int) -> tuple[str, list[str]]:
    """In every other round, one write more creates the entity before the others start."""
    writes = WRITERS + (number % 2 == 0)
    return f"contended-{number}", [f"w{number}-{writer:02}" for writer in range(writes)]


def _writes(rounds: int) -> Iterator[str]:
    for entity, values in map(_round, range(rounds)):
        yield from written((entity,), values)


def _contend(
    rounds: int,
    access: Callable[[Any], Access],
    tick: timedelta,
    open_store: Callable[[], Any],
    evidence: Recorder,
) -> None:
    for entity, values in map(_round, range(rounds)):
        _write_together(entity, values, access(open_store()), tick, evidence)


def _write_together(
    entity: str, values: list[str], store: Access, tick: timedelta, evidence: Recorder
) -> None:
    clocks = {}

    def write(value: str) -> None:
        clocks[value] = timed(partial(store.write, entity, value), tick, len(values))

    for value in values[:-WRITERS]:
        write(value)
    together(write, values[-WRITERS:])
    for position, value in enumerate(values, 1):
        evidence.add(f"{write_node((entity,), position)} {clocks[value]} .")
    evidence.add(read_back((entity,), values, store.read(entity)))
