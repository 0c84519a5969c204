"""Systems written from the protocols alone: the sound ones pass, and the wrong ones do not."""

import hashlib
import json
import threading
import time
import unicodedata
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest

from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.rdf.vocabulary import PROV
from semantica_conformance.subjects import Traits
from semantica_conformance.subjects.reference.continuity import Pipeline
from semantica_conformance.subjects.reference.lineage import Ledger
from semantica_conformance.subjects.reference.revisions import Revisions
from semantica_conformance.subjects.reference.validity import LexicalRetriever
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.lineage_3_2.protocol import ProvenanceStore, Recipe
from semantica_conformance.tracks.model import Settings
from semantica_conformance.tracks.revisions_2_2.protocol import Revision, RevisionStore
from tests.pipeline.support import failed_gates, small_settings
from tests.support import SHARED, needs_shared


def judged(track, subject, *only):
    """On the smallest sample, which must still hold every edge case."""
    settings = Settings(small_settings().data_dir, sample=2, only=only)
    track = load_track(track)

    def trials(settings):
        return [each for each in track.trials(settings) if getattr(each, "synthetic", False)]

    return gate(record(track, trials, subject, settings, isolated=False).source)


@needs_shared
@pytest.mark.parametrize(
    ("track", "name", "failed"),
    [
        ("2.2", "History", set()),
        ("2.2", "Phantom", {"invented-revisions"}),
        ("2.2", "NoTransactionTime", {"misdated-revisions", "wrong-ends"}),
        ("3.2", "Ledger", set()),
        ("3.2", "ConstantChecksum", {"unhashed-content", "missed-faults"}),
        ("3.2", "InventsDerivations", {"invented-derivations"}),
    ],
)
def test_the_shared_systems(monkeypatch, track, name, failed):
    monkeypatch.syspath_prepend(SHARED / "tools")
    scorecard = judged(track, getattr(import_module("wrong_systems"), name))
    assert failed_gates(scorecard) == failed
    assert bool(scorecard) == (not failed)


def changing_times(change):
    class Store(Revisions):
        def append(self, revision):
            times = (time and change(time) for time in revision[2:])
            super().append(Revision(*revision[:2], *times))

    return Store


def changing_values(change):
    class Store(Revisions):
        def append(self, revision):
            super().append(revision._replace(value=change(revision.value)))

    return Store


class KeepsAThousand(Revisions):
    def revisions(self, entity):
        return list(super().revisions(entity))[-1000:]


class ReplacesOnLoad(Revisions):
    def load_revisions(self, revisions):
        self.__init__()
        super().load_revisions(revisions)


class SortsAsText(Revisions):
    def revisions(self, entity):
        return sorted(super().revisions(entity), key=lambda each: each.valid_from.isoformat())


class DropsEmptyWindows(Revisions):
    def load_revisions(self, revisions):
        super().load_revisions([each for each in revisions if each.valid_from != each.valid_until])


LATEST = datetime(2038, 1, 19, tzinfo=UTC)
WRONG_HISTORIES = {
    "drops offsets": changing_times(lambda time: time.replace(tzinfo=UTC)),
    "keeps milliseconds": changing_times(Traits(timedelta(milliseconds=1)).floor),
    "ends in 2038": changing_times(lambda time: min(time, LATEST)),
    "starts in 1970": changing_times(lambda time: max(time, datetime(1970, 1, 1, tzinfo=UTC))),
    "folds case": changing_values(str.lower),
    "trims": changing_values(str.strip),
    "cuts": changing_values(lambda value: value[:4096]),
    "normalises": changing_values(lambda value: unicodedata.normalize("NFC", value)),
    **{
        each.__name__: each
        for each in (KeepsAThousand, ReplacesOnLoad, SortsAsText, DropsEmptyWindows)
    },
}


@pytest.mark.parametrize("name", WRONG_HISTORIES)
def test_the_edge_cases_catch_a_careless_store(name):
    assert judged("2.2", WRONG_HISTORIES[name], "varied-histories").outcome == "failed"


def test_a_store_that_declares_its_limits_passes_within_them():
    traits = Traits(timedelta(seconds=1), latest=LATEST)

    class Store(changing_times(lambda time: min(traits.floor(time), LATEST))):
        def close(self, entity, index, end):
            super().close(entity, index, traits.floor(end))

    assert judged("2.2", Store).outcome == "failed"
    Store.traits = traits
    assert judged("2.2", Store)


def test_a_store_may_stamp_its_own_transaction_times_and_lack_a_check():
    class Store(Revisions):
        check_consistency = RevisionStore.check_consistency

        def load_revisions(self, revisions):
            last, now = {each.entity: each for each in revisions}, datetime.now(UTC)
            super().load_revisions(
                each._replace(
                    recorded_at=now, superseded_at=None if each is last[each.entity] else now
                )
                for each in revisions
            )

    scorecard = judged("2.2", Store)
    assert scorecard and scorecard.find("missed-faults").outcome == "inapplicable"


