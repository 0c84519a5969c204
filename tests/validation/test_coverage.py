"""A verdict says what it is about, and what could hide an error keeps it from being "valid"."""

import json
import zipfile
from functools import cache

import pytest
import rdflib
from pyoxigraph import NamedNode, parse

from semantica_conformance import certify, render, validate
from semantica_conformance.checks.coverage import listed
from semantica_conformance.rdf.vocabulary import OWL, PROV, TIME
from semantica_conformance.reasoning.axioms import checking_entailment, standard_terms
from semantica_conformance.reasoning.entailment import Step
from semantica_conformance.reasoning.rl.ontology import RULE_TERMS
from semantica_conformance.resources import bundled
from tests.certificates.support import outcomes
from tests.support import SHARED, needs_shared
from tests.validation.support import judged, written

TRAIL = ':b prov:wasDerivedFrom :a ; a prov:Entity, :Report ; rdfs:label "b", "B" .'
ONTOLOGIES = SHARED / "prov" / "ontologies"


def undecided(result):
    return {entry.rule.id for entry in result.not_checked}


def test_statements_are_counted_by_whether_a_check_reads_them(tmp_path):
    coverage = judged(tmp_path, TRAIL).coverage
    assert (coverage.statements, coverage.judged) == (5, 2)
    assert coverage.vocabularies == {str(rdflib.RDFS): 2, "http://example.org/": 1}
    mapped = judged(tmp_path, TRAIL + ":Report rdfs:subClassOf prov:Entity .").coverage
    assert (mapped.statements, mapped.judged) == (6, 4)


def test_every_report_and_the_certificate_say_so(tmp_path):
    path = written(tmp_path, TRAIL + ":b prov:wasMadeUp :a .")
    result = validate(path)
    line = "checked 2 of 6 statements; the rest use rdfs (2)"
    for report in ("text", "html", "junit"):
        assert line in render(result, report) and "left out: prov:wasMadeUp" in render(
            result, report
        )
    stated = json.loads(render(result, "json"))["results"][0]["coverage"]
    assert (stated["statements"], stated["judged"]) == (6, 2)
    assert stated["left_out"] == [{"what": "prov:wasMadeUp", "why": "PROV does not define it"}]
    assert certify(path).assessment.coverage == result.results[0].coverage


def test_what_the_options_leave_out_is_named(tmp_path):
    text = ":one { :a a prov:Entity, time:Instant } :two { :b a prov:Entity }"
    result = judged(tmp_path, text, profiles=["prov"], graphs=["http://example.org/one"])
    assert [entry.what for entry in result.coverage.left_out] == ["OWL-Time", "other graphs"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (":d prov:derivedByRemovalFrom :c .", "prov:derivedByRemovalFrom"),
        (":d :without :c . :without rdfs:subPropertyOf prov:removedKey .", "prov:removedKey"),
        (":a a prov:Entity ; owl:sameas :b .", "owl:sameas"),
    ],
)
def test_what_could_hide_an_error_is_inconclusive_and_named(tmp_path, text, named):
    result = judged(tmp_path, f"{TRAIL} {text}")
    assert result.verdict == "inconclusive" and named in result.reason
    [entry] = result.not_checked
    assert entry.shown[0].witness
    assert outcomes(certify(tmp_path / "data.trig"))["c42"] == "cantTell"
    accepted = judged(tmp_path, f"{TRAIL} {text}", ignore=[entry.rule.id])
    assert (accepted.verdict, accepted.strict_verdict) == ("valid", "inconclusive")
    assert judged(tmp_path, f"{TRAIL} {text} :a prov:wasDerivedFrom :b .").verdict == "invalid"


@pytest.mark.parametrize(
    "text",
    [
        ":a owl:sameAs :b .",
        ":a :alias :b . :alias rdfs:subPropertyOf owl:sameAs .",
        ":a a prov:Entity, [ rdfs:subClassOf prov:Activity ] .",
        ":Report rdfs:subClassOf owl:Nothing .",
        ":kindOf rdfs:subPropertyOf rdfs:subClassOf . :Report :kindOf prov:Activity .",
        "owl:Thing rdfs:subClassOf prov:Activity . :a a owl:Thing .",
        "[] a owl:AllDisjointClasses ; owl:members (prov:Entity :Report) .",
        "prov:wasDerivedFrom a owl:SymmetricProperty .",
        "[ owl:unionOf (:Report :Memo) ] rdfs:subClassOf prov:Activity .",
        ":Any rdfs:subClassOf _:u . _:u owl:unionOf (:Report) ; rdfs:subClassOf prov:Activity .",
        ":Run owl:oneOf (:a) ; rdfs:subClassOf prov:Activity .",
    ],
)
def test_owl_that_holds_a_fault_never_passes(tmp_path, text):
    assert judged(tmp_path, f"{TRAIL} {text}").verdict in ("invalid", "inconclusive")


