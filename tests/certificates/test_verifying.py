"""`verify` accepts the same graph, and names what differs in anything else."""

import gzip
import shutil
from random import Random

import pytest
import rdflib
from pyoxigraph import RdfFormat, parse, serialize

from semantica_conformance import resources
from semantica_conformance.certificates import certify, certifying, verify
from semantica_conformance.errors import ConformanceError
from tests.certificates.support import CYCLE, VALID, edit, parts, quads, saved, scrambled


@pytest.fixture
def certificate(data, output):
    assert certify(data, output=output)
    return output


@pytest.mark.parametrize("extension", ["ttl", "nt", "nq", "jsonld", "rdf"])
def test_data_and_certificate_may_be_in_any_syntax(data, tmp_path, extension):
    certificate, other = tmp_path / f"certificate.{extension}", tmp_path / "other.gz"
    certify(data, output=certificate)
    syntax = RdfFormat.from_extension(extension)
    other.write_bytes(gzip.compress(serialize(scrambled(quads(VALID)), format=syntax)))
    assert verify(certificate, other).agreement == "verified"


def test_a_certificate_survives_another_library(certificate, data):
    rdflib.Graph().parse(certificate).serialize(certificate)
    assert verify(certificate, data).agreement == "verified"


@pytest.mark.parametrize(
    "changed",
    [
        VALID + ":data a prov:Entity .",
        VALID.replace(", [ prov:entity :data ]", ""),
        VALID.replace('"07"', '"7"'),
        VALID.replace("xsd:int", "xsd:integer"),
        VALID.replace("xsd:int", "sc:as-written:int"),
        VALID.replace("+00:00", "Z"),
        f":g {{ {VALID} }}",
        "",
    ],
    ids=["added", "removed", "spelling", "datatype", "disguise", "zone", "graph", "empty"],
)
def test_one_changed_statement_does_not_verify(certificate, data, changed):
    verification = verify(certificate, saved(data, changed))
    assert (verification.exit_status, parts(verification)) == (1, {"data"})


def test_files_with_relative_iris_can_be_moved_together(tmp_path):
    first, second = tmp_path / "first", tmp_path / "deeper" / "second"
    data = saved(
        first / "data.ttl", "<#e> a <Report> ; prov:wasDerivedFrom <../source>, <source> ."
    )
    shapes = saved(
        first / "own" / ".." / "shapes.ttl", "<#S> sh:targetClass <Report> ; sh:nodeKind sh:IRI ."
    )
    certificate = certify(data, output=first / "certificate.ttl", shapes=shapes)
    assert {each.outcome for each in certificate.assessment.assertions} == {"passed"}
    shutil.move(first, second)
    data = (second / "data.ttl").rename(second / "renamed.ttl")
    assert verify(second / "certificate.ttl", data).agreement == "verified"
    data.write_text(data.read_text().replace("../source", "../../source"))
    assert parts(verify(second / "certificate.ttl", data)) == {"data"}


def test_a_fault_that_rdf_cannot_hold_does_not_verify(tmp_path, output):
    document = "document prefix e <urn:e:> wasAssociatedWith(e:x; e:b, e:c, e:p) {} endDocument"
    data = tmp_path / "data.provn"
    data.write_text(document.format(""))
    assert certify(data, output=output) and verify(output, data)
    data.write_text(document.format("wasAssociatedWith(e:x; e:b, e:c, -)"))
    assert not verify(output, data) and not certify(data)


@pytest.mark.parametrize("sign", [False, True], ids=["edited", "edited and signed again"])
def test_an_edited_outcome_is_named(data, output, sign):
    certify(saved(data, CYCLE), output=output)
    edit(output, "earl:failed", "earl:passed")
    edit(output, '"invalid"', '"valid"', sign=sign)
    verification = verify(output, data)
    assert verification.agreement == "mismatch"
    assert ("signature" in parts(verification)) is not sign
    assert [d.message for d in verification.differences if d.part == "outcome"] == [
        "the verdict is stated as valid, and is invalid",
        "c42 is stated as passed, and is failed",
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("has not reviewed or", "has"),
        ("sc:formatVersion 2", "sc:formatVersion 2 ; sc:approvedBy <https://www.w3.org/>"),
        ('sc:data_sha256 "', 'sc:data_sha256 "0'),
        ('sc:severity "error"', 'sc:severity "warning"'),
    ],
)
def test_no_other_edit_verifies(certificate, data, old, new):
    edit(certificate, old, new)
    assert parts(verify(certificate, data)) == {"signature"}
    edit(certificate, new, new, sign=True)
    assert parts(verify(certificate, data)) == {"content"}


