"""Semantica's `ProvenanceManager`, the successor of the specification's `ProvenanceTracker`."""

from collections.abc import Iterator
from dataclasses import fields
from functools import partial
from typing import Any

from semantica_conformance.subjects import Api, require
from semantica_conformance.subjects.semantica.continuity import build_graph
from semantica_conformance.subjects.semantica.revisions import Provenance
from semantica_conformance.tracks.lineage_3_2.protocol import Entry, Recipe, Record
from semantica_conformance.tracks.revisions_2_2.protocol import Revision

# As `semantica.provenance.integrity.compute_checksum` joins them.
_RECIPE = Recipe(
    (
        "entity_type",
        "activity_id",
        "agent_id",
        "agent_type",
        "source_document",
        "timestamp",
        "confidence",
        "parent_entity_id",
        "previous_version_id",
        "derived_from_id",
        "used_entities",
        "previous_checksum",
        "invalidated",
        "invalidated_at_time",
        "invalidated_by",
        "invalidation_reason",
    )
)
_BASE_IRI = "https://semantica.dev/ns#"


class Manager:
    def __init__(self, *, sqlite: bool = False) -> None:
        self._provenance = Provenance(sqlite=sqlite)
        self._manager = self._provenance.manager

    def track(self, record: Record) -> None:
        self._manager.track_entity(
            record.id,
            record.source,
            entity_type=record.type,
            agent_id=record.agent,
            source_quote=record.quote or None,
            parent_entity_id=next(iter(record.parents), None),
            used_entities=list(record.parents[1:]),
        )

    def ancestors(self, record: str, hops: int) -> list[str]:
        # The lineage begins with the record itself, which counts towards the depth.
        _, *ancestors = self._manager.trace_lineage(record, max_depth=hops + 1)
        return [entry.entity_id for entry in ancestors]

    def entries(self) -> Iterator[Entry]:
        for entry in self._manager.audit_log(format="json"):
            stored = {name: _text(value) for name, value in entry.items()}
            yield Entry(entry["entity_id"], stored, entry["checksum"])

    def checksum_recipe(self) -> Recipe:
        return _RECIPE

    def export_prov(self) -> str:
        return str(self._manager.export_prov(format="turtle"))

    def exported_iri(self, record: str) -> str:
        return _BASE_IRI + record

    def versions(self, record: str) -> Iterator[Revision]:
        return self._provenance.revisions(record)

    def stored_fields(self) -> list[str]:
        from semantica.provenance import ProvenanceEntry

        return [field.name for field in fields(ProvenanceEntry)]

    def tamper(self, record: str, field: str | None) -> None:
        stored = self._manager.storage._entries
        if field is None:
            del stored[record]
        else:
            setattr(stored[record], field, _changed(getattr(stored[record], field)))

    def verify(self) -> bool:
        return bool(self._manager.verify_chain()["valid"])


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(value)
    return "" if value is None else str(value)


def _changed(value: Any) -> Any:
    match value:
        case bool():
            return not value
        case int() | float():
            return value - 1
        case list():
            return [*value, "tampered"]
        case dict():
            return {**value, "tampered": True}
    return "tampered"


def _tracker_has(*names: str) -> None:
    from semantica.kg.provenance_tracker import ProvenanceTracker

    require(ProvenanceTracker, *names)


def _tracker() -> str:
    from semantica.kg.provenance_tracker import ProvenanceTracker

    tracker = ProvenanceTracker()
    tracker.track_entity("a", "document")
    (entry,) = tracker.get_all_sources("a")
    return "an entry holds " + ", ".join(entry)


def _context_manager() -> None:
    from semantica.context.context_provenance import ContextManagerWithProvenance

    ContextManagerWithProvenance(provenance=True).add_context("text", source="document")


APIS = (
    Api(Manager, "ProvenanceManager in memory"),
    Api(partial(Manager, sqlite=True), "ProvenanceManager on SQLite", kinds=("concurrent",)),
)
PROBES = {
    "ProvenanceTracker.track_entity()": _tracker,
    "ProvenanceTracker.export_rdf()": partial(_tracker_has, "export_rdf"),
    "GraphBuilderWithProvenance.build()": build_graph,
    "ContextManagerWithProvenance()": _context_manager,
}