@pytest.mark.parametrize(
    "text",
    [
        ":unused a owl:FunctionalProperty . :Cat owl:disjointWith :Dog .",
        ":Report rdfs:subClassOf [ owl:onProperty :by ; owl:someValuesFrom prov:Agent ] .",
        "prov:Activity owl:disjointWith prov:Entity .",
        ":Report a owl:Class ; owl:deprecated true . :a a owl:NamedIndividual, owl:Thing .",
    ],
)
def test_owl_that_cannot_hide_an_error_passes(tmp_path, text):
    assert judged(tmp_path, f"{TRAIL} {text}").verdict == "valid"


@needs_shared
@pytest.mark.parametrize("name", ["prov-o.ttl", "prov.ttl", "time.ttl"])
def test_the_published_ontologies_add_no_doubt(tmp_path, name):
    text = f"{TRAIL} :i time:hasBeginning :t ; time:intervalBefore :j ."
    assert judged(tmp_path, text, ontologies=[ONTOLOGIES / name]).verdict == "valid"


def published_terms():
    paths = ONTOLOGIES.glob("*.ttl")
    named = {quad.subject for path in paths for quad in parse(path=path, base_iri="urn:x:")}
    named |= {NamedNode(str(term)) for term in dir(rdflib.OWL)}
    spaces = (PROV.iri, TIME.iri, OWL.iri)
    terms = (term for term in named if isinstance(term, NamedNode) and term.value not in spaces)
    return sorted((term for term in terms if term.value.startswith(spaces)), key=str)


@cache
def terms_that_checks_read():
    """Those that the checks name, and all that entails one of them."""
    entailment = checking_entailment()
    folders = [bundled("queries", name) for name in ("prov", "time", "views")]
    files = [path for folder in folders for path in folder.rglob("*.rq")]
    files += [bundled("shapes", f"{name}.ttl") for name in ("prov", "time")]
    words = {
        word.strip("(),;")
        for path in files
        for line in path.read_text().splitlines()
        if not line.startswith("#")
        for word in line.replace("stated:", "prov:").replace("only:", "prov:").split()
    }
    spaces = {"prov": PROV.iri, "time": TIME.iri, "sc": "urn:semantica-conformance:"}
    read = {*RULE_TERMS, OWL.imports}
    for prefix, _, name in (word.partition(":") for word in words):
        if prefix in spaces and name.isalnum():
            term = NamedNode(spaces[prefix] + name)
            steps = entailment.spellings(Step(term)) | entailment.typing_steps(term)
            read |= {*entailment.subclasses(term), *(step.property for step in steps)}
    return read


@needs_shared
def test_every_published_term_is_judged_harmless_or_inconclusive(tmp_path):
    terms = published_terms()
    assert len(terms) > 340
    unaccounted = []
    for term in terms:
        if listed("harmless").get(term):
            continue
        if term in terms_that_checks_read() and term not in listed("unapplied"):
            continue
        is_class = term in standard_terms(OWL.Class) or term.value.split("#")[1][0].isupper()
        use = f"prov:used a {term} ." if is_class else f":a {term} prov:Entity ."
        result = judged(tmp_path, f"{TRAIL} {use}")
        is_beyond_rl = any("outside OWL 2 RL" in entry.why for entry in result.coverage.left_out)
        if result.verdict == "valid" and not is_beyond_rl:
            unaccounted.append(term.value)
    assert not unaccounted


def test_a_folder_says_what_it_passed_over_and_an_archive_is_inconclusive(tmp_path):
    written(tmp_path, TRAIL)
    (tmp_path / "notes.md").write_text("# Notes")
    assert "Not read: 1 file skipped" in render(validate(tmp_path))
    with zipfile.ZipFile(tmp_path / "older.zip", "w") as archive:
        archive.writestr("a.ttl", "")
    for options in ({}, {"merge": True}):
        result = validate(tmp_path, **options)
        assert result.verdict == "inconclusive" and "--exclude" in render(result)
        certificate = certify(tmp_path, **options)
        assert (certificate.verdict, outcomes(certificate)["c42"]) == ("inconclusive", "cantTell")
    result = validate(tmp_path, exclude=["*.zip"])
    assert result and "1 file excluded, 1 file skipped" in render(result)
    config = tmp_path / "config.toml"
    config.write_text('[tool.semantica-conformance]\nexclude = ["*.zip"]')
    assert validate(tmp_path, config=config) and certify(tmp_path, config=config)
