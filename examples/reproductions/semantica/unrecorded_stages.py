"""The wrappers for ingest and embedding crash, and the call that works records nothing."""

from tempfile import TemporaryDirectory
from unittest import TestCase

from semantica.embeddings.embeddings_provenance import EmbeddingGeneratorWithProvenance
from semantica.ingest.ingest_provenance import PDFIngestorWithProvenance
from semantica.provenance import ProvenanceManager

raises = TestCase().assertRaisesRegex
with raises(ModuleNotFoundError, "semantica.ingest.pdf_ingestor"):
    PDFIngestorWithProvenance(provenance=True)

with TemporaryDirectory() as folder, ProvenanceManager.default_storage_path(f"{folder}/log.db"):
    embedder = EmbeddingGeneratorWithProvenance(provenance=True)
    with raises(AttributeError, "no attribute 'embed'"):
        embedder.embed(["text"], source="document")
    embedder.generate_embeddings(["text"])
    assert ProvenanceManager().audit_log(format="json") == []
