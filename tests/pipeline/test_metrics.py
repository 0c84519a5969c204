"""Each SPARQL metric equals a plain calculation on what a randomly faulty subject returned."""

import hashlib
import operator
import statistics
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from functools import partial
from itertools import pairwise
from random import Random

import pytest

from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.measuring import confidence_interval
from semantica_conformance.harness.running import record
from semantica_conformance.rdf.vocabulary import PROV
from semantica_conformance.subjects.reference.lineage import Ledger
from semantica_conformance.suite.cases import read_cases
from semantica_conformance.suite.toolkit import Toolkit
from semantica_conformance.tracks import continuity_3_3, load_track
from semantica_conformance.tracks.continuity_3_3.protocol import Document, LogEntry
from semantica_conformance.tracks.lineage_3_2 import lineage_trial, workloads
from semantica_conformance.tracks.lineage_3_2.entailment import entailment_trial
from semantica_conformance.tracks.lineage_3_2.protocol import Entry, Recipe
from semantica_conformance.tracks.model import Metric, Reading, Settings
from semantica_conformance.tracks.revisions_2_2.histories import history_trial
from semantica_conformance.tracks.revisions_2_2.protocol import Revision
from semantica_conformance.tracks.variety import MICROSECOND

seeds = pytest.mark.parametrize("seed", range(6))
# Ids and values that would break out of an IRI, a literal or a query if they were not kept as text.
AWKWARD = ["a b", "a.b", "a%20b", 'q"\\', "} DROP ALL #", "line\nbreak", "\u4e16\u754c", "", "$run"]


def figures(track, trial, subject):
    trial = replace(trial, dataset="random")
    scorecard = gate(record(load_track(track), [trial], subject, isolated=False).source)
    assert not [each for each in scorecard.gates if each.dataset == "random" and each.detail]
    return {each.gate: (each.value, each.n) for each in scorecard.gates if each.dataset == "random"}


def rate(hits, n):
    return pytest.approx(hits / n), n


@seeds
@pytest.mark.parametrize(("track", "kind"), [("2.2", "history"), ("3.2", "concurrent")])
def test_revision_metrics(seed, track, kind):
    random = Random(seed)

    def at(tick):
        zone = timezone(timedelta(minutes=random.choice([0, 330, -480])))
        return (datetime(2020, 1, 1, tzinfo=UTC) + timedelta(milliseconds=tick)).astimezone(zone)

    def window(step):
        slip = partial(random.choice, [0, 0, 0, 0, 0, 1, -1, -15])
        return at(10 * step + slip()), None if random.random() < 0.1 else at(
            10 * step + 10 + slip()
        )

    written = [
        Revision(entity, value, at(10 * step), None, at(0), None)
        for entity in AWKWARD
        for step, value in enumerate(AWKWARD)
    ]
    kept = {
        entity: [
            Revision(entity, value, *window(step), *window(step))
            for step, value in enumerate(AWKWARD)
            for _ in range(random.choice([0, 2, *[1] * 8]))
        ]
        for entity in AWKWARD
    }

    class Store:
        track = load_revisions = staticmethod(lambda _: None)
        revisions = staticmethod(kept.get)

    meetings = [
        meeting
        for history in kept.values()
        for a, b in pairwise(history)
        for meeting in ((a.valid_until, b.valid_from), (a.superseded_at, b.recorded_at))
    ]
    n = len(meetings)
    gaps = sum(end is not None and end < start for end, start in meetings)
    overlaps = sum(end is None or end > start for end, start in meetings)
    stored = [each for history in kept.values() for each in history]
    closed = [pair for each in stored for pair in (each[2:4], each[4:6]) if pair[1]]
    asked = {each[:3] for each in written}
    shown = {each[:3]: each for each in reversed(stored) if each[:3] in asked}.values()
    last = [each for each in shown if each is kept[each.entity][-1]]
    expected = {
        "lost-writes": (len({w[:3] for w in written} - {s[:3] for s in stored}), len(written)),
        "inverted-windows": (sum(end < start for start, end in closed), len(closed)),
        "invented-revisions": (len(stored) - len({each[:2] for each in stored}), len(stored)),
        "misdated-revisions": (sum(each.recorded_at != at(0) for each in shown), len(shown)),
        "wrong-ends": (
            sum(bool(each.valid_until or each.superseded_at) for each in last),
            len(last),
        ),
    }
    if track == "2.2":
        expected["gap-count"], expected["overlap-count"] = (gaps, n), (overlaps, n)
        expected["revision-monotonicity"] = rate(sum(end == start for end, start in meetings), n)
    else:
        expected["monotonicity-violations"] = gaps + overlaps, n
    trial = replace(history_trial("", [written], "sha256:0", MICROSECOND), kind=kind)
    assert figures(track, trial, Store) == expected


