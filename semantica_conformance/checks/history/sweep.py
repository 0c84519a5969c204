"""Finds overlaps and gaps among periods that are believed for a while, in n log n steps."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import inf
from typing import NamedTuple, TypeAlias

Moment: TypeAlias = int | Fraction | float
"""Only an open start or end is a float, and infinite."""

_STEPS_PER_BOX = 20


class Box(NamedTuple):
    """A period that is not empty, and the time for which it was believed. Both are half-open."""

    start: Moment
    end: Moment
    since: Moment = -inf
    until: Moment = inf


class Clash(NamedTuple):
    is_gap: bool
    first: int
    second: int
    """Places in the list of boxes."""
    believed: Moment


class Sweep:
    """Goes through transaction time, with a tree over the boxes in the order of their starts.

    Each node holds, of the believed boxes below it, the one that ends last. Every box that overlaps
    an earlier one is reported once, since all the pairs could be quadratic in number.
    """

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._order = sorted(range(len(boxes)), key=boxes.__getitem__)
        self._boxes = [boxes[n] for n in self._order]
        moments = sorted({moment for box in boxes for moment in box[:2]})
        rank = {moment: n for n, moment in enumerate(moments)}
        self._starts = [rank[box.start] for box in self._boxes]
        self._ends = [rank[box.end] for box in self._boxes]
        self._size = 1 << len(boxes).bit_length()
        self._tree = [-1] * (2 * self._size)
        self._steps = _STEPS_PER_BOX * (len(boxes) + 50)

    @property
    def saw_every_gap(self) -> bool:
        """Only a great many overlaps use up the steps."""
        return self._steps > 0

    def clashes(self) -> Iterator[Clash]:
        added: dict[Moment, list[int]] = defaultdict(list)
        dropped: dict[Moment, list[int]] = defaultdict(list)
        for n, box in enumerate(self._boxes):
            added[box.since].append(n)
            dropped[box.until].append(n)
        starts, ends, order, seen = self._starts, self._ends, self._order, set()
        for now in sorted((added.keys() | dropped.keys()) - {inf}):
            changed = []
            for n in dropped.get(now, ()):
                self._put(n, -1)
                changed.append((starts[n], ends[n]))
            for n in added.get(now, ()):
                other = self._furthest(ends[n] - 1)
                if other is not None and ends[other] > starts[n]:
                    yield Clash(False, order[min(n, other)], order[max(n, other)], now)
                self._put(n, ends[n] * self._size + n)
                changed += (starts[n] - 1, starts[n]), (ends[n], ends[n] + 1)
            for start, end in changed:
                for before, after in self._gaps(start, end):
                    if (gap := (ends[before], starts[after])) not in seen:
                        seen.add(gap)
                        yield Clash(True, order[before], order[after], now)

    def _gaps(self, at: int, end: int) -> Iterator[tuple[int, int]]:
        """The boxes on either side of each gap that reaches into this stretch."""
        while at < end and self._steps > 0:
            self._steps -= 1
            before = self._furthest(at)
            if before is not None and self._ends[before] > at:
                at = self._ends[before]
            elif (after := self._next(at)) is None:
                return
            else:
                if before is not None:
                    yield before, after
                at = self._starts[after]

    def _put(self, n: int, value: int) -> None:
        tree, node = self._tree, self._size + n
        while node and tree[node] != value:
            tree[node] = value
            if tree[node ^ 1] > value:
                value = tree[node ^ 1]
            node >>= 1

    def _furthest(self, at: int) -> int | None:
        """Of the believed boxes that have started by then, the one that ends last."""
        tree, node, best = self._tree, self._size + bisect_right(self._starts, at), -1
        while node > 1:
            if node & 1 and tree[node - 1] > best:
                best = tree[node - 1]
            node >>= 1
        return None if best < 0 else best % self._size

    def _next(self, at: int) -> int | None:
        """The first believed box that starts later."""
        tree, node = self._tree, self._size + bisect_right(self._starts, at)
        while tree[node] < 0:
            while node & 1:
                node >>= 1
            if not node:
                return None
            node += 1
        while node < self._size:
            node = 2 * node + (tree[2 * node] < 0)
        return node - self._size
