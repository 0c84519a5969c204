"""The SPARQL in which checks are written."""
