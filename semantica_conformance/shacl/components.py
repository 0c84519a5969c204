"""What breaks each constraint component of SHACL Core, as graph patterns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pyoxigraph import Literal, NamedNode, Variable

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, SH
from semantica_conformance.shacl.conditions import (
    ALWAYS,
    NEVER,
    Condition,
    Member,
    Parts,
    Test,
    Writer,
    every,
    exists,
    integer,
    negate,
    several,
    some,
)
from semantica_conformance.shacl.graph import ShapesGraph, Unsupported
from semantica_conformance.shacl.parameters import Parameter, parameters
from semantica_conformance.shacl.paths import PropertyPath, read_path
from semantica_conformance.shacl.terms import Answer, Terms, of_kind
from semantica_conformance.sparql.tree import (
    Aggregate,
    Atom,
    Bind,
    Filter,
    Group,
    Select,
    call,
    distinct,
)

MAX_DEPTH = 20
MAX_PARTS = 5000
"""Shapes that share nested shapes can expand exponentially."""

_RANGES = {SH.minExclusive: ">", SH.minInclusive: ">=", SH.maxExclusive: "<", SH.maxInclusive: "<="}
_LENGTHS = {SH.minLength: ">=", SH.maxLength: "<="}
_PAIRS = {SH.lessThan: "<", SH.lessThanOrEquals: "<="}


@dataclass(frozen=True)
class Breach:
    """One way for a node to break a constraint: a solution of a pattern meets a condition."""

    condition: Condition
    pattern: Parts = ()
    """Empty, or binds the node."""
    columns: dict[str, Variable] = field(default_factory=dict)
    """The variables that hold the result's value, and what else tells two results apart."""
    shown_by: Parts = ()
    """Triple patterns that change no answer, and make the witness."""


