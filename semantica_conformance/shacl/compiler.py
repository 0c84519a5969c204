"""Turns each constraint of a shapes graph into one query over the whole data graph."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from pyoxigraph import Literal, NamedNode, Triple, Variable

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import SH
from semantica_conformance.shacl.components import MAX_DEPTH, MAX_PARTS, Breach, Components
from semantica_conformance.shacl.conditions import NEVER, Parts, Writer, either
from semantica_conformance.shacl.graph import ShapesGraph, Unsupported, plainest_first
from semantica_conformance.shacl.parameters import Parameter, expectation, parameters
from semantica_conformance.shacl.paths import read_path
from semantica_conformance.shacl.sparql import Prebound, check_queries, prebound
from semantica_conformance.shacl.syntax import check_syntax
from semantica_conformance.shacl.targets import FocusNodes, targeted_shapes
from semantica_conformance.shacl.terms import Terms
from semantica_conformance.sparql.tree import Bind, Group, Select, Witness, distinct

_FOCUS = Variable("focus")


@dataclass(frozen=True)
class Declared:
    """A constraint, with what a validation result says about it."""

    root: Term
    """The shape whose targets lead to the constraint."""
    shape: Term
    component: NamedNode
    path: Term | None
    path_triples: tuple[Triple, ...]
    severity: NamedNode
    messages: tuple[Literal, ...]
    expectation: str
    place: tuple[Term, ...]
    """The argument, and the shapes from the root down: what sets it apart from its like."""

    @property
    def message(self) -> str | None:
        return self.messages[0].value if self.messages else None

    @property
    def sparql(self) -> Term | None:
        """The value of sh:sparql, if that is what this is."""
        return self.place[0] if self.component == SH.SPARQLConstraintComponent else None

    def uncompiled(self, reason: str, *, pyshacl_can: bool = True) -> "Uncompiled":
        known = {field.name: getattr(self, field.name) for field in fields(Declared)}
        return Uncompiled(**known, reason=reason, pyshacl_can=pyshacl_can)


@dataclass(frozen=True)
class Constraint(Declared):
    query: Select
    """Selects ?focus, and ?value, ?other and ?path where the component has them."""
    doubts: Select | None = None
    """Also selects what may be a breach, if the store rewrote the literals."""


@dataclass(frozen=True)
class SparqlConstraint(Declared):
    """The author's own query. It needs literals that are held by value, and is not rewritten."""

    query: Prebound
    focus_nodes: Select
    """Selects ?this."""


@dataclass(frozen=True)
class Uncompiled(Declared):
    reason: str
    pyshacl_can: bool


@dataclass(frozen=True)
class CompiledShapes:
    constraints: tuple[Constraint, ...]
    sparql_constraints: tuple[SparqlConstraint, ...]
    uncompiled: tuple[Uncompiled, ...]
    targets: tuple[Select, ...]
    """For each shape with constraints whose targets depend on triples alone, a query for them."""


def compile_shapes(
    shapes: ShapesGraph,
    *,
    as_written: bool,
    doubting: bool = False,
    bytewise_regex: bool = False,
    in_each_graph: bool = False,
) -> CompiledShapes:
    """Compile every constraint of every shape that has a target.

    The queries leave subclasses to the rewriter. `in_each_graph` says that they will be asked of
    all named graphs at once. `Terms` explains the other options. Ill-formed shapes raise
    `ConformanceError`.
    """
    check_syntax(shapes)
    check_queries(shapes)
    terms = Terms(as_written, doubting and not as_written, bytewise_regex)
    roots = [FocusNodes(shapes, root, terms, in_each_graph) for root in targeted_shapes(shapes)]
    found = [each for focus in roots for each in _Root(shapes).compile(focus, (focus.root,))]
    constrained = {each.root for each in found}
    targets = [
        focus.query(_FOCUS)
        for focus in roots
        if focus.root in constrained
        and not any(shapes.values(focus.root, kind) for kind in (SH.target, SH.targetNode))
    ]
    return CompiledShapes(
        tuple(each for each in found if isinstance(each, Constraint)),
        tuple(each for each in found if isinstance(each, SparqlConstraint)),
        tuple(each for each in found if isinstance(each, Uncompiled)),
        tuple(targets),
    )


