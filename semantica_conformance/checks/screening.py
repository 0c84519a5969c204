"""Searches an order that is held as arrays of numbers, for the nodes that may be at fault.

It judges nothing. Only the rows about those nodes are then fetched, and `ordering.Order` finds in
them all that it would find in the whole.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semantica_conformance.checks.ordering import WIDEST_ZONE, Implication
from semantica_conformance.engines.sql import numbered
from semantica_conformance.engines.sql.numbered import UNBOUND, Columns, Numbered, Numbers, distinct
from semantica_conformance.rdf.instants import span

NODES_A_PAGE = 30_000
_ROUNDS = 6
"""Of work on whole arrays. What is left then lies on long paths, and is followed edge by edge."""
_FAR = 1 << 62
_AT_ONCE = 100_000

Points = NDArray[np.int32]
Mask = NDArray[np.bool_]
Table = tuple[Sequence[Implication], Columns]


class _Edges(NamedTuple):
    earlier: Points
    later: Points
    strict: bool = False


class _Times(NamedTuple):
    points: Points
    literals: Numbers
    kinds: Numbers
    seconds: Numbers
    attoseconds: Numbers


class Screen:
    def __init__(self, source: Numbered, tables: list[Table]) -> None:
        """Takes the tables out of the list, to free each as soon as it can."""
        self._source = source
        self._edges: list[_Edges] = []
        self._times: list[_Times] = []
        uses = [
            (name, columns, variable)
            for implications, columns in tables
            for each in implications
            for variable, name in ((each.left, each.at), (each.right, each.then))
            if name and variable in columns
        ]
        self._graphs = distinct(*(each["graph"] for _, each in tables if "graph" in each))
        self._nodes = distinct(*(columns[v] for _, columns, v in uses if len(self._graphs)))
        named: dict[str, list[Numbers]] = defaultdict(list)
        for name, columns, variable in uses:
            named[name].append(self._keys(columns, variable))
        self._named = {name: distinct(*named.pop(name)) for name in list(named)}
        sizes = np.cumsum([0, *map(len, self._named.values())]).tolist()
        self._first, self._size = dict(zip(self._named, sizes, strict=False)), sizes[-1]
        del uses
        while tables:
            implications, columns = tables.pop()
            for each in implications:
                if each.left in columns and each.right in columns:
                    self._read(each, columns)

    def assume(self, first: str, last: str) -> None:
        """As `Order.assume`."""
        if first in self._named and last in self._named:
            both = np.intersect1d(self._named[first], self._named[last], assume_unique=True)
            self._edges.append(_Edges(self._points(first, both), self._points(last, both)))

    def cycles(self) -> Iterator[Numbers]:
        """The nodes of each knot that has a strict edge, a page at a time."""
        edges = self._edges
        for _ in range(_ROUNDS):  # an edge from a source, or to a sink, is on no cycle
            is_inner = self._among(e.earlier for e in edges) & self._among(e.later for e in edges)
            edges = [_within(each, is_inner) for each in edges]
        if not any(each.strict and len(each.earlier) for each in edges):
            return iter(())
        knots = _knots(edges, self._size)
        is_tied = self._among(
            knots[each.earlier][knots[each.earlier] == knots[each.later]]
            for each in edges
            if each.strict
        )
        return self._pages(is_tied[knots])

    def overruns(self) -> Iterator[Numbers]:
        """The nodes of each path from a time to an earlier one, a page at a time."""
        assert not any(each.strict for each in self._edges), "a strict edge needs a finer screen"
        is_suspect, zoned = np.zeros(self._size, bool), np.zeros(self._size, bool)
        for earliest, latest in self._readings(zoned):
            # What passes an exact time is no later than that, so need not be followed further.
            is_open = earliest != latest
            _carry(earliest, [(a[is_open[b]], b[is_open[b]]) for a, b, _ in self._edges])
            if (earliest > latest).any() or any(
                (earliest[a] > latest[b]).any() for a, b, _ in self._edges
            ):
                np.negative(latest, out=latest)
                _carry(latest, [(b[is_open[a]], a[is_open[a]]) for a, b, _ in self._edges])
                np.negative(latest, out=latest)
                is_suspect |= earliest > latest
                for a, b, _ in self._edges:
                    is_late = earliest[a] > latest[b]
                    is_suspect[a[is_late]] = is_suspect[b[is_late]] = True
        if not is_suspect.any():
            return iter(())
        # With a sound time that has a zone, each page is read on the same clocks as the whole.
        sound = np.setdiff1d(self._node[zoned], self._node[is_suspect])[:1]
        return (np.concatenate([page, sound]) for page in self._pages(is_suspect))

    def _keys(self, columns: Columns, variable: str) -> Numbers:
        """A node in one graph is not that node in another."""
        nodes = columns[variable]
        if not len(self._graphs):
            return nodes
        keys = self._graphs.searchsorted(columns["graph"]) * len(self._nodes)
        return np.where(nodes == UNBOUND, UNBOUND, keys + self._nodes.searchsorted(nodes))

    def _points(self, name: str, keys: Numbers) -> Points:
        return np.asarray(self._named[name].searchsorted(keys) + self._first[name], np.int32)

    @cached_property
    def _node(self) -> Numbers:
        """Of each point."""
        keys = np.concatenate(list(self._named.values()))
        return self._nodes[keys % len(self._nodes)] if len(self._graphs) else keys

    def _read(self, implication: Implication, columns: Columns) -> None:
        left, at, relation, right, then, _ = implication
        is_bound = (columns[left] != UNBOUND) & (columns[right] != UNBOUND)
        points = self._points(at, self._keys(columns, left)[is_bound])
        if not then:
            parts = (right, f"{right}.kind", f"{right}.seconds", f"{right}.attoseconds")
            self._times.append(_Times(points, *(columns[part][is_bound] for part in parts)))
            return
        others = self._points(then, self._keys(columns, right)[is_bound])
        self._edges.append(_Edges(points, others, relation == "<"))
        if relation == "=":
            self._edges.append(_Edges(others, points))

    def _among(self, points: Iterable[Points]) -> Mask:
        found = np.zeros(self._size, bool)
        for some in points:
            found[some] = True
        return found

    def _readings(self, zoned: Mask) -> Iterator[tuple[Numbers, Numbers]]:
        """On each clock of `ordering.readings`, the earliest and latest time of each point.

        Times become integers that are in the same order. `zoned` gets the points with a zone.
        """
        fractions = distinct(np.zeros(1, np.int64), *(each.attoseconds for each in self._times))
        scale = 2 * len(fractions)
        spans = []
        while self._times:
            spans.append(self._spans(self._times.pop(), fractions, scale))
        for points, kinds, _, _ in spans:
            zoned[points[kinds == numbered.ZONED]] = True
        has_zoneless = any((kinds == numbered.ZONELESS).any() for _, kinds, _, _ in spans)
        for in_utc in [True] * bool(zoned.any()) + [False] * has_zoneless:
            earliest, latest = np.full(self._size, -_FAR), np.full(self._size, _FAR)
            for points, kinds, first, last in spans:
                is_read = kinds <= numbered.ZONELESS if in_utc else kinds == numbered.ZONELESS
                slack = (kinds[is_read] == numbered.ZONELESS) * (WIDEST_ZONE * scale * in_utc)
                np.maximum.at(earliest, points[is_read], first[is_read] - slack)
                np.minimum.at(latest, points[is_read], last[is_read] + slack)
            yield earliest, latest

    def _spans(
        self, times: _Times, fractions: Numbers, scale: int
    ) -> tuple[Points, Numbers, Numbers, Numbers]:
        """The points, the kind of each one's time, and its first and last moment."""
        points, literals, kinds, seconds, attoseconds = times
        seconds -= _TODAY
        lengths = np.zeros(len(points), np.int32)
        if (is_other := kinds == numbered.OTHER_LITERAL).any():
            others = distinct(literals[is_other])
            terms = self._source.terms(others)
            read = np.array([_coarse(getattr(terms[n], "value", "")) for n in others.tolist()])
            each = read[others.searchsorted(literals[is_other])]
            kinds[is_other], seconds[is_other], lengths[is_other] = each.T
        first = seconds * scale + 2 * fractions.searchsorted(attoseconds)
        last = first + lengths.astype(np.int64) * scale - (lengths > 0) if lengths.any() else first
        # A time that an integer cannot hold is taken to be out of order with all others.
        if (is_wild := np.abs(seconds) > _FAR // 4 // scale).any():
            first, last = np.where(is_wild, _FAR // 2, first), np.where(is_wild, -_FAR // 2, last)
        return points, kinds, first, last

    def _pages(self, is_suspect: Mask) -> Iterator[Numbers]:
        """Suspects that an edge joins are on one page."""
        nodes = distinct(self._node[is_suspect])
        if len(nodes) <= NODES_A_PAGE:
            return numbered.pages(nodes, NODES_A_PAGE)
        places = nodes.searchsorted(self._node).clip(max=len(nodes) - 1).astype(np.int32)
        is_listed = nodes[places] == self._node
        links = [(places[a], places[b]) for a, b, _ in (_within(e, is_listed) for e in self._edges)]
        return numbered.pages(nodes, NODES_A_PAGE, _components(links, len(nodes)))


_TODAY = 2000 * 365 * 86_400
"""Near enough. Times are counted from it, which leaves room for many different fractions."""


def _coarse(text: str) -> tuple[int, int, int]:
    """The kind, start and length in seconds of what SQL does not read as a time."""
    if (found := span(text)) is None:
        return numbered.NO_LITERAL, 0, 0
    epoch = span(numbered.EPOCH)
    assert epoch
    kind = numbered.ZONELESS if found.offset is None else numbered.ZONED
    start = found.first - epoch.first - _TODAY
    if not found.is_open or not -_FAR < start < _FAR:
        return kind, _FAR, 0
    return kind, int(start), int(found.last - found.first)


def _within(edges: _Edges, is_kept: Mask) -> _Edges:
    kept = is_kept[edges.earlier] & is_kept[edges.later]
    return _Edges(edges.earlier[kept], edges.later[kept], edges.strict)


def _carry(values: Numbers, edges: Sequence[tuple[Points, Points]]) -> None:
    """Raises each point's value to the greatest of those from which edges lead to it."""
    for _ in range(_ROUNDS):
        has_risen = False
        for start, end in edges:
            if (rises := values[start] > values[end]).any():
                np.maximum.at(values, end[rises], values[start[rises]])
                has_risen = True
        if not has_risen:
            return
    starts, ends = map(np.concatenate, zip(*edges, strict=True))
    seeds = distinct(starts[values[starts] > values[ends]])
    successors = ends[np.argsort(starts)].data
    first = np.concatenate([[0], np.bincount(starts, minlength=len(values)).cumsum()]).data
    value = values.data
    # The greatest goes first, so that no point is raised twice.
    for seed in seeds[np.argsort(-values[seeds])].data:
        carried, waiting = value[seed], [seed]
        while waiting:
            point = waiting.pop()
            for other in successors[first[point] : first[point + 1]]:
                if value[other] < carried:
                    value[other] = carried
                    waiting.append(other)


def _knots(edges: Sequence[_Edges], size: int) -> Points:
    """For each point, one that stands for all those which lead to it and from it."""
    import rustworkx

    points = distinct(*(ends for each in edges for ends in each[:2]))
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    for each in edges:
        for n in range(0, len(each.earlier), _AT_ONCE):
            a, b = (points.searchsorted(ends[n : n + _AT_ONCE]).tolist() for ends in each[:2])
            graph.extend_from_edge_list(list(zip(a, b, strict=True)))
    knots = np.arange(size, dtype=np.int32)
    if not rustworkx.is_directed_acyclic_graph(graph):
        for members in rustworkx.strongly_connected_components(graph):
            if len(members) > 1:
                knots[points[members]] = points[members[0]]
    return knots


def _components(links: Sequence[tuple[Points, Points]], size: int) -> Numbers:
    """For each node, the least that it is linked to, however far."""
    least, is_settled = np.arange(size), False
    while not is_settled:
        before = least.copy()
        for one, other in links:
            a, b = before[one], before[other]
            np.minimum.at(least, np.maximum(a, b), np.minimum(a, b))
        while ((further := least[least]) != least).any():
            least = further
        is_settled = bool((least == before).all())
    return least
