"""The text, JSON and Turtle reports of a validation."""

import json
import re
from dataclasses import replace
from pathlib import Path

import click
import pyshacl
import pytest
from rdflib import RDF, SH, BNode, Graph, Literal

from semantica_conformance.reports import FORMATS, render
from semantica_conformance.results.findings import NotChecked, ValidationResult, Verdict
from semantica_conformance.validation import validate
from tests.reports.support import (
    AWKWARD,
    AWKWARD_AS_SHOWN,
    CYCLE,
    ERROR,
    MISSPELT,
    PREFIXES,
    SOUND,
    WARNING,
    awkward_scorecard,
    awkward_validation,
    command,
    finding,
    scorecard,
    source,
    turtle,
    validation,
)
from tests.support import ROOT

# What section 3.6 of SHACL asks of a validation report.
REPORT_SHAPES = """
:Report sh:targetClass sh:ValidationReport ;
    sh:property [ sh:path sh:conforms ; sh:minCount 1 ; sh:maxCount 1 ; sh:datatype xsd:boolean ] ,
        [ sh:path sh:result ; sh:class sh:ValidationResult ] .
:Result sh:targetObjectsOf sh:result ;
    sh:property [ sh:path sh:focusNode ; sh:minCount 1 ; sh:maxCount 1 ] ,
        [ sh:path sh:resultSeverity ; sh:minCount 1 ; sh:maxCount 1 ; sh:nodeKind sh:IRI ] ,
        [ sh:path sh:sourceConstraintComponent ; sh:minCount 1 ; sh:maxCount 1 ] ,
        [ sh:path sh:sourceShape ; sh:maxCount 1 ] ,
        [ sh:path sh:resultPath ; sh:maxCount 1 ] ,
        [ sh:path sh:value ; sh:maxCount 1 ] ,
        [ sh:path sh:resultMessage ; sh:nodeKind sh:Literal ] .
"""


def test_text_groups_repeats_and_json_lists_them_all():
    result = validation(*map(finding, range(10_000)), finding(0, WARNING))
    text = render(result)
    assert text.startswith("data.ttl: invalid (10,000 errors, 1 warning)\n")
    assert "error c42 (cycle), 10,000 times" in text
    assert "... and 9,997 more" in text
    assert text.count("Fix: Break it.") == 1
    assert len(text.splitlines()) < 30
    assert len(json.loads(render(result, "json"))["results"][0]["findings"]) == 10_001


def test_text_cuts_a_long_witness_and_json_keeps_it():
    witness = tuple(triple for number in range(50) for triple in finding(number).witness)
    result = validation(replace(finding(0), witness=witness))
    assert "# ... 92 more statements ..." in render(result)
    [found] = json.loads(render(result, "json"))["results"][0]["findings"]
    assert len(found["witness"]) == 100


def test_text_sums_up_several_sources_and_says_what_was_not_checked():
    cut = {"reason": "cut short", "not_checked": (NotChecked(ERROR, "cut short"),)}
    sources = source(finding(1)), source(name="b.ttl", verdict=Verdict.INCONCLUSIVE, **cut)
    text = render(ValidationResult(sources))
    assert "not checked: c42: cut short" in text
    assert "2 sources: 1 invalid, 1 inconclusive" in text


def test_colour_adds_nothing_but_colour(project):
    result = validation(finding(1), finding(2, WARNING))
    coloured = render(result, colour=True)
    assert click.style("invalid", "red", bold=True) in coloured
    assert click.unstyle(coloured) == render(result)
    assert "\x1b" not in command("validate", turtle(Path("a.ttl"), CYCLE)).stdout


@pytest.mark.parametrize("report_format", FORMATS)
@pytest.mark.parametrize("result", [awkward_validation(), awkward_scorecard()])
def test_no_format_passes_a_control_character_on(result, report_format):
    report = render(result, report_format)
    assert not re.search("[\x00-\x08\x0b-\x1f\u202e\uffff]", report.encode().decode())


def test_text_shows_escapes_and_json_keeps_the_characters():
    coloured = render(awkward_validation(), colour=True)
    assert AWKWARD_AS_SHOWN in coloured
    assert "\x1b" not in click.unstyle(coloured)
    report = json.loads(render(awkward_validation(), "json"))
    assert report["results"][0]["findings"][0]["message"] == AWKWARD


