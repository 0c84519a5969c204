"""SHACL shapes, compiled to one whole-graph SPARQL query for each constraint."""

from semantica_conformance.shacl.compiler import (
    CompiledShapes,
    Constraint,
    Uncompiled,
    compile_shapes,
    shipped_constraints,
)
from semantica_conformance.shacl.graph import ShapesGraph

__all__ = [
    "CompiledShapes",
    "Constraint",
    "ShapesGraph",
    "Uncompiled",
    "compile_shapes",
    "shipped_constraints",
]