def shipped_constraints(shapes: ShapesGraph, *, as_written: bool) -> tuple[Constraint, ...]:
    """For the toolkit's own shapes, which must be all trees so that every engine can run them."""
    compiled = compile_shapes(shapes, as_written=as_written)
    for other in (*compiled.sparql_constraints, *compiled.uncompiled):
        raise shapes.ill_formed(other.shape, f"{shapes.show(other.component)} is no query tree")
    return compiled.constraints


class _Root:
    """Walks from one targeted shape down its property shapes, which report on their own."""

    def __init__(self, shapes: ShapesGraph) -> None:
        self._shapes = shapes
        self._visited = 0

    def compile(self, focus: FocusNodes, chain: tuple[Term, ...]) -> Iterator[Declared]:
        shape = chain[-1]
        for parameter in parameters(self._shapes, shape):
            self._visited += 1
            declared = self._declared(chain, parameter)
            try:
                if parameter.predicate != SH.property:
                    yield _constraint(declared, parameter, focus)
                    continue
                if parameter.argument in chain:
                    raise Unsupported(f"{self._shapes.locate(parameter.argument)} is recursive")
                if len(chain) > MAX_DEPTH or (len(chain) > 1 and self._visited > MAX_PARTS):
                    raise Unsupported("the property shapes are nested too deeply")
                below = replace(focus, through=(*focus.through, read_path(self._shapes, shape)))
                yield from self.compile(below, (*chain, parameter.argument))
            except Unsupported as why:
                yield declared.uncompiled(str(why), pyshacl_can=why.pyshacl_can)

    def _declared(self, chain: tuple[Term, ...], parameter: Parameter) -> Declared:
        shapes, shape = self._shapes, parameter.shape
        path, severity = shapes.value(shape, SH.path), shapes.value(shape, SH.severity)
        own = parameter.predicate == SH.sparql and shapes.values(parameter.argument, SH.message)
        return Declared(
            chain[0],
            shape,
            parameter.component,
            path,
            shapes.description(path) if path else (),
            severity if isinstance(severity, NamedNode) else SH.Violation,
            plainest_first(own or shapes.values(shape, SH.message)),
            expectation(shapes, parameter),
            (parameter.argument, *chain),
        )


def _constraint(declared: Declared, parameter: Parameter, focus: FocusNodes) -> Declared:
    if parameter.predicate == SH.sparql:
        return SparqlConstraint(
            **vars(declared),
            query=prebound(focus.shapes, parameter),
            focus_nodes=replace(focus, in_each_graph=False).query(Variable("this")),
        )
    query = _query(parameter, focus, generous=False)
    doubts = _query(parameter, focus, generous=True) if focus.terms.doubting else query
    return Constraint(**vars(declared), query=query, doubts=None if doubts == query else doubts)


def _query(parameter: Parameter, focus: FocusNodes, generous: bool) -> Select:
    writer = Writer()
    breaches = Components(focus.shapes, focus.terms, writer).breaches(parameter, _FOCUS, generous)
    possible = [breach for breach in breaches if breach.condition != NEVER] or breaches[:1]
    body = either(_branch(breach, focus, writer) for breach in possible)
    return distinct([_FOCUS, *map(Variable, breaches[0].columns)], *body)


def _branch(breach: Breach, focus: FocusNodes, writer: Writer) -> Parts:
    nodes = focus.pattern(_FOCUS, writer)
    if focus.are_subjects_in(breach.pattern, _FOCUS):
        nodes = ()
    elif breach.pattern or breach.shown_by:
        # Or a node that is targeted n times and has m values would make n * m rows.
        nodes = (distinct([_FOCUS], *nodes),)
    pattern = writer.where((*nodes, *breach.pattern), breach.condition)
    witness = [Witness(Group(breach.shown_by))] if breach.shown_by else []
    named = [Bind(variable, Variable(column)) for column, variable in breach.columns.items()]
    return (*pattern, *witness, *named)
