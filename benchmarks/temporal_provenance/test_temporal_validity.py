"""Track 2.1: temporal validity and stale context prevention."""

import pytest

# A stand-in or a part of a dataset goes by a name of its own.
DATASETS = [
    "synthetic-facts",
    "wikidata12k",
    "multitq",
    "multitq-partial",
    "cronquestions",
    "tkgl-icews",
    "tkgl-icews-standin",
    "tkgl-wikidata",
    "tkgl-wikidata-standin",
]
PUBLISHED = [
    "multitq-questions",
    "multitq-partial-questions",
    "cronquestions-questions",
    "cronquestions-partial-questions",
]
# Semantica scans every fact for each question. `semantica-conformance run 2.1` asks 500.
QUESTIONS = 50


@pytest.mark.gate("2.1", "stale-rate", datasets=DATASETS + PUBLISHED, sample=QUESTIONS)
def test_stale_injection_rate(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.1", "future-rate", datasets=DATASETS + PUBLISHED, sample=QUESTIONS)
def test_future_injection_rate(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.1", "precision-at-5", datasets=DATASETS, sample=QUESTIONS)
def test_temporal_precision_at_5(result):
    assert result.outcome == "passed", result


# The sample of CronQuestions has so few other facts that ignoring time passes this gate.
@pytest.mark.gate("2.1", "mrr", datasets=DATASETS + PUBLISHED[:-1], sample=QUESTIONS)
def test_mrr_tkgl_icews(result):
    """The specification names tkgl-icews; the same threshold is held on every dataset."""
    assert result.outcome == "passed", result


@pytest.mark.gate("2.1", "stale-hits", datasets=["edge-facts"], sample=QUESTIONS)
def test_no_stale_hits_on_edge_cases(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.1", "future-hits", datasets=["edge-facts"], sample=QUESTIONS)
def test_no_future_hits_on_edge_cases(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.1", "missed-answers", datasets=["edge-facts"], sample=QUESTIONS)
def test_no_missed_answers_on_edge_cases(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.1", "misranked-answers", datasets=["edge-facts"], sample=QUESTIONS)
def test_no_misranked_answers_on_edge_cases(result):
    assert result.outcome == "passed", result
