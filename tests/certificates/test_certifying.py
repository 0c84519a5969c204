"""What a certificate says, and of what."""

import pytest
import rdflib
from pyoxigraph import RdfFormat, Store, parse, serialize

from semantica_conformance import __version__
from semantica_conformance.certificates import certify, verify
from semantica_conformance.checks import catalogue
from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.vocabulary import EARL, PREFIXES
from semantica_conformance.resources import bundled
from semantica_conformance.validation import Validator, validate
from tests.certificates.support import CYCLE, PROLOGUE, VALID, outcomes, quads, saved, scrambled

PAGES = ":S sh:targetClass prov:Entity ; sh:property [ sh:path :pages ; sh:maxCount 1 ] ."
ENDS_FIRST = """:a prov:startedAtTime "2024-01-02T00:00:00Z"^^xsd:dateTime ;
    prov:endedAtTime "2024-01-01T00:00:00Z"^^xsd:dateTime ."""
EVIDENCE = bundled("fixtures", "evidence", "2.2.trig")
EARL_REPORT = """
    :Assertion sh:targetClass earl:Assertion ; sh:property
        [ sh:path earl:assertedBy ; sh:class earl:Assertor ; sh:minCount 1 ; sh:maxCount 1 ],
        [ sh:path earl:subject ; sh:class earl:TestSubject ; sh:minCount 1 ; sh:maxCount 1 ],
        [ sh:path earl:result ; sh:class earl:TestResult ; sh:minCount 1 ; sh:maxCount 1 ],
        [ sh:path earl:mode ; sh:hasValue earl:automatic ; sh:maxCount 1 ],
        [ sh:path earl:test ; sh:minCount 1 ; sh:maxCount 1 ;
            sh:or ([ sh:class earl:TestCase ] [ sh:class earl:TestRequirement ]) ],
        [ sh:path (earl:test dcterms:title) ; sh:minCount 1 ; sh:maxCount 1 ],
        [ sh:path (earl:subject dcterms:title) ; sh:minCount 1 ] .
    :Result sh:targetSubjectsOf earl:outcome, earl:info ; sh:class earl:TestResult ; sh:property
        [ sh:path dcterms:date ; sh:datatype xsd:dateTime ; sh:minCount 1 ; sh:maxCount 1 ],
        [ sh:path earl:outcome ; sh:minCount 1 ; sh:maxCount 1 ;
            sh:in (earl:passed earl:failed earl:cantTell earl:inapplicable earl:untested) ] .
"""


def select(path, query):
    store = Store()
    store.load(path=path)
    return {tuple(term.value for term in row) for row in store.query(query, prefixes=PREFIXES)}


def test_valid_data_passes_every_rule(data, output):
    certificate = certify(data, output=output)
    assert certificate and certificate.exit_status == 0
    rules = catalogue.rules(*catalogue.PROFILES)
    assert outcomes(certificate) == {rule.id: "passed" for rule in rules}
    [(version, *digests, wording)] = select(
        output,
        """SELECT ?version ?data ?rules ?signature ?wording {
            ?c sc:signature_sha256 ?signature ; dcterms:description ?wording ;
                prov:wasAttributedTo/dcterms:hasVersion ?version ;
                prov:wasDerivedFrom/sc:data_sha256 ?data ;
                prov:wasGeneratedBy/prov:used/sc:rules_sha256 ?rules }""",
    )
    assert version == __version__
    assert digests == [
        certificate.data_sha256,
        certificate.rules_sha256,
        certificate.signature_sha256,
    ]
    assert "self-assessment" in wording and "W3C has not reviewed or endorsed" in wording


def test_a_certificate_is_valid_prov_and_well_formed_earl(data, output, tmp_path):
    shapes = [saved(tmp_path / "earl.ttl", EARL_REPORT)]
    for source, options in ((data, {"shapes": shapes}), (EVIDENCE, {})):
        certify(source, output=output, **options)
        result = validate(output, shapes=shapes, fail_on="warning")
        assert result.valid and not result.results[0].not_checked


