"""SHACL property paths, written as single triple patterns."""

from dataclasses import dataclass
from typing import TypeAlias

from pyoxigraph import BlankNode, NamedNode, Variable

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, SH
from semantica_conformance.shacl.conditions import Condition, Parts, Writer, either
from semantica_conformance.shacl.graph import ShapesGraph, Unsupported
from semantica_conformance.sparql.tree import Atom, Group, Part, Select, distinct

MAX_ROUTES = 64
_REPEATS = {SH.zeroOrOnePath: "?", SH.zeroOrMorePath: "*", SH.oneOrMorePath: "+"}


@dataclass(frozen=True)
class Step:
    predicate: NamedNode
    backwards: bool = False

    def atom(self, start: Variable, end: Variable) -> Atom:
        subject, value = (end, start) if self.backwards else (start, end)
        return Atom(subject, self.predicate, value)


Route: TypeAlias = tuple[Step, ...]


@dataclass(frozen=True)
class PropertyPath:
    sparql: str
    text: str
    """The SPARQL form, in the author's prefixes."""
    routes: tuple[Route, ...] | None
    """Every way to walk the path, or None if there are too many. The empty route stays put."""

    @property
    def stays(self) -> bool:
        """Whether the focus node is one of its own value nodes."""
        return () in self._bounded()

    @property
    def walks(self) -> list[Route]:
        return [route for route in self._bounded() if route]

    @property
    def is_one_step(self) -> bool:
        return [len(route) for route in self.walks] == [1]

    @property
    def is_sequence(self) -> bool:
        return any(route[1:] for route in self.walks)

    def pattern(self, start: Variable, end: Variable, writer: Writer) -> Parts:
        """Binds the ends of every route that is not empty."""
        branches: list[Parts] = []
        for route in self.walks:
            stops = [start, *(writer.variable() for _ in route[1:]), end]
            branches.append(tuple(map(Step.atom, route, stops, stops[1:])))
        return either(branches)

    def leading_to(
        self, start: Variable, end: Variable, condition: Condition, writer: Writer, *, pairs: bool
    ) -> Parts:
        """Binds the start of each walk whose end meets a condition and, with `pairs`, that end.

        A route is followed backwards, with each stop once. Forwards, n nodes that lead to a hub
        with m links would make n * m walks, though all that may come of them is one value each.
        """
        if not self.is_sequence:
            return writer.where(self.pattern(start, end, writer), condition)
        branches: list[Parts] = []
        for route in self.walks:
            stops = [start, *(writer.variable() for _ in route[1:]), end]
            rest = writer.where((route[-1].atom(stops[-2], end),), condition)
            for n in reversed(range(len(route) - 1)):
                link: Part = route[n].atom(stops[n], stops[n + 1])
                if pairs and n:  # only the stops that a walk can reach are paired with ends
                    link = Select((), Group((_reached(route[:n], stops[n], writer), link)))
                rest = (link, distinct([stops[n + 1], *[end] * pairs], *rest))
            branches.append(rest)
        return either(branches)

    def _bounded(self) -> tuple[Route, ...]:
        if self.routes is None:
            raise Unsupported(f"the path {self.text} is unbounded or has over {MAX_ROUTES} routes")
        return self.routes


FOCUS_ITSELF = PropertyPath("", "", ((),))
"""How a node shape finds its value node."""


def _reached(route: Route, end: Variable, writer: Writer) -> Select:
    start = writer.variable()
    before = [_reached(route[:-1], start, writer)] if route[1:] else []
    return distinct([end], *before, route[-1].atom(start, end))


def read_path(shapes: ShapesGraph, shape: Term) -> PropertyPath:
    def read(node: Term, within: tuple[Term, ...]) -> PropertyPath:
        if isinstance(node, NamedNode) and node != RDF.nil:
            return PropertyPath(str(node), shapes.show(node), ((Step(node),),))
        if node in within:
            raise shapes.ill_formed(shape, "sh:path contains itself")

        def parts(head: Term) -> list[PropertyPath]:
            members = shapes.members(head)
            if members is None or len(members) < 2:
                raise shapes.ill_formed(shape, "a list in sh:path needs at least two members")
            return [read(member, (*within, node)) for member in members]

        about = shapes.about(node)
        if RDF.first in about or node == RDF.nil:
            return _sequence(parts(node))
        kinds = [
            (kind, value)
            for kind in (SH.alternativePath, SH.inversePath, *_REPEATS)
            for value in about.get(kind, ())
        ]
        if len(kinds) != 1 or not isinstance(node, BlankNode):
            raise shapes.ill_formed(
                shape, "sh:path must be an IRI, a list, or a blank node with one path property"
            )
        [(kind, value)] = kinds
        if kind == SH.alternativePath:
            return _alternative(parts(value))
        inner = read(value, (*within, node))
        return _inverse(inner) if kind == SH.inversePath else _repeat(inner, _REPEATS[kind])

    node = shapes.value(shape, SH.path)
    return FOCUS_ITSELF if node is None else read(node, ())


def _joined(paths: list[PropertyPath], operator: str, routes: list[Route] | None) -> PropertyPath:
    return PropertyPath(
        f"({operator.join(path.sparql for path in paths)})",
        f"({operator.join(path.text for path in paths)})",
        None if routes is None or len(routes) > MAX_ROUTES else tuple(dict.fromkeys(routes)),
    )


def _sequence(paths: list[PropertyPath]) -> PropertyPath:
    routes: list[Route] = [()]
    for path in paths:
        if path.routes is None or len(routes) > MAX_ROUTES:
            return _joined(paths, "/", None)
        routes = [first + second for first in routes for second in path.routes]
    return _joined(paths, "/", routes)


def _alternative(paths: list[PropertyPath]) -> PropertyPath:
    if any(path.routes is None for path in paths):
        return _joined(paths, "|", None)
    return _joined(paths, "|", [route for path in paths for route in path.routes or ()])


def _inverse(path: PropertyPath) -> PropertyPath:
    routes = path.routes and tuple(
        tuple(Step(step.predicate, not step.backwards) for step in reversed(route))
        for route in path.routes
    )
    return PropertyPath(f"(^{path.sparql})", f"^{path.text}", routes)


def _repeat(path: PropertyPath, mark: str) -> PropertyPath:
    routes = tuple(dict.fromkeys(((), *path.routes))) if path.routes and mark == "?" else None
    return PropertyPath(f"({path.sparql}{mark})", path.text + mark, routes)
