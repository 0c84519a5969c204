"""A certificate as RDF, in EARL and PROV-O, and its checksum."""

import gzip
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, serialize

from semantica_conformance.certificates import pages
from semantica_conformance.certificates.assessing import OUTCOME_OF
from semantica_conformance.certificates.model import (
    FORMAT_VERSION,
    OVERALL,
    Assertion,
    Certificate,
    Options,
)
from semantica_conformance.certificates.reading import checksum, stated_in
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import local_path, replacing
from semantica_conformance.inputs.syntaxes import BY_EXTENSION, TURTLE_FORMATS
from semantica_conformance.rdf.vocabulary import (
    DCTERMS,
    EARL,
    PREFIXES,
    PROV,
    RDF,
    SC,
    XSD,
    Namespace,
)
from semantica_conformance.results.coverage import Coverage
from semantica_conformance.results.findings import Verdict
from semantica_conformance.text import printable

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

DOAP = Namespace("http://usefulinc.com/ns/doap#")

_ROOT = BlankNode("certificate")
_SYNTAXES = TURTLE_FORMATS | {"json-ld": RdfFormat.JSON_LD, "rdf-xml": RdfFormat.RDF_XML}
_TITLES = {
    Verdict.VALID: "Self-assessment: conforms",
    Verdict.INVALID: "Self-assessment: does not conform",
    Verdict.INCONCLUSIVE: "Self-assessment: inconclusive",
}
_DISCLAIMER = (
    "A self-assessment, made with semantica-conformance by whoever ran it. The W3C has not "
    "reviewed or endorsed it. Its sc:signature_sha256 is a checksum, and only a proof shows who "
    "issued it and when. Check it again with `semantica-conformance verify`."
)
_Value = NamedNode | BlankNode | Literal | str | int | None


def with_checksum(certificate: Certificate) -> Certificate:
    quads = _quads(certificate, Path())
    return replace(certificate, signature_sha256=checksum(quads, "the certificate"))


def syntax_of(path: Path) -> RdfFormat:
    """The syntax that `verify` will take the file to be in. A page embeds Turtle."""
    suffix = local_path(path).suffix.lower()
    if suffix in ("", *pages.EXTENSIONS):
        return RdfFormat.TURTLE
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    named = BY_EXTENSION.get(suffix)
    if syntax := _SYNTAXES.get(named) if named else RdfFormat.from_extension(suffix[1:]):
        return syntax
    raise ConformanceError(
        f"{path}: a certificate is RDF or a page, so end its name in .ttl or .html"
    )


def write(certificate: Certificate, path: Path, key: "Ed25519PrivateKey | None") -> None:
    prefixes = {name: PREFIXES[name] for name in ("dcterms", "earl", "prov", "sc", "xsd")}
    quads = list(_quads(certificate, path.parent))
    if key:
        from semantica_conformance.certificates.proofs import SEC, with_proof

        quads = with_proof(quads, _ROOT, Literal(certificate.issued, datatype=XSD.dateTime), key)
        prefixes["sec"] = SEC.iri
    document = serialize(quads, format=syntax_of(path), prefixes=prefixes | {"doap": DOAP.iri})
    assert document is not None
    if path.suffix.lower() in pages.EXTENSIONS:
        # From what the RDF says, as `verify` will render it.
        stated = stated_in(quads, path).certificate
        document = pages.page_of(stated, document.decode(), path.parent).encode()
    with replacing(path) as stream:
        stream.write(gzip.compress(document) if path.suffix.lower() == ".gz" else document)


