"""States the constraints of users' shapes as rules, and their results as findings."""

from collections import Counter
from collections.abc import Callable, Iterable

from pyoxigraph import Literal, NamedNode

from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.rdf.vocabulary import SH
from semantica_conformance.results.findings import Finding, Rule, Severity, ShaclDetail
from semantica_conformance.shacl.compiler import Declared
from semantica_conformance.shacl.graph import ShapesGraph
from semantica_conformance.shacl.paths import read_path
from semantica_conformance.shacl.runner import Violation
from semantica_conformance.shacl.targets import TARGETS
from semantica_conformance.sparql.headers import filled

SPECIFICATION = "https://www.w3.org/TR/shacl/"
_MILD = (SH.Warning, SH.Info)


class ShapeRules:
    """Gives each constraint an id such as `ex:PersonShape/ex:age/minCount`."""

    def __init__(self, shapes: ShapesGraph, constraints: Iterable[Declared]) -> None:
        self._shapes = shapes
        self._rules: dict[tuple[Term, ...], Rule] = {}
        taken: Counter[str] = Counter()
        for constraint in sorted(constraints, key=lambda each: (self._id(each), each.expectation)):
            name = self._id(constraint)
            taken[name] += 1
            unique = name if taken[name] == 1 else f"{name}#{taken[name]}"
            self._rules[constraint.component, *constraint.place] = self._rule(constraint, unique)

    def all(self) -> list[Rule]:
        return list(self._rules.values())

    def of(self, constraint: Declared) -> Rule:
        return self._rules[constraint.component, *constraint.place]

    def finding(self, violation: Violation, show: Callable[[Term], str]) -> Finding:
        constraint, row, graph, witness, unshown, _, unlisted = violation
        rule, own_path = self.of(constraint), row.get("path")
        own_path = own_path if isinstance(own_path, NamedNode) else None
        values = {"this": row["focus"], **row}

        def worded(text: Literal) -> Literal:
            return Literal(filled(text.value, values, in_words(show)), language=text.language)

        given = (text,) if isinstance(text := row.get("message"), Literal) else violation.messages
        messages = given or tuple(map(worded, constraint.messages))
        detail = ShaclDetail(
            shape=constraint.shape,
            component=constraint.component,
            severity=constraint.severity,
            path=own_path or constraint.path,
            path_triples=() if own_path else constraint.path_triples,
            value=row.get("value"),
            constraint=constraint.sparql,
            # SHACL copies a Core constraint's messages as they stand.
            messages=messages if given or constraint.sparql else constraint.messages,
        )
        message = messages[0].value if messages else _sentence(constraint, row, show)
        stated = rule, rule.severity, row["focus"], message, witness, graph
        return Finding(*stated, shacl=detail, unshown=unshown, unlisted=unlisted)

    def _id(self, constraint: Declared) -> str:
        shapes, root = self._shapes, constraint.root
        if isinstance(constraint.shape, NamedNode):
            parts = [shapes.show(constraint.shape)]
        else:
            targets = [node for target in TARGETS for node in shapes.values(root, target)]
            names = [shapes.show(node) for node in (root, *targets) if isinstance(node, NamedNode)]
            parts = [*names[:1], read_path(shapes, constraint.shape).text]
        return "/".join(filter(None, [*parts, self._kind(constraint).removeprefix("sh:")]))

    def _kind(self, constraint: Declared) -> str:
        """Such as "sh:minCount"."""
        component = constraint.component
        if not component.value.startswith(SH.iri):
            return self._shapes.show(component)
        name = component.value.removeprefix(SH.iri).removesuffix("ConstraintComponent")
        return f"sh:{name.lower() if name.isupper() else name[0].lower() + name[1:]}"

    def _rule(self, constraint: Declared, identifier: str) -> Rule:
        shapes, expected = self._shapes, constraint.expectation
        name = constraint.component.value.removeprefix(SH.iri)
        section = name if name != constraint.component.value else "sparql-constraint-components"
        return Rule(
            id=identifier,
            name=shapes.text(constraint.shape, SH.name) or self._kind(constraint),
            severity=Severity.WARNING if constraint.severity in _MILD else Severity.ERROR,
            profile="shapes",
            problem=f"{expected[0].upper()}{expected[1:]}.",
            remedy=shapes.text(constraint.shape, SH.description)
            or f"Correct the data, or relax {shapes.locate(constraint.shape)}.",
            link=f"{SPECIFICATION}#{section}",
        )


def in_words(show: Callable[[Term], str]) -> Callable[[Term], str]:
    """How a user's message shows a term: a literal by its text alone."""
    return lambda term: term.value if isinstance(term, Literal) else show(term)


def _sentence(constraint: Declared, row: Row, show: Callable[[Term], str]) -> str:
    focus, expected = show(row["focus"]), constraint.expectation
    if constraint.path is None:
        sentence = focus + expected.removeprefix("the node")
    else:
        sentence = f"On {focus}, {expected}"
    value, other, path = (show(row[c]) if c in row else "" for c in ("value", "other", "path"))
    if constraint.component == SH.ClosedConstraintComponent:
        return f"{sentence}, but {path} is used."
    if constraint.component == SH.UniqueLangConstraintComponent and other:
        return f"{sentence}, but several are in {other}."
    if constraint.component == SH.EqualsConstraintComponent:
        return f"{sentence}, but only one side has {value}."
    if value and other:
        return f"{sentence}, but {value} stands against {other}."
    return f"{sentence}: {value} fails." if value not in ("", focus) else f"{sentence}."
