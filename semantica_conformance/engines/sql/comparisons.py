"""SPARQL's comparisons of computed values. Where engines may round apart, a row is refused."""

from pyoxigraph import NamedNode

from semantica_conformance.engines.sql import instants
from semantica_conformance.engines.sql.dialect import Dialect
from semantica_conformance.engines.sql.values import Sort, Untranslatable, Value, quoted
from semantica_conformance.rdf.lexical import LEXICAL_FORMS
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import XSD

_AS_DATE_TIME: dict[Term, tuple[str, str]] = {
    XSD.dateTime: ("", ""),
    XSD.date: ("", "T00:00:00"),
    XSD.gYearMonth: ("", "-01T00:00:00"),
    XSD.gYear: ("", "-01-01T00:00:00"),
    XSD.time: ("1972-12-31T", ""),
}
"""What to put before and after the part that is no zone."""
_NUMBERS = frozenset((XSD.decimal, XSD.double, XSD.float))
_ZONE = r"(Z|[+-][0-9]{2}:[0-9]{2})\z"
_SHORT_DECIMAL = r"'\A[+-]?([0-9]{1,19}([.][0-9]{0,18})?|[.][0-9]{1,18})\z'"
_TAME_NUMBER = r"'\A[+-]?([0-9]{1,19}([.][0-9]{0,18})?|[.][0-9]{1,18})([eE][+-]?1?[0-9])?\z'"
_SMALL_INTEGER = r"'\A[+-]?[0-9]{1,7}([.]0*)?([eE]0)?\z'"


def compared(left: Value, operator: str, right: Value, dialect: Dialect) -> str:
    """`operator` is `=`, `<`, `<=`, `>` or `>=`."""
    sort = left.sort if left.sort is right.sort else None
    if sort in (Sort.INTEGER, Sort.TEXT) or (sort in (Sort.TRUTH, Sort.IRI) and operator == "="):
        return f"{left.sql} {operator} {right.sql}"
    if sort is Sort.INSTANT:
        return instants.compared(left, operator, right)
    if sort is Sort.TYPED and left.options and right.options:
        datatypes = left.options | right.options
        if datatypes <= _NUMBERS:
            return _numbers(left, operator, right, dialect)
        if len(datatypes) == 1 and datatypes <= _AS_DATE_TIME.keys():
            return _times(left, operator, right, dialect)
    raise Untranslatable(f"{left.sort.value[0]} is compared with {right.sort.value[0]}")


def _times(left: Value, operator: str, right: Value, dialect: Dialect) -> str:
    [datatype] = left.options or set()
    assert isinstance(datatype, NamedNode)
    before, after = _AS_DATE_TIME[datatype]
    form = quoted(LEXICAL_FORMS[datatype].removesuffix("$") + r"\z")

    def as_instant(text: str) -> Value:
        if before or after:
            local, zone = (
                f"regexp_replace({text}, '{_ZONE}', '', 'g')",
                f"regexp_extract({text}, '{_ZONE}', 1)",
            )
            text = f"('{before}' || {local} || '{after}' || {zone})"
        zone = instants.zone_of(text)
        return instants.instant(instants.seconds_of(text, zone), zone, dialect)

    # Midnight at the end of a day is the earliest xsd:time.
    are_plain = " AND ".join(
        f"regexp_matches({side.sql}, {form}) AND NOT starts_with({side.sql}, '24:')"
        for side in (left, right)
    )
    plainly = instants.compared(as_instant(left.sql), operator, as_instant(right.sql))
    return _unless_null(left, right, f"WHEN {are_plain} THEN {plainly}", dialect)


def _numbers(left: Value, operator: str, right: Value, dialect: Dialect) -> str:
    def as_(kind: str) -> tuple[str, str]:
        return f"CAST({left.sql} AS {kind})", f"CAST({right.sql} AS {kind})"

    def are(datatype: NamedNode) -> str:
        return " AND ".join(f"{side.parts[1]} = '{datatype.value}'" for side in (left, right))

    def well_formed(side: Value) -> str:
        return (
            f"CASE WHEN {side.parts[1]} = '{XSD.decimal.value}' "
            f"THEN regexp_matches({side.sql}, {_SHORT_DECIMAL}) "
            f"ELSE regexp_matches({side.sql}, {_TAME_NUMBER}) END"
        )

    one, other = as_("DOUBLE")
    small = " AND ".join(f"regexp_matches({side.sql}, {_SMALL_INTEGER})" for side in (left, right))
    # No rounding to a float can change the order of two numbers that are this far apart.
    apart = f"abs({one} - {other}) > 1e-6 * (abs({one}) + abs({other}))"
    cases = f"""WHEN {well_formed(left)} AND {well_formed(right)} THEN CASE
        WHEN {are(XSD.decimal)} THEN {f" {operator} ".join(as_("DECIMAL(38, 18)"))}
        WHEN ({are(XSD.double)}) OR {apart} OR ({small}) THEN {one} {operator} {other}
        ELSE {dialect.refusal("BOOLEAN")} END"""
    return _unless_null(left, right, cases, dialect)


def _unless_null(left: Value, right: Value, cases: str, dialect: Dialect) -> str:
    return (
        f"CASE WHEN {left.sql} IS NULL OR {right.sql} IS NULL THEN NULL {cases} "
        f"ELSE {dialect.refusal('BOOLEAN')} END"
    )
