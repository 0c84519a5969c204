"""An append-only provenance log on Oxigraph. Each entry's checksum covers the one before."""

import hashlib
import json
import threading
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, Triple, serialize

from semantica_conformance.rdf.vocabulary import PROV, RDF, SC, XSD, Namespace
from semantica_conformance.subjects import Api
from semantica_conformance.tracks.lineage_3_2.protocol import Entry, Recipe, Record
from semantica_conformance.tracks.revisions_2_2.protocol import Revision

_LOG = Namespace(SC.iri + "reference/")
_HASHED = (*Record._fields, "recorded_at", "previous_checksum")
_FIELDS = {name: _LOG[name] for name in (*_HASHED, "checksum")}
_NAMES = {predicate: name for name, predicate in _FIELDS.items()}
# Fields are stored as JSON, which holds no line break, so two entries never join to the same text.
_RECIPE = Recipe(_HASHED, "\n")
_TICK = timedelta(microseconds=1)


class Ledger:
    def __init__(self) -> None:
        self._store = Store()
        self._lock = threading.Lock()
        self._positions: dict[str, list[int]] = defaultdict(list)
        self._length = 0
        self._head = ""
        self._clock = datetime.min.replace(tzinfo=UTC)

    def track(self, record: Record) -> None:
        with self._lock:
            self.append(record, self.now())

    def now(self) -> datetime:
        self._clock = max(datetime.now(UTC), self._clock + _TICK)
        return self._clock

    def append(self, record: Record, time: datetime) -> None:
        values = (*record, time.isoformat(), self._head)
        fields = dict(zip(_HASHED, map(json.dumps, values), strict=True))
        self._head = fields["checksum"] = self.checksum(fields)
        entry = _entry(self._length)
        self._store.extend(Quad(entry, _FIELDS[key], Literal(text)) for key, text in fields.items())
        self._positions[record.id].append(self._length)
        self._length += 1

    def checksum(self, fields: dict[str, str]) -> str:
        recipe = self.checksum_recipe()
        message = recipe.separator.join(fields[name] for name in recipe.fields)
        return hashlib.sha256(message.encode()).hexdigest()

    def checksum_recipe(self) -> Recipe:
        return _RECIPE

    def ancestors(self, record: str, hops: int) -> set[str]:
        found: set[str] = set()
        frontier = {record}
        for _ in range(hops):
            frontier = {parent for each in frontier for parent in self._parents(each)} - found
            found |= frontier
        return found

    def entries(self) -> Iterator[Entry]:
        for record, positions in self._positions.items():
            for position in positions:
                fields = self._read(position)
                name = record if position == positions[-1] else f"{record}@{position}"
                yield Entry(name, fields, fields["checksum"])

    def versions(self, record: str) -> Iterator[Revision]:
        entries = [self._read(position) for position in self._positions[record]]
        times = [datetime.fromisoformat(json.loads(entry["recorded_at"])) for entry in entries]
        for entry, (start, end) in zip(entries, pairwise([*times, None]), strict=True):
            assert start is not None
            yield Revision(record, json.loads(entry["agent"]), start, end, start, end)

    def exported_iri(self, record: str) -> str:
        return f"{_LOG.iri}record/{quote(record, safe='')}"

    def export_prov(self) -> str:
        turtle = serialize(self.statements(), format=RdfFormat.N_TRIPLES)
        assert turtle is not None
        return turtle.decode()

    def statements(self) -> Iterator[Triple]:
        for record, positions in self._positions.items():
            fields = self._read(positions[-1])
            entity, activity = NamedNode(self.exported_iri(record)), _entry(positions[-1])
            agent = _LOG["agent/" + quote(json.loads(fields["agent"]), safe="")]
            time = Literal(json.loads(fields["recorded_at"]), datatype=XSD.dateTime)
            yield Triple(entity, RDF.type, PROV.Entity)
            yield Triple(entity, PROV.wasGeneratedBy, activity)
            yield Triple(entity, PROV.generatedAtTime, time)
            yield Triple(activity, RDF.type, PROV.Activity)
            yield Triple(activity, PROV.wasAssociatedWith, agent)
            for parent in map(NamedNode, map(self.exported_iri, json.loads(fields["parents"]))):
                yield Triple(entity, PROV.wasDerivedFrom, parent)
                yield Triple(activity, PROV.used, parent)

    def stored_fields(self) -> list[str]:
        return list(_FIELDS)

    def tamper(self, record: str, field: str | None) -> None:
        entry = _entry(self._positions[record][-1])
        for quad in list(self._store.quads_for_pattern(entry, _FIELDS.get(field or ""), None)):
            self._store.remove(quad)
            if field:
                self._store.add(Quad(entry, quad.predicate, Literal('"tampered"')))

    def verify(self) -> bool:
        previous = ""
        for fields in map(self._read, range(self._length)):
            if not fields or fields["checksum"] != self.checksum(fields):
                return False
            if json.loads(fields["previous_checksum"]) != previous:
                return False
            previous = fields["checksum"]
        return previous == self._head

    def _parents(self, record: str) -> list[str]:
        entry = _entry(self._positions[record][-1])
        (quad,) = self._store.quads_for_pattern(entry, _FIELDS["parents"], None)
        assert isinstance(quad.object, Literal)
        parents: list[str] = json.loads(quad.object.value)
        return parents

    def _read(self, position: int) -> dict[str, str]:
        quads = self._store.quads_for_pattern(_entry(position), None, None)
        return {_NAMES[q.predicate]: o.value for q in quads if isinstance(o := q.object, Literal)}


def _entry(position: int) -> NamedNode:
    return _LOG[f"entry/{position}"]


APIS = (Api(Ledger),)
