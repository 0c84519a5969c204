"""Proofs, and the page that prints."""

from hashlib import sha256
from itertools import permutations

import base58
import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from pyoxigraph import (
    BlankNode,
    CanonicalizationAlgorithm,
    Dataset,
    Literal,
    NamedNode,
    Quad,
    RdfFormat,
    parse,
    serialize,
)

from semantica_conformance import ConformanceError, certify, verify
from semantica_conformance.certificates import pages
from semantica_conformance.certificates.proofs import SEC, BrokenProof, issuer_of
from semantica_conformance.certificates.reading import read_certificate, stated_in
from semantica_conformance.cli import main
from tests.certificates.support import CYCLE, edit, parts, saved, scrambled
from tests.support import ROOT, SHARED, needs_shared


def pem(path, key, encryption=None):
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    path.write_bytes(key.private_bytes(*form, encryption or serialization.NoEncryption()))
    return path


@pytest.fixture
def key(tmp_path):
    return pem(tmp_path / "key.pem", ed25519.Ed25519PrivateKey.generate())


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@needs_shared
def test_the_w3c_vector_verifies():
    folder = SHARED / "data-integrity"
    document, options = (
        list(parse(path=folder / f"{name}DataInt.txt", format=RdfFormat.N_QUADS))
        for name in ("canonDoc", "proofCanon")
    )
    root, node = document[1].subject, options[0].subject
    value = Literal((folder / "sigBTC58DataInt.txt").read_text().strip(), datatype=SEC.multibase)
    proof = [Quad(root, SEC.proof, node), *options, Quad(node, SEC.proofValue, value)]
    issuer = issuer_of(document[::-1], proof, root)
    assert issuer == "did:key:z6MkrJVnaZkeFzdQyMZu1cgjg7k1pZZ6pvBQ7XJPt4swbTQ2"
    with pytest.raises(BrokenProof):
        issuer_of(document[1:], proof, root)


def test_our_proof_verifies_without_our_code(data, output, key):
    issuer = certify(data, output=output, key=key).issuer

    def hashed(quads):
        dataset = Dataset(quads)
        dataset.canonicalize(CanonicalizationAlgorithm.RDFC_1_0)
        return sha256("".join(sorted(f"{quad} .\n" for quad in dataset)).encode()).digest()

    quads = list(parse(path=output))
    [value] = (quad for quad in quads if quad.predicate.value.endswith("security#proofValue"))
    options = [quad for quad in quads if quad.subject == value.subject and quad != value]
    document = [quad for quad in quads if value.subject not in (quad.subject, quad.object)]
    public = base58.b58decode(issuer.removeprefix("did:key:z"))[2:]
    signature = base58.b58decode(value.object.value[1:])
    public_key = ed25519.Ed25519PublicKey.from_public_bytes(public)
    assert public_key.verify(signature, hashed(options) + hashed(document)) is None


@pytest.mark.parametrize("name", ["c.ttl", "c.jsonld", "c.rdf", "c.nq", "c.html"])
def test_verify_names_the_issuer_and_no_output_holds_the_key(data, tmp_path, key, name):
    made = command("certify", data, "--key", key, "-o", tmp_path / name)
    issuer = read_certificate(tmp_path / name).certificate.issuer
    checked = command("verify", tmp_path / name, data, "--issuer", issuer)
    assert (made.exit_code, checked.exit_code) == (0, 0)
    assert issuer in made.output and issuer in checked.output and "unproven" not in checked.output
    secret = key.read_text().splitlines()[1]
    assert secret[-20:] not in made.output + checked.output + (tmp_path / name).read_text()


def test_no_statement_of_a_signed_certificate_can_be_changed(tmp_path, output, key):
    data = saved(tmp_path / "data.ttl", ":a :p 1 .")
    shapes = saved(tmp_path / "shapes.ttl", ":S sh:targetNode :a ; sh:nodeKind sh:IRI .")
    certify(data, output=output, key=key, profiles=[], shapes=[shapes])
    quads = list(parse(path=output))
    assert not stated_in(scrambled(quads), output).faults
    for place, (subject, predicate, value, _) in enumerate(quads):
        other = NamedNode("urn:other")
        if isinstance(value, Literal):
            other = Literal(value.value + "1", datatype=value.datatype)
        moved = Quad(subject, predicate, value, NamedNode("urn:graph"))
        for changed in ([], [Quad(subject, predicate, other)], [moved]):
            try:
                faults = stated_in([*quads[:place], *changed, *quads[place + 1 :]], output).faults
            except ConformanceError:
                continue
            assert "proof" in faults, (quads[place], changed)


