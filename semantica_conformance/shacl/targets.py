"""The focus nodes of a shape, as graph patterns."""

from dataclasses import dataclass

from pyoxigraph import NamedNode

from semantica_conformance.engines.base import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS, SH
from semantica_conformance.shacl.conditions import Writer, distinct, union
from semantica_conformance.shacl.graph import ShapesGraph, Unsupported
from semantica_conformance.shacl.paths import PropertyPath
from semantica_conformance.shacl.terms import Terms

TARGETS = (SH.targetClass, SH.targetSubjectsOf, SH.targetObjectsOf, SH.targetNode, SH.target)
ANY_PROPERTY = "?scAny_"
"""Stands in a pattern that asks only which graphs there are."""


def is_class_shape(shapes: ShapesGraph, node: Term) -> bool:
    """A shape that is also a class targets its own instances."""
    if not isinstance(node, NamedNode) or not shapes.is_instance(node, RDFS.Class, OWL.Class):
        return False
    return shapes.is_instance(node, SH.NodeShape, SH.PropertyShape) or any(
        predicate.value.startswith(SH.iri) for predicate in shapes.about(node)
    )


def targeted_shapes(shapes: ShapesGraph) -> list[Term]:
    return [
        node
        for node in shapes.nodes()
        if any(shapes.values(node, target) for target in TARGETS) or is_class_shape(shapes, node)
    ]


@dataclass(frozen=True)
class FocusNodes:
    """The targets of a shape, or what the paths of the property shapes below it reach."""

    shapes: ShapesGraph
    root: Term
    terms: Terms
    in_each_graph: bool
    through: tuple[PropertyPath, ...] = ()

    def pattern(self, node: str, writer: Writer) -> str:
        """Binds every focus node, perhaps more than once."""
        return self._reached(node, writer, self.through)

    @property
    def is_flat(self) -> bool:
        """Whether they are found by single triple patterns."""
        listed = self.shapes.values(self.root, SH.targetNode)
        return not listed and not any(path.walks for path in self.through)

    def are_subjects_in(self, pattern: str, node: str) -> bool:
        """Whether whatever the pattern binds to the variable is a focus node anyway."""
        return self.is_flat and any(
            pattern.startswith(f"{node} {predicate} ")
            for predicate in self.shapes.values(self.root, SH.targetSubjectsOf)
        )

    def query(self, node: str) -> str:
        return f"SELECT DISTINCT {node} WHERE {{ {self.pattern(node, Writer())} }}"

    def _reached(self, node: str, writer: Writer, paths: tuple[PropertyPath, ...]) -> str:
        if not paths:
            return self._targets(node, writer)
        before, last = paths[:-1], paths[-1]
        branches = [self._reached(node, writer, before)] if last.stays else []
        if last.walks:
            start = writer.variable()
            starts = distinct(start, self._reached(start, writer, before))
            branches.append(f"{starts}\n{last.pattern(start, node, writer)}")
        return union(branches)

    def _targets(self, node: str, writer: Writer) -> str:
        about = self.shapes.about(self.root)
        if SH.target in about:
            raise Unsupported("sh:target is not part of SHACL Core")
        classes = about.get(SH.targetClass, [])
        if is_class_shape(self.shapes, self.root):
            classes = [*classes, self.root]
        branches = [f"{node} {RDF.type} {kind} ." for kind in classes]
        for predicate in about.get(SH.targetSubjectsOf, ()):
            branches.append(f"{node} {predicate} {writer.variable()} .")
        for predicate in about.get(SH.targetObjectsOf, ()):
            branches.append(f"{writer.variable()} {predicate} {node} .")
        if listed := about.get(SH.targetNode):
            branches.append(self._listed(node, listed, writer))
        return union(branches)

    def _listed(self, node: str, listed: list[Term], writer: Writer) -> str:
        if any(map(self.terms.may_be_rewritten, listed)):
            raise Unsupported("the store may rewrite the literal that sh:targetNode names")
        table = f"VALUES {node} {{ {' '.join(map(self.terms.constant, listed))} }}"
        if not self.in_each_graph:
            return table
        # A listed node is a focus node in every graph, and only a triple pattern binds the graph.
        any_triple = f"{writer.variable()} {ANY_PROPERTY} {writer.variable()}"
        return f"{distinct(f'(1 AS {writer.variable()})', f'{any_triple} .')} {table}"
