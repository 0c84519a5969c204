"""Track 3.3: does provenance survive the way from ingest to embedding to graph to audit log?"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from semantica_conformance.tracks.continuity_3_3 import driving, workloads
from semantica_conformance.tracks.continuity_3_3.protocol import Document, DocumentPipeline
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Kind, Metric, Settings, Track, Trial
from semantica_conformance.tracks.variety import worded

_BROKEN_HOPS = (
    "document -> ingest: the log has no ingest entry for {document}",
    "ingest -> embedding: no embedding entry derives from the ingest of {document}",
    "embedding -> graph: no entry for node {node} derives from the embedding of {document}",
    "audit log -> graph: node {node} of {document} is in the log but not in the graph",
)


def trials(settings: Settings) -> Iterator[Trial]:
    yield pipeline_trial("e2e-provenance", *workloads.generated(settings))
    for dataset, documents in (
        ("varied-documents", list(workloads.varied())),
        ("failing-documents", list(workloads.failing())),
    ):
        yield pipeline_trial(dataset, documents, digest_of(ascii(documents)))


def pipeline_trial(dataset: str, documents: Sequence[Document], digest: str) -> Trial:
    drive, given = partial(driving.process, documents), partial(driving.submitted, documents)
    return Trial("pipeline", dataset, drive, digest, len(documents), synthetic=True, given=given)


def _broken_hop(row: Mapping[str, str]) -> str:
    return worded(_BROKEN_HOPS[int(row["hops"])])(row)


TRACK = Track(
    id="3.3",
    slug="continuity",
    title="Cross-module provenance continuity",
    protocol=DocumentPipeline,
    kinds=(
        Kind(
            "pipeline",
            (
                Metric(
                    "chain-continuity",
                    "The share of documents whose every link from ingest to graph node resolves.",
                    interval="wilson",
                    witness=_broken_hop,
                ),
                Metric(
                    "orphan-rate",
                    "The share of graph nodes that lead back to no ingested document.",
                    interval="wilson",
                    witness=worded("node {node} leads back to no ingested document"),
                ),
                Metric(
                    "audit-log-completeness",
                    "The share of each document's three stages that the audit log shows.",
                    interval="wilson",
                    witness=worded("the log has no {stage} entry for {first} ({missing} in all)"),
                ),
                Metric(
                    "false-sources",
                    "Graph nodes that lead back to a document which does not mention them.",
                    witness=worded(
                        "node {node} leads back to {document}, which does not mention it"
                    ),
                ),
                Metric(
                    "false-links",
                    "Links in the log that lead nowhere, backwards, or to another document.",
                    witness=worded(
                        "the {stage} entry for {about} cannot derive from entry {parent}"
                    ),
                ),
                Metric(
                    "invented-entries",
                    "Log entries for work that nobody asked for.",
                    witness=worded(
                        "the log has more {stage} entries for {about} than it was given"
                    ),
                ),
                Metric(
                    "false-completions",
                    "Documents that the log shows as done, though their processing failed.",
                    witness=worded("the log shows {document} in the graph, but {reason}"),
                    since=2,
                ),
            ),
        ),
    ),
    trials=trials,
)
