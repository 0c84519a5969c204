"""The SPARQL aggregates against plain Python, and against edits to the evidence."""

import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.evidence.runs import find_runs
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.measuring import measure
from semantica_conformance.subjects.reference.validity import LexicalRetriever
from semantica_conformance.tracks.validity_2_1 import TRACK
from tests.patterns.support import assert_same_on_server
from tests.pipeline.support import assert_same_on
from tests.support import ROOT, needs_shared
from tests.validity.support import evidence_of, figures, outcomes, scorecard_of, trials_of

EXAMPLE = (ROOT / "fixtures/evidence/2.1.trig").read_text("utf-8")


class Erratic(LexicalRetriever):
    """Gives from none to five facts: right, stale, future, off the topic, or repeated."""

    def index_facts(self, facts):
        super().index_facts(facts)
        self.facts, self.exchanges, self.generator = list(facts), [], random.Random(0)
        self.limits = []
        Erratic.latest = self

    def retrieve_facts(self, question, at, limit):
        pool = super().retrieve_facts(question, at, limit) * 2
        pool += [fact.id for fact in self.on_topic(question)[:8]]
        hits = self.generator.choices(pool, k=self.generator.randint(0, limit))
        self.exchanges.append((question, at, hits))
        self.limits.append(limit)
        return hits

    def on_topic(self, question):
        return [fact for fact in self.facts if fact.text.startswith(f"{question} ")]


def calculated(retriever):
    """Every metric, from what the subject was given and gave; the gold labels are not read."""
    by_id = {fact.id: fact for fact in retriever.facts}

    def stale(fact, at):
        return fact.valid_until is not None and fact.valid_until < at

    def future(fact, at):
        return fact.valid_from is not None and fact.valid_from > at

    def reciprocal_rank(hits, answers):
        return next((1 / rank for rank, hit in enumerate(hits, 1) if hit in answers), 0)

    scores = {}
    for question, at, hits in retriever.exchanges:
        on_topic = retriever.on_topic(question)
        answers = {fact.id for fact in on_topic if not stale(fact, at) and not future(fact, at)}
        control = [fact.id for fact in on_topic[:5]]
        found = {
            "stale-rate": [stale(by_id[hit], at) for hit in set(hits)],
            "future-rate": [future(by_id[hit], at) for hit in set(hits)],
            "mrr": [reciprocal_rank(hits, answers)],
            "time-blind-mrr": [reciprocal_rank(control, answers)],
        }
        if len(answers) >= 5:
            found["precision-at-5"] = [len(answers.intersection(hits)) / 5]
            found["time-blind-precision-at-5"] = [len(answers.intersection(control)) / 5]
        else:
            found["precision-at-5-few-answers"] = [len(answers.intersection(hits)) / 5]
            found["precision-ceiling"] = [len(answers) / 5]
        for name, values in found.items():
            scores.setdefault(name, []).extend(values)
    return {name: (pytest.approx(fmean(values)), len(values)) for name, values in scores.items()}


@pytest.mark.parametrize(
    "dataset", ["synthetic-facts", pytest.param("wikidata12k", marks=needs_shared)]
)
def test_every_metric_equals_a_plain_calculation(dataset):
    compared = set()
    for trial in trials_of(dataset)[:2]:
        measured = figures(scorecard_of(Erratic, [trial]))
        expected = calculated(Erratic.latest)
        for name, (value, n) in measured.items():
            if n is not None:  # the other kind of run is absent
                assert (value, n) == expected[name], name
                assert 0 < value < 1
                compared.add(name)
    assert len(compared) == 8


def test_the_guards_equal_a_plain_calculation():
    measured = figures(scorecard_of(Erratic, trials_of()[2:3]))
    by_id = {fact.id: fact for fact in Erratic.latest.facts}
    found = Counter()
    for (question, at, hits), limit in zip(
        Erratic.latest.exchanges, Erratic.latest.limits, strict=True
    ):
        stale = {
            name for name, fact in by_id.items() if fact.valid_until and fact.valid_until <= at
        }
        future = {name for name, fact in by_id.items() if fact.valid_from and fact.valid_from > at}
        answers = {fact.id for fact in Erratic.latest.on_topic(question)} - stale - future
        found["stale-hits"] += len(stale.intersection(hits))
        found["future-hits"] += len(future.intersection(hits))
        found["missed-answers"] += min(limit, len(answers)) - len(answers.intersection(hits))
        found["misranked-answers"] += sum(hit in answers for hit in hits[len(answers) :])
    assert {name: measured[name][0] for name in found} == found
    assert min(found.values()) > 0


@pytest.mark.xdist_group("servers")
@pytest.mark.parametrize(
    "dataset", ["synthetic-facts", pytest.param("wikidata12k", marks=needs_shared)]
)
def test_servers_give_the_same_values_and_witnesses(server, dataset, tmp_path):
    trials = [replace(trial, dataset="test") for trial in trials_of(dataset)[:2]]
    assert_same_on(server, evidence_of(Erratic, trials), tmp_path)


