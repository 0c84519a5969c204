"""Finds out, with constants, which kinds of time a store puts in the wrong order."""

from collections.abc import Collection, Iterable, Mapping, Set
from contextlib import suppress
from typing import cast

from pyoxigraph import Literal, NamedNode, Variable

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.endpoint.paging import QueryRefused
from semantica_conformance.rdf.terms import Row
from semantica_conformance.rdf.vocabulary import SC, XSD
from semantica_conformance.sparql.passes import find, predicates
from semantica_conformance.sparql.tree import Atom, Bind, Call, Filter, O, S, Select, call, distinct

KINDS = {
    "zoned": r"(Z|[+-]..:..)$",
    "offset": r"[+-]..:..$",
    "fraction": r"[.][0-9]*[1-9]",
    "microsecond": r"[.][0-9]{3}0*[1-9]",
    "nanosecond": r"[.][0-9]{6}0*[1-9]",
    "finer": r"[.][0-9]{9}0*[1-9]",
    "midnight": r"T24",
    "distant": r"^(-|0|1[0-5]|2[3-9]|[3-9]|[0-9]{5})",
    "zoneless": r"T[0-9:.]*$",
}
"""Each kind, and a regular expression that finds its times."""
MIXED = "mixed"
"""Times with a zone beside times without."""

# The relation that holds: none where XSD leaves it open, as a zoneless time may be in any zone.
_PAIRS = (
    ("zoned", "2019-12-31T23:59:59Z", "<", "2020-01-01T00:00:00Z"),
    ("zoned", "2020-01-01T00:00:00Z", "=", "2020-01-01T00:00:00.000Z"),
    ("offset", "2020-01-01T12:00:00+05:00", "<", "2020-01-01T08:00:00Z"),
    ("offset", "2020-01-01T08:00:00Z", "<", "2019-12-31T23:00:00-10:00"),
    ("offset", "2020-01-01T12:00:00+05:30", "<", "2020-01-01T06:45:00Z"),
    ("offset", "2020-01-01T12:00:00+02:00", "=", "2020-01-01T10:00:00Z"),
    ("offset", "2020-01-01T10:00:00+00:00", "=", "2020-01-01T10:00:00Z"),
    ("fraction", "2020-01-01T00:00:00Z", "<", "2020-01-01T00:00:00.001Z"),
    ("microsecond", "2020-01-01T00:00:00.000001Z", "<", "2020-01-01T00:00:00.000002Z"),
    ("nanosecond", "2020-01-01T00:00:00.000000001Z", "<", "2020-01-01T00:00:00.000000002Z"),
    ("finer", "2020-01-01T00:00:00.000000000001Z", "<", "2020-01-01T00:00:00.000000000002Z"),
    ("midnight", "2020-01-01T24:00:00Z", "=", "2020-01-02T00:00:00Z"),
    ("distant", "1582-10-10T00:00:00Z", "<", "1582-10-16T00:00:00Z"),
    ("distant", "-0144-01-01T00:00:00Z", "<", "-0100-01-01T00:00:00Z"),
    ("distant", "2020-01-01T00:00:00Z", "<", "12020-01-01T00:00:00Z"),
    ("zoneless", "2020-01-01T10:00:00", "<", "2020-01-01T11:00:00"),
    (MIXED, "2020-01-01T10:00:00", "<", "2020-01-02T11:00:00Z"),
    (MIXED, "2020-01-01T10:00:00", "", "2020-01-01T11:00:00Z"),
    (MIXED, "2020-01-01T10:00:00", "", "2020-01-01T10:00:00Z"),
)


def misjudged_times(source: Engine) -> frozenset[str]:
    """The kinds for which a comparison, spelt as the checks spell it, has the wrong answer."""
    kinds = {*KINDS, MIXED}
    try:
        return _misjudged(source, kinds)
    except QueryRefused:  # a time that the store cannot read spoils the whole query
        right: set[str] = set()
        for kind in kinds:
            with suppress(QueryRefused):
                right |= {kind} - _misjudged(source, [kind])
        return frozenset(kinds - right)


def _misjudged(source: Engine, kinds: Collection[str]) -> frozenset[str]:
    pairs = {f"r{n}": pair for n, pair in enumerate(_PAIRS) if pair[0] in kinds}
    columns = " ".join(f"({_relation(a, b)} AS ?{name})" for name, (_, a, _, b) in pairs.items())
    rows = source.select(f"SELECT {columns} WHERE {{}}")
    found = {name: getattr(term, "value", None) for row in rows for name, term in row.items()}
    return frozenset(
        kind for name, (kind, _, holds, _) in pairs.items() if found.get(name) != holds
    )


def compared(query: Select) -> set[NamedNode | None]:
    """The properties whose values the query reads as times, and None if it computes some."""
    found: set[NamedNode | None] = set()
    for time in {each.arguments[0] for each in find(query, Call) if each.function == SC.instant}:
        read = predicates(atom for atom in find(query, Atom) if atom.object == time)
        found |= {each if isinstance(each, NamedNode) else None for each in read} or {None}
    return found


def kinds_query(predicate: NamedNode, wanted: Set[str], forms: Mapping[str, str]) -> Select:
    """Which of the wanted kinds of time the property has, for `kinds_in`."""
    names = (wanted - {MIXED}) | ({"zoned", "zoneless"} if MIXED in wanted else set())
    words = (
        call("IF", call("REGEX", call("STR", O), Literal(forms[n])), Literal(f"{n} "), Literal(""))
        for n in sorted(names)
    )
    kinds = Bind(call("CONCAT", *words), Variable("kinds"))
    return distinct([kinds.variable], Atom(S, predicate, O), Filter(call(SC.isDateTime, O)), kinds)


def kinds_in(rows: Iterable[Row]) -> set[str]:
    return {kind for row in rows for kind in cast(Literal, row["kinds"]).value.split()}


def include(kinds: Set[str], wanted: Set[str]) -> bool:
    return bool(kinds & wanted) or (MIXED in wanted and kinds >= {"zoned", "zoneless"})


def _relation(one: str, other: str) -> str:
    a, b = (f'{XSD.dateTime}("{time}")' for time in (one, other))
    tests = (f'IF(COALESCE({a} {sign} {b}, false), "{sign}", "")' for sign in "<=>")
    return f"CONCAT({', '.join(tests)})"
