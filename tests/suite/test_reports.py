"""The suite's reports."""

import json
from xml.etree import ElementTree

import pytest
import rdflib

from semantica_conformance.rdf.vocabulary import EARL
from semantica_conformance.reports import render
from semantica_conformance.suite import run_suite
from semantica_conformance.suite.cases import read_cases
from tests.suite.support import INVALID, VALID, folder
from tests.support import run_command


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    files = {"fine-PASS.ttl": VALID, "<b>\x1b-PASS.ttl": INVALID, "empty-FAIL.ttl": ""}
    return run_suite(folder(tmp_path_factory.mktemp("run") / "mine", files))


def test_the_turtle_report_asserts_each_case_of_the_manifest(tmp_path):
    report = tmp_path / "earl.ttl"
    assert run_command("suite", "--section", "prov-notes", "-o", report).returncode == 0
    rows = (
        rdflib.Graph()
        .parse(report)
        .query(
            """SELECT ?test ?title ?outcome {
          ?test a earl:TestCase ; <http://purl.org/dc/terms/title> ?title .
          [] a earl:Assertion ; earl:test ?test ; earl:mode earl:automatic ;
            earl:assertedBy [ a earl:Assertor ] ; earl:subject [ a earl:TestSubject ] ;
            earl:result [ a earl:TestResult ; earl:outcome ?outcome ] }""",
            initNs={"earl": EARL.iri},
        )
    )
    cases = [case for case in read_cases() if case.section == "prov-notes"]
    assert sorted(tuple(map(str, row)) for row in rows) == sorted(
        (case.iri, case.name, EARL.passed.value) for case in cases
    )


def test_text_explains_only_what_did_not_pass(mixed):
    text = render(mixed)
    assert "failed  <b>\\u001B-PASS.ttl (mine: valid)\n    judged invalid\n    c55: " in text
    assert "cantTell  empty-FAIL.ttl" in text and "fine-PASS" not in text
    assert text.endswith("failed (1 passed, 1 failed, 1 cantTell)\n")


def test_json_junit_and_html_hold_every_case(mixed):
    assert len(json.loads(render(mixed, "json"))["gates"]) == 3
    junit = ElementTree.fromstring(render(mixed, "junit"))
    assert (len(junit.findall(".//testcase")), len(junit.findall(".//failure"))) == (3, 1)
    html = render(mixed, "html")
    assert "fine-PASS.ttl" in html and "<b>\\u001B" not in html