def test_a_disclosure_cannot_be_removed(data, output):
    certify(data, output=output, ignore=["c42"])
    edit(output, 'sc:ignoredRule "c42"', "a prov:Activity")
    assert parts(verify(output, data)) == {"signature"}


def test_without_any_signed_statement_it_does_not_verify(certificate, data):
    """And none of these malformed certificates raises anything but `ConformanceError`."""
    statements = list(dict.fromkeys(parse(path=certificate)))
    Random(0).shuffle(statements)
    for predicate, dropped in {quad.predicate: quad for quad in statements}.items():
        if predicate.value.endswith(("location", "date", "generatedAtTime")):
            continue
        serialize((quad for quad in statements if quad != dropped), certificate)
        try:
            assert verify(certificate, data).agreement == "mismatch", dropped
        except ConformanceError as error:
            assert "certificate" in str(error), dropped


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sc:formatVersion 2", "sc:formatVersion 3", "is in certificate format 3.*Upgrade"),
        ("a sc:Certificate", "a sc:Other", "is not a certificate"),
        ("_:tool a ", "_:tool a sc:Certificate, ", "holds 2 certificates"),
        ('"valid"', '"valid", "invalid"', "2 values of sc:verdict"),
        ('"valid"', '"splendid"', "'splendid' is not a valid Verdict"),
        ('"valid"', "sc:valid", "sc:verdict must be a literal"),
        ("earl:passed", '"passed"', "earl:outcome must be an IRI"),
        ("sc:statementCount ", "sc:statementCount 0.", "malformed"),
        ('"time"', '"other"', "unknown profile"),
        ("_:rules a", "_:rules", r"certificate\.ttl:\d+"),
    ],
)
def test_a_malformed_certificate_is_an_error(certificate, data, old, new, message):
    edit(certificate, old, new)
    with pytest.raises(ConformanceError, match=message):
        verify(certificate, data)


def test_a_changed_rule_file_is_newer_rules(certificate, data, tmp_path, monkeypatch):
    for folder in ("queries", "shapes"):
        shutil.copytree(resources.bundled(folder), tmp_path / "next" / folder)
    monkeypatch.setattr(resources, "_ROOT", tmp_path / "next")
    with next(resources.bundled("queries", "revisions").glob("*.rq")).open("a") as of_a_track:
        of_a_track.write("# changed\n")
    assert verify(certificate, data).agreement == "verified"
    with resources.bundled("shapes", "axioms", "prov-o.ttl").open("a") as axioms:
        axioms.write("# changed\n")
    verification = verify(certificate, data)
    assert verification and verification.agreement == "same data, newer rules"
    assert not verify(certificate, saved(data, VALID + ":a :b :c ."))


def test_another_version_with_the_same_rules_verifies(certificate, data, monkeypatch):
    monkeypatch.setattr(certifying, "__version__", "99.0.0")
    assert verify(certificate, data).agreement == "verified"


@pytest.mark.parametrize(("version", "word"), [("0.0.1", "newer"), ("99.0.0", "older")])
def test_data_that_other_rules_passed_gets_todays_verdict(data, output, monkeypatch, version, word):
    with monkeypatch.context() as then:
        then.setattr(certifying, "__version__", version)
        certify(saved(data, CYCLE), output=output)
    edit(output, "earl:failed", "earl:passed")
    edit(output, '"invalid"', '"valid"', sign=True)
    verification = verify(output, data)
    assert (verification.agreement, verification.exit_status) == (f"same data, {word} rules", 1)
    assert parts(verification) == {"rules", "outcome"}


@pytest.mark.parametrize(
    ("sort", "name", "text"),
    [
        ("ontologies", "own.ttl", "<urn:A> <http://www.w3.org/2000/01/rdf-schema#label> '1' ."),
        ("shapes", "own.ttl", "[] <http://www.w3.org/ns/shacl#targetNode> 1 ."),
        ("queries", "own.rq", "SELECT * { ?s ?s 1 }"),
    ],
)
def test_users_own_files_must_be_the_certified_ones(data, output, tmp_path, sort, name, text):
    own, moved = tmp_path / name, tmp_path / "moved" / name
    own.write_text(text)
    certify(data, output=output, **{sort: [own]})
    moved.parent.mkdir()
    own.rename(moved)
    with pytest.raises(ConformanceError, match=f"made with {sort} that are not at"):
        verify(output, data)
    assert verify(output, data, **{sort: [moved]}).agreement == "verified"
    own.write_text(text.replace("1 ", "2 ").replace("'1'", "'2'"))
    assert parts(verify(output, data)) == {sort}
    certify(data, output=output)
    with pytest.raises(ConformanceError, match="made without"):
        verify(output, data, **{sort: [own]})
