"""Turtle, TriG, N-Triples and N-Quads."""