@pytest.fixture(scope="module")
def chain():
    return workloads.chain(Settings(sample=25))


@seeds
def test_ancestor_metrics(seed, chain):
    random = Random(seed)
    golds = {question.record: question.gold for question in chain.questions}
    returned = {
        leaf: {each for each in gold if random.random() < 0.8}
        | set(random.sample([*AWKWARD, leaf], random.randrange(2)))
        for leaf, gold in golds.items()
    }

    class Store(Ledger):
        def ancestors(self, leaf, hops):
            return returned[leaf]

    hits = sum(len(returned[leaf] & set(gold)) for leaf, gold in golds.items())
    total = sum(map(len, returned.values()))
    assert figures("3.2", lineage_trial("ancestors", chain), Store) == {
        "lineage-completeness": rate(hits, sum(map(len, golds.values()))),
        "false-ancestors": (total - hits, total),
    }


@seeds
def test_checksum_integrity(seed, chain):
    random = Random(seed)
    recipe = Recipe(tuple(random.sample(AWKWARD, 4)), random.choice(AWKWARD))

    def digest(fields, order):
        return hashlib.sha256(recipe.separator.join(map(fields.get, order)).encode()).hexdigest()

    entries = []
    for each in chain.records[3:]:
        fields = {name: random.choice(AWKWARD) for name in recipe.fields}
        order = recipe.fields if random.random() < 0.8 else recipe.fields[::-1]
        entries.append(Entry(each.id, fields, digest(fields, order)))

    class Store:
        def track(self, record):
            pass

        def checksum_recipe(self):
            return recipe

        def entries(self):
            return entries

    intact = sum(entry.checksum == digest(entry.fields, recipe.fields) for entry in entries)
    assert figures("3.2", lineage_trial("checksums", chain), Store) == {
        "checksum-integrity": rate(intact, len(chain.records)),
        "invented-entries": (0, len(entries)),
    }


def test_export_metrics(chain):
    derivations = sum(len(each.parents) for each in chain.records)

    class Store(Ledger):
        def statements(self):
            statements = list(super().statements())
            dropped = [each for each in statements if each.predicate == PROV.wasDerivedFrom][:7]
            return (each for each in statements if each not in dropped)

        def export_prov(self):
            # Two rules, one of them broken twice.
            return f"""{super().export_prov()}
                <urn:a> a {PROV.Entity}, {PROV.Activity} .
                <urn:b> a {PROV.Entity}, {PROV.Activity} .
                <urn:c> {PROV.specializationOf} <urn:c> ."""

    found = figures("3.2", lineage_trial("export", chain), Store)
    assert found["export-coverage"] == rate(derivations - 7, derivations)
    assert found["prov-violations"][0] == 2
    assert found["invented-derivations"] == (0, derivations)


def test_the_entailment_share(monkeypatch):
    random, answers = Random(0), []

    def guess(*_):
        answers.append(random.random() < 0.7)
        return answers[-1]

    monkeypatch.setattr(Toolkit, "entails", guess)
    evidence = record(load_track("3.2"), [entailment_trial()], isolated=False)
    found = gate(evidence.source).find("prov-entailment")
    cases = [case for case in read_cases() if case.section == "prov-o" and case.conclusion]
    expected = [case.kind == "entailment" for case in cases]
    assert expected.count(True) >= 57 and expected.count(False) >= 38
    right = sum(map(operator.eq, expected, answers))
    assert (found.value, found.n) == rate(right, len(cases))


