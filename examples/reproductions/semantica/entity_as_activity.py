"""export_prov gives each entity a property of activities, a class disjoint with entities."""

from rdflib import PROV, RDF, Graph
from semantica.provenance import ProvenanceManager

manager = ProvenanceManager()
manager.track_entity("a", "document")
export = Graph().parse(data=manager.export_prov(format="turtle"), format="turtle")

(associated,) = export.subjects(PROV.qualifiedAssociation)
assert (associated, RDF.type, PROV.Entity) in export
