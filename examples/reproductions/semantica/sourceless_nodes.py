"""A graph node is recorded with no link to its document."""

from tempfile import TemporaryDirectory

from semantica.kg.kg_provenance import GraphBuilderWithProvenance
from semantica.provenance import ProvenanceManager

with TemporaryDirectory() as folder, ProvenanceManager.default_storage_path(f"{folder}/log.db"):
    manager = ProvenanceManager()
    manager.track_entity("contract", "contract.pdf")
    acme = {"id": "acme", "name": "Acme", "type": "Organisation", "source": "contract"}
    GraphBuilderWithProvenance(provenance=True).build([{"entities": [acme], "relationships": []}])

    (entry,) = manager.trace_lineage("acme")
    assert (entry.source_document, entry.parent_entity_id) == ("graph_construction", None)