@pytest.mark.xdist_group("servers")
def test_servers_give_the_same_values_on_edge_cases(server, tmp_path):
    """Servers spell a fraction of a second in their own ways, so witnesses are only counted."""
    assert_same_on_server(evidence_of(Erratic, trials_of()[2:]), server, tmp_path)


BOB_BEGINS = 'time:hasBeginning [ time:inXSDDateTimeStamp "2010-01-01T00:00:00Z"'
PASSED = dict.fromkeys(["stale-rate", "future-rate", "mrr", "precision-at-5"], "passed")
STALE = {"stale-rate": "failed", "mrr": "failed"}
FUTURE = {"future-rate": "failed", "mrr": "failed"}
UNSOUND = dict.fromkeys(["stale-rate", "future-rate", "mrr"], "cantTell")


def bound(name, stamp):
    return f'time:{name} [ time:inXSDDateTimeStamp "{stamp}"'


# The question is asked at 2017-06-01T00:00:00Z.
RETIMINGS = [
    (BOB_BEGINS, bound("hasBeginning", "2017-06-01T00:00:00Z"), {}),
    (BOB_BEGINS, bound("hasBeginning", "2017-06-01T00:00:00.001Z"), FUTURE),
    (BOB_BEGINS, bound("hasBeginning", "2017-06-01T01:00:00+02:00"), {}),
    (BOB_BEGINS, bound("hasBeginning", "0476-01-01T00:00:00Z"), {}),
    (BOB_BEGINS, bound("hasEnd", "2017-06-01T00:00:00.001Z"), {}),
    (BOB_BEGINS, bound("hasEnd", "2017-06-01T00:00:00Z"), STALE),
    (BOB_BEGINS, bound("hasEnd", "2017-06-01T01:00:00+02:00"), STALE),
    ('"2015-01-01', '"2018-01-01', {"precision-at-5": "failed"}),
]
DAMAGE = [
    (BOB_BEGINS, bound("hasEnding", "2011-01-01T00:00:00Z"), UNSOUND),
    (BOB_BEGINS, bound("hasEnd", "2011-02-30T00:00:00Z"), UNSOUND),
    (BOB_BEGINS, bound("hasEnd", "2020-01-01T00:00:00"), UNSOUND),
    (BOB_BEGINS, BOB_BEGINS.replace("inXSDDateTimeStamp", "inXSDDate"), UNSOUND),
    ("sc:fact :bob", "sc:fact :nobody", UNSOUND),
    ("sc:rank 1 ; sc:fact :bob", "sc:rank 0 ; sc:fact :bob", UNSOUND),
    (":who a sc:Question", ":who a sc:Query", UNSOUND),
    ("    sc:answer :bob ;\n", "", UNSOUND),
    ("sc:controlHit", "sc:hit", {"stale-rate": "failed", "mrr": "cantTell"}),
    ("sc:fact :flo", "sc:fact :cy", {"precision-at-5": "failed"}),
]


def edited(old, new):
    assert EXAMPLE.count(old) == 1
    return EXAMPLE.replace(old, new)


@pytest.mark.parametrize(("old", "new", "changes"), RETIMINGS + DAMAGE)
def test_one_edit_of_the_evidence_changes_just_its_gates(old, new, changes, tmp_path):
    (tmp_path / "2.1.trig").write_text(edited(old, new))
    found = outcomes(gate(tmp_path / "2.1.trig"))
    assert {name: found[name] for name in PASSED} == PASSED | changes


@pytest.mark.xdist_group("servers")
def test_servers_compare_times_to_the_millisecond_and_across_zones(server):
    stale, future, mrr = TRACK.kinds[0].metrics[:3]
    source = EndpointSource(server.url)
    for number, (old, new, _) in enumerate(RETIMINGS):
        server.load(edited(old, new).replace("example.org/", f"example.org/{number}/"))
    runs = {run.graph.value: run for run in find_runs(source)}
    for number, (_, new, changes) in enumerate(RETIMINGS):
        run = runs[f"https://example.org/{number}/ranking"]
        values = [measure(source, run, TRACK, metric).value for metric in (stale, future, mrr)]
        assert values == [changes == STALE, changes == FUTURE, "mrr" not in changes], new


def test_witness_names_the_question_the_fact_and_both_times(tmp_path):
    (tmp_path / "2.1.trig").write_text(edited("sc:fact :bob", "sc:fact :ann"))
    scorecard = gate(tmp_path / "2.1.trig")
    asked = '"Who runs Acme?" at 2017-06-01T00:00:00Z'
    assert scorecard.find("stale-rate").witness == (
        f'{asked} got "Ann runs Acme", which ended at 2004-01-01T00:00:00Z',
    )
    assert scorecard.find("mrr").witness == (
        f"{asked}: neither of the first two hits is a valid answer",
    )
