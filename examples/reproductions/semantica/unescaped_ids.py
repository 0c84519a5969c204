"""export_prov cannot export an id with a space."""

from unittest import TestCase

from semantica.provenance import ProvenanceManager

manager = ProvenanceManager()
manager.track_entity("New York", "atlas")
with TestCase().assertRaisesRegex(Exception, "does not look like a valid URI"):
    manager.export_prov(format="turtle")
