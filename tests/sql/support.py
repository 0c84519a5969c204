"""Holds DuckDB to Oxigraph's answers: those of each query, and then the whole report."""

import json
import os
from collections import Counter
from itertools import zip_longest

import pytest
from pyoxigraph import RdfFormat, serialize

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.sql.duck import DuckEngine
from semantica_conformance.reports import findings_json
from semantica_conformance.sparql.printer import printed
from semantica_conformance.validation import validate

EVERYTHING = bool(os.environ.get("SQL_EVERYTHING"))
"""Set SQL_EVERYTHING to try every input, and not only the share that CI has time for."""


def share(inputs, one_in):
    return list(inputs)[:: 1 if EVERYTHING else one_in]


class Crosschecked(DuckEngine):
    """Fails on an answer that is not Oxigraph's, and lists the queries that SQL left to a copy."""

    def __init__(self, quads=()):
        self.twin, self.refused = EmbeddedSource(as_written=True), []
        super().__init__()
        self.add(quads)

    def add(self, quads):
        quads = list(quads)
        self.twin.add(quads)
        super().add(quads)

    def skim(self, lines, syntax):
        return False

    def ask(self, query, scope, *, vetted=True):
        rows, expected = super().ask(query, scope), self.twin.ask(query, scope)
        if query.limit is None:
            assert _counted(rows) == _counted(expected), printed(query)
        assert len(rows) == len(expected), printed(query)
        return rows

    def matches(self, query, scope, *, vetted=True):
        found = super().matches(query, scope)
        assert found == self.twin.matches(query, scope), printed(query)
        return found

    def _asked_of_a_copy(self, query, scope, why):
        self.refused.append(f"{why}: {printed(query)}")
        return super()._asked_of_a_copy(query, scope, why)


def _counted(rows):
    return Counter(frozenset(row.items()) for row in rows)


def assert_same_report(*sources, spark=None, **options):
    found, expected = (
        json.loads(findings_json.render(validate(*sources, **engine, **options)))
        for engine in ({"spark": spark} if spark else {"engine": "duckdb"}, {"engine": "oxigraph"})
    )
    lines = [json.dumps(each, indent=0).splitlines() for each in (found, expected)]
    if found != expected:  # pytest's own comparison would take minutes
        place = next(n for n, (one, other) in enumerate(zip_longest(*lines)) if one != other)
        pytest.fail(
            "\n----\n".join("\n".join(each[max(place - 9, 0) : place + 9]) for each in lines)
        )
    return "".join(lines[0])


def saved(statements, folder):
    serialize(statements, path := folder / "data.nq", RdfFormat.N_QUADS)
    return path
