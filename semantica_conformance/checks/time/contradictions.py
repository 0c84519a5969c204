"""Finds where OWL-Time's statements contradict each other, and says which is at fault."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from pyoxigraph import Triple

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.faults import Doubt, Fault, worded
from semantica_conformance.checks.ordering import (
    Bound,
    Cause,
    Claim,
    Edge,
    Find,
    claims_of,
    statements_of,
)
from semantica_conformance.checks.time import network
from semantica_conformance.checks.time.network import Budget, Conflict, Length
from semantica_conformance.checks.time.schedule import Undecided
from semantica_conformance.checks.time.timeline import EITHER, EITHER_WAY, ONE_WAY, Timeline
from semantica_conformance.rdf.instants import DAY, Seconds, Span
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF

_TOO_HARD = (
    "is in a network that the search could not decide within its limit. Say which of the "
    "disjoint intervals comes first, or give more timestamps"
)
_SCALES = (ONE_WAY, EITHER_WAY)
_HALF_OPEN = (
    "The end looks like the last moment that is included. In OWL-Time, ends are half-open: an "
    "interval ends when the next one begins, so a first quarter ends on 1 April, not on 31 March."
)
_END_LATER = "Move the end to the moment at which the interval is over."
_TOUCHING = "Correct the timestamps or, if the two do touch, say time:intervalMeets."
_EITHER_WAY = "A reference system may run either way, but only one way: neither fits."


def contradictions(claims: Sequence[Claim], _: Find) -> Iterator[Fault | Doubt]:
    blame = _Blame(claims)
    timeline, reported = blame.timeline, set()
    yield from timeline.problems
    for found in _conflicts(timeline):
        if isinstance(found, Doubt):
            yield found
            continue
        fault = blame.fault(*found)
        nodes = frozenset([fault.focus, fault.values.get("other")])
        if (key := (fault.check.rule, fault.graph, nodes)) not in reported:
            reported.add(key)
            yield fault


def _conflicts(timeline: Timeline) -> Iterator[tuple[Conflict, Sequence[Edge]] | Doubt]:
    """First those of order alone, which take linear time however many they are."""
    for overrun in timeline.order.overruns():
        start, edges, finish, _ = overrun
        is_tie = start.span.first == finish.span.last and not finish.span.is_open
        yield Conflict([start, *edges, finish], is_tie, overrun.notes), ()
    for cycle, knot in timeline.order.strict_cycles(_is_relation):
        yield Conflict([*cycle], not any(edge.by in _SCALES for edge in cycle)), knot
    budget = Budget(network.SPARE_STEPS)
    for each in timeline.networks():
        if isinstance(each, Doubt):
            yield each
            continue
        choices = [*each.unequal, *chain(*each.choices, *each.scales)]
        beyond_order = set(map(id, chain(each.lengths, *choices)))
        try:
            for conflict in each.conflicts(budget):
                if not beyond_order.isdisjoint(map(id, conflict.causes)):
                    yield conflict, ()
        except Undecided:
            stated = claims_of([*(edges[0] for edges in choices), *each.lengths, *each.edges])
            claim = next(claim for claim in stated if "focus" in claim.row)
            yield Doubt(claim.check, claim.row["focus"], _TOO_HARD)


def _is_relation(cause: Cause) -> bool:
    return bool(cause.claim and "other" in cause.claim.row)


class _Blame:
    def __init__(self, claims: Sequence[Claim]) -> None:
        roles: dict[str, list[Claim]] = defaultdict(list)
        self._typings: dict[tuple[object, ...], list[Claim]] = defaultdict(list)
        for claim in claims:
            if "explains" in claim.check.header:
                (typings := self._typings[_typing(claim)]).append(claim)
                if len(typings) > 1:
                    continue
            roles[claim.check.header.get("role", "order")].append(claim)
        self.timeline = Timeline(roles)

    def fault(self, conflict: Conflict, knot: Sequence[Edge]) -> Fault:
        causes = conflict.causes
        claims = claims_of(causes)
        stated = [claim for claim in claims if "explains" not in claim.check.header]
        durations = [claim for claim in claims if claim.check.header.get("role") == "duration"]
        relations = [claim for claim in claims if "other" in claim.row]
        chosen = {id(c.claim) for c in causes if isinstance(c, Edge) and c.by == EITHER}
        relations.sort(key=lambda claim: id(claim) not in chosen)
        first = [*durations, *relations][:1]
        witness = self._with_types(statements_of([*first, *stated]), claims)
        scales = [each for each in causes if isinstance(each, Edge) and each.by in _SCALES]
        notes = conflict.notes + (_EITHER_WAY,) * any(edge.by == EITHER_WAY for edge in scales)
        is_dated = bool(scales) or any(isinstance(cause, Bound) for cause in causes)
        if durations:
            check, focus = durations[0].check, durations[0].row["focus"]
            if message := self._plain_message(causes, durations):
                check = worded(check, message)
            against = ["the timestamps"] * is_dated + ["stated relations"] * bool(relations)
            against += ["other durations"] * (len({id(claim) for claim in durations}) > 1)
            values: dict[str, Term | str] = {"cause": " and ".join(against) or "its ends"}
        elif relations:
            check, focus = relations[0].check, relations[0].row["focus"]
            cause = "the timestamps" if is_dated else "other stated relations"
            if not is_dated and len({id(claim) for claim in relations}) == 1:
                cause = "the order of a beginning and an end"
            if conflict.is_tie and is_dated and self._needs_a_gap(relations):
                check = _with_remedy(check, _TOUCHING)
            values = {**relations[0].row, "cause": cause}
        else:
            check, focus = self._shape_of(conflict)
            values = {}
        if self._looks_inclusive(causes):
            check, notes = _with_remedy(check, _END_LATER), (*notes, _HALF_OPEN)
        whole = statements_of(c for c in claims_of(knot) if "explains" not in c.check.header)
        return Fault(check, claims[0].graph, focus, witness, values, whole, notes)

    def _looks_inclusive(self, causes: Sequence[Cause]) -> bool:
        """Whether an end falls short of the next beginning, or of its duration, by just a tick."""
        bounds = [cause for cause in causes if isinstance(cause, Bound)]
        lengths = [cause for cause in causes if isinstance(cause, Length)]
        links = {claim.check.name for claim in claims_of(causes) if "other" in claim.row}
        if len(bounds) != 2 or len(lengths) > 1 or not links <= {"meets"}:
            return False
        earlier, later = sorted((bound.span for bound in bounds), key=lambda span: span.first)
        if lengths:
            return not links and _is_just_before(later, lengths[0].after(earlier))
        # The path runs from the later timestamp to the earlier, which must be an end's.
        names, edges = self.timeline.order.names, (c for c in causes if isinstance(c, Edge))
        is_gap = any(_is_relation(edge) and names[edge.later][2] == "end" for edge in edges)
        return is_gap and _is_just_before(earlier, later.first)

    def _needs_a_gap(self, relations: Sequence[Claim]) -> bool:
        """Whether all that is said is that one interval is before another."""
        first, *others = relations
        nodes = (first.row["focus"], first.row["other"])
        has_instant = any(("instant-extent", first.graph, node) in self._typings for node in nodes)
        return first.check.name == "before" and not (others or has_instant)

    def _plain_message(self, causes: Sequence[Cause], durations: Sequence[Claim]) -> str:
        length = next(
            (c for c in causes if isinstance(c, Length) and c.claim is durations[0]), None
        )
        if length and length.limits()[1] < 0:
            return "{focus} has a negative duration."
        others = [claim for claim in claims_of(causes) if claim is not durations[0]]
        if [claim.check.name for claim in others] == ["instant-extent"]:
            return "{focus} is an instant, but has a duration."
        if [claim.check.name for claim in others] == ["proper-extent"]:
            return "{focus} is a proper interval, but its duration is zero."
        return ""

    def _shape_of(self, conflict: Conflict) -> tuple[catalogue.Check, Term]:
        """With no relation or duration to blame, the fault is in some interval or instant."""
        names, checks = self.timeline.order.names, {c.name: c for c in catalogue.checks("time")}
        edges = [cause for cause in conflict.causes if isinstance(cause, Edge)]
        own = [edge for edge in edges if names[edge.earlier][1] == names[edge.later][1]]
        spans = [edge for edge in own if names[edge.later][2] == "end"]
        spans.sort(key=lambda edge: (not edge.strict, str(names[edge.later][1])))
        if spans and spans[0].strict and conflict.is_tie:
            return checks["proper-interval-empty"], names[spans[0].later][1]
        if spans:
            message = "{focus} ends before it begins"
            if len({edge[:2] for edge in spans}) > 1:
                message += ", or another of these intervals does"
            return worded(checks["interval-inverted"], message + "."), names[spans[0].later][1]
        check = checks["instant-with-two-positions"]
        if own:
            message = "The instant {focus} begins before it ends."
            return worded(check, message), names[own[0].later][1]
        for claim in claims_of(edges):
            if "instant" in claim.row:
                which = "ends" if claim.check.name == "end" else "beginnings"
                message = f"{{focus}} has {which} at different times."
                return worded(check, message), claim.row["focus"]
        return check, claims_of(conflict.causes)[0].row["focus"]

    def _with_types(self, witness: tuple[Triple, ...], claims: list[Claim]) -> tuple[Triple, ...]:
        """Adds why a node is an instant or a proper interval, unless that is shown already."""
        shown = dict.fromkeys(witness)
        for claim in claims:
            if "explains" in claim.check.header:
                typings = statements_of(self._typings[_typing(claim)])
                if typings and shown.keys().isdisjoint(typings):
                    shown[min(typings, key=lambda t: (t.predicate != RDF.type, str(t)))] = None
        return tuple(shown)


@cache
def _with_remedy(check: catalogue.Check, remedy: str) -> catalogue.Check:
    return replace(check, header={**check.header, "remedy": remedy})


def _typing(claim: Claim) -> tuple[object, ...]:
    return claim.check.name, claim.graph, claim.row["focus"]


def _is_just_before(end: Span, time: Seconds) -> bool:
    """As 31 March, its midnight and its last second or minute are before 1 April."""
    short, local = time - end.last, end.last + (end.offset or 0)
    if end.is_open:
        return short == 0
    return 0 < short <= 1 or (short in (60, DAY) and (local + short) % DAY == 0)