def test_a_changed_date_fails_a_proof_and_is_unproven_without_one(data, output, key):
    edit(output, certify(data, output=output, key=key).issued[:5], "2019-")
    assert parts(verify(output, data)) == {"proof"}
    edit(output, certify(data, output=output).issued[:5], "2019-")
    said = command("verify", output, data).output
    assert "its date and issuer are unproven" in said and "checksum" in said


def test_a_demanded_issuer_fails_a_stripped_or_replaced_proof(data, output, key, tmp_path):
    issuer = certify(data, output=output, key=key).issuer
    proof = BlankNode("proof")
    serialize([q for q in list(parse(path=output)) if proof not in (q.subject, q.object)], output)
    assert verify(output, data) and parts(verify(output, data, issuer=issuer)) == {"issuer"}
    certify(data, output=output, key=pem(tmp_path / "b.pem", ed25519.Ed25519PrivateKey.generate()))
    assert verify(output, data) and parts(verify(output, data, issuer=issuer)) == {"issuer"}
    with pytest.raises(ConformanceError, match="did:key"):
        verify(output, data, issuer="did:web:example.org")


def test_a_mesh_added_to_a_signed_certificate_fails_without_being_canonicalised(data, output, key):
    certify(data, output=output, key=key)
    with output.open("a") as file:
        file.writelines(f"_:m{a} <urn:p> _:m{b} .\n" for a, b in permutations(range(12), 2))
    assert "proof" in parts(verify(output, data))


def test_an_unusable_key_is_refused_without_being_shown(data, output, key, tmp_path):
    locked = serialization.BestAvailableEncryption(b"secret")
    (tmp_path / "cut.pem").write_text(key.read_text()[:70])
    for given, cause in (
        (key.read_text(), "cannot read"),
        (tmp_path / "cut.pem", "not a private key"),
        (pem(tmp_path / "ec.pem", ec.generate_private_key(ec.SECP256R1())), "not an Ed25519"),
        (pem(tmp_path / "l.pem", ed25519.Ed25519PrivateKey.generate(), locked), "encrypted"),
    ):
        result = command("certify", data, "-o", output, "--key", given)
        assert result.exit_code == 2 and cause in result.output and not output.exists()
        assert key.read_text().splitlines()[1][-20:] not in result.output
    assert command("certify", data, "--key", key.rename(output), "-o", output).exit_code == 2


@pytest.mark.parametrize("name", ["c.pdf", "c.html.gz", "c.provn"])
def test_an_extension_that_cannot_be_written_is_refused(data, tmp_path, name):
    with pytest.raises(ConformanceError, match=r"\.ttl or \.html"):
        certify(data, output=tmp_path / name)


@pytest.mark.parametrize("is_signed", [False, True])
def test_a_page_verifies_until_what_it_shows_is_changed(tmp_path, key, is_signed):
    data, page = saved(tmp_path / "<!--<" / "script>.trig", CYCLE), tmp_path / "c.html"
    certify(data, output=page, key=key if is_signed else None)
    text = page.read_text()
    assert "c42" in text and text.count("</script>") == 1 and "<!--" not in text
    (copy := tmp_path / "saved on Windows").write_text(text, "utf-8-sig", newline="\r\n")
    assert verify(copy, data).agreement == "verified"
    for old, new in (
        ("<h1>The data does not conform", "<h1>The data conforms"),
        ("</style>", "h1 { display: none }</style>"),
        ("</html>", "</html>Approved"),
        ("\n</script>", "\n# </SCRIPT >Approved\n</script>"),
    ):
        page.write_text(text.replace(old, new))
        assert parts(verify(page, data)) == {"page"}


def test_an_issued_page_is_rendered_the_same_by_this_version():
    """If this fails, issued pages no longer verify: give the new template a new format."""
    path = ROOT / "tests" / "certificates" / "issued-page-1.html"
    stated = read_certificate(path)
    assert not stated.faults and stated.certificate.issuer and pages.is_page(path)
