"""Gives the subject's own consistency check clean histories, and some with one fault each."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import product

from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Trial
from semantica_conformance.tracks.optional import optional
from semantica_conformance.tracks.revisions_2_2.protocol import Revision, RevisionStore
from semantica_conformance.tracks.revisions_2_2.workloads import RECORDED, VALID, history, steps

_WEEK = timedelta(weeks=1)
_AXES = {"valid": "valid_until", "transaction": "superseded_at"}
_PLACES = {"first": 0, "middle": 1, "last": 2}

Damaged = Sequence[tuple[str, list[Revision]]]


def consistency_trial(clean: Sequence[Revision], digest: str, tick: timedelta) -> Trial:
    damaged = list(_damaged(tick))
    return Trial(
        "consistency",
        "injected-faults",
        partial(_check, clean, damaged),
        digest_of(digest + repr(damaged)),
        len({each.entity for each in clean}) + len(damaged),
        synthetic=True,
        given=partial(_cases, clean, damaged),
    )


def _damaged(tick: timedelta) -> Iterator[tuple[str, list[Revision]]]:
    """Each history, after the name of its fault. One end is moved, or left open."""
    shifts = {
        "a tick early": ("gap", -tick),
        "two days early": ("gap", -timedelta(days=2)),
        "a tick late": ("overlap", tick),
        "two days late": ("overlap", timedelta(days=2)),
        "left open": ("overlap", None),
    }
    for axis, place, how in product(_AXES, _PLACES, shifts):
        entity, (fault, shift) = f"{place} end of {axis} time {how}", shifts[how]
        revisions = history(entity, "abcd", steps(VALID, _WEEK, 4), steps(RECORDED, _WEEK, 4))
        sound = revisions[_PLACES[place]]
        end = shift and getattr(sound, _AXES[axis]) + shift
        revisions[_PLACES[place]] = sound._replace(**{_AXES[axis]: end})  # type: ignore[arg-type]
        yield fault, revisions


def _cases(clean: Sequence[Revision], damaged: Damaged) -> Iterator[str]:
    for entity in dict.fromkeys(each.entity for each in clean):
        yield f"{node('case', entity)} a sc:CheckedCase ."
    for fault, (first, *_) in damaged:
        yield f"{node('case', first.entity)} a sc:CheckedCase ; sc:injected {literal(fault)} ."


def _check(
    clean: Sequence[Revision],
    damaged: Damaged,
    open_store: Callable[[], RevisionStore],
    evidence: Recorder,
) -> None:
    for revisions in (list(clean), [each for _, faulty in damaged for each in faulty]):
        faults = optional(open_store(), "check_consistency", revisions)
        for entity, kind in dict.fromkeys(map(tuple, faults)):
            evidence.add(f"{node('case', entity)} sc:reported {literal(kind)} .")
