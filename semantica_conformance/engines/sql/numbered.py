"""Answers as arrays of the numbers of their terms, for those too large to hold as rows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from semantica_conformance.engines.scope import Scope
from semantica_conformance.engines.sql.compiler import Compiled
from semantica_conformance.engines.sql.instants import NO_ZONE
from semantica_conformance.engines.sql.layout import Kind
from semantica_conformance.engines.sql.values import Sort, Untranslatable
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.sparql.tree import Select

if TYPE_CHECKING:
    from semantica_conformance.engines.sql.engine import SqlEngine

Numbers = NDArray[np.int64]
Columns = dict[str, Numbers]
UNBOUND = -1
ZONED, ZONELESS, OTHER_LITERAL, NO_LITERAL = range(4)
EPOCH = "0000-03-01T00:00:00"

_OF_A_TIME = {
    "seconds": "COALESCE(CAST(floor({row}.seconds) AS BIGINT), 0)",
    "attoseconds": "COALESCE(CAST(CAST({row}.seconds - floor({row}.seconds) AS DECIMAL(18, 18)) "
    f"* {10**18} AS BIGINT), 0)",
    "kind": f"CAST(CASE WHEN {{row}}.id IS NULL THEN {NO_LITERAL} "
    f"WHEN {{row}}.seconds IS NULL THEN {OTHER_LITERAL} "
    f"WHEN {{row}}.zone = {NO_ZONE} THEN {ZONELESS} ELSE {ZONED} END AS TINYINT)",
}


@dataclass(frozen=True)
class Numbered:
    engine: "SqlEngine"

    def columns(self, query: Select, scope: Scope, times: Collection[str] = ()) -> Columns | None:
        """An array for each variable, or None if the answer can be had only as rows.

        One of `times` also has `NAME.kind` and, where that is `ZONED` or `ZONELESS` and so it
        spells an xsd:dateTime, `NAME.seconds` since `EPOCH` and `NAME.attoseconds`.
        """
        try:
            translation = self.engine.compiled(query, scope)
            stored = _stored(translation, translation.columns)
            shown = {name: f"COALESCE({column}, {UNBOUND})" for name, column in stored.items()}
            joins = ""
            for n, name in enumerate(stored.keys() & set(times)):
                joins += f" LEFT JOIN literals AS l{n} ON l{n}.id = {stored[name]}"
                shown |= {f"{name}.{part}": s.format(row=f"l{n}") for part, s in _OF_A_TIME.items()}
            listed = ", ".join(f"{sql} AS a{n}" for n, sql in enumerate(shown.values()))
            sql = f"SELECT {listed} FROM ({translation.written}) AS answer{joins}"
            arrays = self.engine.arrays(self.engine.dialect.spelt(sql), len(shown))
            return dict(zip(shown, arrays, strict=True))
        except Untranslatable:
            return None

    def about(
        self, query: Select, scope: Scope, nodes: Numbers, ways: Iterable[Sequence[str]]
    ) -> list[Row]:
        """The solutions in which, for one of the `ways`, each variable is one of the nodes."""
        engine, wanted, ways = self.engine, nodes.tolist(), sorted(set(map(tuple, ways)))
        try:
            translation = engine.compiled(query, scope)
            tests = (
                " AND ".join(
                    engine.dialect.among(c, wanted) for c in _stored(translation, way).values()
                )
                for way in ways
            )
            sql = f"SELECT * FROM ({translation.written}) AS answer WHERE {' OR '.join(tests)}"
            return engine.solutions(sql, translation)
        except Untranslatable:
            terms = set(engine.terms(wanted).values())
            return [
                row
                for row in engine.ask(query, scope)
                if any(all(row.get(name) in terms for name in way) for way in ways)
            ]

    def columns_of(self, rows: Sequence[Row]) -> Columns:
        """Of rows from elsewhere."""
        known = self.engine.numbers(term for row in rows for term in row.values())
        return {
            name: np.array([known[row[name]] if name in row else UNBOUND for row in rows], np.int64)
            for name in set().union(*rows)
        }

    def terms(self, numbers: Numbers) -> Mapping[int, Term]:
        return self.engine.terms(numbers.tolist())


def has_blank_nodes(numbers: Numbers) -> bool:
    return bool(((numbers >= Kind.BLANK.value) & (numbers < Kind.TRIPLE.value)).any())


def distinct(*arrays: NDArray[np.integer]) -> Numbers:
    """Their values in order, without `UNBOUND`. Sorting is faster than numpy's own way."""
    values = np.concatenate([np.array([UNBOUND], np.int64), *arrays])
    values.sort()
    found: Numbers = values[1:][values[1:] != values[:-1]]
    return found


def pages(nodes: Numbers, size: int, groups: Numbers | None = None) -> Iterator[Numbers]:
    """The nodes in parts of about that size, though few, and with no group split."""
    groups = np.arange(len(nodes)) if groups is None else groups
    order = np.argsort(groups, kind="stable")
    ordered = groups[order]
    # Each page costs a pass over the data.
    starts = ordered.searchsorted(ordered[:: max(size, len(nodes) // 50)])
    return iter(np.split(nodes[order], distinct(starts)[1:]) if len(nodes) else ())


def _stored(query: Compiled, names: Iterable[str]) -> dict[str, str]:
    if any(query.columns.get(name) is not Sort.STORED for name in names):
        raise Untranslatable("a variable is computed, or never bound")
    return {name: f"answer.c{query.place(name)}" for name in names}
