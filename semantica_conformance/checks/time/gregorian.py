"""Reads a date-time description in the Gregorian calendar."""

from collections.abc import Iterator
from typing import NamedTuple

from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.time.descriptions import Description
from semantica_conformance.checks.time.values import GREGORIAN
from semantica_conformance.rdf.instants import (
    DAY,
    Seconds,
    Span,
    calendar_date,
    day_number,
    months_later,
)

_DATE = ("year", "month", "monthOfYear", "day", "dayOfYear")
_CLOCK = {"hour": 3600, "minute": 60, "second": 1}
PARTS = (*_DATE, "week", "dayOfWeek", *_CLOCK)
# Hour 24 is the next midnight, and second 60 a leap second.
_LIMITS = {
    "month": (1, 13),
    "day": (1, 32),
    "dayOfYear": (1, 367),
    "week": (0, 55),
    "hour": (0, 25),
    "minute": (0, 60),
    "second": (0, 61),
}
_MEAN_MONTH = 2_629_746


class Period(NamedTuple):
    span: Span
    is_element: bool
    """Whether the span is just the year, month or smaller element that is described."""
    is_whole: bool
    """Whether the span does justice to every part."""


def is_gregorian(node: Description) -> bool:
    return node.values.get("hasTRS", GREGORIAN) == GREGORIAN


def impossibilities(node: Description) -> Iterator[Fault]:
    for part, (least, beyond) in _LIMITS.items():
        if (value := node.number(part)) is not None and not least <= value < beyond:
            claim = node.claims[part]
            message = f"{{focus}} has the time:{part} {{value}}, which no Gregorian date has."
            yield node.fault(message, claim, value=claim.row["value"])
    if not node.is_sound:
        return
    month, named = node.number("month"), node.number("monthOfYear")
    if month and named and month != named:
        message = "The time:month and the time:monthOfYear of {focus} differ."
        yield node.fault(message, *node.support("month", "monthOfYear"))
        return
    year = node.number("year")
    years = (2000, 2001) if year is None else (int(year),)
    if not (days := [day for each in years for day in _days(node, each)]):
        yield node.fault("{focus} describes a date that does not exist.", *node.support(*_DATE))
    elif year is not None and not any(_is_in_week(node, day) for day in days):
        message = "The date of {focus} is not in its time:week."
        yield node.fault(message, *node.support("week", *_DATE))
    elif (
        year is not None and len(days) == 1 and node.number("dayOfWeek") not in (None, days[0] % 7)
    ):
        message = "The date of {focus} is not on its time:dayOfWeek."
        yield node.fault(message, *node.support("dayOfWeek", *_DATE))


def period(node: Description) -> Period | None:
    """Where a sound description lies, if it has a year."""
    if (year := node.number("year")) is None:
        return None
    days, unit = _days(node, int(year)), node.values.get("unitType")
    first: Seconds = days[0] * DAY
    size: Seconds = (days[-1] + 1 - days[0]) * DAY
    months, seconds = unit if isinstance(unit, tuple) else (0, 0)
    read, is_element = {*_DATE}, True
    if len(days) == 1:
        read |= {"week", "dayOfWeek"}
        for part, each in _CLOCK.items():
            if (value := node.number(part)) is None or months or seconds > each:
                break
            first, size = first + value * each, each * (value.denominator == 1)
            read.add(part)
    elif (week := node.number("week")) is not None and len(days) > 31 and not months:
        # Week 1 may begin up to six days either side of New Year, by local custom.
        first, size, is_element = first + (7 * week - 13) * DAY, 19 * DAY, False
        read.add("week")
    elif len(days) != days[-1] + 1 - days[0]:
        read.remove("day")
    if seconds > size > 0 or (months and months * _MEAN_MONTH > 1.2 * size):
        # The unit is the precision, so the finer parts are only padding.
        first, size, is_element = _around(days[0], months)
        read |= {*PARTS}
    elif unit is not None and (months * _MEAN_MONTH + seconds) * 1.2 < size:
        is_element = False
    is_whole = all(node.number(p) is not None and p in read for p in PARTS if p in node.values)
    offset = 0 if node.values.get("timeZone") == 0 else None
    return Period(Span(first, first + size, size > 0, offset), is_element and size > 0, is_whole)


def _around(day: int, months: int) -> tuple[int, int, bool]:
    """The week or the months that hold a day. Weeks and decades begin where custom has it."""
    year, month, _ = calendar_date(day)
    if not months:
        return (day - 6) * DAY, 13 * DAY, False
    first = day_number(year, month if months == 1 else 1, 1)
    last = months_later(first, months)
    if months > 12:
        first = months_later(first, 12 - months)
    return first * DAY, (last - first) * DAY, months <= 12


def _days(node: Description, year: int) -> list[int] | range:
    """The days of that year which have the month, the day and the day of the year."""
    new_year = day_number(year, 1, 1)
    days = range(new_year, months_later(new_year, 12))
    if month := node.number("month") or node.number("monthOfYear"):
        first = day_number(year, int(month), 1)
        days = range(first, months_later(first, 1))
    if ordinal := node.number("dayOfYear"):
        only = new_year + int(ordinal) - 1
        days = range(only, only + (only in days))
    if not (day := node.number("day")):
        return days
    if len(days) > 1 and month:
        return days[int(day) - 1 : int(day)]
    return [each for each in days if calendar_date(each)[2] == day]


def _is_in_week(node: Description, day: int) -> bool:
    """By any custom. Around New Year, the week may be one of the year before or after."""
    if (week := node.number("week")) is None:
        return True
    year = calendar_date(day)[0]
    return any(-13 <= day - day_number(year + n, 1, 1) - 7 * week < 6 for n in (-1, 0, 1))
