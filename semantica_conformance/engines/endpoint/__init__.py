"""Stores that are asked over the SPARQL 1.1 Protocol."""
