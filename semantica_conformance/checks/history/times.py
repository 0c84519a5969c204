"""Reads the literals that start and end periods."""

import re
from calendar import isleap, monthrange
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from semantica_conformance.rdf.instants import instant
from semantica_conformance.rdf.lexical import LEXICAL_FORMS
from semantica_conformance.rdf.vocabulary import XSD

DAY = 86_400
FURTHEST_ZONE = 14 * 3600

_DATATYPES = (XSD.dateTime, XSD.date, XSD.gYearMonth, XSD.gYear, XSD.dateTimeStamp)
_FORMS = {datatype: re.compile(LEXICAL_FORMS[datatype]) for datatype in _DATATYPES}
# schema.org's JSON-LD context gives its dates these types, whichever form they have.
_UNTYPED = {
    XSD.string,
    *(
        NamedNode(f"http{s}://schema.org/{name}")
        for s in ("", "s")
        for name in ("Date", "DateTime")
    ),
}
_COARSE = re.compile(r"(-?\d+)(?:-(\d\d))?(?:-(\d\d))?(Z|[+-]\d\d:\d\d)?")
# As a string, 20240101 is more likely a day than a year.
_PLAIN = re.compile(r"\d{4}(-.*)?")


class Time(NamedTuple):
    seconds: int | Fraction
    """As in `Instant`. Of a day, month or year, its start."""
    zoned: bool
    length: int
    """Of the day, month or year, in seconds. An instant has none."""
    text: str


@lru_cache(maxsize=4096)
def time_of(literal: Literal) -> Time | None:
    """The value of a date or time, or of a plain string that spells one."""
    text, datatype = literal.value.strip(), literal.datatype
    if datatype in _UNTYPED and _PLAIN.fullmatch(text):
        datatype = next((kind for kind, form in _FORMS.items() if form.match(text)), datatype)
    if not (is_temporal(datatype) and _FORMS[datatype].match(text)):
        return None
    if "T" in text:
        exact = instant(text)
        return exact and Time(exact.seconds, exact.zoned, 0, text)
    fields = _COARSE.fullmatch(text)
    year, month, day, zone = fields.groups() if fields else ("", "", "", "")
    if not (start := instant(f"{year}-{month or '01'}-{day or '01'}T00:00:00{zone or ''}")):
        return None
    like = 2000 + int(year) % 400
    days = 1 if day else monthrange(like, int(month))[1] if month else 365 + isleap(like)
    return Time(start.seconds, start.zoned, days * DAY, text)


def is_temporal(datatype: NamedNode) -> bool:
    return datatype in _FORMS


def tick_of(times: list[Time]) -> int | Fraction:
    """The step of the clock that gave these times: a second, a millisecond, and so on."""
    steps = 1
    for denominator in {time.seconds.denominator for time in times}:
        while steps % denominator:
            steps *= 1000
    return Fraction(1, steps) if steps > 1 else 1


def distance(time: Time, span: Time) -> int | Fraction:
    """How far a time is from a day, month or year, or from another instant, at the least."""
    slack = FURTHEST_ZONE * (time.zoned != span.zoned)
    return max(
        span.seconds - time.seconds - slack, time.seconds - span.seconds - span.length - slack, 0
    )