class MerkleLedger(Ledger):
    """Has its own names for fields, hashes a digest of the quote, and has no check of its own."""

    stored_fields = ProvenanceStore.stored_fields

    def checksum_recipe(self):
        return Recipe(("header", "digest", "inputs"), "|")

    def checksum(self, fields):
        return ""

    def entries(self):
        checksums = {}
        for entry in super().entries():
            stored = {
                name: json.loads(entry.fields[name]) for name in Ledger.stored_fields(self)[:6]
            }
            fields = {
                "header": repr([stored["type"], stored["source"], stored["agent"]]),
                "digest": hashlib.sha256(stored["quote"].encode()).hexdigest(),
                "inputs": " ".join(checksums[parent] for parent in stored["parents"]),
            }
            checksums[entry.id] = hashlib.sha256("|".join(fields.values()).encode()).hexdigest()
            yield entry._replace(fields=fields, checksum=checksums[entry.id])


def test_content_may_be_stored_under_other_names_and_spellings():
    scorecard = judged("3.2", MerkleLedger, "content", "tampering")
    assert scorecard and scorecard.find("missed-faults").outcome == "inapplicable"


@pytest.mark.parametrize(
    ("statement", "invented"),
    [
        ("<{alone}> {derived} <urn:documents/archive> .", 0),
        ('<{alone}> {derived} [ <urn:title> "archive" ] .', 0),
        ("<{report}> {derived} <urn:report/1> . <urn:report/1> {derived} <{minutes}> .", 0),
        ("<{alone}> {derived} <urn:elsewhere> .", 1),
        ("<urn:phantom> {derived} <{alone}> .", 1),
        ("<{report}> {derived} <{alone}> .", 1),
        ("<{report}> {qualified} [ {entity} <{alone}> ] .", 1),
    ],
)
def test_an_export_may_name_sources_and_versions_but_nothing_else(statement, invented):
    class Store(Ledger):
        def export_prov(self):
            return super().export_prov() + statement.format(
                **{name: self.exported_iri(name) for name in ("alone", "report", "minutes")},
                derived=PROV.wasDerivedFrom,
                qualified=PROV.qualifiedDerivation,
                entity=PROV.entity,
            )

    scorecard = judged("3.2", Store, "export")
    assert scorecard.find("invented-derivations", "varied-lineage").value == invented


class IgnoresEmptyValues(Revisions):
    def revise(self, entity, value):
        if value:
            super().revise(entity, value)


class LocksEachEntity(Revisions):
    """But keeps the entity that it is working on in one place for all."""

    def __init__(self):
        super().__init__()
        self.locks = {}

    def revise(self, entity, value):
        with self.locks.setdefault(entity, threading.Lock()):
            self.current = entity
            time.sleep(0.001)
            super().revise(self.current, value)


class TakesEmptyWindowsForEvents(LexicalRetriever):
    def valid_at(self, now):
        return super().valid_at(now) | (self.starts == now)


class ListsNoFields(Ledger):
    """Its check finds only missing entries."""

    def stored_fields(self):
        return []

    def verify(self):
        return all(map(self._read, range(self._length)))


class WalksDepthFirst(Ledger):
    def ancestors(self, record, hops, found=None):
        found = set() if found is None else found
        for parent in self._parents(record) if hops else ():
            if parent not in found:
                found.add(parent)
                self.ancestors(parent, hops - 1, found)
        return found


class IgnoresHops(Ledger):
    def ancestors(self, record, hops):
        return super().ancestors(record, 4)


class SwapsFields(Ledger):
    def track(self, record):
        super().track(record._replace(source=record.agent, agent=record.source))


class KeepsTheFirstQuote(Ledger):
    def track(self, record):
        for position in self._positions.get(record.id, [])[:1]:
            record = record._replace(quote=json.loads(self._read(position)["quote"]))
        super().track(record)


class SkipsKnownTexts(Pipeline):
    def process(self, document):
        if document.text not in vars(self).setdefault("texts", set()):
            self.texts.add(document.text)
            super().process(document)


class SkipsDocumentsWithoutEntities(Pipeline):
    def process(self, document):
        if document.entities:
            super().process(document)


class ChainsItsLog(Pipeline):
    """Derives each ingest from whatever was logged last."""

    last = ()

    def log(self, stage, about, parents, output):
        self.last = (super().log(stage, about, parents or self.last, output),)
        return self.last[0]


class ChecksTooLate(Pipeline):
    def process(self, document):
        super().process(document)
        if "" in document.entities:
            raise ValueError("a node needs a name")


@pytest.mark.parametrize(
    ("track", "subject", "only", "guard"),
    [
        ("2.1", TakesEmptyWindowsForEvents, "edge-cases", "stale-hits"),
        ("2.2", IgnoresEmptyValues, "reads", "stale-reads"),
        ("2.2", LocksEachEntity, "concurrent", "lost-writes"),
        ("3.2", ListsNoFields, "tampering", "missed-faults"),
        ("3.2", WalksDepthFirst, "ancestors", "lineage-completeness"),
        ("3.2", IgnoresHops, "ancestors", "false-ancestors"),
        ("3.2", SwapsFields, "content", "altered-content"),
        ("3.2", KeepsTheFirstQuote, "content", "altered-content"),
        ("3.3", SkipsKnownTexts, "varied-documents", "chain-continuity"),
        ("3.3", SkipsDocumentsWithoutEntities, "varied-documents", "audit-log-completeness"),
        ("3.3", ChainsItsLog, "varied-documents", "false-links"),
        ("3.3", ChecksTooLate, "failing-documents", "false-completions"),
    ],
)
def test_a_plausible_fault_is_caught(track, subject, only, guard):
    assert guard in failed_gates(judged(track, subject, only))