def test_json_has_its_documented_keys():
    report = json.loads(render(validation(finding(1)), "json"))
    [result] = report["results"]
    assert report["format"] == 1
    assert result["findings"] == [
        {
            "rule": "c42",
            "severity": "error",
            "focus": "http://example.org/node1",
            "graph": None,
            "message": ":node1 is at fault.",
            "witness": [
                ":node1 prov:wasDerivedFrom :other1 .",
                ":other1 prov:wasDerivedFrom :node1 .",
            ],
            "unshown": 0,
            "unlisted": 0,
            "locations": [],
            "notes": [],
            "remedy": "Break it.",
            "cause": None,
        }
    ]
    page = (ROOT / "docs" / "reports.md").read_text("utf-8")
    keys = {*report, *report["policy"], *report["rules"]["c42"], *result, *result["findings"][0]}
    card = json.loads(render(scorecard(), "json"))
    keys |= {*card, *card["gates"][0]}
    assert [key for key in keys if f"`{key}`" not in page] == []


def test_turtle_is_a_well_formed_shacl_report(project):
    shape = """:S sh:targetNode :fine ; sh:property [
        sh:path (:a [ sh:inversePath :b ]) ; sh:minCount 1 ; sh:severity sh:Info ] ."""
    data = turtle(Path("a.ttl"), SOUND, CYCLE, MISSPELT)
    result = validate(data, "absent.ttl", shapes=[turtle(Path("shapes.ttl"), shape)])
    graph = Graph().parse(data=render(result, "turtle"))
    graph.parse(data=render(awkward_validation(), "turtle"))
    shapes = Graph().parse(data=PREFIXES + REPORT_SHAPES)
    conforms, _, why = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, why
    assert len(set(graph.subjects(RDF.type, SH.ValidationReport))) == 4
    assert set(graph.objects(None, SH.resultSeverity)) == {SH.Violation, SH.Warning, SH.Info}
    [path] = graph.objects(None, SH.resultPath)
    assert len(list(graph.items(path))) == 2


@pytest.mark.parametrize(
    ("result", "conforms"),
    [
        (validation(verdict=Verdict.VALID), True),
        (validation(finding(1, WARNING), verdict=Verdict.VALID), False),
        (validation(verdict=Verdict.INCONCLUSIVE, reason="empty"), False),
        (validation(verdict=Verdict.VALID, overruled=Verdict.INCONCLUSIVE), False),
        (validation(verdict=Verdict.ERROR, reason="absent"), False),
    ],
)
def test_turtle_conforms_only_when_all_was_checked_and_nothing_found(result, conforms):
    graph = Graph().parse(data=render(result, "turtle"))
    assert list(graph.objects(None, SH.conforms)) == [Literal(conforms)]


def test_turtle_keeps_the_blank_nodes_of_two_sources_apart(project):
    clash = "_:x a prov:Entity, prov:Activity ."
    result = validate(turtle(Path("a.ttl"), clash), turtle(Path("b.ttl"), clash))
    nodes = set(Graph().parse(data=render(result, "turtle")).objects(None, SH.focusNode))
    assert [type(node) for node in nodes] == [BNode, BNode]


@pytest.mark.parametrize(
    ("name", "start"),
    [("r.XML", "<?xml"), ("r.html", "<!DOCTYPE"), ("r.json", "{"), ("r.txt", "a.ttl: invalid")],
)
def test_the_outputs_extension_chooses_the_format(project, name, start):
    assert command("validate", turtle(Path("a.ttl"), CYCLE), "-o", name).exit_code == 1
    assert Path(name).read_text("utf-8").startswith(start)


def test_writing_to_a_file_leaves_the_verdict_in_the_log(project):
    arguments = "validate", turtle(Path("a.ttl"), CYCLE), "-o", "r.xml"
    assert command(*arguments).stderr == "invalid: the report is in r.xml\n"
    assert command(*arguments, "--ignore", "c42").stderr.startswith("valid under the policy")


def test_the_report_does_not_overwrite_a_source(project):
    before = turtle(Path("a.ttl"), CYCLE).read_text()
    assert command("validate", "a.ttl", "-o", project / "a.ttl").exit_code == 2
    assert Path("a.ttl").read_text() == before


@pytest.mark.parametrize(
    ("statement", "shapes"),
    [
        (":e{n} prov:wasGenratedBy :job .", None),
        (":e{n} <http://www.w3.org/ns/prov/{used}> :job .", None),
        (':job prov:startedAtTime "20{n:02}-01-01T00:00:00Z"^^xsd:dateTime .', None),
        (":fine :tag {n} .", ":S sh:targetNode :fine ; sh:path :tag ; sh:maxCount 1 ."),
    ],
)
def test_a_witness_that_is_a_sample_counts_the_rest(tmp_path, statement, shapes):
    statements = (statement.format(n=n, used=("used", "generated")[n % 2]) for n in range(30))
    files = [turtle(tmp_path / "shapes.ttl", shapes)] if shapes else []
    [found] = validate(turtle(tmp_path / "a.ttl", SOUND, *statements), shapes=files).findings
    assert found.unshown == 30 - len(found.witness) > 0
