"""Finds times for points under least gaps and choices among them, or the reasons why none fit.

Each point is kept as early as it can be. A choice that fails goes back to the latest choice that
had a part in the failure. That can take exponential time, so every step is counted.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from semantica_conformance.checks.ordering import Cause, knots, shortest_path

ORIGIN = -1
"""The point from which timestamps are counted."""


class Undecided(Exception):
    """The steps ran out."""


class Gap(NamedTuple):
    """`later` comes at least `least` after `earlier`. It may be negative."""

    earlier: int
    later: int
    least: int
    cause: Cause | None
    """None for the floor, which is no fact, and so proves nothing."""
    level: int = 0
    """The depth of the choice that required it."""


class Option(NamedTuple):
    gaps: Sequence[Gap]
    then: "Choice | None" = None
    """A further choice that comes with this one."""


Choice = Callable[[], Sequence[Option]]
_Pending = tuple[Choice, int, "_Pending"] | None
"""A choice, the level that brought it, and those after it."""


@dataclass
class _Level:
    options: Iterator[Option]
    rest: _Pending
    mark: int
    blamed: set[int]
    reasons: dict[int, Gap] = field(default_factory=dict)


class Schedule:
    def __init__(self, floor: int, steps: int) -> None:
        """`floor` is where a point waits that nothing holds up."""
        self.times: dict[int, int] = defaultdict(lambda: floor, {ORIGIN: 0})
        self.steps = steps
        self._floor = floor
        self._gaps: dict[int, list[Gap]] = defaultdict(list)
        self._raised_by: dict[int, Gap | None] = {}
        self._trail: list[int | tuple[int, int, Gap | None]] = []

    def require(self, gaps: Iterable[Gap]) -> list[Gap]:
        """Add the gaps or, if they do not fit, leave them out and give a cycle that shows why."""
        mark = len(self._trail)
        for gap in gaps:
            if conflict := self._add(gap):
                self._undo(mark)
                return conflict
        return []

    def ties(self, wanted: Sequence[Sequence[Gap]]) -> Iterator[tuple[int, list[Gap]]]:
        """Each list holds strict gaps between points that are known to be in that order or equal.
        Gives the lists in which every pair must be equal, with the reasons.

        What can be avoided one at a time can be avoided all at once, as the solutions are convex.
        """
        times = self.times
        level = [all(times[g.earlier] == times[g.later] for g in gaps) for gaps in wanted]
        if not any(level):
            return
        every = [gap for gaps in self._gaps.values() for gap in gaps]
        self._spend(len(every))
        tight = [gap for gap in every if times[gap.earlier] + gap.least == times[gap.later]]
        rigid = {gap.earlier: knot for knot in knots(tight).values() for gap in knot}
        for n, gaps in enumerate(wanted):
            apart = [gap for gap in gaps if gap.earlier != gap.later]
            if level[n] and all(rigid.get(g.earlier, 0) is rigid.get(g.later) for g in apart):
                paths = (shortest_path(rigid[g.earlier], g.later, g.earlier) for g in apart)
                yield n, [*gaps, *(gap for path in paths for gap in path)]
                self._spend(sum(len(rigid[gap.earlier]) for gap in apart))

    def choose(
        self, choices: Sequence[Choice], wanted: Sequence[Sequence[Gap]]
    ) -> Iterator[list[Gap]]:
        """Make every choice, with no tie. Gives the reasons against each that must be left out."""
        pending: _Pending = None
        for choice in reversed(choices):
            pending = (choice, 0, pending)
        levels: list[_Level] = []
        while True:
            if pending:
                choice, parent, rest = pending
                levels.append(_Level(iter(choice()), rest, len(self._trail), {parent}))
            elif levels and (tie := next(self.ties(wanted), None)):
                self._go_back(levels, {gap.level for gap in tie[1]}, tie[1])
            else:
                return
            while True:
                level, depth = levels[-1], len(levels)
                if option := next(level.options, None):
                    conflict = self.require(gap._replace(level=depth) for gap in option.gaps)
                    if not conflict:
                        pending = (option.then, depth, level.rest) if option.then else level.rest
                        break
                    level.blamed |= {gap.level for gap in conflict}
                    level.reasons |= {id(gap.cause): gap for gap in conflict}
                    continue
                levels.pop()
                if blamed := {each for each in level.blamed if 0 < each < depth}:
                    self._go_back(levels, blamed, list(level.reasons.values()))
                    continue
                if id(None) in level.reasons:
                    raise Undecided
                yield list(level.reasons.values())
                pending = level.rest
                break

    def _go_back(self, levels: list[_Level], blamed: set[int], reasons: Sequence[Gap]) -> None:
        self._spend(len(reasons))
        del levels[max(1, *blamed) :]
        levels[-1].blamed |= blamed
        levels[-1].reasons |= {id(gap.cause): gap for gap in reasons}
        self._undo(levels[-1].mark)

    def _add(self, new: Gap) -> list[Gap]:
        times, raised_by = self.times, self._raised_by
        self._gaps[new.earlier].append(new)
        self._trail.append(new.earlier)
        waiting = deque([new])
        while waiting:
            self._spend(1)
            gap = waiting.popleft()
            point, time = gap.later, times[gap.earlier] + gap.least
            if time <= times[point]:
                continue
            # All fitted before, so a cycle that does not must lead back through the new gap.
            if point in (ORIGIN, new.earlier):
                return self._reasons(gap)
            self._trail.append((point, times[point], raised_by.get(point)))
            times[point], raised_by[point] = time, gap
            waiting += self._gaps[point]
        return []

    def _reasons(self, last: Gap) -> list[Gap]:
        """Goes back by what raised each point, until it comes round."""
        path, seen = [last], {last.later: 0}
        while (point := path[-1].earlier) not in seen and point != ORIGIN:
            self._spend(1)
            seen[point] = len(path)
            path.append(self._raised_by.get(point) or Gap(ORIGIN, point, self._floor, None))
        return path[seen.get(point, 0) :][::-1]

    def _undo(self, mark: int) -> None:
        while len(self._trail) > mark:
            change = self._trail.pop()
            if isinstance(change, int):
                self._gaps[change].pop()
            else:
                point, time, gap = change
                self.times[point], self._raised_by[point] = time, gap

    def _spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Undecided
