"""The focus nodes of a shape, as graph patterns."""

from dataclasses import dataclass

from pyoxigraph import NamedNode, Variable

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS, SH
from semantica_conformance.shacl.conditions import ONE, Parts, Writer, either
from semantica_conformance.shacl.graph import ShapesGraph, Unsupported
from semantica_conformance.shacl.paths import PropertyPath
from semantica_conformance.shacl.terms import Terms
from semantica_conformance.sparql.tree import ANY_STATEMENT, Atom, Bind, Select, Values, distinct

TARGETS = (SH.targetClass, SH.targetSubjectsOf, SH.targetObjectsOf, SH.targetNode, SH.target)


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

    def pattern(self, node: Variable, writer: Writer) -> Parts:
        """Binds every focus node, perhaps more than once."""
        return self._reached(node, writer, self.through)

    def are_subjects_in(self, pattern: Parts, node: Variable) -> bool:
        """Whether whatever the pattern binds to the variable is a focus node anyway."""
        first = pattern[0] if pattern else None
        return (
            isinstance(first, Atom)
            and first.subject == node
            and first.predicate in self.shapes.values(self.root, SH.targetSubjectsOf)
            and not self.shapes.values(self.root, SH.targetNode)
            and not any(path.walks for path in self.through)
        )

    def query(self, node: Variable) -> Select:
        return distinct([node], *self.pattern(node, Writer()))

    def _reached(self, node: Variable, writer: Writer, paths: tuple[PropertyPath, ...]) -> Parts:
        if not paths:
            return self._targets(node, writer)
        before, last = paths[:-1], paths[-1]
        branches = [self._reached(node, writer, before)] if last.stays else []
        if last.walks:
            start = writer.variable()
            starts = distinct([start], *self._reached(start, writer, before))
            branches.append((starts, *last.pattern(start, node, writer)))
        return either(branches)

    def _targets(self, node: Variable, writer: Writer) -> Parts:
        about = self.shapes.about(self.root)
        if SH.target in about:
            raise Unsupported("sh:target is not part of SHACL Core")
        classes = about.get(SH.targetClass, [])
        if is_class_shape(self.shapes, self.root):
            classes = [*classes, self.root]
        branches: list[Parts] = [(Atom(node, RDF.type, kind),) for kind in classes]
        for predicate in about.get(SH.targetSubjectsOf, ()):
            branches.append((Atom(node, predicate, writer.variable()),))
        for predicate in about.get(SH.targetObjectsOf, ()):
            branches.append((Atom(writer.variable(), predicate, node),))
        if listed := about.get(SH.targetNode):
            branches.append(self._listed(node, listed, writer))
        return either(branches)

    def _listed(self, node: Variable, listed: list[Term], writer: Writer) -> Parts:
        if any(map(self.terms.may_be_rewritten, listed)):
            raise Unsupported("the store may rewrite the literal that sh:targetNode names")
        table = Values(node, tuple(listed))
        if not self.in_each_graph:
            return (table,)
        # A listed node is a focus node in every graph, and only a triple pattern binds the graph.
        return distinct([Bind(ONE, writer.variable())], ANY_STATEMENT), table
