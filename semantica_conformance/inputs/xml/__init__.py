"""RDF/XML and PROV-XML."""
