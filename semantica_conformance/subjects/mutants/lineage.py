"""Provenance logs with one fault in their lineage, checksums, export or locking."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta

from pyoxigraph import NamedNode, Triple

from semantica_conformance.rdf.vocabulary import PROV, RDF
from semantica_conformance.subjects.mutants.revisions import yield_to_other_writers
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
    fails = ("checksum-integrity", "altered-content", "unhashed-content")

    def entries(self) -> Iterator[Entry]:
        self.tamper(next(iter(self._positions)), "quote")
        return super().entries()


class MissingEntry(Ledger):
    fails = ("checksum-integrity", "altered-content", "unhashed-content")

    def entries(self) -> Iterator[Entry]:
        _, *rest = super().entries()
        return iter(rest)


class UnhashedQuote(Ledger):
    fails = ("unhashed-content",)

    def checksum_recipe(self) -> Recipe:
        fields, separator = super().checksum_recipe()
        return Recipe(tuple(field for field in fields if field != "quote"), separator)


class CyclicExport(Ledger):
    fails = ("prov-violations", "invented-derivations")

    def statements(self) -> Iterator[Triple]:
        statements = list(super().statements())
        for last in [each for each in statements if each.predicate == PROV.wasDerivedFrom][-1:]:
            assert isinstance(last.object, NamedNode)
            statements.append(Triple(last.object, PROV.wasDerivedFrom, last.subject))
        return iter(statements)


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
        known = list(self._positions[record.id])
        yield_to_other_writers()
        with self._lock:
            self._positions[record.id] = known
            self.append(record, self.now())


class BackwardClock(Ledger):
    """Its clock steps back a second, once, and nothing holds it."""

    fails = ("inverted-windows", "misdated-revisions")

    def now(self) -> datetime:
        return super().now() - timedelta(seconds=1 if self._length == 7 else 0)


class CutsQuotes(Ledger):
    fails = ("altered-content", "unhashed-content")

    def track(self, record: Record) -> None:
        super().track(record._replace(quote=record.quote[:255]))


class InventsAParent(Ledger):
    fails = ("altered-content",)

    def entries(self) -> Iterator[Entry]:
        for entry in super().entries():
            parents = json.dumps([*json.loads(entry.fields["parents"]), "origin"])
            fields = {**entry.fields, "parents": parents}
            yield Entry(entry.id, fields, self.checksum(fields))


class ListsAStrayEntry(Ledger):
    fails = ("invented-entries",)

    def entries(self) -> Iterator[Entry]:
        first, *rest = super().entries()
        return iter([first, first._replace(id="stray"), *rest])


class ExportsGrandparents(Ledger):
    """States what it infers, though derivation is not transitive."""

    fails = ("invented-derivations",)

    def statements(self) -> Iterator[Triple]:
        yield from super().statements()
        for record in self._positions:
            for ancestor in map(NamedNode, map(self.exported_iri, self.ancestors(record, 2))):
                yield Triple(NamedNode(self.exported_iri(record)), PROV.wasDerivedFrom, ancestor)


class ExportsOnlyDerivations(Ledger):
    fails = ("unexported-records",)

    def statements(self) -> Iterator[Triple]:
        return (each for each in super().statements() if each.predicate == PROV.wasDerivedFrom)


class RepeatsTheLastVersion(Ledger):
    fails = ("invented-revisions",)

    def versions(self, record: str) -> Iterator[Revision]:
        *earlier, last = super().versions(record)
        closed = last._replace(valid_until=last.valid_from, superseded_at=last.recorded_at)
        return iter([*earlier, closed, last])


class ExpiresVersions(Ledger):
    fails = ("wrong-ends",)

    def versions(self, record: str) -> Iterator[Revision]:
        *earlier, last = super().versions(record)
        return iter([*earlier, last._replace(valid_until=last.valid_from + timedelta(days=90))])


class SkipsKnownVersions(Ledger):
    """Takes a record that it once had for a duplicate, so A, B, A ends as B."""

    fails = ("stale-reads", "misdated-revisions")

    def __init__(self) -> None:
        super().__init__()
        self._known: set[Record] = set()

    def track(self, record: Record) -> None:
        if record not in self._known:
            self._known.add(record)
            super().track(record)


class VerifiesEachEntryAlone(Ledger):
    """Does not follow the chain, so it misses a deletion."""

    fails = ("missed-faults",)

    def verify(self) -> bool:
        entries = filter(None, map(self._read, range(self._length)))
        return all(fields["checksum"] == self.checksum(fields) for fields in entries)


class RejectsNewVersions(Ledger):
    """Expects an entry for each record, and no more."""

    fails = ("false-alarms",)

    def verify(self) -> bool:
        return super().verify() and self._length == len(self._positions)
