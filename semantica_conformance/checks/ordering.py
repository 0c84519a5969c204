"""Graph search over the order that SELECTs report: cycles, and paths that timestamps deny.

A query's `implies` header says what each row means, as in `source.generation < focus.generation`.
A name with no point after it is a variable that holds a time, as in `focus.end = time`. What
follows in brackets is the constraint that says so.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple, Protocol, TypeVar

from pyoxigraph import Literal, Triple

from semantica_conformance.checks.catalogue import Check
from semantica_conformance.rdf.instants import Seconds, Span, span
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.reasoning.asking import Answer

_IMPLICATION = re.compile(r"(\w+)\.(\w+) (<=|<|=) (\w+)(?:\.(\w+))?(?: \(([^)]+)\))?")
WIDEST_ZONE = 14 * 3600
_MOST_REPEATED = 20
UTC, NO_ZONE = "UTC", "no zone"

Find = Callable[[Term | None, Term], Term]


class Implication(NamedTuple):
    """`left.at relation right.then (by)`"""

    left: str
    at: str
    relation: str
    right: str
    then: str
    by: str


class Claim(NamedTuple):
    """One row of one check."""

    check: Check
    answer: Answer
    row: Row
    graph: Term | None
    support: tuple["Claim", ...] = ()
    """Other rows that were read with it."""

    def statements(self) -> Iterator[Triple]:
        yield from self.answer.witness(self.row).values()
        if self.support:
            yield from statements_of(self.support)


class Edge(NamedTuple):
    earlier: int
    later: int
    strict: bool
    claim: Claim | None
    """None where it goes without saying."""
    by: str = ""


class Bound(NamedTuple):
    point: int
    span: Span
    claim: Claim
    clock: Hashable
    """`UTC`, or what stands for the zone that is not known."""


class Overrun(NamedTuple):
    """A path from a point to one that must not be earlier, but whose timestamp is."""

    start: Bound
    edges: list[Edge]
    finish: Bound
    is_cut: bool
    """Whether edges are left out, which an earlier overrun has."""

    @property
    def notes(self) -> tuple[str, ...]:
        return ("Another finding shows the rest of this chain.",) * self.is_cut


class Order:
    def __init__(self, claims: Iterable[Claim], find: Find | None = None) -> None:
        self.points: dict[tuple[Term | None, Term, str], int] = {}
        self.edges: list[Edge] = []
        self.bounds: list[Bound] = []
        self._find = find
        for claim in claims:
            self.edges += self.read(claim, claim.check.header.get("implies", ""))

    def read(self, claim: Claim, implications: str) -> list[Edge]:
        """The edges that a row implies. The times that it gives are noted."""
        edges, row, graph, point = [], claim.row, claim.graph, self.point
        for left, at, relation, right, then, by in implications_in(implications):
            one, other = row.get(left), row.get(right)
            if one is None or other is None:
                continue
            if then:
                earlier, later = point(graph, one, at), point(graph, other, then)
                edges.append(Edge(earlier, later, relation == "<", claim, by))
                if relation == "=":
                    edges.append(Edge(later, earlier, False, claim, by))
            elif type(other) is Literal and (time := span(other.value)):
                self.place(point(graph, one, at), time, claim)
        return edges

    def point(self, graph: Term | None, term: Term, name: str) -> int:
        key = (graph, self._find(graph, term) if self._find else term, name)
        return self.points.setdefault(key, len(self.points))

    def place(self, point: int, time: Span, claim: Claim, zone: Hashable = NO_ZONE) -> None:
        self.bounds.append(Bound(point, time, claim, zone if time.offset is None else UTC))

    def assume(self, first: str, last: str, by: str = "") -> None:
        """Whatever has both of these points has them in this order."""
        for (graph, term, name), later in self.points.items():
            if name == last and (earlier := self.points.get((graph, term, first))) is not None:
                self.edges.append(Edge(earlier, later, False, None, by))

    @cached_property
    def names(self) -> list[tuple[Term | None, Term, str]]:
        """The graph, node and name of each point, once all are there."""
        return list(self.points)

    def strict_cycles(
        self, matters: Callable[[Edge], bool]
    ) -> Iterator[tuple[list[Edge], list[Edge]]]:
        """For each knot of points that all precede each other, a shortest cycle through one of
        its strict edges, preferring an edge that matters, and then the whole knot."""
        if not any(edge.strict for edge in self.edges):
            return

        def preference(edge: Edge) -> tuple[bool, str]:
            return not matters(edge), str(edge.claim and edge.claim.row.get("focus"))

        for edges in knots(self.edges).values():
            if strict := [edge for edge in edges if edge.strict]:
                closing = min(strict, key=preference)
                back = shortest_path(edges, closing.later, closing.earlier)
                yield [closing, *reversed(back)], edges

    def overruns(self) -> Iterator[Overrun]:
        successors: list[list[Edge]] = [[] for _ in self.points]
        for edge in self.edges if self.bounds else ():
            successors[edge.earlier].append(edge)
        for _, bounds in readings(self.bounds):
            yield from _overruns(successors, bounds)


def readings(bounds: Sequence[Bound]) -> Iterator[tuple[Hashable, Sequence[Bound]]]:
    """The clocks on which times can be compared, each with the times as it shows them.

    A time with no zone could be in any zone, but is on the same clock as others like it.
    """
    clocks: dict[Hashable, list[Bound]] = defaultdict(list)
    for bound in bounds:
        clocks[bound.clock].append(bound)
    if UTC in clocks or len(clocks) != 1 or len(bounds) == 1:
        yield UTC, [bound if bound.clock is UTC else _in_any_zone(bound) for bound in bounds]
    yield from ((c, its) for c, its in clocks.items() if c is not UTC and len(its) > 1)


def _in_any_zone(bound: Bound) -> Bound:
    first, last, is_open, _ = bound.span
    return bound._replace(span=Span(first - WIDEST_ZONE, last + WIDEST_ZONE, is_open, None))


@cache
def implications_in(header: str) -> list[Implication]:
    return [Implication(*each) for each in _IMPLICATION.findall(header)]


class Arrow(Protocol):
    @property
    def earlier(self) -> int: ...

    @property
    def later(self) -> int: ...


A = TypeVar("A", bound=Arrow)


def ranks(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    """A number for each point, which rises along the pairs and is shared within a knot."""
    import rustworkx

    index: dict[int, int] = {}
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    number = index.setdefault
    graph.extend_from_edge_list([(number(a, len(index)), number(b, len(index))) for a, b in pairs])
    # They come last first. Only speed depends on that.
    components, points = rustworkx.strongly_connected_components(graph), list(index)
    return {points[n]: -rank for rank, members in enumerate(components) for n in members}


def knots(arrows: Sequence[A]) -> dict[int, list[A]]:
    """The arrows within each set of points that all lead to each other."""
    knot_of = ranks((arrow.earlier, arrow.later) for arrow in arrows)
    found: dict[int, list[A]] = defaultdict(list)
    for arrow in arrows:
        if knot_of[arrow.earlier] == knot_of[arrow.later]:
            found[knot_of[arrow.earlier]].append(arrow)
    return found


def shortest_path(arrows: Sequence[A], start: int, goal: int) -> list[A]:
    """There must be one. rustworkx's own would keep a whole path for every point on the way."""
    import rustworkx

    index = {start: 0}
    number = index.setdefault
    by_ends = {(number(a.earlier, len(index)), number(a.later, len(index))): a for a in arrows}
    graph: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(len(index)))
    graph.add_edges_from_no_data(list(by_ends))
    came_from: dict[int, int] = {}
    for earlier, successors in rustworkx.bfs_successors(graph, 0):
        for later in successors:
            came_from.setdefault(later, earlier)
    path, point = [], index[goal]
    while point:
        path.append(by_ends[came_from[point], point])
        point = came_from[point]
    return path[::-1]


