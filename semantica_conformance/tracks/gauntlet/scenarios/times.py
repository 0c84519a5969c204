"""Times as real data has them: in other zones, far from now, and years apart."""

from datetime import UTC, datetime
from itertools import cycle

from semantica_conformance.tracks.gauntlet.histories import (
    SIDES,
    Mark,
    Moment,
    Probe,
    Restart,
    Step,
)
from semantica_conformance.tracks.gauntlet.protocol import OPEN_STARTS, RECORDING_AFTER_2038
from semantica_conformance.tracks.gauntlet.scenarios.plans import (
    ANY_FEATURE,
    OFFSETS,
    Plan,
    Scenario,
    after,
    around_a_restart,
    at,
    delete,
    every_way,
    in_zone,
    put,
    sweep,
    swept,
)
from semantica_conformance.tracks.variety import AFTER_2038, EPOCH, INSTANTS, LEAP_DAY

_YEAR, _CENTURY = 365, 36_525
# Outside 64-bit nanoseconds, and past the years that often stand in for an open end.
_DISTANT = datetime(1600, 6, 1, tzinfo=UTC), datetime(9000, 6, 1, tzinfo=UTC)
_EAST, _WEST = max(OFFSETS), min(OFFSETS)


def _across_zones(written_in: int, asked_in: int) -> list[Step]:
    writes = [put(-10, 10), put(10, 20), delete(15, 20), delete()]
    marks = [Mark(write, side) for write in range(len(writes)) for side in SIDES]
    past = [Probe(valid, mark) for mark in marks for valid in (Moment(17), None)]
    return [
        *in_zone(writes[:-1], written_in),
        *in_zone([*sweep(writes), *sweep(writes, after(2))], asked_in),
        *in_zone(writes[-1:], written_in),
        *in_zone(past, asked_in),
    ]


def _in_every_zone() -> list[Step]:
    """By their local times, the writes would be in another order."""
    writes = [put(-10, 10 * n, zone=zone) for n, zone in enumerate(OFFSETS)]
    questions = [*sweep(writes), *(p for n in range(len(writes)) for p in every_way(-5, n)[1:])]
    zones = cycle(reversed(OFFSETS[1:]))
    asked = [Probe(probe.valid, probe.known, zone=next(zones)) for probe in questions]
    return [*writes, *around_a_restart(asked)]


def _dated(origin: datetime) -> Plan:
    """One period ends at the origin, and another begins there."""
    writes = [put(-10, 0), put(0, 10), put(20)]
    questions = [*sweep(writes), *at(-5, 5, known=after(2)), Probe(known=after(2))]
    if origin <= LEAP_DAY:  # before anything was recorded
        questions += [Probe(known=Moment(0)), *at(5, known=Moment(0))]
    restarts = origin in (INSTANTS[1], EPOCH, AFTER_2038)
    cuts: list[Step] = [
        delete(-5, 0),
        *at(-7, -3, 5),
        delete(0, 5),
        *at(-7, 3, 7),
        delete(),
        *at(-7, 7, 25),
    ]
    return Plan([*writes, *[Restart()] * restarts, *questions, *cuts], origin)


def _distant(origin: datetime) -> Plan:
    steps: list[Step] = [
        put(-10, 10),
        put(20),
        *at(-15, 15, 25),
        *every_way(5, 0),
        delete(),
        *at(5, 25),
    ]
    return Plan(steps, origin)


def _years_apart(*days: int) -> list[Step]:
    """Old versions are still there, however old, and a restart purges none."""
    writes = [put(-10, not_before=Moment(day)) for day in days]
    questions = [probe for n in range(len(days)) for probe in every_way(5, n)]
    return [put(-30, -20), *writes, *around_a_restart([*questions, *at(-25)])]


def _dates() -> dict[str, Plan | list[Step]]:
    centuries = [years * _YEAR for years in (10, 100, 300, 7000)]
    after_2038 = [*_years_apart(0, 1), *every_way(5, 2), Probe(known=Moment(_YEAR))]
    return {
        **{f"around {origin:%Y-%m-%dT%H:%M:%S.%f}Z": _dated(origin) for origin in INSTANTS},
        **{f"in the year {origin.year}": _distant(origin) for origin in _DISTANT},
        "an open end": Plan(
            [put(0), *at(*centuries), *at(*centuries, known=after(0)), put(10), *at(*centuries)],
            LEAP_DAY,
        ),
        "a period of centuries": Plan(
            [
                *swept(put(-_CENTURY, 2 * _CENTURY)),
                *every_way(5, 0),
                put(0, 10),
                *at(5, 5 - _CENTURY),
            ],
            LEAP_DAY,
        ),
        "an open start": Plan(
            [
                *swept(put(None, 10), put(20)),
                *at(-400 * _YEAR, -100 * _YEAR),
                Probe(known=after(0)),
                delete(None, 0),
                put(None, -10),
                *around_a_restart([*at(-100 * _YEAR, -5, 5), Probe(known=after(3))]),
                put(None),
                *every_way(15, 4),
            ],
            LEAP_DAY,
            OPEN_STARTS,
        ),
        # These two come last, since they put the clock forward.
        "years between writes": _years_apart(0, 2, 100, 3 * _YEAR, 11 * _YEAR),
        "recorded after 2038": Plan(after_2038, AFTER_2038, RECORDING_AFTER_2038),
    }


TIMES = (
    Scenario(
        "time-zones",
        lambda _: {
            "written east of UTC": _across_zones(_EAST, 0),
            "written west of UTC": _across_zones(_WEST, 0),
            "asked east of UTC": _across_zones(0, OFFSETS[0]),
            "asked west of UTC": _across_zones(0, _WEST),
            "in every zone": _in_every_zone(),
        },
        ANY_FEATURE,
    ),
    Scenario("far-dates", lambda _: _dates(), ANY_FEATURE),
)
