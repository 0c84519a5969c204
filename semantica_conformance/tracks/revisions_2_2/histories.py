"""Loads whole histories into a subject, and records what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import chain

from semantica_conformance.evidence.recorder import Recorder, node
from semantica_conformance.tracks.model import Trial
from semantica_conformance.tracks.revisions_2_2.evidence import read_back, timed, written
from semantica_conformance.tracks.revisions_2_2.protocol import Revision, RevisionStore

Loads = Sequence[Sequence[Revision]]


def history_trial(
    dataset: str, loads: Loads, digest: str, tick: timedelta, *, synthetic: bool = True
) -> Trial:
    drive, size = partial(_load_and_read_back, loads, tick), sum(map(len, loads))
    return Trial("history", dataset, drive, digest, size, synthetic, given=partial(_writes, loads))


def _writes(loads: Loads) -> Iterator[str]:
    for entity, writes in _by_entity(chain(*loads)).items():
        yield from written((entity,), writes)


def _load_and_read_back(
    loads: Loads, tick: timedelta, open_store: Callable[[], RevisionStore], evidence: Recorder
) -> None:
    store = open_store()
    histories: dict[str, list[Revision]] = {}
    for load in loads:
        loaded = _by_entity(load)
        clock = timed(partial(store.load_revisions, list(load)), tick, sum(map(len, loads)))
        evidence.add(" ".join(f"{node('entity', entity)} {clock} ." for entity in loaded))
        histories |= loaded
    for entity, writes in histories.items():
        evidence.add(read_back((entity,), writes, store.revisions(entity)))


def _by_entity(revisions: Iterable[Revision]) -> dict[str, list[Revision]]:
    histories = defaultdict(list)
    for revision in revisions:
        histories[revision.entity].append(revision)
    return histories
