"""The exact values of XSD 1.1 date-times."""

import re
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from semantica_conformance.rdf.lexical import LEXICAL_FORMS
from semantica_conformance.rdf.vocabulary import XSD

_VALID = re.compile(LEXICAL_FORMS[XSD.dateTime])
_FIELDS = re.compile(r"(-?\d+)-(\d+)-(\d+)T(\d+):(\d+):(\d+)(\.\d+)?(?:(Z)|([+-])(\d+):(\d+))?")
_DAYS_IN_400_YEARS = 146_097


class Instant(NamedTuple):
    seconds: int | Fraction
    """Since the start of year 0: in UTC if zoned, otherwise on the writer's unknown clock."""
    zoned: bool


def instant(text: str) -> Instant | None:
    """The exact value of an xsd:dateTime, of any year and precision, or None if ill-formed."""
    fields = _FIELDS.fullmatch(text)
    if fields is None or not _VALID.match(text) or len(text) > 1000:
        return None
    year, month, day, hour, minute, second = map(int, fields.groups()[:6])
    fraction, utc, sign, zone_hour, zone_minute = fields.groups()[6:]
    cycles, year_in_cycle = divmod(year, 400)
    days = cycles * _DAYS_IN_400_YEARS + date(400 + year_in_cycle, month, day).toordinal()
    minutes = (days * 24 + hour) * 60 + minute
    if sign:
        minutes -= int(f"{sign}1") * (int(zone_hour) * 60 + int(zone_minute))
    whole = minutes * 60 + second
    return Instant(whole + Fraction(fraction) if fraction else whole, bool(utc or sign))
