"""Reads the valid and the transaction time of a version."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pyoxigraph import Literal

from semantica_conformance.checks.history.statements import Said, Statements
from semantica_conformance.checks.history.times import Time, distance, is_temporal, time_of
from semantica_conformance.rdf.terms import Term

OWN_BOUNDS = ("valid-from", "valid-until", "recorded-at", "superseded-at")
"""The queries whose terms say nothing but a version's period."""


class Period(NamedTuple):
    """A start or end that is None is open."""

    start: Time | None
    end: Time | None


@dataclass
class Unreadable(Exception):
    message: str
    said: Sequence[Said]
    """The last gives the message its `{value}`."""
    is_error: bool = False


@dataclass(eq=False, slots=True)
class Version:
    node: Term
    valid: Period | None = None
    transaction: Period | None = None
    said: list[Said] = field(default_factory=list)
    unreadable: Unreadable | None = None
    untimed_event: Said | None = None
    """A generation or invalidation that leaves its transaction time unknown."""

    @property
    def is_dated(self) -> bool:
        return bool(self.valid or self.transaction or self.unreadable)


class Periods:
    def __init__(
        self, statements: Statements, dated: Container[Term | None], home: Term | None
    ) -> None:
        """Of the `dated` graphs, only `home` is read if it is given: each has its own time."""
        self._statements, self._dated, self._home = statements, dated, home

    def versions(self, node: Term) -> list[Version]:
        """One for each interval of the node. It takes from its graph the time that it lacks."""
        found = []
        intervals = {said.value: said for said in self._said("interval", node)}
        for interval in intervals.values() or [None]:
            found.append(version := Version(node))
            try:
                version.valid = self._valid(node, interval, version.said)
                version.transaction = self._transaction(version)
            except Unreadable as problem:
                version.unreadable = problem.with_traceback(None)
        if self._home is None:
            return found
        graphs = Periods(self._statements, self._dated, None).versions(self._home)
        return [
            Version(
                node,
                own.valid or graph.valid,
                own.transaction or graph.transaction,
                own.said + graph.said,
                own.unreadable or graph.unreadable,
                own.untimed_event if own.transaction else graph.untimed_event,
            )
            for own in found
            for graph in (graphs[:1] if own.valid else graphs)
        ]

    def _said(self, query: str, node: Term) -> list[Said]:
        found = self._statements[query].get(node, [])
        if self._home is None:
            return found
        return [said for said in found if said.graph == self._home or said.graph not in self._dated]

    def _valid(self, node: Term, interval: Said | None, shown: list[Said]) -> Period | None:
        starts = self._said("valid-from", node) + self._said("beginning", node)
        ends = self._said("valid-until", node) + self._said("end", node)
        if interval:
            shown.append(interval)
            starts += self._said("beginning", interval.value)
            ends += self._said("end", interval.value)
            if not (starts or ends):
                raise Unreadable("The time of {focus}, {value}, has no start and no end.", shown)
        if not (starts or ends):
            return None
        period = Period(self._bound(starts, "start", shown), self._bound(ends, "end", shown))
        owner = interval.value if interval else node
        for side, query, bound in zip(("start", "end"), ("beginning", "end"), period, strict=True):
            implied = self._said(f"implied-{side}", owner)
            # What an interval implies may differ from what the version states beside it.
            if implied and not (self._said(query, owner) if interval else bound):
                message = f"The {side} of {{focus}} is not open, but is only implied. State it."
                raise Unreadable(message, [*shown, implied[0]])
        return period

    def _transaction(self, version: Version) -> Period | None:
        node, shown, bounds = version.node, version.said, []
        for side, own, standard, event in (
            ("start", "recorded-at", "generated-at", "generation"),
            ("end", "superseded-at", "invalidated-at", "invalidation"),
        ):
            stated = self._said(own, node)
            if not stated and (timed := self._said(standard, node)):
                # The user may have mapped PROV's terms to valid time.
                taken = {said.witness for said in shown}
                stated = [said for said in timed if said.witness not in taken]
            elif not stated and (events := self._said(event, node)):
                version.untimed_event = events[0]
            bounds.append(self._bound(stated, f"transaction {side}", shown))
        return Period(*bounds) if any(bounds) else None

    def _bound(self, stated: Sequence[Said], side: str, shown: list[Said]) -> Time | None:
        if not stated:
            return None
        first, *others = [self._time(said, side, shown) for said in stated]
        for other in others:
            if other[:2] != first[:2]:
                is_error = distance(other, first._replace(length=0)) > 0
                doubt = "" if is_error else ", which are one only in some time zone"
                raise Unreadable(f"{{focus}} has more than one {side}{doubt}.", shown, is_error)
        return min(first, *others) if others else first

    def _time(self, said: Said, side: str, shown: list[Said]) -> Time:
        shown.append(said)
        if isinstance(value := said.value, Literal):
            if time := time_of(value):
                return time
            is_error = is_temporal(value.datatype)
            fault = "is ill-typed" if is_error else "cannot be read as a time"
            raise Unreadable(f"The {side} of {{focus}}, {{value}}, {fault}.", shown, is_error)
        positions = [p for p in self._said("position", value) if isinstance(p.value, Literal)]
        if not positions:
            raise Unreadable(
                f"The {side} of {{focus}}, {{value}}, has no date or timestamp.", shown
            )
        # An instant may have a date as well as a timestamp.
        times = [self._time(position, side, shown) for position in positions]
        finest = min(times, key=lambda time: (time.length, not time.zoned))
        if any(distance(finest, time) for time in times) or any(
            time.length == finest.length and time.zoned == finest.zoned and time[0] != finest[0]
            for time in times
        ):
            raise Unreadable(f"{{focus}} has more than one {side}.", shown, is_error=True)
        return finest
