"""Decides a network that has more than an order: durations, scales, and either-or relations."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from math import ceil, floor, lcm
from random import Random
from typing import NamedTuple

from semantica_conformance.checks.ordering import (
    UTC,
    Bound,
    Cause,
    Claim,
    Edge,
    knots,
    ranks,
    readings,
    shortest_path,
)
from semantica_conformance.checks.time.schedule import ORIGIN, Choice, Gap, Option, Schedule
from semantica_conformance.rdf.instants import (
    DAY,
    Seconds,
    Span,
    calendar_date,
    day_number,
    months_later,
)

SPARE_STEPS = 2_000_000
"""What all networks may take between them, beyond the steps that their size allows."""
_STEPS_FOR_EACH = 100
_MONTHS_IN_CYCLE = 4800


class Length(NamedTuple):
    """`later` is `earlier` plus the months, and then the seconds."""

    earlier: int
    later: int
    months: Seconds
    seconds: Seconds
    claim: Claim

    def limits(self) -> tuple[Seconds, Seconds]:
        """Wherever in the calendar it begins. A part of a month may be any part."""
        least, most = _days_in(floor(self.months))[0], _days_in(ceil(self.months))[1]
        return least * DAY + self.seconds, most * DAY + self.seconds

    def after(self, beginning: Span) -> Seconds:
        """The earliest end, by the calendar of the beginning's zone."""
        day = (beginning.first + (beginning.offset or 0)) // DAY
        return beginning.first + (months_later(day, floor(self.months)) - day) * DAY + self.seconds


class Conflict(NamedTuple):
    causes: list[Cause]
    is_tie: bool
    """Whether all would fit if strict orders allowed equality."""
    notes: tuple[str, ...] = ()


@dataclass
class Budget:
    spare: int


@dataclass
class Network:
    """Points that are linked to each other."""

    edges: list[Edge] = field(default_factory=list)
    bounds: list[Bound] = field(default_factory=list)
    lengths: list[Length] = field(default_factory=list)
    choices: list[list[list[Edge]]] = field(default_factory=list)
    """For each choice its options, of which one must hold in full."""
    scales: list[list[list[Edge]]] = field(default_factory=list)
    """Choices between the two ways in which a reference system may run."""
    unequal: list[list[Edge]] = field(default_factory=list)
    """Choices among strict orders, where the edges already allow nothing else but equality."""

    def conflicts(self, budget: Budget) -> Iterator[Conflict]:
        """Raises `Undecided` if the steps run out."""
        if not self.scales:
            yield from self._searched(budget)
            return
        # Added to a schedule step by step, a long scale would move every later point each time.
        *others, longest = sorted(self.scales, key=lambda ways: len(ways[0]))
        rest = replace(self, choices=self.choices + others, scales=[])
        against: list[Conflict] = []
        either_way: dict[frozenset[int], Conflict] = {}
        for way in longest:
            own = set(map(id, way))
            found = rest._along(way, budget)
            on_scale = [each for each in found if not own.isdisjoint(map(id, each.causes))]
            against += on_scale[:1]
            for each in found:
                if own.isdisjoint(map(id, each.causes)):
                    either_way[frozenset(map(id, each.causes))] = each
            if not on_scale:
                break
        yield from either_way.values()
        if len(against) == len(longest):
            yield Conflict([cause for each in against for cause in each.causes], is_tie=False)

    def _along(self, way: list[Edge], budget: Budget) -> list[Conflict]:
        edges, own = self.edges + way, set(map(id, way))
        for knot in knots(edges).values():
            if step := next((edge for edge in knot if id(edge) in own), None):
                back = shortest_path(knot, step.later, step.earlier)
                return [Conflict([step, *back], is_tie=False)]
        return list(replace(self, edges=edges)._searched(budget))

    def _searched(self, budget: Budget) -> Iterator[Conflict]:
        size = len(self.edges) + len(self.bounds) + len(self.lengths)
        size += sum(len(option) for choice in self.choices for option in choice)
        steps = budget.spare + _STEPS_FOR_EACH * size
        for clock, bounds in readings(self.bounds):
            attempt = _Attempt(self, clock, bounds, steps)
            try:
                yield from attempt.conflicts()
            finally:
                steps = attempt.schedule.steps
                budget.spare = max(0, min(budget.spare, steps))

    @cached_property
    def rank(self) -> dict[int, int]:
        return ranks((edge.earlier, edge.later) for edge in self.edges)

    def calendars(self, length: Length) -> set[tuple[Hashable, int]]:
        """The clocks on which its months may be counted: the beginning's, the end's, or any."""
        known = self._calendars
        found = known.get(self.rank[length.earlier]) or known.get(self.rank[length.later])
        found = found or known.get(None, {(UTC, 0)})
        return {each for each in found if each[0] is UTC} or found

    @cached_property
    def _calendars(self) -> dict[int | None, set[tuple[Hashable, int]]]:
        found: dict[int | None, set[tuple[Hashable, int]]] = {}
        for bound in self.bounds:
            for key in (self.rank.get(bound.point), None):
                found.setdefault(key, set()).add((bound.clock, bound.span.offset or 0))
        return found


