"""Plausible wrong explainers, none of which the edge cases let through."""

from dataclasses import replace

import numpy as np
import pytest

from semantica_conformance.harness.judging import gate
from semantica_conformance.subjects.reference.explainability import ReferenceExplainer
from tests.explainability.support import evidence_of, generated_trials, judged
from tests.pipeline.support import failed_gates


def storing(change):
    class Storing(ReferenceExplainer):
        def record_decisions(self, decisions, policies):
            super().record_decisions(list(change(decisions)), policies)

    return Storing


def with_factors(change):
    return storing(lambda made: [replace(each, factors=change(each.factors)) for each in made])


def keyed_by(key):
    return storing(lambda made: {key(decision): decision for decision in made}.values())


def ranking(key, count=3):
    class Ranking(ReferenceExplainer):
        def _main_factors(self, contributions):
            return sorted(contributions, key=lambda node: key(contributions[node]))[-count:]

    return Ranking


def one_policy_for_each_outcome(made):
    first = {}
    return [replace(each, policy=first.setdefault(each.outcome, each.policy)) for each in made]


def precedents_with_the_same_outcome(made):
    outcomes = {each.id: each.outcome for each in made}
    return [
        each if outcomes.get(each.precedent) == each.outcome else replace(each, precedent=None)
        for each in made
    ]


def one_follower_for_each_precedent(made):
    last = {each.precedent: each for each in made}
    return [
        each if last[each.precedent] is each else replace(each, precedent=None) for each in made
    ]


class CitesTheWholeChain(ReferenceExplainer):
    def explain_decision(self, decision):
        own = super().explain_decision(decision)
        further = [at for each in own.precedents for at in self.explain_decision(each).precedents]
        return replace(own, precedents=[*own.precedents, *further])


class ExplainsOnlyOnce(ReferenceExplainer):
    def explain_decision(self, decision):
        own, seen = super().explain_decision(decision), self.__dict__.setdefault("seen", [])
        seen.append(decision)
        return own if seen.count(decision) == 1 else replace(own, factors=())


class ExportsOnlyAscii(ReferenceExplainer):
    def export_decisions(self):
        return "\n".join(filter(str.isascii, super().export_decisions().split("\n")))


class CachesByQuery(ReferenceExplainer):
    def find_rationale(self, decision):
        answers = self.__dict__.setdefault("answers", {})
        return answers.setdefault(decision.query, list(super().find_rationale(decision)))


def reading(choose):
    class Reading(ReferenceExplainer):
        def find_rationale(self, decision):
            return super().find_rationale(replace(decision, sentences=choose(decision.sentences)))

    return Reading


WRONG_FACTORS = {
    "keeps the last 256": storing(lambda made: made[-256:]),
    "keeps the first 256": storing(lambda made: made[:256]),
    "ids ignore case": keyed_by(lambda decision: decision.id.casefold()),
    "ids are cut": keyed_by(lambda decision: decision.id[:255]),
    "ids are local names": keyed_by(lambda decision: decision.id.rsplit("/")[-1]),
    "one decision for a scenario": keyed_by(lambda decision: decision.scenario),
    "keeps 255 factors": with_factors(lambda factors: factors[:255]),
    "one factor for a text": with_factors(lambda each: {f.text: f for f in each}.values()),
    "one factor for a size": with_factors(lambda each: {f.contribution: f for f in each}.values()),
    "sorts as text": ranking("{:.9f}".format),
    "single precision": ranking(np.float32),
    "cites four": ranking(float, 4),
    "infers the policy": storing(one_policy_for_each_outcome),
    "needs the same outcome": storing(precedents_with_the_same_outcome),
    "one follower": storing(one_follower_for_each_precedent),
    "cites the whole chain": CitesTheWholeChain,
    "explains only once": ExplainsOnlyOnce,
    "exports only ASCII": ExportsOnlyAscii,
}
WRONG_RATIONALES = {
    "caches by query": CachesByQuery,
    "reads 256 sentences": reading(lambda sentences: sentences[:256]),
    "skips the first": reading(lambda sentences: sentences[1:] or sentences),
    "skips the last": reading(lambda sentences: sentences[:-1] or sentences),
    "reads one document": reading(lambda each: [s for s in each if s.document == "page0"]),
}


@pytest.mark.parametrize("fault", WRONG_FACTORS)
def test_a_wrong_explainer_fails(fault):
    assert failed_gates(judged(WRONG_FACTORS[fault], generated_trials()["edge-factors"]))


@pytest.mark.parametrize("fault", WRONG_RATIONALES)
def test_a_wrong_reader_fails(fault):
    assert failed_gates(judged(WRONG_RATIONALES[fault], generated_trials()["edge-rationales"]))


@pytest.mark.parametrize("kind", ["edge-factors", "edge-rationales"])
def test_a_sample_keeps_every_edge_case(kind):
    assert generated_trials(10)[kind].digest == generated_trials()[kind].digest


def test_saved_evidence_is_found_to_match_its_workload(tmp_path):
    evidence_of("reference", *generated_trials().values()).write(tmp_path / "3.1.trig")
    assert {result.outcome for result in gate(tmp_path / "3.1.trig").gates} == {"passed"}
