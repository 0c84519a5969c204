"""For each track, the plainest use of a subject. Each says what it got, and what was due."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np

from semantica_conformance.tracks.continuity_3_3.protocol import Document, DocumentPipeline
from semantica_conformance.tracks.explainability_3_1 import protocol as explaining
from semantica_conformance.tracks.gauntlet.clocks import OwnClock, WallClock
from semantica_conformance.tracks.gauntlet.protocol import BitemporalStore, Feature, Key
from semantica_conformance.tracks.lineage_3_2.protocol import ProvenanceStore, Record
from semantica_conformance.tracks.patterns_2_3.protocol import EventWindow, PatternDetector
from semantica_conformance.tracks.revisions_2_2.protocol import Revision, RevisionStore
from semantica_conformance.tracks.validity_2_1.protocol import Retriever, TimedFact

Answers = Iterator[tuple[str, object, object]]
"""A method, what it answered, and what it should have."""

_THEN, _LATER = datetime(2020, 1, 1, tzinfo=UTC), datetime(2021, 1, 1, tzinfo=UTC)


def _validity(retriever: Retriever) -> Answers:
    retriever.index_facts([TimedFact("f1", "Ada leads Acme", _THEN, None)])
    yield "retrieve_facts", retriever.retrieve_facts("Who leads Acme", _LATER, 5), ["f1"]


def _revisions(store: RevisionStore) -> Answers:
    store.load_revisions([Revision("acme", "Ada", _THEN, None, _THEN, None)])
    store.revise("acme", "Grace")
    yield "revisions", [each.value for each in store.revisions("acme")], ["Ada", "Grace"]


def _patterns(detector: PatternDetector) -> Answers:
    steps = np.repeat(np.arange(100, dtype=np.int32), 5)
    days = tuple(date(2020, 1, 1) + timedelta(days=day) for day in range(100))
    flat = EventWindow(("flat",), days, np.zeros_like(steps), steps)
    yield "detect_patterns", [each.kind for each in detector.detect_patterns(flat)], []


def _explanations(explainer: explaining.Explainer) -> Answers:
    factor = explaining.Factor("urn:example:income", "high income", 1.0)
    policy = explaining.Policy("urn:example:policy:1", "Lend to those who can repay.")
    decision = explaining.Decision("urn:example:loan", "a loan", "yes", (factor,), policy.id, None)
    explainer.record_decisions([decision], [policy])
    yield "explain_decision", len(explainer.explain_decision(decision.id).factors), 1
    explainer.export_decisions()
    sentence = explaining.Sentence("review", 0, ("a", "fine", "film"))
    explainer.find_rationale(explaining.TextDecision("Is the film fine?", "yes", (sentence,)))


def _lineage(store: ProvenanceStore) -> Answers:
    store.track(Record("source", "document"))
    store.track(Record("copy", "document", ("source",)))
    yield "ancestors", store.ancestors("copy", 1), ["source"]
    yield "entries", sorted(entry.id for entry in store.entries()), ["copy", "source"]
    yield "versions", [each.value for each in store.versions("copy")], ["harness"]
    store.checksum_recipe()
    store.export_prov()
    store.exported_iri("copy")


def _continuity(pipeline: DocumentPipeline) -> Answers:
    pipeline.process(Document("memo", "Ada wrote this.", ("Ada",)))
    yield "graph_nodes", "Ada" in pipeline.graph_nodes(), True
    yield "audit_log", bool(pipeline.audit_log()), True


def _gauntlet(store: BitemporalStore) -> Answers:
    key, lacking = Key("office", "Ada"), store.traits.unsupported
    clock = (WallClock if store.traits.wall_clock else OwnClock)(store.traits)
    store.put(key, "Paris", _THEN, None, at := clock.now())
    clock.written(at)
    now = clock.now()
    reads = {
        Feature.AS_OF: (key, now),
        Feature.VALID_AT: (key, _LATER),
        Feature.BITEMPORAL: (key, now, _LATER),
        Feature.RECALL: ("Paris", now),
    }
    for method, arguments in reads.items():
        if method not in lacking:
            yield method.value, getattr(store, method)(*arguments), ["Paris"]
    if Feature.DELETE_PORTION not in lacking:
        store.delete_portion(key, _LATER, None, at := clock.now())
        clock.written(at)
    if Feature.DELETE not in lacking:
        store.delete(key, clock.now())
    if Feature.RESTART not in lacking:
        store.restart()
    store.close()


EXAMPLES: dict[str, Callable[[Any], Answers]] = {
    "2.1": _validity,
    "2.2": _revisions,
    "2.3": _patterns,
    "3.1": _explanations,
    "3.2": _lineage,
    "3.3": _continuity,
    "gauntlet": _gauntlet,
}
