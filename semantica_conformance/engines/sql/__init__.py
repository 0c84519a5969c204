"""The same query trees as SQL, for graphs that are too large for an in-memory RDF store."""
