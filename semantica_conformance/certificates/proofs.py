"""W3C Data Integrity proofs in the suite eddsa-rdfc-2022, whose issuer is a did:key."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from base58 import b58decode, b58encode
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pyoxigraph import BlankNode, CanonicalizationAlgorithm, Dataset, Literal, NamedNode, Quad

from semantica_conformance.certificates.digests import hash_of_lines, with_holes
from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.vocabulary import DCTERMS, RDF, Namespace

SEC = Namespace("https://w3id.org/security#")

_SUITE = Literal("eddsa-rdfc-2022", datatype=SEC.cryptosuiteString)
_ED25519 = b"\xed\x01"
"""The multicodec header of such a public key."""
_DID = re.compile(r"did:key:z(6Mk[1-9A-HJ-NP-Za-km-z]{44})(#z\1)?")
_SIGNATURE = re.compile(r"z[1-9A-HJ-NP-Za-km-z]{64,88}")
_LONGEST_KEY_FILE = 1 << 16
_MAKE_ONE = "Make one with: openssl genpkey -algorithm ed25519 -out key.pem"


class BrokenProof(Exception):
    """There is a proof, and it proves nothing."""


def read_key(path: str | Path) -> Ed25519PrivateKey:
    """No message names the path, where a slip may have put the key itself."""
    try:
        with Path(path).open("rb") as file:
            key = load_pem_private_key(file.read(_LONGEST_KEY_FILE), password=None)
    except OSError as error:
        raise ConformanceError(f"cannot read the --key file: {error.strerror}") from None
    except TypeError:
        raise ConformanceError(
            "the --key file is encrypted. Decrypt it on the way: --key <(openssl pkey -in FILE)"
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise ConformanceError(f"the --key file is not a private key in PEM. {_MAKE_ONE}") from None
    if not isinstance(key, Ed25519PrivateKey):
        raise ConformanceError(f"the --key file is not an Ed25519 key. {_MAKE_ONE}")
    return key


def did_of(key: Ed25519PrivateKey) -> str:
    return "did:key:z" + b58encode(_ED25519 + key.public_key().public_bytes_raw()).decode()


def demanded(issuer: str) -> str:
    """The DID, without the fragment that names its key."""
    if not _DID.fullmatch(issuer):
        raise ConformanceError("--issuer takes the did:key of an Ed25519 key: did:key:z6Mk...")
    return issuer.partition("#")[0]


def with_proof(
    document: Sequence[Quad], root: BlankNode, created: Literal, key: Ed25519PrivateKey
) -> list[Quad]:
    proof, did = BlankNode("proof"), did_of(key)
    options = [
        Quad(proof, RDF.type, SEC.DataIntegrityProof),
        Quad(proof, SEC.cryptosuite, _SUITE),
        Quad(proof, DCTERMS.created, created),
        Quad(proof, SEC.proofPurpose, SEC.assertionMethod),
        Quad(proof, SEC.verificationMethod, NamedNode(f"{did}#{did.removeprefix('did:key:')}")),
    ]
    signature = "z" + b58encode(key.sign(_hashed(options) + _hashed(document))).decode()
    value = Quad(proof, SEC.proofValue, Literal(signature, datatype=SEC.multibase))
    return [*document, Quad(root, SEC.proof, proof), *options, value]


def issuer_of(document: Sequence[Quad], proof: Sequence[Quad], root: object) -> str:
    """Who signed the document. `proof` holds the proof's statements, and the link to it."""
    links = {quad for quad in proof if quad.predicate == SEC.proof}
    values = {quad for quad in proof if quad.predicate == SEC.proofValue}
    if len(links) != 1 or len(values) != 1:
        raise BrokenProof("it does not have exactly one proof, with one value")
    [link], [value] = links, values
    options = [quad for quad in proof if quad not in (link, value)]
    said = {quad.predicate: quad.object for quad in options}
    method = said.get(SEC.verificationMethod)
    did = _DID.fullmatch(method.value) if isinstance(method, NamedNode) else None
    text = value.object.value if isinstance(value.object, Literal) else ""
    if (
        link != Quad(root, SEC.proof, value.subject)  # type: ignore[arg-type]
        or value != Quad(value.subject, SEC.proofValue, Literal(text, datatype=SEC.multibase))
        or said.get(RDF.type) != SEC.DataIntegrityProof
        or said.get(SEC.cryptosuite) != _SUITE
        or said.get(SEC.proofPurpose) != SEC.assertionMethod
        or not (did and _SIGNATURE.fullmatch(text))
        or not (public := b58decode(did[1])).startswith(_ED25519)
    ):
        raise BrokenProof("its proof is not an eddsa-rdfc-2022 assertion by a did:key")
    try:
        key = Ed25519PublicKey.from_public_bytes(public.removeprefix(_ED25519))
        key.verify(b58decode(text[1:]), _hashed(options) + _hashed(document))
    except InvalidSignature:
        raise BrokenProof("the certificate was changed after it was signed") from None
    return did[0].partition("#")[0]


def _hashed(quads: Sequence[Quad]) -> bytes:
    _require_tame(quads)
    canonical = Dataset(quads)
    canonical.canonicalize(CanonicalizationAlgorithm.RDFC_1_0)
    return bytes.fromhex(hash_of_lines(f"{quad} ." for quad in canonical))


def _require_tame(quads: Sequence[Quad]) -> None:
    """RDFC-1.0 is exponential in linked blank nodes that look alike, and cannot be interrupted."""
    statements = set(map(with_holes, quads))
    mentions = defaultdict(list)
    for template, nodes in statements:
        for place, node in enumerate(nodes):
            mentions[node].append((template, place))
    looks = {node: sha256(repr(sorted(said)).encode()).digest() for node, said in mentions.items()}
    counts = Counter(looks.values())
    alike = ([node for node in nodes if counts[looks[node]] > 1] for _, nodes in statements)
    links = Counter(node for nodes in alike if len(nodes) > 1 for node in nodes)
    if max(links.values(), default=0) > 1:
        raise BrokenProof("it holds a mesh of blank nodes, which `certify` never writes")
