"""Validates a few lines of Turtle."""

from pyoxigraph import RdfFormat, parse

from semantica_conformance.results.findings import Severity
from semantica_conformance.validation import validate

PROLOGUE = """PREFIX : <http://example.org/>
PREFIX prov: <http://www.w3.org/ns/prov#>
PREFIX time: <http://www.w3.org/2006/time#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
"""


def written(folder, text, name="data.trig"):
    path = folder / name
    path.write_text(PROLOGUE + text, "utf-8")
    return path


def judged(folder, text, **options):
    (result,) = validate(written(folder, text), **options).results
    assert result.verdict != "error", result.reason
    return result


def triples(text):
    return {quad.triple for quad in parse(PROLOGUE + text, RdfFormat.TRIG)}


def errors(result):
    return {f.rule.id for f in result.findings if f.severity is Severity.ERROR}


def warnings(result):
    return {f.rule.id for f in result.findings if f.severity is Severity.WARNING}


def at(hour, datatype="dateTime"):
    return f'"2024-05-01T{hour:02}:00:00Z"^^xsd:{datatype}'
