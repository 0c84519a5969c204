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
    ".provjson": "prov-json",
    ".prov-json": "prov-json",
}
SHARED_EXTENSIONS = {".xml": Family.XML, ".json": Family.JSON, ".owl": Family.XML}
"""These name no one syntax, and are also borne by files that hold no graph."""

_BEGINNINGS = {
    Family.JSON: rb'\s*+(\[\s*+)?(\{\s*+("|\}\s*+\]?\s*+$)|\]\s*+$)',
    Family.XML: rb"\s*+<(\?|!|[\w.:-]++\s++[\w.:-]++\s*+=)|\xff\xfe<\0\?\0|\xfe\xff\0<\0\?",
    Family.PROV_N: rb"(\s|//.*+|/\*(?s:.*?)\*/)*+document(\s|$)",
    Family.TURTLE: rb"(?i)(\s|#.*+)*+(@?(prefix|base)\s|<\w++:/[^<>\s]*+>|_:)",
}
_NODE = rb'(<[^>\s]*>|_:\S+|"([^"\\\n]|\\.)*+"\S*)'
_QUAD_LINE = rb"(?m)^[ \t]*(%s[ \t]+){3}(<[^>\s]*>|_:\S+)[ \t]*\.\s*$" % _NODE
LFS_POINTER = rb"version https://git-lfs\.github\.com/spec/"
ARCHIVE = (  # zip, 7z, RAR, compress, LZ4, lzip, pzstd, cpio and tar
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x1f\x9d|\x04\x22\x4d\x18|LZIP\x01|[\x50-\x5f]\x2a\x4d\x18"
    rb"|07070[127][0-9A-Fa-f]{70}|(?s:.{257})ustar[\0 ]"
)


def extension(path: Path) -> str:
    return Path(re.sub(r"(\.(gz|bz2|xz|zst))+$", "", path.name.lower())).suffix


def family_of_content(head: bytes) -> Family | None:
    return next((family for family, start in _BEGINNINGS.items() if re.match(start, head)), None)


def family(syntax: str | None, extension: str, head: bytes) -> Family:
    if syntax:
        return FAMILY_OF[syntax]
    return family_of_content(head) or SHARED_EXTENSIONS.get(extension, Family.TURTLE)


def turtle_format(syntax: str | None, head: bytes) -> RdfFormat:
    if syntax:
        return TURTLE_FORMATS[syntax]
    # TriG includes Turtle and N-Triples.
    return RdfFormat.N_QUADS if re.search(_QUAD_LINE, head) else RdfFormat.TRIG
