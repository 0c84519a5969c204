"""Provenance logs with one fault in their lineage, checksums, export or locking."""

import time
from collections.abc import Iterator
from datetime import datetime, timedelta

from pyoxigraph import NamedNode, Triple

from semantica_conformance.rdf.vocabulary import PROV, RDF
from semantica_conformance.subjects.reference.lineage import Ledger
from semantica_conformance.tracks.lineage_3_2.protocol import Entry, Recipe, Record
from semantica_conformance.tracks.revisions_2_2.protocol import Revision


class OneHopShort(Ledger):
    """Counts the record itself as a hop."""

    fails = ("lineage-completeness",)

    def ancestors(self, record: str, hops: int) -> set[str]:
        return super().ancestors(record, hops - 1)


class OwnAncestor(Ledger):
    fails = ("false-ancestors",)

    def ancestors(self, record: str, hops: int) -> set[str]:
        return super().ancestors(record, hops) | {record}


class CorruptField(Ledger):
    fails = ("checksum-integrity",)

    def entries(self) -> Iterator[Entry]:
        self.tamper(next(iter(self._positions)), "quote")
        return super().entries()


class MissingEntry(Ledger):
    fails = ("checksum-integrity",)

    def entries(self) -> Iterator[Entry]:
        _, *rest = super().entries()
        return iter(rest)


class UnhashedQuote(Ledger):
    """Passes every gate. Only the tamper report shows what its checksums leave out."""

    fails = ()

    def checksum_recipe(self) -> Recipe:
        fields, separator = super().checksum_recipe()
        return Recipe(tuple(field for field in fields if field != "quote"), separator)


class CyclicExport(Ledger):
    fails = ("prov-violations",)

    def statements(self) -> Iterator[Triple]:
        statements = list(super().statements())
        last = next(each for each in reversed(statements) if each.predicate == PROV.wasDerivedFrom)
        assert isinstance(last.object, NamedNode)
        return iter([*statements, Triple(last.object, PROV.wasDerivedFrom, last.subject)])


class EntityAsActivity(Ledger):
    fails = ("prov-violations",)

    def statements(self) -> Iterator[Triple]:
        first, *rest = super().statements()
        return iter([first, Triple(first.subject, RDF.type, PROV.Activity), *rest])


class ExportsNoDerivations(Ledger):
    fails = ("export-coverage",)

    def statements(self) -> Iterator[Triple]:
        return (each for each in super().statements() if each.predicate != PROV.wasDerivedFrom)


class InclusiveEnds(Ledger):
    fails = ("monotonicity-violations",)

    def versions(self, record: str) -> Iterator[Revision]:
        for version in super().versions(record):
            end = version.valid_until and version.valid_until - timedelta(microseconds=1)
            yield version._replace(valid_until=end)


class LastWriterWins(Ledger):
    """Writes back the list of versions that it read before it took the lock."""

    fails = ("lost-writes",)

    def track(self, record: Record) -> None:
        if not (known := list(self._positions[record.id])):
            return super().track(record)
        time.sleep(0.05)
        with self._lock:
            self._positions[record.id] = known
            self.append(record, self.now())


class BackwardClock(Ledger):
    """Its clock steps back a second, once, and nothing holds it."""

    fails = ("inverted-windows",)

    def now(self) -> datetime:
        return super().now() - timedelta(seconds=1 if self._length == 7 else 0)
