"""Graph search over the order that SELECTs report: cycles, and paths that timestamps deny.

A query's `implies` header says what each row means, as in `source.generation < focus.generation`.
A name with no point after it is a variable that holds a time.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import chain, groupby
from typing import NamedTuple, cast

from pyoxigraph import Literal, Triple

from semantica_conformance.checks.catalogue import Check
from semantica_conformance.rdf.instants import Instant, instant
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.reasoning.asking import Answer

_IMPLICATION = re.compile(r"(\w+)(?:\.(\w+))? (<=|<|=) (\w+)(?:\.(\w+))?")
_WIDEST_ZONE = 14 * 3600


class Claim(NamedTuple):
    """One row of one check."""

    check: Check
    answer: Answer
    row: Row
    graph: Term | None

    def statements(self) -> Iterable[Triple]:
        return self.answer.witness(self.row).values()


class Edge(NamedTuple):
    earlier: int
    later: int
    strict: bool
    claim: Claim


class Bound(NamedTuple):
    point: int
    time: Instant
    claim: Claim


class Order:
    def __init__(self, claims: Iterable[Claim], find: Callable[[Term | None, Term], Term]) -> None:
        self._points: dict[tuple[Term | None, Term, str], int] = {}
        self._find = find
        self._edges: list[Edge] = []
        self._lower: list[Bound] = []
        self._upper: list[Bound] = []
        implications: dict[Check, list[tuple[str, ...]]] = {}
        for claim in claims:
            if claim.check not in implications:
                implications[claim.check] = _IMPLICATION.findall(claim.check.header["implies"])
            for implication in implications[claim.check]:
                self._add(claim, *implication)

    def _add(self, claim: Claim, left: str, at: str, relation: str, right: str, then: str) -> None:
        one, other = claim.row.get(left), claim.row.get(right)
        if one is None or other is None:
            return
        if at and then:
            earlier, later = self._point(claim, one, at), self._point(claim, other, then)
            self._edges.append(Edge(earlier, later, relation == "<", claim))
            if relation == "=":
                self._edges.append(Edge(later, earlier, False, claim))
        elif time := instant(cast(Literal, other if at else one).value):
            point = self._point(claim, one if at else other, at or then)
            (self._upper if at else self._lower).append(Bound(point, time, claim))

    def _point(self, claim: Claim, term: Term, name: str) -> int:
        key = (claim.graph, self._find(claim.graph, term), name)
        return self._points.setdefault(key, len(self._points))

    def strict_cycles(
        self, matters: Callable[[Edge], bool]
    ) -> Iterator[tuple[list[Claim], list[Claim]]]:
        """For each knot of points that all precede each other, a shortest cycle through one of
        its strict edges, preferring an edge that matters, and then the whole knot."""
        if not any(edge.strict for edge in self._edges):
            return
        import rustworkx

        graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
        graph.extend_from_edge_list([(edge.earlier, edge.later) for edge in self._edges])
        components = rustworkx.strongly_connected_components(graph)
        knot_of = {point: n for n, points in enumerate(components) for point in points}
        knots: dict[int, list[Edge]] = defaultdict(list)
        for edge in self._edges:
            if knot_of[edge.earlier] == knot_of[edge.later]:
                knots[knot_of[edge.earlier]].append(edge)
        for edges in knots.values():
            if strict := [edge for edge in edges if edge.strict]:
                closing = min(
                    strict, key=lambda edge: (not matters(edge), str(edge.claim.row.get("focus")))
                )
                back = _shortest_path(_by_origin(edges), closing.later, closing.earlier)
                cycle = (closing, *reversed(back))
                yield [edge.claim for edge in cycle], [edge.claim for edge in edges]

    def paths_against_time(self) -> Iterator[list[Claim]]:
        """Paths from a point to one that must not be earlier, but whose timestamp is."""
        if not (self._lower and self._upper):
            return
        successors = _by_origin(self._edges)

        # A time with no zone could be in any zone, but is on the same clock as others like it.
        def in_any_zone(bounds: list[Bound], slack: int) -> list[tuple[int | Fraction, Bound]]:
            return [(b.time.seconds + (0 if b.time.zoned else slack), b) for b in bounds]

        def on_one_clock(bounds: list[Bound]) -> list[tuple[int | Fraction, Bound]]:
            return [(b.time.seconds, b) for b in bounds if not b.time.zoned]

        lower, upper = self._lower, self._upper
        yield from _overruns(
            successors, in_any_zone(lower, -_WIDEST_ZONE), in_any_zone(upper, _WIDEST_ZONE)
        )
        yield from _overruns(successors, on_one_clock(lower), on_one_clock(upper))


def _by_origin(edges: Iterable[Edge]) -> Mapping[int, list[Edge]]:
    successors: dict[int, list[Edge]] = defaultdict(list)
    for edge in edges:
        successors[edge.earlier].append(edge)
    return successors


def _shortest_path(successors: Mapping[int, list[Edge]], start: int, goal: int) -> list[Edge]:
    arrived: dict[int, Edge | None] = {start: None}
    frontier = deque([start])
    while goal not in arrived:
        for edge in successors[frontier.popleft()]:
            if edge.later not in arrived:
                arrived[edge.later] = edge
                frontier.append(edge.later)
    path = []
    while (step := arrived[goal]) is not None:
        path.append(step)
        goal = step.earlier
    return path[::-1]


class _Trail(NamedTuple):
    claim: Claim
    before: "_Trail | None"

    def claims(self) -> list[Claim]:
        found, trail = [], cast("_Trail | None", self)
        while trail is not None:
            found.append(trail.claim)
            trail = trail.before
        return found[::-1]


def _overruns(
    successors: Mapping[int, list[Edge]],
    lower: list[tuple[int | Fraction, Bound]],
    upper: list[tuple[int | Fraction, Bound]],
) -> Iterator[list[Claim]]:
    """Carry each lower bound forward, the latest first, so that no point is visited often."""
    limits = {bound.point: (time, bound) for time, bound in sorted(upper, key=lambda b: -b[0])}
    best: dict[int, tuple[int | Fraction, bool]] = {}
    # Equal bounds set out together, so that the shortest path wins in any order of rows.
    for time, equal in groupby(sorted(lower, key=lambda b: -b[0]), key=lambda b: b[0]):
        frontier = deque((bound.point, False, _Trail(bound.claim, None)) for _, bound in equal)
        while frontier:
            point, strict, trail = frontier.popleft()
            if point in best and best[point] >= (time, strict):
                continue
            if point in limits and (time, strict) > (limits[point][0], False):
                yield [*trail.claims(), limits[point][1].claim]
                continue
            best[point] = (time, strict)
            frontier.extend(
                (edge.later, strict or edge.strict, _Trail(edge.claim, trail))
                for edge in successors.get(point, ())
            )


def statements_of(claims: Iterable[Claim]) -> tuple[Triple, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(claim.statements() for claim in claims)))
