"""Gathers the parts of positions and durations, and holds them to OWL-Time's ontology."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast

from pyoxigraph import Literal

from semantica_conformance.checks.faults import Doubt, Fault, worded
from semantica_conformance.checks.ordering import Claim, statements_of
from semantica_conformance.checks.time.values import (
    AMOUNTS,
    GREGORIAN,
    RANGES,
    UNITS,
    is_in_range,
    meaning,
)
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import TIME

_FORBIDDEN = {
    "MonthOfYear": ("year", "week", "day", "hour", "minute", "second"),
    "Year": tuple(name for name in AMOUNTS if name != "years"),
}
_FIXED: dict[str, dict[str, Hashable]] = {
    "DateTimeDescription": {"hasTRS": GREGORIAN},
    "DurationDescription": {"hasTRS": GREGORIAN},
    "MonthOfYear": {"unitType": UNITS[TIME.unitMonth]},
    "January": {"unitType": UNITS[TIME.unitMonth], "month": Fraction(1)},
}


@dataclass
class Description:
    """A node that describes a position or a duration."""

    values: dict[str, Hashable] = field(default_factory=dict)
    """The `meaning` of each part."""
    claims: dict[str, Claim] = field(default_factory=dict)
    is_sound: bool = True

    def number(self, part: str) -> Fraction | None:
        value = self.values.get(part)
        return Fraction(value) if isinstance(value, Fraction | int) else None

    def support(self, *parts: str) -> tuple[Claim, ...]:
        return tuple(self.claims[part] for part in parts if part in self.claims)

    def fault(self, message: str, *claims: Claim, **values: Term | str) -> Fault:
        self.is_sound = False
        check, graph, row = worded(claims[0].check, message), claims[0].graph, claims[0].row
        return Fault(check, graph, row["focus"], statements_of(claims), values)


class Descriptions:
    def __init__(self, claims: Iterable[Claim]) -> None:
        stated: dict[tuple[Term | None, Term], dict[str, list[Claim]]] = {}
        for claim in claims:
            parts = stated.setdefault((claim.graph, claim.row["focus"]), defaultdict(list))
            parts[cast(Literal, claim.row["part"]).value].append(claim)
        self.all = {node: Description() for node in stated}
        self.problems = [p for node in stated for p in _read(self.all[node], stated[node])]

    def of(self, graph: Term | None, node: Term) -> Description:
        return self.all.get((graph, node)) or Description()


def _read(node: Description, stated: dict[str, list[Claim]]) -> Iterator[Fault | Doubt]:
    kinds = {part: stated.pop(part)[0] for part in list(stated) if part[0].isupper()}
    for part, claims in sorted(stated.items()):
        distinct: dict[Hashable, Claim] = {}
        for claim in sorted(claims, key=lambda claim: str(claim.row["value"])):
            value, kind = claim.row["value"], kinds.get("DateTimeDescription")
            if part not in RANGES or is_in_range(part, value, gregorian=bool(kind)):
                distinct.setdefault(meaning(part, value), claim)
                continue
            why = [kind] if kind and is_in_range(part, value, gregorian=False) else []
            message = f"{{focus}} has the time:{part} {{value}}, which is not {RANGES[part]}."
            yield node.fault(message, claim, *why, value=value)
        if distinct:
            node.values[part], node.claims[part] = next(iter(distinct.items()))
        # A position needs one number or one name, and may then have several of the other.
        if len(distinct) > 1 and not (part == "nominalPosition" and "numericPosition" in stated):
            yield _several(node, part, distinct)
    for name, kind in sorted(kinds.items()):
        for part in _FORBIDDEN.get(name, ()):
            if part in node.claims:
                message = f"{{focus}} is a time:{name}, which has no time:{part}."
                yield node.fault(message, node.claims[part], kind)
        for part, fixed in _FIXED.get(name, {}).items():
            node.claims.setdefault(part, kind)
            if (given := node.values.setdefault(part, fixed)) != fixed and _is_understood(given):
                message = f"{{focus}} is a time:{name}, which cannot have that time:{part}."
                yield node.fault(message, node.claims[part], kind)


def _several(node: Description, part: str, distinct: dict[Hashable, Claim]) -> Fault | Doubt:
    understood = [claim for value, claim in distinct.items() if _is_understood(value)]
    if len(understood) > 1:
        one, other = understood[:2]
        message = f"{{focus}} may have one time:{part}, but has {{one}} and {{other}}."
        return node.fault(message, one, other, one=one.row["value"], other=other.row["value"])
    node.is_sound, claim = False, node.claims[part]
    why = f"has several values of time:{part}, which may or may not be one thing. Keep one"
    return Doubt(claim.check, claim.row["focus"], why)


def _is_understood(value: Hashable) -> bool:
    return isinstance(value, Fraction | int | str | tuple)
