"""The exact values of XSD 1.1 dates, times and durations."""

import re
from calendar import monthrange
from datetime import date
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from semantica_conformance.rdf.lexical import LEXICAL_FORMS
from semantica_conformance.rdf.vocabulary import XSD

_VALID = re.compile(LEXICAL_FORMS[XSD.dateTime])
_FIELDS = re.compile(r"(-?\d+)-(\d+)-(\d+)T(\d+):(\d+):(\d+)(\.\d+)?(?:(Z)|([+-])(\d+):(\d+))?")
_COARSE = re.compile(r"(-?\d+)(?:-(\d\d)(?:-(\d\d))?)?(Z|[+-]\d\d:\d\d)?")
_DURATION = re.compile(r"-?P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(.+)S)?")
_DAYS_IN_400_YEARS = 146_097
DAY = 86_400
Seconds = int | Fraction


class Instant(NamedTuple):
    seconds: int | Fraction
    """Since the start of year 0: in UTC if zoned, otherwise on the writer's unknown clock."""
    zoned: bool


class Span(NamedTuple):
    """Where an instant may lie, counted as `Instant.seconds` is."""

    first: Seconds
    last: Seconds
    is_open: bool
    """Whether `last` itself is left out, as a day leaves out the next midnight."""
    offset: int | None
    """Of the zone in which it was written, in seconds, if that is known."""


@lru_cache(maxsize=4096)
def instant(text: str) -> Instant | None:
    """The exact value of an xsd:dateTime, of any year and precision, or None if ill-formed."""
    fields = _FIELDS.fullmatch(text)
    if fields is None or not _VALID.match(text) or len(text) > 1000:
        return None
    year, month, day, hour, minute, second = map(int, fields.groups()[:6])
    fraction, utc, sign, zone_hour, zone_minute = fields.groups()[6:]
    minutes = (day_number(year, month, day) * 24 + hour) * 60 + minute
    if sign:
        minutes -= int(f"{sign}1") * (int(zone_hour) * 60 + int(zone_minute))
    whole = minutes * 60 + second
    return Instant(whole + Fraction(fraction) if fraction else whole, bool(utc or sign))


def span(text: str) -> Span | None:
    """The instants that an xsd:dateTime, date, gYearMonth or gYear may stand for."""
    if exact := instant(text):
        return Span(exact.seconds, exact.seconds, False, _offset(text) if exact.zoned else None)
    fields = _COARSE.fullmatch(text)
    if fields is None or len(text) > 1000:
        return None
    year, month, day, zone = fields.groups()
    local = f"{year}-{month or '01'}-{day or '01'}T00:00:00"
    if (start := instant(local + (zone or ""))) is None:
        return None
    first = day_number(int(year), int(month or 1), int(day or 1))
    days = 1 if day else months_later(first, 1 if month else 12) - first
    return Span(start.seconds, start.seconds + days * DAY, True, _offset(zone) if zone else None)


def duration(text: str) -> tuple[int, Seconds] | None:
    """The months and the seconds of an xsd:duration."""
    fields = _DURATION.fullmatch(text)
    if fields is None or not re.match(LEXICAL_FORMS[XSD.duration], text) or len(text) > 1000:
        return None
    sign = -1 if text.startswith("-") else 1
    years, months, days, hours, minutes = (int(n or 0) for n in fields.groups()[:5])
    seconds = ((days * 24 + hours) * 60 + minutes) * 60 + Fraction(fields[6] or 0)
    return sign * (years * 12 + months), sign * seconds


def day_number(year: int, month: int, day: int) -> int:
    """The day's place in the count of `Instant.seconds`. Raises ValueError if there is none."""
    cycles, year_in_cycle = divmod(year, 400)
    return cycles * _DAYS_IN_400_YEARS + date(400 + year_in_cycle, month, day).toordinal()


def calendar_date(number: int) -> tuple[int, int, int]:
    """The year, month and day of a `day_number`."""
    cycles, rest = divmod(number - 1, _DAYS_IN_400_YEARS)
    day = date.fromordinal(rest + 1)
    return day.year + 400 * (cycles - 1), day.month, day.day


def months_later(number: int, months: int) -> int:
    """As XSD adds months: a day that the month lacks becomes its last."""
    year, month, day = calendar_date(number)
    year, month = divmod(year * 12 + month - 1 + months, 12)
    return day_number(year, month + 1, min(day, monthrange(400 + year % 400, month + 1)[1]))


def _offset(text: str) -> int:
    if text.endswith("Z"):
        return 0
    return int(f"{text[-6]}60") * (int(text[-5:-3]) * 60 + int(text[-2:]))