@pytest.mark.parametrize(
    ("text", "shapes", "verdict", "overall", "c42"),
    [
        (CYCLE, None, "invalid", "failed", "failed"),
        ("", None, "inconclusive", "cantTell", "inapplicable"),
        (":a :b :c .", None, "inconclusive", "cantTell", "inapplicable"),
        (VALID, PAGES + ":S owl:imports :more .", "inconclusive", "cantTell", "passed"),
    ],
)
def test_other_data_never_conforms(data, output, tmp_path, text, shapes, verdict, overall, c42):
    certify(data, output=output)
    own = [saved(tmp_path / "shapes.ttl", shapes)] if shapes else []
    certificate = certify(saved(data, text), output=output, shapes=own)
    assert not certificate
    assert (certificate.verdict, outcomes(certificate)["c42"]) == (verdict, c42)
    query = "SELECT ?o { [] earl:test sc:conformance ; earl:result/earl:outcome ?o }"
    assert select(output, query) == {(EARL[overall].value,)}
    verification = verify(output, data)
    assert verification.agreement == "verified" and not verification
    assert verification.exit_status == certificate.exit_status


def test_it_says_what_was_not_checked(data, output, tmp_path):
    shapes = saved(tmp_path / "shapes.ttl", ":S sh:targetClass :Absent ; sh:class :A .")
    assert certify(data, output=output, shapes=shapes)
    [(rule, why)] = select(
        output,
        """SELECT ?rule ?why { [] earl:test/dcterms:identifier ?rule ;
            earl:result [ earl:outcome earl:cantTell ; earl:info ?why ] }""",
    )
    assert (rule, "no node in the data" in why) == ("shapes/targets", True)


def test_the_signature_is_the_same_for_the_same_graph(data, tmp_path):
    other = tmp_path / "elsewhere.nq"
    serialize(scrambled(quads(VALID)), other)
    assert certify(data).signature_sha256 == certify(other).signature_sha256


def test_each_option_changes_the_signature(data, tmp_path):
    saved(data, f":g {{ {VALID} }}")
    (tmp_path / "none.rq").write_text("SELECT * { ?s ?s ?s }")
    (tmp_path / "baseline.json").write_text("{}")
    choices = [
        {},
        {"profiles": ["prov"]},
        {"graphs": ["http://example.org/g"]},
        {"union": True},
        {"fail_on": "warning"},
        {"ignore": ["c42"]},
        {"severity": {"c42": "warning"}},
        {"baseline": tmp_path / "baseline.json"},
        {"ontologies": [saved(tmp_path / "axioms.ttl", ":A rdfs:subClassOf :B .")]},
        {"shapes": [saved(tmp_path / "shapes.ttl", PAGES)]},
        {"queries": [tmp_path / "none.rq"]},
    ]
    signatures = set()
    for options in choices:
        signatures.add(certify(data, output=tmp_path / "c.ttl", **options).signature_sha256)
        verification = verify(tmp_path / "c.ttl", data)
        assert verification and verification.agreement == "verified", options
    assert len(signatures) == len(choices)


def test_a_configured_policy_is_disclosed_and_excuses_nothing(data, output, tmp_path):
    config = tmp_path / "pyproject.toml"
    config.write_text(
        '[tool.semantica-conformance]\nignore = ["c55"]\nbaseline = "accepted.json"\n'
        'severity = { c52 = "warning" }\n'
    )
    saved(data, CYCLE + ":x a prov:Entity, prov:Activity . :y prov:specializationOf :y .")
    validate(data, config=config, update_baseline=True)
    assert validate(data, config=config).valid
    certificate = certify(data, output=output, config=config)
    assert certificate.verdict == "invalid"
    assert [outcomes(certificate)[rule] for rule in ("c42", "c52", "c55")] == ["failed"] * 3
    assert select(
        output,
        """SELECT ?ignored ?rule ?severity ?baseline { [] sc:ignoredRule ?ignored ;
            sc:override [ sc:rule ?rule ; sc:severity ?severity ] ;
            prov:used [ sc:sort "baseline" ; sc:location ?baseline ] }""",
    ) == {("c55", "c52", "warning", "accepted.json")}
    assert verify(output, data).agreement == "verified"


def test_a_warning_counts_only_where_the_options_say_so(data, output):
    lenient = certify(saved(data, ENDS_FIRST))
    [warning] = (rule for rule, outcome in outcomes(lenient).items() if outcome == "failed")
    assert lenient
    for options in ({"fail_on": "warning"}, {"severity": {warning: "error"}}):
        assert not certify(data, output=output, **options)
        assert verify(output, data).agreement == "verified"


