"""What the parts of OWL-Time's positions and durations may be, and what each value means."""

import re
from collections.abc import Hashable
from fractions import Fraction

from pyoxigraph import Literal, NamedNode

from semantica_conformance.rdf.instants import DAY
from semantica_conformance.rdf.lexical import INTEGERS, LEXICAL_FORMS
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import TIME, XSD

GREGORIAN, UNIX, JULIAN_DAY, GEOLOGIC = "Gregorian", "Unix time", "Julian day", "geologic time"
AMOUNTS = {
    "years": (12, 0),
    "months": (1, 0),
    "weeks": (0, 7 * DAY),
    "days": (0, DAY),
    "hours": (0, 3600),
    "minutes": (0, 60),
    "seconds": (0, 1),
}
"""The months and the seconds in one of each."""
UNITS: dict[Term, tuple[int, int]] = {
    **{TIME[f"unit{name[:-1].title()}"]: size for name, size in AMOUNTS.items()},
    TIME.unitDecade: (120, 0),
    TIME.unitCentury: (1200, 0),
    TIME.unitMillenium: (12000, 0),
}
DATE_PARTS = {"year": XSD.gYear, "month": XSD.gMonth, "day": XSD.gDay}
_COUNTS = ("hour", "minute", "week", "dayOfYear")
RANGES = {
    **dict.fromkeys(_COUNTS, "a whole number, 0 or more"),
    **dict.fromkeys([*AMOUNTS, "second", "numericPosition", "numericDuration"], "an xsd:decimal"),
    "nominalPosition": "a plain string",
    "year": 'a year, such as "2024"^^xsd:gYear',
    "month": 'a month, such as "--05"^^xsd:gMonth',
    "day": 'a day, such as "---01"^^xsd:gDay',
}
"""Of the parts that take a literal."""

_WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_ENCYCLOPAEDIA = r"https?://(?:dbpedia\.org/(?:resource|page)|en\.wikipedia\.org/wiki)/"
_OGC = r"https?://www\.opengis\.net/def/"
_NAMES: dict[str, dict[str, Hashable]] = {
    "hasTRS": {
        f"{_OGC}uom/ISO-8601/0/Gregorian|{_ENCYCLOPAEDIA}Gregorian_calendar": GREGORIAN,
        f"{_OGC}crs/OGC/0/UnixTime|{_ENCYCLOPAEDIA}Unix_time": UNIX,
        f"{_OGC}crs/OGC/0/JulianDate|{_ENCYCLOPAEDIA}Julian_day": JULIAN_DAY,
        f"{_OGC}crs/OGC/0/ChronometricGeologicTime": GEOLOGIC,
    },
    "timeZone": {
        f"{_ENCYCLOPAEDIA}(Coordinated_Universal_Time|UTC)"
        r"|https?://www\.timeanddate\.com/time/zones/(utc|gmt|z)": 0
    },
    "dayOfWeek": {re.escape(TIME.iri + name): n for n, name in enumerate(_WEEKDAYS)},
    "monthOfYear": {
        rf"https?://www\.w3\.org/(ns/time[/-]gregorian[/#]|2006/time#){name}": n
        for n, name in enumerate(_MONTHS, 1)
    },
}
_ANY_NAME = re.compile("|".join(pattern for names in _NAMES.values() for pattern in names))
_GENERAL_FORMS = {
    TIME.generalYear: LEXICAL_FORMS[XSD.gYear],
    TIME.generalMonth: r"--(0[1-9]|1[0-9]|20)(Z|[+-]\d\d:\d\d)?",
    TIME.generalDay: r"---(0[1-9]|[1-9][0-9])(Z|[+-]\d\d:\d\d)?",
}
_DATE_PART = re.compile(r"(?:--+)?(-?[0-9]{1,1000})(?:Z|[+-]\d\d:\d\d)?")
_NUMBER = re.compile(r"[+-]?([0-9]{1,1000}(\.[0-9]{0,1000})?|\.[0-9]{1,1000})")
_TEXTS = ("string", "normalizedString", "token", "language", "Name", "NCName", "NMTOKEN")


def is_in_range(part: str, value: Term, *, gregorian: bool) -> bool:
    """False only if it cannot be: a datatype that is not known may hold any value."""
    if not isinstance(value, Literal):
        return False
    datatype = value.datatype
    form = LEXICAL_FORMS.get(datatype) or _GENERAL_FORMS.get(datatype)
    if form and not re.fullmatch(form, value.value):
        return False
    is_known = datatype.value.startswith(XSD.iri) or value.language is not None
    if part in DATE_PARTS:
        return not (gregorian and is_known) or datatype == DATE_PARTS[part]
    if part == "nominalPosition":
        return not is_known or datatype.value.removeprefix(XSD.iri) in _TEXTS
    if is_known and datatype not in (XSD.decimal, *INTEGERS):
        return False
    number = meaning(part, value)
    if part in _COUNTS and isinstance(number, Fraction):
        return number >= 0 and number.denominator == 1
    return True


def is_known(name: Term) -> bool:
    """Whether it names a unit, reference system, zone, day or month that the checks understand."""
    return name in UNITS or (
        type(name) is NamedNode and _ANY_NAME.fullmatch(name.value) is not None
    )


def meaning(part: str, value: Term) -> Hashable:
    """A number, a unit's size or a system's name. What is not understood stands for itself."""
    if isinstance(value, NamedNode):
        names = _NAMES.get(part, {})
        known = (names[pattern] for pattern in names if re.fullmatch(pattern, value.value))
        return UNITS.get(value, value) if part == "unitType" else next(known, value)
    if not isinstance(value, Literal) or part not in RANGES:
        return value
    if part == "nominalPosition":
        return value.value
    if part in DATE_PARTS:
        return Fraction(match[1]) if (match := _DATE_PART.fullmatch(value.value)) else value
    return Fraction(value.value) if _NUMBER.fullmatch(value.value) else value