_Trail = tuple[Edge, "_Trail"] | None
"""The edges between a point and a bound, from the point."""
_Arrival = tuple[Seconds, bool]
"""At a time, or just after it."""
_Limits = dict[int, tuple[_Arrival, Bound, _Trail]]
"""For each point, the earliest arrival that is too late, and why."""


def _overruns(successors: Sequence[list[Edge]], bounds: Sequence[Bound]) -> Iterator[Overrun]:
    limits: _Limits = {}
    for bound in bounds:
        too_late = (bound.span.last, not bound.span.is_open)
        if bound.point not in limits or too_late < limits[bound.point][0]:
            limits[bound.point] = too_late, bound, None
    if any(_late_arrivals(successors, bounds, limits)):
        yield from _late_arrivals(successors, bounds, _shared_by_equals(limits, successors))


def _shared_by_equals(limits: _Limits, successors: Sequence[list[Edge]]) -> _Limits:
    """So that one wrong time stops at the next dated interval, and is not blamed for the rest."""
    loose = {edge[:2]: edge for edges in successors for edge in edges if not edge.strict}
    shared: _Limits = {}
    for first, (too_late, bound, _) in sorted(limits.items(), key=lambda item: item[1][0]):
        frontier: deque[tuple[int, _Trail]] = deque([(first, None)])
        while frontier:
            point, trail = frontier.popleft()
            if point not in shared:
                shared[point] = too_late, bound, trail
                for edge in successors[point]:
                    if not edge.strict and (back := loose.get((edge.later, point))):
                        frontier.append((edge.later, (back, trail)))
    return shared


def _late_arrivals(
    successors: Sequence[list[Edge]], bounds: Sequence[Bound], limits: _Limits
) -> Iterator[Overrun]:
    """Carry each lower bound forward, the latest first, so that no point is visited often."""
    best: dict[int, _Arrival] = {}
    shown: set[int] = set()
    starts = sorted(((b.span.first, b) for b in bounds), key=itemgetter(0), reverse=True)
    frontier: deque[tuple[int, bool, Bound, _Trail]] = deque()
    # Equal bounds set out together, so that the shortest path wins in any order of rows.
    for time, equal in groupby(starts, key=itemgetter(0)):
        for _, bound in equal:
            frontier.append((bound.point, False, bound, None))
        while frontier:
            point, strict, start, trail = frontier.popleft()
            arrival = (time, strict)
            if point in best and best[point] >= arrival:
                continue
            if point in limits and arrival >= limits[point][0]:
                _, finish, onward = limits[point]
                (back, is_cut), (forth, is_cut_too) = _walk(trail, shown), _walk(onward, shown)
                yield Overrun(start, back[::-1] + forth, finish, is_cut or is_cut_too)
                continue
            best[point] = arrival
            for edge in successors[point]:
                frontier.append((edge.later, strict or edge.strict, start, (edge, trail)))


def _walk(trail: _Trail, shown: set[int]) -> tuple[list[Edge], bool]:
    """Its edges, and whether they were cut short: many faults may hang on one long chain."""
    edges, repeated = [], 0
    while trail and repeated < _MOST_REPEATED:
        edge, trail = trail
        edges.append(edge)
        repeated += id(edge) in shown
        shown.add(id(edge))
    return edges, trail is not None


class Cause(Protocol):
    @property
    def claim(self) -> Claim | None: ...


def claims_of(causes: Iterable[Cause]) -> list[Claim]:
    return [cause.claim for cause in causes if cause.claim]


def statements_of(claims: Iterable[Claim]) -> tuple[Triple, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(claim.statements() for claim in claims)))