def test_a_file_that_changes_mid_run_is_certified_as_it_was_read(data, output, monkeypatch):
    judge = Validator.results

    def after_a_change(*arguments):
        saved(data, VALID)
        return judge(*arguments)

    expected = certify(saved(data, CYCLE))
    monkeypatch.setattr(Validator, "results", after_a_change)
    assert certify(data, output=output) == expected
    assert verify(output, data).agreement == "mismatch"


def test_an_rdflib_graph_verifies_against_its_file(output, tmp_path):
    graph = rdflib.Graph().parse(data=PROLOGUE + VALID)
    assert certify(graph, output=output)
    graph.serialize(tmp_path / "saved.ttl")
    assert verify(output, tmp_path / "saved.ttl")


def test_a_folder_conforms_only_if_each_file_does(output, tmp_path):
    folder = tmp_path / "exports"
    saved(folder / "a.ttl", VALID)
    assert not certify(saved(folder / "b.ttl", CYCLE).parent)
    assert not certify(saved(folder / "b.ttl", "").parent)
    assert certify(saved(folder / "b.ttl", ":e a prov:Entity .").parent, output=output)
    assert verify(output, folder / "b.ttl", folder / "a.ttl")
    [missing] = verify(output, folder / "a.ttl").differences
    assert "certified, but not given" in missing.message and "b.ttl" in missing.message


@pytest.mark.parametrize("path", sorted(EVIDENCE.parent.iterdir()), ids=lambda path: path.name)
def test_evidence_is_judged_by_its_gates(path, output, tmp_path):
    from semantica_conformance.harness.judging import gate

    certificate, scorecard = certify(path, output=output), gate(path)
    assert certificate.exit_status == scorecard.exit_status
    gates = [each for each in certificate.assessment.assertions if ":gate:" in each.test]
    assert len(gates) == len(scorecard.gates)
    serialize(scrambled(parse(path=path)), tmp_path / "again.nq", RdfFormat.N_QUADS)
    assert verify(output, tmp_path / "again.nq").agreement == "verified"


def test_damaged_evidence_does_not_conform(tmp_path):
    serialize(list(parse(path=EVIDENCE))[:-1], tmp_path / "short.nq")
    assert certify(EVIDENCE) and not certify(tmp_path / "short.nq")


def test_evidence_can_be_certified_as_data():
    assert "c42" in outcomes(certify(EVIDENCE, kind="data"))


def test_evidence_that_validate_rejects_does_not_conform(tmp_path):
    cycle = ":a prov:wasDerivedFrom :b . :b prov:wasDerivedFrom :a ."
    path = saved(tmp_path / "evidence.trig", f"{cycle}\n{EVIDENCE.read_text()}")
    certificate = certify(path)
    assert (certificate.verdict, outcomes(certificate)["c42"]) == ("invalid", "failed")


def test_the_configurations_contexts_are_used(tmp_path):
    (tmp_path / "context.json").write_text('{"@context": {"@vocab": "http://www.w3.org/ns/prov#"}}')
    config = tmp_path / "config.toml"
    config.write_text('[tool.semantica-conformance]\ncontexts = {"urn:c" = "context.json"}')
    data = tmp_path / "data.jsonld"
    data.write_text('{"@context": "urn:c", "@id": "urn:a", "@type": ["Entity", "Activity"]}')
    assert outcomes(certify(data, config=config))["c55"] == "failed"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "evidence"}, "holds no run"),
        ({"kind": "other"}, "use data or evidence"),
        ({"subject": "reference"}, "--subject chooses"),
        ({"graphs": ["urn:absent"]}, "there is no graph"),
        ({"ignore": ["c99"]}, "c99"),
        ({"baseline": "absent.json"}, "cannot read absent.json"),
    ],
)
def test_wrong_usage_writes_nothing(data, output, options, message):
    with pytest.raises(ConformanceError, match=message):
        certify(data, output=output, **options)
    assert not output.exists()


def test_the_certificate_does_not_replace_or_join_the_data(data, output):
    for source, target in ((data, data), (data.parent, output)):
        with pytest.raises(ConformanceError, match=r"would (change|overwrite)"):
            certify(source, output=target)
    assert data.read_text() == PROLOGUE + VALID
