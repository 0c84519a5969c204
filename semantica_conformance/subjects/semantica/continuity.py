"""Semantica's modules, chained as the specification chains them, over one shared provenance store.

`PDFIngestorWithProvenance` and `EmbeddingGeneratorWithProvenance.embed` crash (see `PROBES`), so
the nearest working calls stand in. The adapter adds no provenance record of its own.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semantica_conformance.subjects import Absent, Api
from semantica_conformance.tracks.continuity_3_3.protocol import Document, LogEntry

_STAGES = {"document": "ingest", "embeddings": "embedding", "graph_entity": "graph"}


class Modules:
    def __init__(self) -> None:
        from semantica.embeddings.embeddings_provenance import EmbeddingGeneratorWithProvenance
        from semantica.ingest import FileIngestor
        from semantica.kg.kg_provenance import (
            AlgorithmTrackerWithProvenance,
            GraphBuilderWithProvenance,
        )
        from semantica.provenance import ProvenanceManager

        self._scratch = tempfile.TemporaryDirectory()
        # Each wrapper makes its own manager; a default path is the supported way to share a store.
        with ProvenanceManager.default_storage_path(str(Path(self._scratch.name, "provenance.db"))):
            self._ingestor = FileIngestor()
            self._embedder = EmbeddingGeneratorWithProvenance(provenance=True)
            self._builder = GraphBuilderWithProvenance(provenance=True)
            self._algorithms = AlgorithmTrackerWithProvenance(provenance=True)
            self._manager = ProvenanceManager()
        self._nodes: set[str] = set()
        self._documents: dict[str, str] = {}
        """By path, since not every id can name a file."""

    def process(self, document: Document) -> None:
        path = Path(self._scratch.name, f"{len(self._documents)}.txt")
        self._documents[str(path)] = document.id
        path.write_text(document.text, encoding="utf-8", errors="surrogateescape")
        text = self._ingestor.ingest_file(path).content.decode()
        (vector,) = self._embedder.generate_embeddings([text])
        entities = [
            {"id": name, "name": name, "type": "Organisation", "source": document.id}
            for name in document.entities
        ]
        graph = self._builder.build([{"entities": entities, "relationships": []}])
        self._nodes.update(entity["id"] for entity in graph["entities"])
        self._algorithms.track_embedding_computation(
            graph, "text", {document.id: list(vector)}, {}, source=document.id
        )

    def graph_nodes(self) -> list[str]:
        return sorted(self._nodes)

    def audit_log(self) -> Iterator[LogEntry]:
        for entry in self._manager.audit_log(format="json"):
            stage = _STAGES.get(entry["entity_type"], "other")
            parents = filter(None, [entry["parent_entity_id"], *entry["used_entities"]])
            yield LogEntry(entry["entity_id"], stage, self._about(entry, stage), tuple(parents))

    def _about(self, entry: dict[str, Any], stage: str) -> str:
        if stage == "graph":  # an archived version's id is `<id>:v:<time>`
            return str(entry["entity_id"]).partition(":v:")[0]
        source: str = entry["source_document"]
        return self._documents.get(source, source)


def _ingest_mixin() -> None:
    from semantica.ingest.ingest_provenance import IngestProvenanceMixin

    if not any(name for name in vars(IngestProvenanceMixin) if not name.startswith("_")):
        raise Absent("the mixin holds a manager and has no method that ingests or records")


def _pdf_ingestor() -> None:
    from semantica.ingest.ingest_provenance import PDFIngestorWithProvenance

    PDFIngestorWithProvenance(provenance=True)


def _embed() -> None:
    from semantica.embeddings.embeddings_provenance import EmbeddingGeneratorWithProvenance

    EmbeddingGeneratorWithProvenance(provenance=True).embed(["text"], source="document")


def build_graph() -> str:
    from semantica.kg.kg_provenance import GraphBuilderWithProvenance

    source = {"entities": [{"id": "a", "name": "a", "type": "Thing"}], "relationships": []}
    graph = GraphBuilderWithProvenance(provenance=True).build([source])
    return f"builds {len(graph['entities'])} of 1 entities"


def _track_algorithm() -> None:
    from semantica.kg.kg_provenance import AlgorithmTrackerWithProvenance

    AlgorithmTrackerWithProvenance(provenance=True).track_embedding_computation(
        {}, "node2vec", {"a": [0.0]}, {}
    )


def _export_audit_log() -> str:
    from semantica.kg.provenance_tracker import ProvenanceTracker

    tracker = ProvenanceTracker()
    tracker.track_entity("a", "document")
    (row,) = json.loads(tracker.export_audit_log(["a"]))
    return "its rows hold " + ", ".join(row)


APIS = (Api(Modules),)
PROBES = {
    "IngestProvenanceMixin": _ingest_mixin,
    "PDFIngestorWithProvenance()": _pdf_ingestor,
    "EmbeddingGeneratorWithProvenance.embed()": _embed,
    "GraphBuilderWithProvenance.build()": build_graph,
    "AlgorithmTrackerWithProvenance.track_embedding_computation()": _track_algorithm,
    "ProvenanceTracker.export_audit_log()": _export_audit_log,
}
