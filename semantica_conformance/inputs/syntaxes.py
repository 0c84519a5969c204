"""Tells which syntax a document is in."""

import re
from enum import StrEnum
from pathlib import Path

from pyoxigraph import RdfFormat


class Family(StrEnum):
    """Syntaxes that share a reader. That of XML or JSON tells its two syntaxes apart itself."""

    TURTLE = "Turtle"
    XML = "XML"
    JSON = "JSON"
    PROV_N = "PROV-N"


TURTLE_FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "trig": RdfFormat.TRIG,
    "n-triples": RdfFormat.N_TRIPLES,
    "n-quads": RdfFormat.N_QUADS,
}
FAMILY_OF = dict.fromkeys(TURTLE_FORMATS, Family.TURTLE) | {
    "json-ld": Family.JSON,
    "rdf-xml": Family.XML,
    "prov-n": Family.PROV_N,
    "prov-xml": Family.XML,
    "prov-json": Family.JSON,
}
SYNTAXES = tuple(FAMILY_OF)

BY_EXTENSION = {
    ".ttl": "turtle",
    ".turtle": "turtle",
    ".n3": "turtle",
    ".trig": "trig",
    ".nt": "n-triples",
    ".ntriples": "n-triples",
    ".nq": "n-quads",
    ".nquads": "n-quads",
    ".jsonld": "json-ld",
    ".json-ld": "json-ld",
    ".rdf": "rdf-xml",
    ".provn": "prov-n",
    ".prov-n": "prov-n",
    ".pn": "prov-n",
    ".provx": "prov-xml",
    ".prov-xml": "prov-xml",
}
SHARED_EXTENSIONS = {".xml": Family.XML, ".json": Family.JSON, ".owl": Family.XML}
"""These name no one syntax, and are also borne by files that hold no graph."""

_BEGINNINGS = {
    Family.JSON: rb'\s*+(\[\s*+)?(\{\s*+("|\}\s*+\]?\s*+$)|\]\s*+$)',
    Family.XML: rb"\s*+<(\?|!|[\w.:-]++\s++[\w.:-]++\s*+=)",
    Family.PROV_N: rb"(\s|//.*+|/\*(?s:.*?)\*/)*+document(\s|$)",
    Family.TURTLE: rb"(?i)(\s|#.*+)*+(@?(prefix|base)\s|<\w++:/[^<>\s]*+>|_:)",
}
_NODE = rb'(<[^>\s]*>|_:\S+|"([^"\\\n]|\\.)*+"\S*)'
_QUAD_LINE = rb"(?m)^[ \t]*(%s[ \t]+){3}(<[^>\s]*>|_:\S+)[ \t]*\.\s*$" % _NODE
_GRAPH_DATA = (
    rb"""xmlns[\w:.-]*\s*=\s*["'](http://www.w3.org/(ns/prov|1999/02/22-rdf-syntax-ns)#|&rdf;)"""
    rb'|"@(context|graph|id)"\s*:'
    rb'|"prefix"\s*:\s*\{|"prov:\w+"\s*:'
    rb"|(?im:^@?prefix\s)"
    rb"|\0|^version https://git-lfs"  # UTF-16 or a pointer would hide all of the above
)


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def family_of_content(head: bytes) -> Family | None:
    return next((family for family, start in _BEGINNINGS.items() if re.match(start, head)), None)


def turtle_format_of_content(head: bytes) -> RdfFormat:
    """TriG includes Turtle and N-Triples."""
    return RdfFormat.N_QUADS if re.search(_QUAD_LINE, head) else RdfFormat.TRIG


def may_hold_a_graph(content: bytes) -> bool:
    """Whether an XML or JSON file is worth reading, unlike a report or a settings file."""
    return re.search(_GRAPH_DATA, content) is not None