class Components:
    """Writes the breaches for one query.

    Where a store's rewriting leaves doubt, `generous` says which way to lean: whether the
    condition asked for is to include the doubtful cases. Each negation turns it round.
    """

    def __init__(self, shapes: ShapesGraph, terms: Terms, writer: Writer) -> None:
        self._shapes, self._terms, self._writer = shapes, terms, writer
        self._within: list[Term] = []
        self._parts = 0

    def breaches(self, parameter: Parameter, node: Variable, generous: bool) -> list[Breach]:
        path = read_path(self._shapes, parameter.shape)
        predicate, argument = parameter.predicate, parameter.argument
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise Unsupported(f"the shape expands to over {MAX_PARTS:,} constraints")
        if predicate in (SH.minCount, SH.maxCount, SH.qualifiedMinCount, SH.qualifiedMaxCount):
            return [self._count(parameter, path, node, generous)]
        if predicate == SH.hasValue:

            def is_it(value: Variable) -> Condition:
                return _lean(self._terms.among(value, [argument]), not generous)

            return [Breach(negate(self._at_least(1, path, node, is_it)))]
        if predicate == SH.uniqueLang:
            return [self._shared_language(path, node)]
        if predicate == SH.closed:
            return list(self._undeclared(parameter.shape, path, node))
        if predicate == SH.equals:
            return list(self._unequal(path, node, argument))
        if predicate in _PAIRS:
            return list(self._out_of_order(parameter, path, node, generous))
        if predicate == SH.disjoint:
            return [
                Breach(ALWAYS, (*pattern, Atom(node, argument, value)), {"value": value})
                for pattern, value in self._values(path, node)
            ]
        return list(self._bad_values(parameter, path, node, generous))

    def _bad_values(
        self, parameter: Parameter, path: PropertyPath, node: Variable, generous: bool
    ) -> Iterator[Breach]:
        for pattern, value in self._values(path, node):
            is_bad = negate(self._meets(parameter, value, not generous))
            if pattern and path.is_sequence and is_bad not in (ALWAYS, NEVER):
                found = path.leading_to(node, value, is_bad, self._writer, pairs=True)
                yield Breach(ALWAYS, (distinct([node, value], *found),), {"value": value}, pattern)
            else:
                yield Breach(is_bad, pattern, {"value": value})

    def _values(self, path: PropertyPath, node: Variable) -> Iterator[tuple[Parts, Variable]]:
        """Patterns, each with its variable, that between them bind every value node."""
        if path.stays:
            yield (), node
        if path.walks:
            value = self._writer.variable()
            yield path.pattern(node, value, self._writer), value

    def _meets(self, parameter: Parameter, value: Variable, generous: bool) -> Condition:
        """For the components that judge each value node alone."""
        predicate, argument = parameter.predicate, parameter.argument
        members = self._shapes.members(argument) or []
        if predicate == SH["class"]:
            return exists(Atom(value, RDF.type, argument))
        if predicate in (SH.node, SH.property):
            return self._conforms(argument, value, generous)
        if predicate == SH["not"]:
            return negate(self._conforms(argument, value, not generous))
        if predicate == SH["and"]:
            return every(self._conforms(shape, value, generous) for shape in members)
        if predicate == SH["or"]:
            return some(self._conforms(shape, value, generous) for shape in members)
        if predicate == SH.xone:
            each = rivals = [self._conforms(shape, value, generous) for shape in members]
            if self._terms.doubting:
                rivals = [self._conforms(shape, value, not generous) for shape in members]
            return every([some(each), negate(several(rivals))])
        return _lean(self._term_test(parameter, value, members), generous)

    def _term_test(self, parameter: Parameter, value: Variable, members: list[Term]) -> Answer:
        predicate, argument, terms = parameter.predicate, parameter.argument, self._terms
        if predicate == SH["in"]:
            return terms.among(value, members)
        if predicate == SH.languageIn:
            return terms.language_in(value, map(_text, members))
        if predicate == SH.nodeKind and isinstance(argument, NamedNode):
            return Answer.exactly(Test(of_kind(value, argument)))
        if predicate == SH.datatype and isinstance(argument, NamedNode):
            return terms.datatype(value, argument)
        if predicate in _RANGES and isinstance(argument, Literal):
            return terms.compare(value, _RANGES[predicate], argument)
        if predicate in _LENGTHS:
            return terms.length(value, _LENGTHS[predicate], int(_text(argument)))
        if predicate == SH.pattern:
            flags = self._shapes.text(parameter.shape, SH.flags) or ""
            try:
                return terms.pattern(value, _text(argument), flags)
            except ValueError as error:
                raise self._shapes.ill_formed(parameter.shape, str(error)) from error
        if predicate == SH.sparql:
            raise Unsupported("sh:sparql is nested in a shape that is used as a condition")
        if predicate == SH.js:
            raise Unsupported("JavaScript constraints are not run", pyshacl_can=False)
        raise Unsupported(f"{self._shapes.show(parameter.component)} is not part of SHACL Core")

    def _conforms(self, shape: Term, node: Variable, generous: bool) -> Condition:
        if shape in self._within:
            raise Unsupported(f"{self._shapes.locate(shape)} is recursive")
        if len(self._within) >= MAX_DEPTH:
            raise Unsupported(f"shapes are nested over {MAX_DEPTH} deep")
        self._within.append(shape)
        breaches = [
            breach
            for parameter in parameters(self._shapes, shape)
            for breach in self.breaches(parameter, node, not generous)
        ]
        self._within.pop()
        return every(negate(self._occurs(node, b.pattern, b.condition)) for b in breaches)

    def _occurs(self, node: Variable, pattern: Parts, condition: Condition) -> Condition:
        if not pattern or condition == NEVER:
            return condition
        return Member((node,), self._writer.where(pattern, condition))

    def _count(
        self, parameter: Parameter, path: PropertyPath, node: Variable, generous: bool
    ) -> Breach:
        limit = int(_text(parameter.argument))
        is_minimum = parameter.predicate in (SH.minCount, SH.qualifiedMinCount)

        def counts(value: Variable) -> Condition:
            if parameter.predicate in (SH.minCount, SH.maxCount):
                return ALWAYS
            return self._qualifies(parameter.shape, value, generous != is_minimum)

        if is_minimum:
            return Breach(negate(self._at_least(limit, path, node, counts)))
        too_many = self._at_least(limit + 1, path, node, counts)
        shown_by = () if path.stays else path.pattern(node, self._writer.variable(), self._writer)
        return Breach(too_many, shown_by=shown_by)

    def _qualifies(self, shape: Term, value: Variable, generous: bool) -> Condition:
        shapes = self._shapes
        [own] = shapes.values(shape, SH.qualifiedValueShape)
        siblings: dict[Term, None] = {}
        if shapes.is_true(shape, SH.qualifiedValueShapesDisjoint):
            siblings = {
                sibling: None
                for parent in shapes.subjects(SH.property, shape)
                for child in shapes.values(parent, SH.property)
                for sibling in shapes.values(child, SH.qualifiedValueShape)
                if sibling != own
            }
        apart = (negate(self._conforms(sibling, value, not generous)) for sibling in siblings)
        return every([self._conforms(own, value, generous), *apart])

    def _at_least(
        self,
        number: int,
        path: PropertyPath,
        node: Variable,
        counts: Callable[[Variable], Condition],
    ) -> Condition:
        """The node has this many distinct value nodes that count."""

        def others(number: int) -> Condition:
            if number <= 0:
                return ALWAYS
            if not path.walks:
                return NEVER
            value = self._writer.variable()
            pattern = path.pattern(node, value, self._writer)
            is_other = negate(_same(node, value)) if path.stays else ALWAYS
            condition = every([is_other, counts(value)])
            if number == 1 and condition == ALWAYS and path.is_one_step:
                return exists(*pattern)
            if condition == NEVER:
                return NEVER
            if path.stays:  # the condition is on both ends
                counted = self._writer.where(pattern, condition)
            else:
                counted = path.leading_to(node, value, condition, self._writer, pairs=number > 1)
            if number == 1:
                return Member((node,), counted)
            return Member((node,), (_having(number, value, (node,), counted),))

        if path.stays:
            return some([others(number), every([counts(node), others(number - 1)])])
        return others(number)

    def _shared_language(self, path: PropertyPath, node: Variable) -> Breach:
        if path.stays:
            raise Unsupported("sh:uniqueLang is on a path that may have no step")
        value, language = self._writer.variable(), self._writer.variable()
        tagged = (
            *path.pattern(node, value, self._writer),
            Bind(call("LCASE", call("LANG", value)), language),
            Filter(call("&&", call("ISLITERAL", value), call("!=", language, Literal("")))),
        )
        pattern = (_having(2, value, (node, language), tagged),)
        shown_by = path.pattern(node, self._writer.variable(), self._writer)
        return Breach(ALWAYS, pattern, {"other": language}, shown_by)

    def _undeclared(self, shape: Term, path: PropertyPath, node: Variable) -> Iterator[Breach]:
        shapes = self._shapes
        declared = [shapes.value(each, SH.path) for each in shapes.values(shape, SH.property)]
        declared += shapes.members(shapes.value(shape, SH.ignoredProperties) or RDF.nil) or []
        allowed = [each for each in declared if isinstance(each, NamedNode)]
        for pattern, subject in self._values(path, node):
            predicate, value = self._writer.variable(), self._writer.variable()
            yield Breach(
                Test(call("NOT IN", predicate, *allowed)) if allowed else ALWAYS,
                (*pattern, Atom(subject, predicate, value)),
                {"value": value, "path": predicate},
            )

    def _unequal(self, path: PropertyPath, node: Variable, predicate: Term) -> Iterator[Breach]:
        for pattern, value in self._values(path, node):
            yield Breach(negate(exists(Atom(node, predicate, value))), pattern, {"value": value})
        other = self._writer.variable()
        is_value: list[Condition] = [_same(node, other)] if path.stays else []
        if path.walks:
            pattern = path.pattern(node, other, self._writer)
            is_value.append(
                exists(*pattern) if path.is_one_step else Member((node, other), pattern)
            )
        yield Breach(negate(some(is_value)), (Atom(node, predicate, other),), {"value": other})

    def _out_of_order(
        self, parameter: Parameter, path: PropertyPath, node: Variable, generous: bool
    ) -> Iterator[Breach]:
        for pattern, value in self._values(path, node):
            other = self._writer.variable()
            ordered = self._terms.compare(value, _PAIRS[parameter.predicate], other)
            yield Breach(
                negate(_lean(ordered, not generous)),
                (*pattern, Atom(node, parameter.argument, other)),
                {"value": value, "other": other},
            )


def _having(number: int, value: Variable, keys: tuple[Variable, ...], pattern: Parts) -> Select:
    """The keys that have at least this many values."""
    enough = call(">=", Aggregate("COUNT", value, distinct=True), integer(number))
    return Select(keys, Group(pattern), group_by=keys, having=enough)


def _same(one: Variable, other: Variable) -> Test:
    return Test(call("SAMETERM", one, other))


def _lean(answer: Answer, generous: bool) -> Condition:
    return answer.possibly if generous else answer.surely


def _text(term: Term) -> str:
    assert isinstance(term, Literal)
    return term.value
