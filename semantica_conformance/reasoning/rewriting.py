"""Rewrites a check so that it sees entailed statements, without writing to the source.

Each triple pattern becomes a union of the ways to say it that the graph really uses. Where
many differ only in their property or class, they are one pattern with a `Table`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

from pyoxigraph import NamedNode, Triple, Variable

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import PROV, RDF, SC
from semantica_conformance.reasoning.entailment import Entailment, Step
from semantica_conformance.reasoning.views import ONLY, STATED, View
from semantica_conformance.sparql.passes import Pass, aggregates, find
from semantica_conformance.sparql.tree import (
    AnyOf,
    Atom,
    Exists,
    Group,
    Minus,
    O,
    Optional,
    Pattern,
    S,
    Select,
    Slot,
    Table,
    Union,
    Witness,
    union,
)

MOST_BRANCHES = 32
"""Up to this many properties or classes are looked up one by one, which spares a join."""


@dataclass(frozen=True)
class Census:
    """The properties and classes that occur in a scope."""

    properties: frozenset[Term] = frozenset()
    classes: frozenset[Term] = frozenset()

    def __or__(self, other: "Census") -> "Census":
        return Census(self.properties | other.properties, self.classes | other.classes)

    def covers(self, triple: Triple) -> bool:
        predicate = triple.predicate
        return (
            triple.object in self.classes if predicate == RDF.type else predicate in self.properties
        )


class Rewriter:
    def __init__(self, entailment: Entailment, census: Census, views: Iterable[View] = ()) -> None:
        self.entailment = entailment
        self.census = census
        self.views: dict[Term, list[View]] = defaultdict(list)
        views = list(views)
        while True:
            known = census.properties | {view.property for view in views}
            usable = [
                view
                for view in views
                if not any(map(known.isdisjoint, _required_properties(entailment, view)))
            ]
            if len(usable) == len(views):
                break
            views = usable
        for view in views:
            self.views[view.property].append(view)
        self._view_steps = [
            (view, step)
            for derived, its in self.views.items()
            for step in (Step(derived), Step(derived, inverse=True))
            for view in its
        ]
        self.spellings = cache(self._spellings)
        self.typings = cache(self._typings)

    def rewrite(self, query: Select, *, traced: bool = False) -> Select | None:
        """The query to ask, or None if the graph lacks the terms that a match would need.

        A traced query keeps its witnesses, and selects each marked `AnyOf` with its variables,
        so that its rows say which source statements matched.
        """
        try:
            query = _Expansion(self).on_select(query, traced=traced)
        except _NoMatch:
            return None
        marked = [each for each in find(query, AnyOf) if each.marker] if traced else []
        if not marked:
            return query
        columns = dict.fromkeys([*query.columns, *(v for m in marked for v in find(m, Variable))])
        return replace(query, columns=tuple(columns), modifier="DISTINCT")

    def _spellings(self, predicate: NamedNode) -> "_Spellings":
        steps = _steps(self.entailment, predicate)
        views = [
            (view, step)
            for view, step in self._views_along(steps)
            if not view.restates(steps, inverse=step.inverse)
        ]
        return _Spellings(*self._used(steps), views)

    def _typings(self, kind: NamedNode) -> tuple[list[tuple[Step, frozenset[Term]]], "_Spellings"]:
        """The steps that state a class, each with its classes, and the steps that imply it."""
        stated_only, unspecific = kind.value.startswith(STATED), kind.value.startswith(ONLY)
        if stated_only or unspecific:
            kind = PROV[kind.value.removeprefix(STATED).removeprefix(ONLY)]
        classes = self.entailment.subclasses(kind)
        steps = frozenset() if stated_only else self.entailment.typing_steps(kind)
        if unspecific:
            classes -= self.entailment.subclasses(SC.SpecificRelation)
            steps -= self.entailment.typing_steps(SC.SpecificRelation)
        named: frozenset[Term] = frozenset(c for c in classes if type(c) is NamedNode)
        stated = [
            (step, named & self.census.classes if step == Step(RDF.type) else named)
            for step in self.entailment.type_properties()
            if step.property in self.census.properties
        ]
        views = [
            (view, step)
            for view, step in self._views_along(steps)
            if not view.already_types(O if step.inverse else S, classes, steps)
        ]
        return stated, _Spellings(*self._used(steps), views)

    def _used(self, steps: frozenset[Step]) -> tuple[frozenset[Term], frozenset[Term]]:
        used = self.census.properties
        forwards = used.intersection([step.property for step in steps if not step.inverse])
        return forwards, used.intersection([step.property for step in steps if step.inverse])

    def _views_along(self, steps: frozenset[Step]) -> list[tuple[View, Step]]:
        return [pair for pair in self._view_steps if pair[1] in steps]


class _Spellings(NamedTuple):
    """What links a start to an end in one graph."""

    forwards: frozenset[Term]
    backwards: frozenset[Term]
    views: list[tuple[View, Step]]


class _NoMatch(Exception):
    """A pattern that its group cannot do without matches nothing in this graph."""


class _Expansion(Pass):
    """The state of rewriting one query."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._numbers = count()
        self._traced = False
        self._unfolding: list[View] = []

    def on_select(self, query: Select, *, traced: bool = False) -> Select:
        where = self._possible(query.where, traced=traced)
        if where is None and (query.group_by or not aggregates(query)):
            raise _NoMatch
        where = where or self._unmatchable(query.where)  # a count of nothing is still a row
        columns, having = self.visit((query.columns, query.having))
        return replace(query, columns=columns, where=where, having=having)

    def on_group(self, group: Group) -> Group:
        return Group(tuple([part for part in map(self.visit, group.parts) if part is not None]))

    def on_union(self, branches: Union) -> Pattern:
        return _some([self._possible(branch, traced=self._traced) for branch in branches.branches])

    def on_witness(self, witness: Witness) -> Witness | None:
        group = self._possible(witness.group, traced=True) if self._traced else None
        return Witness(group) if group else None

    def on_minus(self, minus: Minus) -> Minus | None:
        group = self._possible(minus.group, traced=False)
        return Minus(group) if group else None

    def on_optional(self, optional: Optional) -> Optional:
        group = self._possible(optional.group, traced=self._traced)
        return Optional(group or self._unmatchable(optional.group))

    def on_exists(self, exists: Exists) -> Exists:
        return Exists(self._possible(exists.group, traced=False) or self._unmatchable(exists.group))

    def on_atom(self, atom: Atom) -> Pattern:
        ways = sorted(set(self._ways(atom)), key=_order)
        sources = tuple(way for way in ways if isinstance(way, Atom))
        stated: Pattern | None = sources[0] if sources else None
        if len(sources) > 1 or (sources and (self._traced or Table in map(type, sources[0]))):
            stated = AnyOf(sources, self._fresh() if self._traced else None)
        return _some([stated, *(self._unfold(way) for way in ways if not isinstance(way, Atom))])

    def _possible(self, group: Group, *, traced: bool) -> Group | None:
        outer, self._traced = self._traced, traced
        try:
            return self.on_group(group)
        except _NoMatch:
            return None
        finally:
            self._traced = outer

    def _unmatchable(self, group: Group) -> Group:
        """The group's variables may be named outside it, and some servers want them bound."""
        variables = sorted(set(find(group, Variable)), key=str) or [self._fresh()]
        return Group(tuple(Atom(name, SC.nothing, SC.nothing) for name in variables))

    def _fresh(self) -> Variable:
        return Variable(f"_{next(self._numbers)}")

    def _unfold(self, use: "_ViewUse") -> Group | None:
        self._unfolding.append(use.view)
        body = use.view.applied(use.subject, use.object, self._fresh())
        unfolded = self._possible(body, traced=self._traced)
        self._unfolding.pop()
        return unfolded

    def _ways(self, atom: Atom) -> Iterator["Atom | _ViewUse"]:
        subject, predicate, value = atom
        if not isinstance(predicate, NamedNode):
            yield atom
        elif predicate == RDF.type and isinstance(value, NamedNode):
            stated, implied = self._rewriter.typings(value)
            for step, classes in stated:
                for kind in self._slots(classes):
                    start, end = (kind, subject) if step.inverse else (subject, kind)
                    yield Atom(start, step.property, end)
            yield from self._links(implied, subject, self._fresh())
        else:
            yield from self._links(self._rewriter.spellings(predicate), subject, value)

    def _links(self, spellings: _Spellings, start: Slot, end: Slot) -> Iterator["Atom | _ViewUse"]:
        yield from (Atom(start, each, end) for each in self._slots(spellings.forwards))
        yield from (Atom(end, each, start) for each in self._slots(spellings.backwards))
        for view, step in spellings.views:
            if view not in self._unfolding:
                yield _ViewUse.along(view, step, start, end)

    def _slots(self, terms: frozenset[Term]) -> Iterable[Slot]:
        return [Table(self._fresh(), terms)] if len(terms) > MOST_BRANCHES else terms


