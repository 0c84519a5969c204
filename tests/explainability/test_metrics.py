from dataclasses import replace
from functools import partial
from statistics import fmean, stdev

import pytest

from examples.explainer import MyExplainer
from semantica_conformance.datasets import Document, Rationale, Span
from semantica_conformance.harness.judging import gate
from semantica_conformance.subjects.reference.explainability import ReferenceExplainer
from semantica_conformance.tracks.explainability_3_1.rationales import given, mark_rationales
from tests.explainability.support import careless, evidence_of, generated_trials, judged, values


def test_factor_metrics_equal_a_plain_calculation():
    subject, explained, _ = careless()
    measured = values(judged(subject, generated_trials()["factors"]))
    shared = cited = citations = grounded = 0
    for decision, answer in explained:
        main = sorted(decision.factors, key=lambda factor: -factor.contribution)[:3]
        shared += len({factor.id for factor in main} & set(answer.factors))
        cited += len(set(answer.factors))
        nodes = {*answer.factors, *answer.policies, *answer.precedents}
        citations += len(nodes) or 1
        grounded += sum("invented" not in node for node in nodes)
    expected = {
        "explanation-completeness": shared / (3 * len(explained)),
        "explanation-precision": shared / cited,
        "citation-groundedness": grounded / citations,
        "policy-recall": fmean(asked.policy in said.policies for asked, said in explained),
        "policy-precision": fmean(
            policy == asked.policy for asked, said in explained for policy in said.policies
        ),
        "precedent-precision": fmean(
            cited == asked.precedent for asked, said in explained for cited in said.precedents
        ),
        "precedent-recall": fmean(
            asked.precedent in said.precedents for asked, said in explained if asked.precedent
        ),
    }
    assert {name: measured[name] for name in expected} == pytest.approx(expected)
    assert all(0 < value < 1 for value in expected.values())


def test_rationale_f1_and_its_interval_equal_a_plain_calculation():
    subject, _, marked = careless()
    trial = generated_trials()["rationales"]
    scorecard = judged(subject, trial)
    scores, controls = [], []
    for instance, spans in zip(trial.drive.args[0], marked, strict=True):
        gold, chosen = {token for _, token in instance.gold}, set().union(*spans)
        scores.append(2 * len(gold & chosen) / (len(gold) + len(chosen)))
        controls.append(2 * len(gold) / (len(gold) + len(instance.documents["gazetteer"].tokens)))
    result, margin = scorecard.find("rationale-f1"), 1.96 * stdev(scores) / len(scores) ** 0.5
    assert result.value == pytest.approx(fmean(scores))
    assert result.interval == pytest.approx((result.value - margin, result.value + margin), 1e-3)
    assert values(scorecard)["every-token-f1"] == pytest.approx(fmean(controls))


def two_documents(*spans):
    class Marks(ReferenceExplainer):
        def find_rationale(self, decision):
            return spans

    document = Document((("a", "b"), ("c", "d")))
    gold = (Span("second", 0, 2), Span("second", 1, 2))
    instance = Rationale("1", "why?", "yes", {"first": document, "second": document}, gold)
    return Marks, replace(
        generated_trials()["rationales"],
        dataset="test",
        drive=partial(mark_rationales, [instance]),
        given=partial(given, [instance]),
    )


@pytest.mark.parametrize(
    ("spans", "f1"),
    [([range(4, 6)], 1), ([range(2)], 0), ([range(4, 5)] * 9, 2 / 3), ([range(8)], 0.4), ([], 0)],
)
def test_a_token_counts_once_and_by_its_position(spans, f1):
    assert judged(*two_documents(*spans)).find("rationale-f1").value == pytest.approx(f1)


@pytest.mark.parametrize("span", [range(4, 9), range(-1, 2), range(0, 8, 2)])
def test_a_span_that_is_not_in_the_text_fails_with_the_cause(span):
    result = judged(*two_documents(span)).find("rationale-f1")
    assert result.outcome == "failed"
    assert "is not a run of the 8 tokens" in result.detail


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("sc:fromToken 0 ; sc:toToken 1", "sc:fromToken 4 ; sc:toToken 6"),
        ("sc:fromToken 0 ; sc:toToken 1", "sc:fromToken 1 ; sc:toToken 0"),
        ("sc:toToken 1", "sc:untilToken 1"),
        ("sc:goldSpan", "sc:markedSpan"),
    ],
    ids=["overlapping", "backwards", "no end", "no gold"],
)
def test_malformed_spans_cannot_pass(tmp_path, old, new):
    path = tmp_path / "3.1.trig"
    evidence_of(*two_documents(range(1), range(4, 6))).write(path)
    assert gate(path).find("rationale-f1").outcome == "passed"
    path.write_text(path.read_text().replace(old, new))
    assert gate(path).find("rationale-f1").outcome == "cantTell"


def test_the_documented_explainer_passes_the_factor_gates():
    subject = MyExplainer
    scorecard = judged(subject, *generated_trials(10).values())
    assert {each.value for each in scorecard.gates if each.gate != "rationale-f1"} == {1}
    assert scorecard.find("rationale-f1").value > values(scorecard)["every-token-f1"]


def test_an_export_that_is_not_turtle_fails_with_the_cause():
    class Garbled(ReferenceExplainer):
        def export_decisions(self):
            return "{ not Turtle"

    result = judged(Garbled, generated_trials(10)["factors"]).find("citation-groundedness")
    assert result.outcome == "failed"
    assert "SyntaxError" in result.detail
