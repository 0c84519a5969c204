"""RDFExporter percent-encodes an IRI, which in RDF names another node."""

from semantica.export import RDFExporter

graph = {"entities": [{"id": "urn:example:résumé", "type": "Evidence"}], "relationships": []}
turtle = RDFExporter().export_to_rdf(graph, format="turtle")
assert "<urn:example:r%C3%A9sum%C3%A9>" in turtle
assert "<urn:example:résumé>" not in turtle