def _quads(certificate: Certificate, folder: Path) -> Iterator[Quad]:
    assessment, verdict = certificate.assessment, certificate.verdict
    activity, tool, data, rules = map(BlankNode, ("assessment", "tool", "data", "rules"))
    now = Literal(certificate.issued, datatype=XSD.dateTime)
    overall = Assertion(
        OVERALL.value, "conformance", "conforms", OUTCOME_OF[verdict], info=assessment.reason
    )
    assertions = dict(enumerate((overall, *assessment.assertions)))
    parts = {BlankNode(f"part{n}"): part for n, part in enumerate(certificate.parts, 1)}
    yield from _about(
        _ROOT,
        (RDF.type, SC.Certificate, PROV.Entity),
        (SC.formatVersion, FORMAT_VERSION),
        (DCTERMS.title, _TITLES[verdict]),
        (DCTERMS.description, _DISCLAIMER),
        (SC.verdict, verdict),
        (SC.signature_sha256, certificate.signature_sha256),
        (PROV.generatedAtTime, now),
        (PROV.wasGeneratedBy, activity),
        (PROV.wasAttributedTo, tool),
        (PROV.wasDerivedFrom, data),
    )
    yield from _about(
        tool,
        (RDF.type, EARL.Assertor, EARL.Software, PROV.SoftwareAgent),
        (DOAP.name, "semantica-conformance"),
        (DCTERMS.hasVersion, certificate.version),
    )
    yield from _about(
        data,
        (RDF.type, EARL.TestSubject, PROV.Collection),
        (DCTERMS.title, f"The {assessment.options.kind} with this digest"),
        (SC.data_sha256, certificate.data_sha256),
        (SC.system, assessment.system),
        (PROV.hadMember, *parts),
        (SC.passedOver, *assessment.passed_over),
    )
    if assessment.coverage:
        yield from _covered(data, assessment.coverage)
    for node, part in parts.items():
        yield from _about(
            node,
            (RDF.type, PROV.Entity),
            (SC.location, part.location),
            (SC.sha256, part.sha256),
            (SC.statementCount, part.statements),
        )
    yield from _about(rules, (RDF.type, PROV.Entity), (SC.rules_sha256, certificate.rules_sha256))
    yield from _about(
        activity,
        (RDF.type, PROV.Activity),
        (PROV.wasAssociatedWith, tool),
        (PROV.used, data, rules),
    )
    yield from _disclosures(activity, assessment.options, folder)
    for number, each in assertions.items():
        test, result = NamedNode(each.test), BlankNode(f"result{number}")
        yield from _about(
            BlankNode(f"assertion{number}"),
            (RDF.type, EARL.Assertion),
            (EARL.assertedBy, tool),
            (EARL.subject, data),
            (EARL.mode, EARL.automatic),
            (EARL.test, test),
            (EARL.result, result),
        )
        yield from _about(
            result,
            (RDF.type, EARL.TestResult),
            (EARL.outcome, EARL[each.outcome]),
            (SC.severity, each.severity),
            (SC.value, each.value),
            (EARL.info, each.info),
            (DCTERMS.date, now),
        )
        yield from _about(
            test,
            (RDF.type, EARL.TestRequirement if test == OVERALL else EARL.TestCase),
            (DCTERMS.identifier, each.name),
            (DCTERMS.title, each.title),
            (DCTERMS.isPartOf, None if test == OVERALL else OVERALL),
        )


def _covered(data: BlankNode, coverage: Coverage) -> Iterator[Quad]:
    node = BlankNode("coverage")
    yield Quad(data, SC.coverage, node)
    yield from _about(
        node,
        (SC.statementCount, coverage.statements),
        (SC.judgedCount, coverage.judged),
        (SC.imported, *coverage.imports),
    )
    tables: dict[str, Iterable[tuple[str, str | int]]] = {
        "vocabulary": coverage.vocabularies.items(),
        "graphs": coverage.graphs.items(),
        "leftOut": coverage.left_out,
    }
    for link, pairs in tables.items():
        for number, (name, value) in enumerate(pairs, 1):
            yield Quad(node, SC[link], entry := BlankNode(f"{link}{number}"))
            yield from _about(entry, (SC.name, name), (SC.value, value))


def _disclosures(activity: BlankNode, options: Options, folder: Path) -> Iterator[Quad]:
    overrides = {BlankNode(f"override{n}"): pair for n, pair in enumerate(options.severity.items())}
    yield from _about(
        activity,
        (PROV.used, *map(BlankNode, options.files)),
        (SC.kind, options.kind),
        (SC.profile, *options.profiles),
        (SC.inclusiveEnds, options.inclusive_ends or None),
        (SC.graph, *options.graphs),
        (SC.union, options.union),
        (SC.bundles, options.bundles),
        (SC.merge, options.merge),
        (SC.exclude, *options.exclude),
        (SC.failOn, options.fail_on),
        (SC.subject, options.subject),
        (SC.ignoredRule, *options.ignore),
        (SC.override, *overrides),
    )
    for node, (rule, severity) in overrides.items():
        yield from _about(node, (SC.rule, rule), (SC.severity, severity))
    for sort, files in options.files.items():
        # From the certificate's own folder, so that the two can be handed over together.
        paths = (os.path.relpath(path, folder) for path in files.locations)
        yield from _about(
            BlankNode(sort),
            (RDF.type, PROV.Entity),
            (SC.sort, sort),
            (SC.sha256, files.sha256),
            (SC.location, *(Path(path).as_posix() for path in paths)),
        )


def _about(
    node: NamedNode | BlankNode, *properties: tuple[NamedNode, *tuple[_Value, ...]]
) -> Iterator[Quad]:
    """Each property is followed by its values. An empty one is left out."""
    for predicate, *values in properties:
        for value in values:
            if isinstance(value, int):
                yield Quad(node, predicate, Literal(value))
            elif isinstance(value, NamedNode | BlankNode | Literal):
                yield Quad(node, predicate, value)
            elif value:
                yield Quad(node, predicate, Literal(printable(value)))
