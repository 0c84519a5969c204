"""Turns OWL-Time's relations, positions and durations into networks of points."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from typing import NamedTuple, cast

from pyoxigraph import Literal

from semantica_conformance.checks.faults import Doubt, Fault
from semantica_conformance.checks.ordering import NO_ZONE, Claim, Edge, Order, ranks
from semantica_conformance.checks.time import gregorian
from semantica_conformance.checks.time.descriptions import Description, Descriptions
from semantica_conformance.checks.time.network import Length, Network
from semantica_conformance.checks.time.values import AMOUNTS, GEOLOGIC, JULIAN_DAY, UNITS, UNIX
from semantica_conformance.rdf.instants import (
    DAY,
    Seconds,
    Span,
    calendar_date,
    day_number,
    duration,
    months_later,
    span,
)
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import XSD

ONE_WAY, EITHER_WAY = "one way", "either way"
"""Mark the edges between the numbers of a reference system."""
EITHER = "either"
"""Marks the edges of which a relation needs only one."""
_DURATIONS = (XSD.duration, XSD.dayTimeDuration, XSD.yearMonthDuration)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?")
_LOST = "has an xsd:duration that is held as a bare number. Check the file that was loaded"
_ZERO_AND_UNIT: dict[Hashable, tuple[int, int]] = {
    UNIX: (day_number(1970, 1, 1) * DAY, 1),
    JULIAN_DAY: (day_number(-4713, 11, 24) * DAY + DAY // 2, DAY),
}


class _Unread(NamedTuple):
    point: int
    claim: Claim
    why: str


class Timeline:
    def __init__(self, roles: Mapping[str, Sequence[Claim]]) -> None:
        self.order = order = Order(roles["order"])
        self._descriptions = descriptions = Descriptions(roles["part"])
        self.problems: list[Fault | Doubt] = descriptions.problems
        self._lengths: list[Length] = []
        self._choices: list[list[list[Edge]]] = []
        self._ways: list[list[list[Edge]]] = []
        self._unequal: list[list[Edge]] = []
        self._unread: list[_Unread] = []
        self._scales: dict[tuple[Term | None, Hashable], dict[Fraction, int]] = defaultdict(dict)
        self._placed = [bound.point for bound in order.bounds]
        self._stamps = {b.point: b.span.first for b in order.bounds if not b.span.is_open}
        for node in descriptions.all.values():
            if node.is_sound and gregorian.is_gregorian(node) and node.support(*gregorian.PARTS):
                self.problems += gregorian.impossibilities(node)
        for role, read in (("position", self._position), ("extent", self._extent)):
            for claim in roles[role]:
                read(claim)
        for claim in roles["duration"]:
            self._duration(claim)
        for (_, system), points in self._scales.items():
            self._scale(system, [points[number] for number in sorted(points)])
        self._either(roles["order"])
        order.assume("beginning", "end")

    def networks(self) -> Iterator[Network | Doubt]:
        """Those that have more than an order, and what could not be read and could matter."""
        if not (self._lengths or self._choices or self._ways or self._unequal or self._unread):
            return
        options = [edge for option in chain(*self._choices, *self._ways) for edge in option]
        pairs = [(edge.earlier, edge.later) for edge in (*self.order.edges, *options)]
        pairs += ((point, point) for point in self._placed)
        part = ranks([*pairs, *((later, earlier) for earlier, later in pairs)])
        networks: dict[int, Network] = defaultdict(Network)
        for length in self._lengths:
            networks[part[length.earlier]].lengths.append(length)
        for choice in self._choices:
            networks[part[choice[0][0].earlier]].choices.append(choice)
        for ways in self._ways:
            networks[part[ways[0][0].earlier]].scales.append(ways)
        for edges in self._unequal:
            networks[part[edges[0].earlier]].unequal.append(edges)
        for edge in self.order.edges:
            if part[edge.earlier] in networks:
                networks[part[edge.earlier]].edges.append(edge)
        for bound in self.order.bounds:
            if part[bound.point] in networks:
                networks[part[bound.point]].bounds.append(bound)
        yield from networks.values()
        yield from self._doubts(part)

    def _doubts(self, part: Mapping[int, int]) -> Iterator[Doubt]:
        """What has nothing to be compared with can hide no error."""
        positions = Counter(part[point] for point in self._placed)
        lengths = Counter(part[length.earlier] for length in self._lengths)
        lengths.update(part[each.point] for each in self._unread if _is_duration(each.claim))
        for point, claim, why in self._unread:
            if positions[part[point]] > 1 or (_is_duration(claim) and lengths[part[point]] > 1):
                yield Doubt(claim.check, claim.row["focus"], why)

    def _ends(self, claim: Claim) -> tuple[int, int]:
        graph, node = claim.graph, claim.row["focus"]
        return self.order.point(graph, node, "beginning"), self.order.point(graph, node, "end")

    def _position(self, claim: Claim) -> None:
        node, (point, _) = self._described(claim), self._ends(claim)
        self._placed.append(point)
        number, system = node.number("numericPosition"), node.values.get("hasTRS")
        if not node.is_sound:
            return
        if number is not None and system is not None:
            stated = claim._replace(support=node.support("hasTRS", "numericPosition"))
            self._number(point, number, system, stated)
        elif "numericPosition" in node.values:
            self._skip(point, claim, "has a time:numericPosition that needs a time:hasTRS")
        elif "nominalPosition" in node.values:
            why = "has a time:nominalPosition, and names have no known order. Add a number"
            self._skip(point, claim, why)
        if found := self._period(node, point, claim):
            self.order.place(point, found[0].span, *found[1:])

    def _number(self, point: int, number: Fraction, system: Hashable, claim: Claim) -> None:
        if system in _ZERO_AND_UNIT:
            zero, unit = _ZERO_AND_UNIT[system]
            is_day = system == JULIAN_DAY and number.denominator == 1
            time = zero + number * unit
            # Beside a finer timestamp, whole seconds are that timestamp cut short.
            is_cut = number.denominator == 1 and time < self._stamps.get(point, time) < time + 1
            size = DAY if is_day else int(is_cut)
            self.order.place(point, Span(time, time + size, size > 0, 0), claim)
            return
        if system == GEOLOGIC:
            self.order.place(point, _age(number), claim)
        mark = self.order.point(claim.graph, Literal(f"{system} {number}"), "mark")
        self._scales[claim.graph, system][number] = mark
        self.order.edges += [Edge(point, mark, False, claim), Edge(mark, point, False, claim)]

    def _scale(self, system: Hashable, marks: Sequence[int]) -> None:
        way = ONE_WAY if system == GEOLOGIC else EITHER_WAY
        backwards = [Edge(a, b, True, None, way) for a, b in pairwise(reversed(marks))]
        if system == GEOLOGIC:
            self.order.edges += backwards
        elif backwards:
            forwards = [Edge(a, b, True, None, way) for a, b in pairwise(marks)]
            self._ways.append([forwards, backwards])

    def _period(
        self, node: Description, point: int, claim: Claim
    ) -> tuple[gregorian.Period, Claim, Hashable] | None:
        if not (node.is_sound and node.support(*gregorian.PARTS)):
            return None
        if not gregorian.is_gregorian(node):
            self._skip(point, claim, "is described in a calendar other than the Gregorian")
            return None
        period = gregorian.period(node)
        if period is None or not period.is_whole:
            why = "has a description that names no one period. Give every part from the year down"
            self._skip(point, claim, why)
        stated = claim._replace(support=node.support(*gregorian.PARTS, "unitType", "timeZone"))
        return (period, stated, node.values.get("timeZone", NO_ZONE)) if period else None

    def _extent(self, claim: Claim) -> None:
        """An interval that is one element of the calendar."""
        (beginning, end), value = self._ends(claim), claim.row["value"]
        self._placed.append(beginning)
        if isinstance(value, Literal):
            if (time := span(value.value)) and not time.is_open:
                self.order.place(beginning, time, claim)
                self.order.place(end, time._replace(last=time.first + _longest(time)), claim)
        elif found := self._period(self._described(claim), beginning, claim):
            (whole, is_element, _), stated, zone = found
            if not whole.is_open:
                whole = whole._replace(last=whole.first + 1)
            closed = whole._replace(is_open=False)
            at_first, at_last = closed._replace(last=whole.first), closed._replace(first=whole.last)
            self.order.place(beginning, at_first if is_element else whole, stated, zone)
            self.order.place(end, at_last if is_element else closed, stated, zone)

    def _duration(self, claim: Claim) -> None:
        ends, value = self._ends(claim), claim.row["value"]
        if isinstance(value, Literal):
            if amounts := duration(value.value):
                self._lengths.append(Length(*ends, *amounts, claim))
            elif value.datatype in _DURATIONS and _NUMBER.fullmatch(value.value):
                self._stored_as_number(claim, float(value.value))
            return
        if value in UNITS:
            self._lengths.append(Length(*ends, *UNITS[value], claim))
        if not (node := self._described(claim)).is_sound:
            return
        if node.support(*AMOUNTS):
            total = _size(node)
            self._measure(claim, Fraction(1) if total else None, total, node.support(*AMOUNTS))
        if "numericDuration" in node.values:
            unit, support = node.values.get("unitType"), node.support("numericDuration", "unitType")
            size = unit if isinstance(unit, tuple) else None
            if size is None and unit is not None:
                own = self._descriptions.of(claim.graph, cast(Term, unit))
                size, support = _size(own), support + own.support(*AMOUNTS)
            count = node.number("numericDuration")
            self._measure(claim, count, size if gregorian.is_gregorian(node) else None, support)

    def _stored_as_number(self, claim: Claim, number: float) -> None:
        """A store may hold P1M2D as 1 and -PT1S as -0.9, so only the sign can be trusted."""
        if number:
            self._signed(claim, number, _LOST)
        else:
            self.problems.append(Doubt(claim.check, claim.row["focus"], _LOST))

    def _measure(
        self,
        claim: Claim,
        count: Fraction | None,
        size: tuple[Seconds, Seconds] | None,
        support: tuple[Claim, ...],
    ) -> None:
        ends, claim = self._ends(claim), claim._replace(support=support)
        if count is not None and size is not None:
            self._lengths.append(Length(*ends, count * size[0], count * size[1], claim))
        else:
            why = "has a duration in an unknown unit or calendar. Give the unit its time:seconds"
            self._signed(claim, count, why)

    def _signed(self, claim: Claim, count: Fraction | float | None, why: str) -> None:
        """A duration of which at most the sign is known."""
        ends = self._ends(claim)
        if count is not None and count <= 0:
            self._lengths.append(Length(*ends, 0, -1 if count else 0, claim))
        else:
            self._skip(ends[0], claim, why)
            if count:
                self.order.edges.append(Edge(*ends, True, claim))

    def _either(self, claims: Sequence[Claim]) -> None:
        choices = [
            (claim, self.order.read(claim, claim.check.header["either"]))
            for claim in claims
            if "either" in claim.check.header
        ]
        stated = {edge[:2] for edge in self.order.edges if edge.strict} if choices else set()
        for claim, options in choices:
            edges = [edge._replace(by=EITHER) for edge in options]
            if any(edge[:2] in stated for edge in edges):
                continue
            if "implies" in claim.check.header:
                self._unequal.append(edges)
            else:
                self._choices.append([[edge] for edge in edges])

    def _described(self, claim: Claim) -> Description:
        return self._descriptions.of(claim.graph, claim.row["value"])

    def _skip(self, point: int, claim: Claim, why: str) -> None:
        self._unread.append(_Unread(point, claim, why))


def _age(millions: Fraction) -> Span:
    """Millions of years before 1950. An age is rounded, so it is placed only roughly."""
    slack = 1 if millions.denominator == 1 else abs(millions) / 2
    present, million = day_number(1950, 1, 1) * DAY, 365_250_000 * DAY
    first, last = (present - (millions + side * slack) * million for side in (1, -1))
    return Span(first, last, False, 0)


def _is_duration(claim: Claim) -> bool:
    return claim.check.header.get("role") == "duration"


def _size(node: Description) -> tuple[Seconds, Seconds] | None:
    """The months and the seconds that a description adds up to."""
    counts = {part: node.number(part) for part in AMOUNTS if part in node.values}
    known = {part: count for part, count in counts.items() if count is not None}
    if not (known and known == counts and node.is_sound and gregorian.is_gregorian(node)):
        return None
    months, seconds = (sum(n * AMOUNTS[part][k] for part, n in known.items()) for k in (0, 1))
    return months, seconds


def _longest(time: Span) -> int:
    """The longest element of the calendar that begins then: time:xsdDateTime may mean any."""
    day, seconds = divmod(time.first + (time.offset or 0), DAY)
    _, month, date = calendar_date(int(day))
    if seconds == 0 and date == 1:
        return (months_later(int(day), 12 if month == 1 else 1) - int(day)) * DAY
    return next((size for size in (DAY, 3600, 60) if seconds % size == 0), 1)
