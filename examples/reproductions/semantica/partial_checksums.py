"""verify_chain misses a changed quote, and the deletion of the last entry."""

from semantica.provenance import ProvenanceManager

manager = ProvenanceManager()
manager.track_entity("dose", "label", source_quote="Take 5 mg")
manager.storage._entries["dose"].source_quote = "Take 500 mg"

assert manager.audit_log(format="json")[0]["source_quote"] == "Take 500 mg"
assert manager.verify_chain()["valid"]

manager.track_entity("warning", "label")
del manager.storage._entries["warning"]
assert manager.verify_chain()["valid"]
