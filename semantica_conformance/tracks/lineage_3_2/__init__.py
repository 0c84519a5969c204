"""Track 3.2: is every hop of a lineage recoverable, checksummed and valid PROV-O?"""

from collections.abc import Iterator
from functools import partial

from semantica_conformance import datasets
from semantica_conformance.tracks.lineage_3_2 import content, driving, workloads
from semantica_conformance.tracks.lineage_3_2.checksums import checksum_integrity
from semantica_conformance.tracks.lineage_3_2.entailment import entailment_trial
from semantica_conformance.tracks.lineage_3_2.protocol import ProvenanceStore
from semantica_conformance.tracks.lineage_3_2.tampering import tampering_trial
from semantica_conformance.tracks.lineage_3_2.violations import prov_violations
from semantica_conformance.tracks.model import Kind, Metric, Settings, Track, Trial, Untested
from semantica_conformance.tracks.revisions_2_2.contention import concurrent_trial
from semantica_conformance.tracks.revisions_2_2.metrics import (
    HISTORY_GUARDS,
    LOST_WRITES,
    OWN_CHECK_GUARDS,
    STALE_READS,
    pair_metric,
)
from semantica_conformance.tracks.revisions_2_2.reads import reads_trial
from semantica_conformance.tracks.variety import worded

_GIVEN_AND_DRIVE = {
    "ancestors": (driving.gold_ancestors, driving.trace_ancestors),
    "checksums": (driving.written_records, driving.read_checksums),
    "content": (content.written_parts, content.read_content),
    "export": (driving.written_derivations, driving.take_export),
}
_KINDS = ("ancestors", "checksums", "export")


def trials(settings: Settings) -> Iterator[Trial | Untested]:
    chain, varied = workloads.chain(settings), workloads.varied()
    yield from (lineage_trial(kind, chain) for kind in _KINDS)
    yield from (lineage_trial(kind, varied) for kind in ("ancestors", "content", "export"))
    yield concurrent_trial(settings, driving.versions)
    yield reads_trial(settings, driving.versions, loads=False)
    yield tampering_trial(varied.records)
    yield entailment_trial()
    if copy := datasets.find("fever", settings.data_dir):
        fever = workloads.fever(copy, settings)
        yield from (lineage_trial(kind, fever) for kind in _KINDS)
    else:
        yield from (Untested(kind, "fever", datasets.how_to_get("fever")) for kind in _KINDS)


def lineage_trial(kind: str, lineage: workloads.Lineage) -> Trial:
    given, drive = _GIVEN_AND_DRIVE[kind]
    return Trial(
        kind,
        lineage.name,
        partial(drive, lineage),
        lineage.digest,
        len(lineage.records),
        lineage.synthetic,
        note=lineage.note,
        given=partial(given, lineage),
    )


_ANCESTORS = (
    Metric(
        "lineage-completeness",
        "The share of gold ancestors returned within the hops asked for.",
        interval="wilson",
        witness=worded("{record}: the ancestor {ancestor} was not returned"),
    ),
    Metric(
        "false-ancestors",
        "Returned ancestors that are not ancestors.",
        witness=worded("{record}: {ancestor} was returned but is no ancestor"),
    ),
)
_CHECKSUMS = (
    Metric(
        "checksum-integrity",
        "The share of records whose stored checksum equals the one recomputed from their fields.",
        interval="wilson",
        measure=checksum_integrity,
    ),
    Metric(
        "invented-entries",
        "Stored entries that nobody wrote.",
        witness=worded("the store holds an entry {record}, which nobody wrote"),
        since=2,
    ),
)
_CONTENT = (
    Metric(
        "altered-content",
        "Parts of a record that its entry does not hold as they were written.",
        witness=worded("{record}: the entry does not hold its {name}, '{text}'"),
    ),
    Metric(
        "unhashed-content",
        "Parts of a record that can change while its checksum does not.",
        witness=worded("{record}: no hashed field holds its {name}, '{text}'"),
    ),
)
_EXPORT = (
    Metric(
        "prov-violations",
        "The validator's error-level rules that the subject's export breaks.",
        measure=prov_violations,
    ),
    Metric(
        "export-coverage",
        "The share of the derivations written that the export states.",
        interval="wilson",
        witness=worded("the export does not say that {record} derives from {parent}"),
    ),
    Metric(
        "invented-derivations",
        "Derivations that the export states and nobody wrote.",
        witness=worded("the export derives {name} from {parentName}, which nobody wrote"),
    ),
    Metric(
        "unexported-records",
        "Records of which the export says nothing.",
        witness=worded("the export says nothing of {record}"),
        since=2,
    ),
)
_MONOTONICITY = pair_metric(
    "monotonicity-violations",
    "Gaps and overlaps between the versions of a record.",
    "faults",
    ("gap", "overlap"),
)
_TAMPERING = Metric(
    "tamper-detection",
    "The share of changes to the store that the subject's own verification notices.",
    gated=False,
    witness="missed: {change}",
)
_ENTAILMENT = Metric(
    "prov-entailment",
    "The share of the suite's entailment cases that this toolkit's reasoning answers rightly.",
    witness="{case}: expected {expected}, but the answer was {answered}",
)

TRACK = Track(
    id="3.2",
    slug="lineage",
    title="Provenance lineage integrity",
    protocol=ProvenanceStore,
    kinds=(
        Kind("ancestors", _ANCESTORS),
        Kind("checksums", _CHECKSUMS),
        Kind("content", (*_CHECKSUMS, *_CONTENT), since=2),
        Kind("export", _EXPORT),
        Kind(
            "concurrent",
            (_MONOTONICITY, LOST_WRITES, *HISTORY_GUARDS),
            shapes="revisions",
            steady=False,
        ),
        Kind("reads", (_MONOTONICITY, STALE_READS, *HISTORY_GUARDS), shapes="revisions", since=2),
        Kind("tampering", (_TAMPERING, *OWN_CHECK_GUARDS), required=False),
        Kind("entailment", (_ENTAILMENT,), required=False),
    ),
    trials=trials,
    self_checks=("entailment",),
)
