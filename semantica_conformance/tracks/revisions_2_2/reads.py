"""One client that reads between its writes. Tracks 2.2 and 3.2 share it.

Each read is recorded as a history of its own, beside the writes that came before it.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from semantica_conformance.evidence.recorder import Recorder
from semantica_conformance.tracks import variety
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Settings, Trial
from semantica_conformance.tracks.revisions_2_2.contention import Access
from semantica_conformance.tracks.revisions_2_2.evidence import (
    Name,
    read_back,
    timed,
    write_node,
    written,
)
from semantica_conformance.tracks.revisions_2_2.protocol import Revision
from semantica_conformance.tracks.revisions_2_2.workloads import (
    HOUR,
    RECORDED,
    VALID,
    history,
    steps,
)

_MANY_WRITES = 260
# After a read, so that a stamp left over from an earlier call falls outside the next one's.
_PAUSE_SECONDS = 0.003


class Write(NamedTuple):
    entity: str
    value: str


class Load(NamedTuple):
    entity: str
    revisions: list[Revision]


class Read(NamedTuple):
    entity: str


Step = Write | Load | Read


def reads_trial(settings: Settings, access: Callable[[Any], Access], *, loads: bool) -> Trial:
    """Without `loads`, as in track 3.2, a value is an agent's name, and so is never empty."""
    script = [step for step in _script() if loads or not (isinstance(step, Load) or "" in step)]
    return Trial(
        "reads",
        "reads-between-writes",
        partial(_play, script, access, settings.traits.tick),
        digest_of(repr(script)),
        sum(isinstance(step, Read) for step in script),
        synthetic=True,
        given=partial(_writes, script),
    )


def _script() -> Iterator[Step]:
    yield Read("colour")
    for value in ("red", "green", "red", "red", "blue", "green"):
        yield from (Write("colour", value), Read("colour"))
    for entity, length in (("price", 2), ("rate", 1)):
        valid, recorded = steps(VALID, HOUR, length), steps(RECORDED, HOUR, length)
        yield from (Read(entity), Load(entity, history(entity, ("10", "12"), valid, recorded)))
        yield from (Read(entity), Write(entity, "10"), Read(entity), Write(entity, "15"))
    for value in ("first", "second"):
        yield from (Write(key, f"{value} of {number}") for number, key in enumerate(variety.KEYS))
    yield from (Write("texts", text) for text in variety.TEXTS)
    yield from (Write("long", f"grade {number % 7}") for number in range(_MANY_WRITES))
    yield from map(Read, ("long", "texts", *variety.KEYS, "price", "rate", "colour", "colou"))


def _name(entity: str, step: int) -> Name:
    return entity, f"step {step}"


def _writes(script: Sequence[Step]) -> Iterator[str]:
    writes = defaultdict[str, list[Revision | str]](list)
    for number, step in enumerate(script, 1):
        if isinstance(step, Read):
            yield from written(_name(step.entity, number), writes[step.entity], ordered=True)
        else:
            writes[step.entity] += _written_by(step)


def _written_by(step: Write | Load) -> Sequence[Revision | str]:
    return [step.value] if isinstance(step, Write) else step.revisions


def _play(
    script: Sequence[Step],
    access: Callable[[Any], Access],
    tick: timedelta,
    open_store: Callable[[], Any],
    evidence: Recorder,
) -> None:
    store = access(open_store())
    writes, clocks = defaultdict[str, list[Revision | str]](list), defaultdict[str, list[str]](list)
    for number, step in enumerate(script, 1):
        entity = step.entity
        if isinstance(step, Read):
            name, found = _name(entity, number), _read(store, entity, known=bool(writes[entity]))
            for position, clock in enumerate(clocks[entity], 1):
                evidence.add(f"{write_node(name, position)} {clock} .")
            evidence.add(read_back(name, writes[entity], found, ordered=True))
            time.sleep(_PAUSE_SECONDS)
            continue
        if isinstance(step, Write):
            call = partial(store.write, entity, step.value)
        else:
            assert store.load
            call = partial(store.load, list(step.revisions))
        writes[entity] += _written_by(step)
        clocks[entity] += [timed(call, tick, number)] * len(_written_by(step))


def _read(store: Access, entity: str, *, known: bool) -> list[Revision]:
    """A store may refuse, in any way, an entity that it was never told of."""
    with suppress(*(() if known else (Exception,))):
        return list(store.read(entity))
    return []
