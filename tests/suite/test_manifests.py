"""Users' own manifests and folders."""

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.suite import run_suite
from tests.suite.support import INVALID, VALID, folder, manifest
from tests.support import SHARED, needs_shared

USED = ":plotting prov:qualifiedUsage [ prov:entity :table ; prov:atTime 1.0 ] ."


def entailment(tmp_path, kind, conclusion):
    folder(tmp_path, {"premise.ttl": USED, "conclusion.ttl": conclusion})
    entry = f"a mf:{kind}EntailmentTest ; mf:action <premise.ttl> ; mf:result <conclusion.ttl>"
    [result] = run_suite(manifest(tmp_path, entry)).gates
    return result


@pytest.mark.parametrize(
    ("conclusion", "entailed"),
    [
        (":plotting prov:used :table .", True),
        (":plotting prov:used :table, :chart .", False),
        (":plotting prov:qualifiedInfluence [ a prov:Usage ; prov:atTime 1.0 ] .", True),
        ("[] a prov:Usage, prov:Entity .", False),
    ],
)
def test_positive_and_negative_cases_get_opposite_outcomes(tmp_path, conclusion, entailed):
    outcomes = [entailment(tmp_path, kind, conclusion).outcome for kind in ("Positive", "Negative")]
    assert outcomes == [Outcome.PASSED, Outcome.FAILED][:: 1 if entailed else -1]


def test_a_failure_names_the_statements_that_are_missing(tmp_path):
    [line] = entailment(tmp_path, "Positive", ":plotting prov:used :table, :chart .").witness
    assert line.startswith("not inferred:") and line.endswith("chart>")


@pytest.mark.parametrize(
    ("conclusion", "cause"),
    [("", "would test nothing"), (":a :b <<( :c :d :e )>> .", "triple term")],
)
def test_a_conclusion_that_cannot_be_asked_is_refused(tmp_path, conclusion, cause):
    with pytest.raises(ConformanceError, match=cause):
        entailment(tmp_path, "Positive", conclusion)


@pytest.mark.parametrize("entry", ["a mf:QueryEvaluationTest", 'mf:name "untyped"'])
@pytest.mark.parametrize("command", [None, "true {}"])
def test_a_case_with_no_handler_fails(tmp_path, entry, command):
    scorecard = run_suite(manifest(tmp_path, entry), command=command)
    assert scorecard.gates[0].witness == ("no handler runs this type of case",)
    assert scorecard.exit_status == 1


def test_an_invalid_case_must_fail_for_its_own_rule(tmp_path):
    folder(tmp_path, {"case.ttl": INVALID})
    entry = 'a sc:InvalidDocumentTest ; mf:action <case.ttl> ; sc:rule "{}"'
    assert run_suite(manifest(tmp_path, entry.format("c55")))
    [result] = run_suite(manifest(tmp_path, entry.format("c42"))).gates
    assert (result.outcome, result.witness[0]) == (Outcome.FAILED, "did not report c42")


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("a sc:ValidDocumentTest", "needs exactly one"),
        ("a sc:ValidDocumentTest ; mf:action <gone.ttl>", "gone.ttl, which is not a file"),
        ("a sc:ValidDocumentTest ; mf:action <urn:test:elsewhere>", "not a local file"),
        ("a sc:ValidDocumentTest ; mf:action", r"manifest.ttl:\d+"),
        ("a sc:ValidDocumentTest . <> mf:include _:l . _:l rdf:first <> ; rdf:rest _:l", "no end"),
    ],
)
def test_a_broken_manifest_is_an_error(tmp_path, entry, cause):
    with pytest.raises(ConformanceError, match=cause):
        run_suite(manifest(tmp_path, entry))


def test_a_manifest_that_includes_itself_is_read_once(tmp_path):
    place = folder(tmp_path / "my cases é", {"a b.ttl": VALID})
    entry = "a sc:ValidDocumentTest ; mf:action <a%20b.ttl> . <> mf:include (<manifest.ttl>)"
    manifest(place, entry)
    assert [case.outcome for case in run_suite(place).gates] == [Outcome.PASSED]


def test_nothing_to_run_is_an_error(tmp_path):
    folder(tmp_path, {"data.ttl": VALID, "notes-FAILURES.ttl": VALID})
    with pytest.raises(ConformanceError, match="no file named"):
        run_suite(tmp_path)
    with pytest.raises(ConformanceError, match="lists no mf:entries"):
        run_suite(tmp_path / "data.ttl")
    with pytest.raises(ConformanceError, match="no section 'prov': use prov-o, "):
        run_suite(sections=["prov"])


def test_a_folder_is_judged_by_its_names(tmp_path):
    cases = {
        "a-PASS.ttl": (VALID, Outcome.PASSED),
        "b-PASS-c55.ttl": (INVALID, Outcome.FAILED),
        "c-FAIL.ttl": (VALID, Outcome.FAILED),
        "deep/d-FAIL-c55.ttl": (INVALID, Outcome.PASSED),
        "empty-PASS.ttl": ("", Outcome.CANT_TELL),
        "unreadable-FAIL.ttl": (":a :b", Outcome.CANT_TELL),
    }
    folder(tmp_path, {name: text for name, (text, _) in cases.items()} | {"._a-PASS.ttl": "?"})
    outcomes = {case.gate: case.outcome for case in run_suite(tmp_path).gates}
    assert outcomes == {name: outcome for name, (_, outcome) in cases.items()}


def test_a_name_with_both_labels_is_refused(tmp_path):
    with pytest.raises(ConformanceError, match="both PASS and FAIL"):
        run_suite(folder(tmp_path, {"a-PASS-FAIL.ttl": VALID}))


@needs_shared
def test_the_w3c_named_graphs_pass():
    scorecard = run_suite(SHARED / "prov" / "w3c-constraints" / "derived-rdf")
    assert scorecard and len(scorecard.gates) >= 155
