"""Validates a few versions. `D3` stands for the first of March, and `T3` for its first instant."""

import re

from tests.validation import support

TERMS = """PREFIX sc: <urn:semantica-conformance:>
:of rdfs:subPropertyOf sc:versionOf .
:from rdfs:subPropertyOf sc:validFrom . :until rdfs:subPropertyOf sc:validUntil .
:entered rdfs:subPropertyOf sc:recordedAt . :withdrawn rdfs:subPropertyOf sc:supersededAt .
"""


def spelt(text):
    text = re.sub(r"\bD(\d)\b", r'"2024-0\1-01"^^xsd:date', text)
    return TERMS + re.sub(r"\bT(\d)\b", r'"2024-0\1-01T00:00:00Z"^^xsd:dateTime', text)


def judged(folder, text, **options):
    return support.judged(folder, spelt(text), **{"profiles": ["history"], **options})


def outcome(result):
    """The errors' rules or, with none, the verdict."""
    return " ".join(sorted(support.errors(result))) or result.verdict
