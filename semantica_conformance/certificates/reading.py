"""Reads a certificate back from RDF, in any syntax."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from semantica_conformance.certificates import pages
from semantica_conformance.certificates.digests import digest_of
from semantica_conformance.certificates.model import (
    FORMAT_VERSION,
    OVERALL,
    Assertion,
    Assessment,
    Certificate,
    Files,
    Kind,
    Options,
    Part,
)
from semantica_conformance.certificates.rule_sets import full_paths
from semantica_conformance.checks.catalogue import PROFILES
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import local_path
from semantica_conformance.inputs.reading import Document
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import DCTERMS, EARL, PREFIXES, PROV, RDF, SC
from semantica_conformance.results.coverage import Coverage, LeftOut, largest_first
from semantica_conformance.results.findings import Verdict
from semantica_conformance.results.scorecards import Outcome

_show = Namer(PREFIXES).term
_UNCHECKED = (SC.signature_sha256, SC.location, SC.passedOver, DCTERMS.date, PROV.generatedAtTime)
_SECURITY = "https://w3id.org/security#"


class Stated(NamedTuple):
    certificate: Certificate
    faults: dict[str, str]
    """What is wrong with its `signature` (the checksum), its `proof` or its `page`."""


def checksum(quads: Iterable[Quad], name: str) -> str:
    """The digest of all that a certificate says, but for when and from where it was made."""
    covered = (q for q in quads if not (q.predicate in _UNCHECKED and type(q.object) is Literal))
    return digest_of(covered, name).sha256


def read_certificate(given: str | os.PathLike[str]) -> Stated:
    if not pages.is_page(path := local_path(given)):
        return stated_in(list(Document(os.fspath(given)).quads()), path)
    text, turtle = pages.read_page(path)
    try:
        stated = stated_in(list(parse(turtle, RdfFormat.TURTLE)), path)
    except SyntaxError as error:
        raise ConformanceError(f"{path}: the RDF in the page is damaged: {error}") from error
    if "proof" not in stated.faults and text != pages.page_of(
        stated.certificate, turtle, path.parent
    ):
        stated.faults["page"] = "the page does not show what the certificate in it says"
    return stated


def stated_in(statements: Sequence[Quad], path: Path) -> Stated:
    of_proofs = [quad for quad in statements if quad.predicate.value.startswith(_SECURITY)]
    nodes = {quad.subject for quad in of_proofs if quad.predicate.value != _SECURITY + "proof"}
    proof = {*of_proofs, *(quad for quad in statements if quad.subject in nodes)}
    quads = [quad for quad in statements if quad not in proof]
    graph = _Graph(quads)
    roots = graph.subjects(SC.Certificate)
    if not roots:
        raise ConformanceError(
            f"{path} is not a certificate: nothing in it is an sc:Certificate. "
            "Name the certificate first, and then the data"
        )
    try:
        if len(roots) > 1:
            raise ValueError(f"it holds {len(roots)} certificates")
        version = graph.text(roots[0], SC.formatVersion)
        if version not in map(str, range(1, FORMAT_VERSION + 1)):
            raise ConformanceError(
                f"{path} is in certificate format {version}, and this version reads "
                f"up to format {FORMAT_VERSION}. Upgrade semantica-conformance"
            )
        certificate = _certificate(graph, roots[0], path.parent)
    except ValueError as error:
        raise ConformanceError(f"{path} is a malformed certificate: {error}") from error
    faults = {}
    if checksum(quads, str(path)) != certificate.signature_sha256:
        faults["signature"] = (
            "the checksum does not fit: the certificate was changed after it was made"
        )
    if proof:
        from semantica_conformance.certificates.proofs import BrokenProof, issuer_of

        try:
            certificate = replace(certificate, issuer=issuer_of(quads, list(proof), roots[0]))
        except BrokenProof as error:
            faults["proof"] = str(error)
    return Stated(certificate, faults)


class _Graph:
    """Look-ups that raise `ValueError` for what is missing, repeated or of the wrong kind."""

    def __init__(self, quads: Iterable[Quad]) -> None:
        self._values: dict[tuple[Term, NamedNode], dict[Term, None]] = defaultdict(dict)
        for quad in quads:
            self._values[quad.subject, quad.predicate][quad.object] = None

    def subjects(self, kind: NamedNode) -> list[Term]:
        return [s for (s, p), values in self._values.items() if p == RDF.type and kind in values]

    def values(self, node: Term, predicate: NamedNode) -> list[Term]:
        return list(self._values.get((node, predicate), ()))

    def value(self, node: Term, predicate: NamedNode) -> Term:
        if len(values := self.values(node, predicate)) != 1:
            raise ValueError(f"{_show(node)} has {len(values)} values of {_show(predicate)}, not 1")
        return values[0]

    def iri(self, node: Term, predicate: NamedNode) -> NamedNode:
        if not isinstance(value := self.value(node, predicate), NamedNode):
            raise ValueError(f"{_show(predicate)} must be an IRI")
        return value

    def texts(self, node: Term, predicate: NamedNode) -> tuple[str, ...]:
        return tuple(sorted(_text(value, predicate) for value in self.values(node, predicate)))

    def text(self, node: Term, predicate: NamedNode) -> str:
        return _text(self.value(node, predicate), predicate)

    def optional(self, node: Term, predicate: NamedNode) -> str:
        return self.text(node, predicate) if self.values(node, predicate) else ""


def _text(value: Term, predicate: NamedNode) -> str:
    if not isinstance(value, Literal):
        raise ValueError(f"{_show(predicate)} must be a literal")
    return value.value


def _certificate(graph: _Graph, root: Term, folder: Path) -> Certificate:
    activity, data = graph.value(root, PROV.wasGeneratedBy), graph.value(root, PROV.wasDerivedFrom)
    used = graph.values(activity, PROV.used)
    rules = [digest for node in used for digest in graph.texts(node, SC.rules_sha256)]
    if len(rules) != 1:
        raise ValueError(f"it has {len(rules)} values of sc:rules_sha256, not 1")
    assertions = sorted(_assertion(graph, node) for node in graph.subjects(EARL.Assertion))
    assessment = Assessment(
        Verdict(graph.text(root, SC.verdict)),
        tuple(each for each in assertions if each.test != OVERALL.value),
        _options(graph, activity, folder),
        "".join(each.info for each in assertions if each.test == OVERALL.value),
        graph.optional(data, SC.system),
        next((_coverage(graph, node) for node in graph.values(data, SC.coverage)), None),
        graph.texts(data, SC.passedOver),
    )
    parts = tuple(
        Part(
            graph.text(node, SC.sha256),
            int(graph.text(node, SC.statementCount)),
            graph.optional(node, SC.location),
        )
        for node in graph.values(data, PROV.hadMember)
    )
    version = graph.text(graph.value(root, PROV.wasAttributedTo), DCTERMS.hasVersion)
    issued = " and ".join(graph.texts(root, PROV.generatedAtTime))
    stated = graph.text(root, SC.signature_sha256)
    return Certificate(assessment, parts, rules[0], version, stated, issued)


def _coverage(graph: _Graph, node: Term) -> Coverage:
    def pairs(link: NamedNode) -> list[tuple[str, str]]:
        entries = graph.values(node, link)
        return sorted((graph.text(one, SC.name), graph.text(one, SC.value)) for one in entries)

    return Coverage(
        int(graph.text(node, SC.statementCount)),
        int(graph.text(node, SC.judgedCount)),
        largest_first({iri: int(count) for iri, count in pairs(SC.vocabulary)}),
        tuple(map(LeftOut._make, pairs(SC.leftOut))),
        {way: int(count) for way, count in pairs(SC.graphs)},
        graph.texts(node, SC.imported),
    )


def _assertion(graph: _Graph, node: Term) -> Assertion:
    test, result = graph.iri(node, EARL.test), graph.value(node, EARL.result)
    return Assertion(
        test.value,
        graph.text(test, DCTERMS.identifier),
        " / ".join(graph.texts(test, DCTERMS.title)),
        Outcome(graph.iri(result, EARL.outcome).value.removeprefix(EARL.iri)),
        *(graph.optional(result, term) for term in (SC.severity, SC.value, EARL.info)),
    )


def _options(graph: _Graph, activity: Term, folder: Path) -> Options:
    def files(node: Term) -> Files:
        paths = (folder / path for path in graph.texts(node, SC.location))
        return Files(graph.text(node, SC.sha256), full_paths(*paths))

    kind = Kind(graph.text(activity, SC.kind))
    # In format 1, evidence had no profiles.
    unstated = PROFILES if kind is Kind.EVIDENCE and not graph.values(activity, SC.merge) else ()
    return Options(
        kind,
        graph.texts(activity, SC.profile) or unstated,
        graph.texts(activity, SC.graph),
        graph.text(activity, SC.union) == "true",
        graph.optional(activity, SC.failOn) or None,
        graph.texts(activity, SC.ignoredRule),
        {
            graph.text(node, SC.rule): graph.text(node, SC.severity)
            for node in graph.values(activity, SC.override)
        },
        {
            sort: files(node)
            for node in graph.values(activity, PROV.used)
            if (sort := graph.optional(node, SC.sort))
        },
        graph.optional(activity, SC.subject) or None,
        graph.optional(activity, SC.bundles) == "true",
        graph.optional(activity, SC.merge) == "true",
        graph.texts(activity, SC.exclude),
        graph.optional(activity, SC.inclusiveEnds) == "true",
    )
