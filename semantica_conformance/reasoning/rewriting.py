"""Rewrites a check so that it sees entailed statements, without writing to the source.

Each triple pattern becomes a UNION over the ways to say it that the graph really uses.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count

from pyoxigraph import NamedNode

from semantica_conformance.checks.compacting import compacted
from semantica_conformance.checks.scope import Scope
from semantica_conformance.engines.base import Term
from semantica_conformance.rdf.vocabulary import PROV, RDF, SC
from semantica_conformance.reasoning.entailment import Entailment, Step
from semantica_conformance.sparql.patterns import (
    ONLY,
    STATED,
    Atom,
    Block,
    Group,
    Role,
    Slot,
    View,
    parsed,
)

_SELECT = re.compile(r"\s*SELECT\s+(?:DISTINCT\s+)?")
_ONCE = " OFFSET 0"
"""Without a slice, Jena evaluates a subquery again for every outer row."""
_GROUP_BY = re.compile(r"^\s*GROUP BY\s")


@dataclass(frozen=True)
class Census:
    """The properties and classes that occur in a scope."""

    properties: frozenset[Term]
    classes: frozenset[Term]


@dataclass(frozen=True)
class Rewritten:
    text: str
    """A SELECT with no prologue."""
    traces: dict[str, list[Atom]] = field(default_factory=dict)
    """For each marker variable, the source pattern that each of its values stands for."""
    choices: dict[tuple[str, Slot], tuple[str, int]] = field(default_factory=dict)
    """On Virtuoso, the marker and its value that each binding of a compacted pattern implies."""


class Rewriter:
    def __init__(
        self, entailment: Entailment, scope: Scope, census: Census, views: Iterable[View] = ()
    ) -> None:
        self.entailment = entailment
        self.scope = scope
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
        self.live_steps = frozenset(Step(p, inverse) for p in known for inverse in (False, True))

    def within(self, scope: Scope) -> "Rewriter":
        """The same rewriting, for a copy of some of the statements."""
        views = (view for group in self.views.values() for view in group)
        return Rewriter(self.entailment, scope, self.census, views)

    def rewrite(self, query: str, *, traced: bool = False) -> Rewritten | None:
        """The query to send, or None if the graph lacks the terms that a match would need.

        Rows of a traced query also say which source statements matched.
        """
        expansion = _Expansion(self)
        text = expansion.group(parsed(query), traced=traced, outermost=True)
        if text is None:
            return None
        choices = {k: made for k, made in expansion.choices.items() if f"(?{k[0]} IN" in text}
        implied = {marker for marker, _ in choices.values()}
        traces = {m: a for m, a in expansion.traces.items() if m in implied or f"AS {m})" in text}
        if traces:
            head, brace, body = text.partition("{")
            wanted = dict.fromkeys(re.findall(r"\?\w+", head))
            wanted |= {f"?{name}": None for name, _ in choices}
            for marker, atoms in traces.items():
                if marker not in implied:
                    wanted[marker] = None
                wanted |= {slot: None for atom in atoms for slot in atom if type(slot) is str}
            text = f"SELECT DISTINCT {' '.join(wanted)} WHERE {brace}{body}"
        return Rewritten(text, traces, choices)


class _Expansion:
    """The state of rewriting one query."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._entailment = rewriter.entailment
        self._numbers = count()
        self._exists_depth = 0
        self._unfolding: list[View] = []
        self.traces: dict[str, list[Atom]] = {}
        self.choices: dict[tuple[str, Slot], tuple[str, int]] = {}

    def _fresh(self) -> str:
        return f"?_{next(self._numbers)}"

    def group(self, group: Group, *, traced: bool, outermost: bool = False) -> str | None:
        selects = bool(group.parts) and _is_select(group.parts[0])
        traced = traced and (outermost or not selects)
        texts = []
        for part in group.parts:
            if isinstance(part, str):
                text: str | None = self._per_graph(part) if selects else part
            elif isinstance(part, Atom):
                text = self._atom(part, traced)
            else:
                text = self._nested(part, traced, is_where_clause=selects)
            if text is None:
                return None
            texts.append(text)
        return " ".join(texts)

    def _per_graph(self, text: str) -> str:
        if not self._rewriter.scope.each:
            return text
        for clause in (_SELECT, _GROUP_BY):
            if match := clause.match(text):
                return f"{match[0]}?graph {text[match.end() :]}"
        return text

    def _nested(self, block: Block, traced: bool, *, is_where_clause: bool) -> str | None:
        role, branches = block
        if role is Role.WITNESS and not traced:
            return ""
        traced = traced and role not in (Role.MINUS, Role.EXISTS)
        expand = self._isolated if role is Role.REQUIRED and not is_where_clause else self.group
        if role is Role.WITNESS and self._rewriter.scope.remote:
            expand = self._witness_apart
        self._exists_depth += role is Role.EXISTS
        texts = [expand(branch, traced=traced) for branch in branches]
        self._exists_depth -= role is Role.EXISTS
        possible = [text for text in texts if text is not None]
        if possible:
            return role.value + " " + " UNION ".join(f"{{ {text} }}" for text in possible)
        if role in (Role.REQUIRED, Role.MINUS, Role.WITNESS):
            return None if role is Role.REQUIRED else ""
        # The block's variables may be named outside it, and some servers want them bound.
        return f"{role.value} {{ {self._unmatchable(branches[0])} }}"

    def _isolated(self, group: Group, *, traced: bool) -> str | None:
        """A join as a subquery, so that it is evaluated once.

        Oxigraph orders a nested join without knowing what will be bound, then may repeat it for
        every outer row, which is quadratic. Only inside EXISTS does it know.
        """
        text = self.group(group, traced=traced)
        is_join = sum(not isinstance(part, str) for part in group.parts) > 1
        if text is None or not is_join or self._exists_depth or _is_select(group.parts[0]):
            return text
        scope = self._rewriter.scope
        if scope.on_virtuoso:  # which can lose a FILTER that stands outside a subquery
            return text
        return f"SELECT * WHERE {{ {text} }}" + _ONCE * (scope.remote and "OPTIONAL" in text)

    def _witness_apart(self, group: Group, *, traced: bool) -> str | None:
        """A witness's join as a subquery. Its FILTERs read outer variables, so they stay out."""
        patterns = tuple(part for part in group.parts if not isinstance(part, str))
        if len(patterns) < 2:
            return self.group(group, traced=traced)
        text = self.group(Group(patterns), traced=traced)
        filters = " ".join(part for part in group.parts if isinstance(part, str))
        return text and f"{{ SELECT * WHERE {{ {text} }}{_ONCE} }} {filters}"

    def _unmatchable(self, group: Group) -> str:
        nothing = NamedNode("urn:semantica-conformance:nothing")
        variables = sorted(group.variables()) or [self._fresh()]
        return " ".join(self._pattern(Atom(name, nothing, nothing)) for name in variables)

    def _pattern(self, atom: Atom, test: str = "") -> str:
        return self._rewriter.scope.pattern(" ".join(map(str, atom)) + test, self._fresh())

    def _atom(self, atom: Atom, traced: bool) -> str | None:
        ways = sorted(set(self._ways(atom)), key=str)
        sources = [way for way in ways if isinstance(way, Atom)]
        marker = self._fresh() if traced and sources else None
        if marker:
            self.traces[marker] = sources
        if self._rewriter.scope.on_virtuoso and isinstance(atom.predicate, NamedNode):
            texts = []
            for merged, test, choices in compacted(sources, self._fresh, traced=traced):
                texts.append(f"{{ {self._pattern(merged, test)} }}")
                if marker:
                    self.choices |= {value: (marker, n) for value, n in choices.items()}
        else:
            texts = [self._pattern(source) for source in sources]
            if marker:
                texts = [f"{{ {text} BIND({n} AS {marker}) }}" for n, text in enumerate(texts)]
        for way in ways:
            if not isinstance(way, Atom) and (text := self._unfold(way, traced)) is not None:
                texts.append(f"{{ {text} }}")
        if len(texts) <= 1:
            return texts[0] if texts else None
        return "{ " + " UNION ".join(f"{{ {text} }}" for text in texts) + " }"

    def _unfold(self, use: "_ViewUse", traced: bool) -> str | None:
        self._unfolding.append(use.view)
        body = use.view.applied(use.subject, use.object, self._fresh())
        text = self._isolated(body, traced=traced)
        self._unfolding.pop()
        return text

    def _ways(self, atom: Atom) -> Iterator["Atom | _ViewUse"]:
        subject, predicate, value = atom
        if not isinstance(predicate, NamedNode):
            yield atom
        elif predicate == RDF.type and isinstance(value, NamedNode):
            yield from self._ways_to_be(subject, value)
        else:
            steps = _steps(self._entailment, predicate)
            for step in self._useful(steps):
                yield from self._stated(step, subject, value)
                for view in self._views(step):
                    if not view.restates(steps, inverse=step.inverse):
                        yield _ViewUse.along(view, step, subject, value)

    def _ways_to_be(self, node: Slot, kind: NamedNode) -> Iterator["Atom | _ViewUse"]:
        stated_only, unspecific = kind.value.startswith(STATED), kind.value.startswith(ONLY)
        if stated_only or unspecific:
            kind = PROV[kind.value.removeprefix(STATED).removeprefix(ONLY)]
        classes, steps = self._entailment.subclasses(kind), self._entailment.typing_steps(kind)
        if unspecific:
            classes -= self._entailment.subclasses(SC.SpecificRelation)
            steps -= self._entailment.typing_steps(SC.SpecificRelation)
        for step in self._entailment.type_properties():
            is_counted = step == Step(RDF.type)
            for subclass in classes & self._rewriter.census.classes if is_counted else classes:
                if isinstance(subclass, NamedNode):
                    yield from self._stated(step, node, subclass)
        if stated_only:
            return
        other = self._fresh()
        for step in self._useful(steps):
            yield from self._stated(step, node, other)
            for view in self._views(step):
                if not view.already_types("?o" if step.inverse else "?s", classes, steps):
                    yield _ViewUse.along(view, step, node, other)

    def _useful(self, steps: frozenset[Step]) -> frozenset[Step]:
        return steps & self._rewriter.live_steps

    def _stated(self, step: Step, start: Slot, end: Slot) -> Iterator[Atom]:
        if step.property in self._rewriter.census.properties:
            subject, value = (end, start) if step.inverse else (start, end)
            yield Atom(subject, step.property, value)

    def _views(self, step: Step) -> list[View]:
        return [v for v in self._rewriter.views.get(step.property, ()) if v not in self._unfolding]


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
        for part in parsed(view.body).parts
        if isinstance(part, Atom) and isinstance(part.predicate, NamedNode)
        if part.predicate != RDF.type
    ]


@dataclass(frozen=True)
class _ViewUse:
    view: View
    subject: Slot
    object: Slot

    @staticmethod
    def along(view: View, step: Step, start: Slot, end: Slot) -> "_ViewUse":
        return _ViewUse(view, end, start) if step.inverse else _ViewUse(view, start, end)


def _is_select(part: object) -> bool:
    return isinstance(part, str) and _SELECT.match(part) is not None
