"""Track 2.2: do revision histories stay free of gaps and overlaps, on both time axes?"""

from collections.abc import Iterator

from semantica_conformance import datasets
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Kind, Settings, Track, Trial, Untested
from semantica_conformance.tracks.revisions_2_2 import workloads
from semantica_conformance.tracks.revisions_2_2.consistency import consistency_trial
from semantica_conformance.tracks.revisions_2_2.contention import Access, concurrent_trial
from semantica_conformance.tracks.revisions_2_2.histories import history_trial
from semantica_conformance.tracks.revisions_2_2.metrics import (
    HISTORY_GUARDS,
    LOST_WRITES,
    OWN_CHECK_GUARDS,
    STALE_READS,
    pair_metric,
)
from semantica_conformance.tracks.revisions_2_2.protocol import RevisionStore
from semantica_conformance.tracks.revisions_2_2.reads import reads_trial

_WIKIDATA = "wikidata-revisions"


def trials(settings: Settings) -> Iterator[Trial | Untested]:
    tick, varied = settings.traits.tick, workloads.varied(settings.traits)
    stress, digest = workloads.stress(settings)
    yield history_trial("bitemporal-stress", [stress], digest, tick)
    yield history_trial("varied-histories", varied, digest_of(repr(varied)), tick)
    yield concurrent_trial(settings, _access)
    yield reads_trial(settings, _access, loads=True)
    yield consistency_trial([*stress, *varied[0], *varied[1]], digest + repr(varied), tick)
    if copy := datasets.find(_WIKIDATA, settings.data_dir):
        edits = workloads.wikidata(copy, settings)
        yield history_trial(copy.name, [edits], copy.digest, tick, synthetic=False)
    else:
        yield Untested("history", _WIKIDATA, datasets.how_to_get(_WIKIDATA))


def _access(store: RevisionStore) -> Access:
    return Access(store.revise, store.revisions, lambda loaded: store.load_revisions(loaded))


_GAPS = pair_metric("gap-count", "Consecutive revisions with time between them.", "gaps", ("gap",))
_OVERLAPPING = "Consecutive revisions whose windows overlap.", "overlaps", ("overlap",)
_OVERLAPS = pair_metric("overlap-count", *_OVERLAPPING)
_CONCURRENT_OVERLAPS = pair_metric("concurrent-overlap-count", *_OVERLAPPING)
_MONOTONICITY = pair_metric(
    "revision-monotonicity",
    "The share of consecutive revisions whose windows meet exactly.",
    "contiguous",
    ("gap", "overlap"),
    "wilson",
)

TRACK = Track(
    id="2.2",
    slug="revisions",
    title="Bitemporal revision integrity",
    protocol=RevisionStore,
    kinds=(
        Kind("history", (_GAPS, _OVERLAPS, _MONOTONICITY, LOST_WRITES, *HISTORY_GUARDS)),
        Kind(
            "concurrent", (_CONCURRENT_OVERLAPS, _GAPS, LOST_WRITES, *HISTORY_GUARDS), steady=False
        ),
        Kind("reads", (_GAPS, _OVERLAPS, STALE_READS, *HISTORY_GUARDS), since=2),
        Kind("consistency", OWN_CHECK_GUARDS, required=False),
    ),
    trials=trials,
)
