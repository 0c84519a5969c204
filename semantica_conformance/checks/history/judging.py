"""Decides one history, in every time zone that its zoneless times could be in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from math import inf
from typing import NamedTuple

from semantica_conformance.checks.history.periods import Period, Unreadable, Version
from semantica_conformance.checks.history.sweep import Box, Moment, Sweep
from semantica_conformance.checks.history.things import History
from semantica_conformance.checks.history.times import FURTHEST_ZONE, Time, tick_of

_MOST_ZONES = 64
_IN_SOME_ZONES = (
    "some times have no zone, and the history is sound or not by the zone that they are in. "
    "Give them one"
)
_MAY_BE_FILLED = "a version whose period is unknown or inverted may fill a gap"
_TOO_TANGLED = "a history has too many overlaps to find all of its gaps"


class Kind(StrEnum):
    """Each is a rule."""

    OVERLAP = "version-overlap"
    GAP = "version-gap"
    INVERTED = "inverted-period"
    UNREADABLE = "unreadable-period"


class Axis:
    """Valid or transaction time, for the versions of one history."""

    def __init__(self, name: str, periods: dict[Version, Period], *, inclusive: bool) -> None:
        self.name, self.periods, self.inclusive = name, periods, inclusive
        self._tick = tick_of([time for period in periods.values() for time in period if time])

    def unit(self, end: Time) -> int | Fraction:
        """What an inclusive end includes."""
        return end.length or self._tick

    def span(self, version: Version, offset: int) -> tuple[Moment, Moment]:
        """With the zoneless times moved by the offset."""
        start, end = self.periods.get(version, (None, None))
        first = start.seconds + offset * (not start.zoned) if start else -inf
        if end is None:
            return first, inf
        return first, end.seconds + offset * (not end.zoned) + self.inclusive * self.unit(end)

    def texts(self, versions: Iterable[Version], offset: int) -> dict[Moment, str]:
        """One spelling for each start and end."""
        found = []
        for version in versions:
            start, end = self.periods.get(version, (None, None))
            first, last = self.span(version, offset)
            found += [(first, start.text)] if start else []
            found += [(last, "the end of " * self.inclusive + end.text)] if end else []
        return dict(sorted(found, reverse=True))

    def offsets(self) -> Iterator[int]:
        """The whole minutes around each offset at which a zoneless time passes a zoned one."""
        if len({time.zoned for period in self.periods.values() for time in period if time}) < 2:
            return
        moments: dict[bool, set[Moment]] = {False: set(), True: set()}
        for version, period in self.periods.items():
            for time, moment in zip(period, self.span(version, 0), strict=True):
                if time:
                    moments[time.zoned].add(moment)
        zoned = sorted(moments[True])
        for local in moments[False]:
            first = bisect_left(zoned, local - FURTHEST_ZONE)
            for n in range(first, bisect_right(zoned, local + FURTHEST_ZONE)):
                minute = int((zoned[n] - local) // 60) * 60
                near = (minute - 60, minute, minute + 60)
                yield from (offset for offset in near if abs(offset) <= FURTHEST_ZONE)


class Flaw(NamedTuple):
    kind: Kind
    axis: Axis
    versions: tuple[Version, ...]
    offset: int = 0
    believed: str | None = None
    """The transaction time at which it arose."""


class Judgement:
    def __init__(self, history: History, *, inclusive: bool) -> None:
        self.history = history
        versions = list(history.links)
        valid = {version: version.valid for version in versions if version.valid}
        recorded = {version: version.transaction for version in versions if version.transaction}
        transaction = Axis("transaction", recorded, inclusive=inclusive and not valid)
        self._axis = Axis("valid", valid, inclusive=inclusive) if valid else transaction
        self.belief = transaction if valid and recorded else None
        self._is_revised = any(period.end for period in recorded.values())
        self.unreadable = {v: problem for v in versions if (problem := self._problem(v))}
        self.errors: list[Flaw] = []
        self.doubts: list[tuple[str, Kind, Flaw | None]] = []
        self._decide()

    def _problem(self, version: Version) -> Unreadable | None:
        if version.unreadable:
            return version.unreadable
        if self.history.thing is None:
            message = (
                "{focus} has a period, but is a version of nothing. Map a term to sc:versionOf."
            )
            return Unreadable(message, version.said)
        if not version.is_dated:
            return Unreadable("{focus} is a version, but has no period.", ())
        if version not in self._axis.periods:
            return Unreadable("{focus} has no valid time, as other versions do.", version.said)
        if version.transaction and (event := version.untimed_event):
            message = "{focus} was generated or invalidated at a time that is not given."
            return Unreadable(message, [*version.said, event])
        # Until something is superseded, all that was ever recorded is believed.
        if self._is_revised and not version.transaction:
            return Unreadable(
                "{focus} has no transaction time, as other versions do.", version.said
            )
        return None

    def _decide(self) -> None:
        offsets = {0}
        for axis in filter(None, (self._axis, self.belief)):
            for offset in axis.offsets():
                offsets.add(offset)
                if len(offsets) > _MOST_ZONES:
                    break
        is_whole = len(offsets) <= _MOST_ZONES
        if not is_whole:
            offsets = {0, -FURTHEST_ZONE, FURTHEST_ZONE}
        readings = [{f[:3]: f for f in self._flaws(offset)} for offset in sorted(offsets, key=abs)]
        # An overlap or inversion in both of the furthest zones is one in all between. A gap is not.
        certain = {
            key
            for key in readings[0]
            if all(key in other for other in readings) and (is_whole or key[0] is not Kind.GAP)
        }
        if is_whole and all(readings) and not certain:
            certain = set(readings[0])  # each zone has a fault of its own
        self.errors = [flaw for key, flaw in readings[0].items() if key in certain]
        possible = {key: flaw for each in reversed(readings) for key, flaw in each.items()}
        self.doubts += (
            (_IN_SOME_ZONES, f.kind, f) for k, f in possible.items() if k not in certain
        )
        if not is_whole:
            self.doubts += ((_IN_SOME_ZONES, kind, None) for kind in (Kind.OVERLAP, Kind.GAP))

    def _flaws(self, offset: int) -> Iterator[Flaw]:
        is_known = not self.unreadable
        placed, boxes = [], []
        axes = [self._axis, self.belief] if self.belief else [self._axis]
        for version in self.history.links:
            spans = [axis.span(version, offset) for axis in axes]
            for axis, (start, end) in zip(axes, spans, strict=True):
                if end < start or (axis.inclusive and end == start):
                    is_known = False
                    yield Flaw(Kind.INVERTED, axis, (version,), offset)
            if version not in self.unreadable and all(start < end for start, end in spans):
                placed.append(version)
                boxes.append(Box(*spans[0], *(spans[1] if self.belief else ())))
        if len(boxes) < 2:
            return
        sweep, recorded = Sweep(boxes), None
        for is_gap, first, second, believed in sweep.clashes():
            kind = Kind.GAP if is_gap else Kind.OVERLAP
            pair = placed[first], placed[second]
            # Which of two overlapping versions starts first may depend on the zone.
            pair = pair[::-1] if not is_gap and first > second else pair
            if recorded is None:
                recorded = self.belief.texts(placed, offset) if self.belief else {}
            flaw = Flaw(kind, self._axis, pair, offset, recorded.get(believed))
            if is_known or not is_gap:
                yield flaw
            elif not offset:
                self.doubts.append((_MAY_BE_FILLED, kind, flaw))
        if not sweep.saw_every_gap:
            self.doubts.append((_TOO_TANGLED, Kind.GAP, None))
