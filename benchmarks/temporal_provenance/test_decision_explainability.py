"""Track 3.1: decision explainability."""

import pytest

from semantica_conformance.datasets import ERASER_TASKS

CASES = {"datasets": ["synthetic-cases", "german-credit", "ibm-hr"], "sample": 25}
EDGES = {"datasets": ["edge-decisions"], "sample": 25}
LINKED = CASES | {"datasets": CASES["datasets"] + EDGES["datasets"]}
TEXTS = {
    "datasets": ["synthetic-claims", *ERASER_TASKS],
    "sample": 150,
}


@pytest.mark.gate("3.1", "explanation-completeness", **CASES)
def test_explanation_completeness(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "explanation-precision", **CASES)
def test_explanation_precision(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "rationale-f1", **TEXTS)
def test_rationale_f1_eraser(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "citation-groundedness", **CASES)
def test_citation_groundedness(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "policy-recall", **LINKED)
def test_policy_recall(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "policy-precision", **LINKED)
def test_policy_precision(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "precedent-recall", **LINKED)
def test_precedent_recall(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "precedent-precision", **LINKED)
def test_precedent_precision(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "exact-completeness", **EDGES)
def test_exact_completeness(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "exact-precision", **EDGES)
def test_exact_precision(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "exact-groundedness", **EDGES)
def test_exact_groundedness(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.1", "exact-rationale-f1", datasets=["edge-texts"], sample=25)
def test_exact_rationale_f1(result):
    assert result.outcome == "passed", result
