"""Data to certify, and ways to alter a certificate."""

from random import Random

from pyoxigraph import BlankNode, Literal, Quad, RdfFormat, Triple, parse, serialize

from semantica_conformance.certificates.reading import checksum
from semantica_conformance.rdf.vocabulary import PREFIXES, SC

PROLOGUE = "@prefix : <http://example.org/> .\n" + "".join(
    f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items()
)
VALID = """
    :report a prov:Entity ; :pages "07"^^xsd:int ; prov:wasDerivedFrom :data ;
        prov:qualifiedGeneration [
            prov:activity :writing ; prov:atTime "2024-01-01T00:00:00+00:00"^^xsd:dateTime ] .
    :writing prov:qualifiedUsage [ prov:entity :data ], [ prov:entity :data ] .
"""
CYCLE = VALID + ":data prov:wasDerivedFrom :report ."


def quads(trig):
    return list(parse(PROLOGUE + trig, RdfFormat.TRIG))


def saved(path, trig):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PROLOGUE + trig)
    return path


def scrambled(statements, seed=0):
    """In another order, and with other blank-node labels."""
    random, labels = Random(seed), {}

    def term(old):
        if isinstance(old, Triple):
            return Triple(*map(term, old))
        if isinstance(old, BlankNode):
            return labels.setdefault(old, BlankNode(f"n{random.getrandbits(64)}"))
        return old

    result = [Quad(*map(term, quad)) for quad in statements]
    random.shuffle(result)
    return result


def outcomes(certificate):
    return {each.name: each.outcome for each in certificate.assessment.assertions}


def parts(verification):
    return {difference.part for difference in verification.differences}


def edit(path, old, new, *, sign=False):
    """Replace text in a certificate and, as anyone could, perhaps make its signature fit."""
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    if sign:
        statements = list(parse(path=path))
        fitting = Literal(checksum(statements, "edited"))
        statements = [
            Quad(q.subject, q.predicate, fitting) if q.predicate == SC.signature_sha256 else q
            for q in statements
        ]
        serialize(statements, path)