@lru_cache(maxsize=1024)
def _steps(entailment: Entailment, predicate: NamedNode) -> frozenset[Step]:
    """The steps that a pattern with this predicate matches."""
    if not predicate.value.startswith(ONLY):
        return entailment.spellings(Step(predicate))
    general = Step(PROV[predicate.value.removeprefix(ONLY)])
    steps = entailment.spellings(general)
    for step in steps:
        is_prov = isinstance(step.property, NamedNode) and step.property.value.startswith(PROV.iri)
        if is_prov and general not in entailment.spellings(step):
            steps -= entailment.spellings(step)
    return steps


@lru_cache(maxsize=1024)
def _required_properties(entailment: Entailment, view: View) -> list[frozenset[Term]]:
    """For each property pattern that the view cannot do without, the properties that match it."""
    return [
        frozenset(step.property for step in _steps(entailment, part.predicate))
        for part in view.body.parts
        if isinstance(part, Atom) and isinstance(part.predicate, NamedNode)
        if part.predicate != RDF.type
    ]


class _ViewUse(NamedTuple):
    view: View
    subject: Slot
    object: Slot

    @staticmethod
    def along(view: View, step: Step, start: Slot, end: Slot) -> "_ViewUse":
        return _ViewUse(view, end, start) if step.inverse else _ViewUse(view, start, end)


def _some(patterns: Iterable[Pattern | None]) -> Pattern:
    if not (possible := [pattern for pattern in patterns if pattern is not None]):
        raise _NoMatch
    return union(possible)


def _order(way: "Atom | _ViewUse") -> tuple[str, ...]:
    """Makes the query, and so the order of witnesses, the same in every run."""
    if isinstance(way, Atom):
        return tuple(str(slot.variable if type(slot) is Table else slot) for slot in way)
    return way.view.key, str(way.subject)
