"""Compares what an endpoint is found to hold with what the same statements give locally."""

from collections import defaultdict

from pyoxigraph import RdfFormat, parse

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.rdf.vocabulary import PREFIXES
from semantica_conformance.validation import validate

_PROLOGUE = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in {**PREFIXES, "": "urn:x:"}.items())


def quads(trig):
    return list(parse(_PROLOGUE + trig, RdfFormat.TRIG))


def checked(source, **options):
    """The result for a URL, a file, a source or a list of quads."""
    if isinstance(source, str):
        return validate(endpoint=source, **options).results[0]
    if isinstance(source, list):
        statements, source = source, EmbeddedSource(as_written=True)
        source.add(statements)
    return validate(source, **options).results[0]


def rules(result, severity="error"):
    return {finding.rule.id for finding in result.findings if finding.severity == severity}


def rules_by_graph(result, without=()):
    found = defaultdict(set)
    for finding in result.findings:
        if finding.rule.id not in without:
            found[finding.graph and finding.graph.value].add(finding.rule.id)
    return dict(found)


def skipped(result):
    return {entry.rule.id for entry in result.not_checked}
