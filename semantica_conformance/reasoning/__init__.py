"""Axioms, and the rewriting of checks under them."""
