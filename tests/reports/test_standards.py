"""The RDF reports say what the SHACL and EARL specifications ask of them."""

import pytest
from rdflib import DCTERMS, DOAP, RDF, SH, Graph, Literal, Namespace, URIRef

from semantica_conformance import render, validate
from semantica_conformance.results.scorecards import Outcome, Scorecard
from tests.reports.support import CYCLE, EX, MISSPELT, SOUND, gate, turtle

EARL, SC = Namespace("http://www.w3.org/ns/earl#"), Namespace("urn:semantica-conformance:")
MESSAGES = 'sh:message "{$this} ist falsch"@de, "{$this} is wrong"@en'


def report_of(*sources, **options):
    """The report, once it is known to have the form that SHACL's section 3.6 gives."""
    graph = Graph().parse(data=render(validate(*sources, **options), "turtle"))
    for report in graph.subjects(RDF.type, SH.ValidationReport):
        [conforms] = graph.objects(report, SH.conforms)
        results = list(graph.objects(report, SH.result))
        assert conforms == Literal(not results)
        for result in results:
            assert (result, RDF.type, SH.ValidationResult) in graph
            for needed in (SH.focusNode, SH.resultSeverity, SH.sourceConstraintComponent):
                assert len(list(graph.objects(result, needed))) == 1
            languages = [each.language for each in graph.objects(result, SH.resultMessage)]
            assert 0 < len(languages) == len(set(languages))
    return graph


@pytest.mark.parametrize(
    ("statements", "options", "words"),
    [
        ("", {}, "holds no statements"),
        (":a :b", {}, "a.ttl"),
        (":a :b :c .", {}, "nothing was checked"),
        (f"{SOUND}{MISSPELT} :o <http://www.w3.org/2002/07/owl#imports> :gone .", {}, "gone"),
        (
            f"{SOUND} :o <http://www.w3.org/2002/07/owl#imports> :gone .",
            {"ignore": ["unresolved-import"]},
            "gone",
        ),
    ],
)
def test_a_source_with_no_verdict_has_a_result_that_says_why(tmp_path, statements, options, words):
    graph = report_of(turtle(tmp_path / "a.ttl", statements), **options)
    [result] = graph.subjects(SH.sourceConstraintComponent, SC.CheckedConstraintComponent)
    assert words in graph.value(result, SH.resultMessage)
    assert ((result, SC.ignored, Literal(True)) in graph) == bool(options)


def test_only_a_sound_source_conforms(tmp_path):
    graph = report_of(turtle(tmp_path / "a.ttl", SOUND), turtle(tmp_path / "b.ttl", CYCLE))
    assert sorted(each.value for each in graph.objects(None, SH.conforms)) == [False, True]
    [result] = graph.objects(None, SH.result)
    assert graph.value(result, SH.sourceConstraint) == SC["rule:c42"]
    assert graph.value(result, SH.resultMessage).language == "en"


# LIMIT sends the query to pySHACL.
@pytest.mark.parametrize("tail", ["", "LIMIT 1"])
def test_a_sparql_result_names_its_constraint_and_keeps_each_language(tmp_path, tail):
    shapes = turtle(
        tmp_path / "shapes.ttl",
        f""":S sh:targetNode :fine ; sh:sparql :broken, :kept, :told .
        :broken sh:select "SELECT $this {{ $this a ?kind }} {tail}" ; {MESSAGES} .
        :kept sh:select "SELECT $this {{ ?other a $this }} {tail}" .
        :told sh:select "SELECT $this ?message {{ $this a ?k BIND('faux'@fr AS ?message) }}" .""",
    )
    graph = report_of(turtle(tmp_path / "a.ttl", SOUND), shapes=[shapes])
    said = {
        str(constraint).removeprefix(EX): {
            (each.language, each.split()[-1]) for each in graph.objects(result, SH.resultMessage)
        }
        for result, constraint in graph.subject_objects(SH.sourceConstraint)
    }
    assert said == {"broken": {("de", "falsch"), ("en", "wrong")}, "told": {("fr", "faux")}}
    assert not any("$this" in each for each in graph.objects(None, SH.resultMessage))


def test_a_core_result_has_exactly_the_messages_of_its_shape(tmp_path):
    shapes = turtle(tmp_path / "s.ttl", f":S sh:targetNode :fine ; sh:class :C ; {MESSAGES} .")
    data = turtle(tmp_path / "a.ttl", SOUND)
    graph = report_of(data, shapes=[shapes])
    given = set(Graph().parse(shapes).objects(None, SH.message))
    assert set(graph.objects(None, SH.resultMessage)) == given
    assert (None, SH.sourceConstraint, None) not in graph
    assert validate(data, shapes=[shapes]).findings[0].message == ":fine is wrong"


@pytest.mark.parametrize("version", ["1.2", None])
def test_earl_describes_its_subject_as_a_project_and_each_test(version):
    gates = (
        gate("gap-count", Outcome.FAILED, description="Holes."),
        gate("case", Outcome.PASSED, test=EX + "case"),
    )
    graph = Graph().parse(data=render(Scorecard("store", gates, version=version), "turtle"))
    [subject] = set(graph.objects(None, EARL.subject))
    assert set(graph.objects(subject, RDF.type)) == {EARL.TestSubject, EARL.Software, DOAP.Project}
    assert graph.value(subject, DOAP.name) == Literal("store")
    revisions = graph.objects(subject, DOAP.release / DOAP.revision)
    assert list(map(str, revisions)) == [version] * bool(version)
    kinds = {test: graph.value(test, RDF.type) for test in graph.objects(None, EARL.test)}
    requirement = SC["gate:2.2:gap-count"]
    assert kinds == {requirement: EARL.TestRequirement, URIRef(EX + "case"): EARL.TestCase}
    assert graph.value(requirement, DCTERMS.description) == Literal("Holes.")
