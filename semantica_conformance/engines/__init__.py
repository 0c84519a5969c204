"""What answers queries: the embedded store and SPARQL endpoints."""
