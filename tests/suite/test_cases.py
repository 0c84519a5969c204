"""The bundled suite passes, is complete, and has labels that another reasoner confirms."""

from collections import Counter

import owlrl
import pytest
import rdflib

from semantica_conformance.checks import catalogue
from semantica_conformance.resources import bundled
from semantica_conformance.results.findings import Severity
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.suite.cases import Kind, read_cases
from semantica_conformance.suite.judging import result_of
from semantica_conformance.suite.toolkit import Toolkit
from tests.support import SHARED, needs_shared

CASES = read_cases()


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.section}/{case.name}")
def test_the_toolkit_passes(case):
    result = result_of(case, Toolkit())
    assert (result.outcome, result.witness) == (Outcome.PASSED, ())


def test_prov_o_has_the_cases_that_track_3_2_asks_for():
    kinds = Counter(case.kind for case in CASES if case.section == "prov-o")
    assert kinds[Kind.ENTAILMENT] >= 57
    assert kinds[Kind.NON_ENTAILMENT] >= 38


def test_every_error_has_an_invalid_case():
    errors = {rule.id for rule in catalogue.rules() if rule.severity is Severity.ERROR}
    # These only make data inconclusive, which no case can be.
    errors -= {"axiom-not-applied", "changed-times", "term-not-checked", "unresolved-import"}
    assert {rule for case in CASES if case.kind is Kind.INVALID for rule in case.rules} == errors


def test_every_constraint_that_fails_a_case_also_passes_one():
    def constraints(kind):
        names = (case.name for case in CASES if case.kind is kind)
        return {name[:3] for name in names if name[0] == "c" and name[1].isdigit()}

    assert constraints(Kind.INVALID) <= constraints(Kind.VALID)
    assert constraints(Kind.INVALID) >= {f"c{n}" for n in (*range(22, 30), 42, *range(50, 57))}


def test_cases_are_distinct_and_explained():
    contents = {
        tuple(path.read_bytes() for path in (case.document, case.conclusion) if path)
        for case in CASES
    }
    assert len(contents) == len({case.iri for case in CASES}) == len(CASES)
    assert all(case.comment for case in CASES)
    assert all(case.rules for case in CASES if case.kind is Kind.INVALID)


def test_every_file_is_in_a_manifest():
    files = {path for path in bundled("prov_suite").rglob("*.*") if path.name != "manifest.ttl"}
    assert files == {path for case in CASES for path in (case.document, case.conclusion) if path}


def test_names_of_files_agree_with_the_manifests(tmp_path):
    """Harnesses for the W3C's own cases read the verdict off the name."""
    for case in CASES:
        (tmp_path / case.document.name).touch()
    expected = {case.document.name: case.kind for case in CASES if not case.conclusion}
    assert {case.name: case.kind for case in read_cases(tmp_path)} == expected


@needs_shared
@pytest.mark.parametrize(
    ("section", "ontologies"),
    [
        ("prov-o", ["prov-o-20130430.ttl", "prov-o-inverses.ttl"]),
        ("prov-notes", ["prov.ttl"]),
        ("owl-time", ["time.ttl"]),
    ],
)
def test_owlrl_confirms_the_entailments_from_the_official_ontologies(section, ontologies):
    def graph(path, case):
        apart = path.read_text("utf-8").replace("//example.org/", f"//example.org/{case.name}/")
        return rdflib.Graph().parse(data=apart, format="turtle")

    cases = [case for case in CASES if case.section == section and case.conclusion]
    closure = rdflib.Graph()
    for name in ontologies:
        for triple in rdflib.Graph().parse(SHARED / "prov" / "ontologies" / name):
            if not isinstance(triple[2], rdflib.Literal):  # annotations only slow the closure
                closure.add(triple)
    if section == "owl-time":  # the Note's ontology is not in the corpus
        closure.parse(bundled("shapes", "axioms", "owl-time-rel.ttl"))
    for case in cases:
        closure += graph(case.document, case)
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(closure)
    entailed = {c.name for c in cases if all(t in closure for t in graph(c.conclusion, c))}
    assert entailed == {case.name for case in cases if case.kind is Kind.ENTAILMENT}
