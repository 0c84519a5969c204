"""xsd:dateTime in SQL, to its last digit: exact seconds, and the zone in minutes.

SQL's own timestamps keep microseconds at best, and know neither 24:00:00 nor the year 0.
"""

from datetime import date
from decimal import Decimal

from pyoxigraph import Literal

from semantica_conformance.engines.sql.dialect import Dialect
from semantica_conformance.engines.sql.values import Sort, Value, quoted
from semantica_conformance.rdf.lexical import LEXICAL_FORMS
from semantica_conformance.rdf.vocabulary import XSD

NO_ZONE = 9998
_TOO_LONG = 9999
"""In place of the zone, where the year or the fraction has more digits than the seconds hold."""
_WIDEST_ZONE = 14 * 3600
_YEAR_SHIFT = 10**8 + 400
"""Whole cycles of leap years, which keep every division positive."""
_DAYS_IN_400_YEARS = 146_097
_DAYS_SHIFT = _YEAR_SHIFT // 400 * _DAYS_IN_400_YEARS
_FORM = LEXICAL_FORMS[XSD.dateTime].removesuffix("$") + r"\z"


def zone_of(text: str) -> str:
    """NULL unless the text spells an xsd:dateTime."""
    hours, minutes = (f"CAST(substring({text}, -{n}, 2) AS INTEGER)" for n in (5, 2))
    return f"""CASE WHEN NOT regexp_matches({text}, {quoted(_FORM)}) THEN NULL
        WHEN {text} IS NULL THEN NULL
        WHEN length({text}) > 23 AND regexp_matches({text}, '^-?[0-9]{{9}}|[.][0-9]{{19}}')
            THEN {_TOO_LONG}
        WHEN {text} LIKE '%Z' THEN 0
        WHEN {text} LIKE '%+__:__' THEN {hours} * 60 + {minutes}
        WHEN {text} LIKE '%-__:__' THEN -{hours} * 60 - {minutes}
        ELSE {NO_ZONE} END"""


def seconds_of(text: str, zone: str) -> str:
    """Since 1 March of the year 0: in UTC if zoned, otherwise on the writer's clock."""
    clock = f"strpos({text}, 'T')"
    month, day, hour, minute, second = (
        f"CAST(substring({text}, {clock} + {n}, 2) AS BIGINT)" for n in (-5, -2, 1, 4, 7)
    )
    # The year begins in March, so that the leap day is its last.
    year = (
        f"(CAST(substring({text}, 1, {clock} - 7) AS BIGINT) + {_YEAR_SHIFT} "
        f"- CASE WHEN {month} < 3 THEN 1 ELSE 0 END)"
    )
    days = (
        f"{year} * 1461 // 4 - {year} // 100 + {year} // 400 "
        f"+ (153 * (({month} + 9) % 12) + 2) // 5 + {day} - {_DAYS_SHIFT + 1}"
    )
    offset = f"CASE WHEN {zone} = {NO_ZONE} THEN 0 ELSE {zone} END"
    whole = f"((({days}) * 24 + {hour}) * 60 + {minute} - {offset}) * 60 + {second}"
    fraction = (
        f"CASE WHEN contains({text}, '.') THEN "
        f"CAST('0' || regexp_extract({text}, '([.][0-9]+)', 1) AS DECIMAL(18, 18)) "
        "ELSE CAST(0 AS DECIMAL(18, 18)) END"
    )
    return (
        f"CASE WHEN {zone} < {_TOO_LONG} THEN "
        f"CAST(CAST({whole} AS DECIMAL(17, 0)) + {fraction} AS {Sort.INSTANT.types[0]}) END"
    )


def instant(seconds: str, zone: str, dialect: Dialect) -> Value:
    """The value of what `seconds_of` and `zone_of` gave."""
    refusal = dialect.refusal(Sort.INSTANT.types[0])
    return Value(
        Sort.INSTANT, (f"CASE WHEN {zone} = {_TOO_LONG} THEN {refusal} ELSE {seconds} END", zone)
    )


def is_spelt(zone: str, plain_test: str, *, zoned: bool) -> str:
    """Whether a text is an xsd:dateTime, with a zone if asked, as its `zone_of` mostly shows."""
    if not zoned:
        return f"{zone} IS NOT NULL"
    shown = f"COALESCE({zone} <> {NO_ZONE}, FALSE)"
    return f"CASE WHEN {zone} = {_TOO_LONG} THEN {plain_test} ELSE {shown} END"


def compared(left: Value, operator: str, right: Value) -> str:
    """A time with no zone equals none that has one, and within 14 hours is in no order with it."""
    (one, zone), (other, other_zone) = left.parts, right.parts
    alike = f"({zone} = {NO_ZONE}) = ({other_zone} = {NO_ZONE})"
    if operator == "=":
        bound = f"{one} - {other} IS NOT NULL"
        return f"CASE WHEN {alike} THEN {one} = {other} WHEN {bound} THEN FALSE END"
    apart = f"abs({one} - {other}) > {_WIDEST_ZONE}"
    return f"CASE WHEN {alike} OR {apart} THEN {one} {operator} {other} END"


def extreme(function: str, value: Value, dialect: Dialect) -> tuple[str, str]:
    """MIN or MAX. SPARQL leaves open which is first of two times that are in no order."""
    seconds, zone = value.parts
    zoned, zoneless = (
        f"{function}(CASE WHEN {zone} {test} {NO_ZONE} THEN {seconds} END)" for test in ("<>", "=")
    )
    return (
        f"CASE WHEN abs({zoned} - {zoneless}) <= {_WIDEST_ZONE} "
        f"THEN {dialect.refusal(Sort.INSTANT.types[0])} ELSE {function}({seconds}) END",
        f"{function}_BY({zone}, {seconds})",
    )


def zone_text(value: Value) -> str:
    seconds, zone = value.parts
    hours, minutes = (f"lpad(CAST(abs({zone}) {by} 60 AS VARCHAR), 2, '0')" for by in ("//", "%"))
    return (
        f"CASE WHEN {seconds} IS NULL THEN NULL WHEN {zone} = {NO_ZONE} THEN '' "
        f"WHEN {zone} = 0 THEN 'Z' "
        f"ELSE CASE WHEN {zone} < 0 THEN '-' ELSE '+' END || {hours} || ':' || {minutes} END"
    )


def literal(seconds: Decimal, zone: int) -> Literal:
    """In canonical form."""
    numerator, denominator = seconds.as_integer_ratio()
    whole, fraction = divmod(numerator * 10**18 // denominator, 10**18)
    days, clock = divmod(whole + (0 if zone == NO_ZONE else zone * 60), 86400)
    cycles, day_in_cycle = divmod(days, _DAYS_IN_400_YEARS)
    day = date.fromordinal(date(400, 3, 1).toordinal() + day_in_cycle)
    year = day.year + (cycles - 1) * 400
    offset = f"{'-' if zone < 0 else '+'}{abs(zone) // 60:02}:{abs(zone) % 60:02}"
    text = (
        f"{'-' * (year < 0)}{abs(year):04}-{day.month:02}-{day.day:02}"
        f"T{clock // 3600:02}:{clock // 60 % 60:02}:{clock % 60:02}"
        + f".{fraction:018}".rstrip("0").rstrip(".")
        + {NO_ZONE: "", 0: "Z"}.get(zone, offset)
    )
    return Literal(text, datatype=XSD.dateTime)