@seeds
def test_continuity_metrics(seed):
    random = Random(seed)
    names = [*AWKWARD, *"abcdefghijklmnopqrstuvwxyz"]
    documents = [Document(name, "", tuple(random.sample(names, 2))) for name in names[:20]]
    nodes = {name for name in names if random.random() < 0.9}
    log = []

    def add(stage, about, parent):
        entry = f"{stage}{len(log)}-{random.random()}"
        if random.random() < 0.1 and log:
            parent = random.choice(log).id
        if random.random() < 0.9:
            log.append(LogEntry(entry, stage, about, (parent,) if parent else ()))
        return entry

    for document in documents:
        embedded = add("embedding", document.id, add("ingest", document.id, None))
        for entity in document.entities:
            add("graph", entity, embedded)

    class Pipeline:
        process = staticmethod(lambda _: None)
        graph_nodes = staticmethod(lambda: nodes)
        audit_log = staticmethod(lambda: log)

    def parents(entries, stage=None):
        ids = {parent for entry in entries for parent in entry.parents}
        return [entry for entry in log if entry.id in ids and stage in (None, entry.stage)]

    def logged(stage, about):
        return [entry for entry in log if (entry.stage, entry.about) == (stage, about)]

    def linked(node, document):
        embeddings = parents(logged("graph", node), "embedding")
        ingests = parents([each for each in embeddings if each.about == document.id], "ingest")
        return node in nodes and document.id in {entry.about for entry in ingests}

    def sources(node):
        reached, found = logged("graph", node), set()
        for _ in range(3):
            reached = parents(reached)
            found |= {entry.about for entry in reached if entry.stage == "ingest"}
        return found

    mentions = {document.id: document.entities for document in documents}
    intact = sum(all(linked(node, each) for node in each.entities) for each in documents)
    stages = sum(
        bool(logged("ingest", each.id))
        + bool(logged("embedding", each.id))
        + any(logged("graph", node) for node in each.entities)
        for each in documents
    )
    false = sum(any(node not in mentions[source] for source in sources(node)) for node in names)
    by_id = {entry.id: entry for entry in log}

    def sound(entry, parent):
        if parent is None or parent.stage == "graph":
            return bool(parent) and entry[1:3] == parent[1:3]
        if entry.stage == "graph":
            return entry.about in mentions[parent.about]
        return entry.about == parent.about and parent.stage in ("ingest", entry.stage)

    links = [(entry, by_id.get(parent)) for entry in log for parent in entry.parents]
    unbuilt = sum(
        any(logged("graph", node) and node not in nodes for node in each.entities)
        for each in documents
    )
    assert figures("3.3", continuity_3_3.pipeline_trial("", documents, "sha256:0"), Pipeline) == {
        "false-links": (sum(not sound(*link) for link in links), len(log)),
        "invented-entries": (0, len(log)),
        "false-completions": (unbuilt, len(documents)),
        "chain-continuity": rate(intact, len(documents)),
        "orphan-rate": rate(sum(not sources(node) for node in nodes), len(nodes)),
        "audit-log-completeness": rate(stages, 3 * len(documents)),
        "false-sources": (false, len(nodes)),
    }


@pytest.mark.parametrize(("hits", "n"), [(81, 263), (0, 20), (29, 29), (1, 50_000)])
def test_the_wilson_bounds_are_where_the_score_test_starts_to_reject(hits, n):
    metric, z = Metric("m", "", interval="wilson"), statistics.NormalDist().inv_cdf(0.975)
    low, high = confidence_interval(metric, Reading(Decimal(hits) / n, n))
    assert low <= hits / n <= high and low < high
    for bound in (low, high):
        spread = z * (bound * (1 - bound) / n) ** 0.5
        assert abs(hits / n - bound) == pytest.approx(spread, abs=2e-6)


def test_the_interval_of_a_mean_uses_the_sample_deviation():
    scores = [Decimal(each) for each in ("1", "0.5", "0.25", "1", "0", "0.5") * 5]
    reading = Reading(statistics.mean(scores), 30, statistics.mean(each**2 for each in scores))
    mean, margin = float(reading.value), 1.959964 * float(statistics.stdev(scores)) / 30**0.5
    found = confidence_interval(Metric("m", "", interval="normal"), reading)
    assert found == pytest.approx((mean - margin, mean + margin), abs=1e-6)