class _Attempt:
    """A network, with its times as one clock shows them."""

    def __init__(
        self, network: Network, clock: Hashable, bounds: Sequence[Bound], steps: int
    ) -> None:
        self._network, self._clock, self._bounds = network, clock, bounds
        values = [value for bound in bounds for value in bound.span[:2]]
        values += (value for length in network.lengths for value in length.limits())
        # In whole numbers, "strictly later" is a gap of 1, and no cycle has enough to add up.
        self._grain = 2 * (len(network.rank) + len(bounds) + 2)
        self._second = self._grain * lcm(*(value.denominator for value in values))
        far = 2 * ceil(sum(max(value, -value) for value in values)) + DAY
        self.schedule = Schedule(-far * self._second, steps)

    def conflicts(self) -> Iterator[Conflict]:
        network, schedule = self._network, self.schedule
        refuted: set[int] = set()
        for gaps in self._facts():
            if cycle := schedule.require(gaps):
                refuted.add(id(gaps[0].cause))
                yield _conflict(cycle, is_tie=sum(gap.least for gap in cycle) < self._grain)
        wanted = [list(map(_gap, edges)) for edges in network.unequal]
        tied = set()
        for n, reasons in schedule.ties(wanted):
            tied.add(n)
            yield _conflict(reasons, is_tie=True)
        choices: list[Choice] = [partial(self._either, choice) for choice in network.choices]
        Random(0).shuffle(choices)  # taken from one end, a chain would move whole at each step
        for length in sorted(network.lengths, key=lambda length: network.rank[length.earlier]):
            if length.months and length.months.denominator == 1 and id(length) not in refuted:
                calendars = network.calendars(length)
                if all(clock == self._clock for clock, _ in calendars):
                    offsets = sorted(offset for _, offset in calendars)
                    choices.append(partial(self._in_some_zone, length, offsets))
        for reasons in schedule.choose(choices, [w for n, w in enumerate(wanted) if n not in tied]):
            yield _conflict(reasons, is_tie=False)

    def _facts(self) -> Iterator[list[Gap]]:
        """In the order of time, so that adding one seldom moves many points."""
        for bound in self._bounds:
            first, last, is_open, _ = bound.span
            yield self._between(ORIGIN, bound.point, first, last, bound, is_open=is_open)
        rank = self._network.rank
        facts = [[_gap(edge)] for edge in self._network.edges]
        facts += (self._between(n.earlier, n.later, *n.limits(), n) for n in self._network.lengths)

        def turn(gaps: list[Gap]) -> tuple[int, bool, bool]:
            earlier, later = rank[gaps[0].earlier], rank[gaps[0].later]
            return later, len(gaps) > 1, earlier == later

        yield from sorted(facts, key=turn)

    def _between(
        self,
        earlier: int,
        later: int,
        least: Seconds,
        most: Seconds,
        cause: Cause,
        *,
        is_open: bool = False,
    ) -> list[Gap]:
        return [
            Gap(earlier, later, int(least * self._second), cause),
            Gap(later, earlier, is_open - int(most * self._second), cause),
        ]

    def _either(self, choice: list[list[Edge]]) -> list[Option]:
        times = self.schedule.times

        def strain(edges: list[Edge]) -> int:
            return sum(times[edge.earlier] >= times[edge.later] for edge in edges)

        return [Option(list(map(_gap, edges))) for edges in sorted(choice, key=strain)]

    def _in_some_zone(self, length: Length, offsets: Sequence[int]) -> list[Option]:
        return [Option([], partial(self._in_the_calendar, length, offset)) for offset in offsets]

    def _in_the_calendar(self, length: Length, offset: int) -> list[Option]:
        """It begins on the earliest days that are left, which fixes its length, or on others."""
        begins = length.earlier
        today = (self.schedule.times[begins] // self._second + offset) // DAY
        day = calendar_date(today)[2]
        first, count = (today - day + 1, 28) if day <= 28 else (today, 1)
        seconds = (months_later(first, int(length.months)) - first) * DAY + length.seconds
        opens, closes = first * DAY - offset, (first + count) * DAY - offset
        within = self._between(ORIGIN, begins, opens, closes, length, is_open=True)
        again = partial(self._in_the_calendar, length, offset)
        return [
            Option([*within, *self._between(begins, length.later, seconds, seconds, length)]),
            Option([Gap(ORIGIN, begins, closes * self._second, length)], again),
            Option([Gap(begins, ORIGIN, 1 - opens * self._second, length)], again),
        ]


def _gap(edge: Edge) -> Gap:
    return Gap(edge.earlier, edge.later, edge.strict, edge)


def _conflict(gaps: Sequence[Gap], *, is_tie: bool) -> Conflict:
    return Conflict([gap.cause for gap in gaps if gap.cause], is_tie)


@cache
def _days_in(months: int) -> tuple[int, int]:
    """The fewest and the most days that so many months have."""
    if not months:
        return 0, 0
    cycles, rest = divmod(months, _MONTHS_IN_CYCLE)
    firsts = _first_days()
    days = [firsts[n + rest] - firsts[n] for n in range(_MONTHS_IN_CYCLE)]
    whole = cycles * (firsts[_MONTHS_IN_CYCLE] - firsts[0])
    return whole + min(days), whole + max(days)


@cache
def _first_days() -> list[int]:
    return [day_number(n // 12, n % 12 + 1, 1) for n in range(2 * _MONTHS_IN_CYCLE)]
