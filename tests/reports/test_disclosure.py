"""No format may say "valid" and keep quiet about what a policy excused."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rdflib import SH, Graph, Literal, Namespace

from semantica_conformance.reports import FORMATS_OF_FINDINGS, render
from semantica_conformance.validation import validate
from tests.reports.support import CYCLE, SOUND, turtle

SC = Namespace("urn:semantica-conformance:")


@pytest.fixture(params=["ignored", "downgraded", "baselined"])
def way(request):
    return request.param


@pytest.fixture
def excused(way, project):
    options = {
        "ignored": {"ignore": ["c42"]},
        "downgraded": {"severity": {"c42": "warning"}},
        "baselined": {"baseline": "old.json", "update_baseline": True},
    }
    result = validate(turtle(Path("data.ttl"), CYCLE), **options[way])
    assert result.valid
    return result


def test_text(excused, way):
    first, second, *_ = render(excused).splitlines()
    assert first.endswith(f"1 {way}; invalid without the policy)")
    assert second == f"  {way}: c42 (1)"
    assert "\x1b[32m" not in render(excused, colour=True)


def test_json(excused, way):
    report = json.loads(render(excused, "json"))
    [result] = report["results"]
    assert (report["verdict"], report["strict_verdict"]) == ("valid", "invalid")
    assert result[way] == 1 or [one["rule"] for one in result[way]] == ["c42"]
    assert report["rules"]["c42"]["severity"] == "error"


def test_turtle(excused, way):
    graph = Graph().parse(data=render(excused, "turtle"))
    assert (None, SH.conforms, Literal(False)) in graph
    assert (None, SC.strictVerdict, Literal("invalid")) in graph
    [result] = graph.objects(None, SH.result)
    mark = (SC.defaultSeverity, SH.Violation) if way == "downgraded" else (SC[way], Literal(True))
    assert (result, *mark) in graph


def test_junit(excused, way):
    root = ElementTree.fromstring(render(excused, "junit"))
    [case] = root.findall(".//testcase[skipped]")
    assert case.get("name").startswith("c42")
    assert way in case.find("skipped").get("message")


def test_html(excused, way):
    page = render(excused, "html")
    assert "<h1>Valid, with exceptions</h1>" in page
    assert f"<b>1</b> {way}" in page


@pytest.mark.parametrize("report_format", FORMATS_OF_FINDINGS)
def test_the_policy_is_stated_even_when_nothing_fell_under_it(project, report_format):
    Path("mine.toml").write_text('[tool.semantica-conformance]\nignore = ["c42"]')
    result = validate(turtle(Path("data.ttl"), SOUND), config="mine.toml")
    report = render(result, report_format)
    assert "c42" in report
    assert "mine.toml" in report
