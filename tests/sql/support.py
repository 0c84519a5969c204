"""Holds DuckDB to Oxigraph's answers: those of each query, and then the whole report."""

import os
from collections import Counter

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


def report(*sources, **options):
    return findings_json.render(validate(*sources, **options))
