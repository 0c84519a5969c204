"""Scorecards as text, JSON and Turtle."""

import json

import pyshacl
import pytest
import rdflib

from semantica_conformance.harness.judging import gate
from semantica_conformance.rdf.vocabulary import EARL
from semantica_conformance.reports import render
from semantica_conformance.reports.scorecard_text import figure
from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard, exit_status
from semantica_conformance.subjects.mutants.revisions import ValidTimeGap
from tests.pipeline.support import small_evidence
from tests.support import ROOT


@pytest.fixture(scope="module")
def failing():
    return gate(small_evidence("2.2", ValidTimeGap, sample=50).source)


@pytest.mark.parametrize(
    ("outcomes", "status"),
    [
        ("passed untested inapplicable", 0),
        ("passed cantTell failed", 1),
        ("passed cantTell", 3),
        ("untested inapplicable", 3),
        ("", 3),
    ],
)
def test_exit_status(outcomes, status):
    assert exit_status(map(Outcome, outcomes.split())) == status


def test_text_gives_value_threshold_outcome_and_witness(failing):
    lines = [" ".join(line.split()) for line in render(failing).splitlines()]
    row = lines.index("failed gap-count 1 = 0 98")
    assert "gap in valid time" in lines[row + 1]
    assert lines[-1].endswith(f"ValidTimeGap: failed ({len(failing.gates) - 4} passed, 4 failed)")
    assert "\x1b[" in render(failing, colour=True)


@pytest.mark.parametrize(
    ("value", "text"),
    [(97_999 / 98_000, "0.99999"), (1 / 50_000, "0.00002"), (1.0, "1.000"), (49_000, "49,000")],
)
def test_a_near_miss_is_not_rounded_to_a_pass(value, text):
    assert figure(value) == text


def test_text_from_the_evidence_cannot_act_on_a_terminal():
    text = "\x1b]0;title\x07\u202e"
    result = GateResult(text, text, text, Outcome.FAILED, detail=text, witness=(text,), api=text)
    assert not set(render(Scorecard(text, (result,), version=text))) & set("\x1b\x07\u202e")


def test_json_keeps_a_timeline_as_data(failing):
    (timeline,) = json.loads(render(failing, "json"))["gates"][0]["exhibits"]
    assert (timeline["type"], timeline["fault"]["label"]) == ("Timeline", "gap")
    assert timeline["fault"]["start"] == timeline["windows"][0]["end"]


def test_the_turtle_report_states_its_format(failing):
    assert "sc:formatVersion 1" in render(failing, "turtle")


def test_the_turtle_report_can_be_held_to_the_threshold_shapes(failing):
    report = rdflib.Graph().parse(data=render(failing, "turtle"))
    shapes = rdflib.Graph().parse(ROOT / "shapes/thresholds/revisions.ttl")
    _, results, _ = pyshacl.validate(report, shacl_graph=shapes)
    outcome, failed = rdflib.URIRef(EARL.outcome.value), rdflib.URIRef(EARL.failed.value)
    failures = sum(each.outcome == "failed" for each in failing.gates)
    assert len(set(results.objects(None, rdflib.SH.focusNode))) == failures >= 2
    assert len(list(report.subjects(outcome, failed))) == failures
