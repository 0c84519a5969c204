"""Reads PROV-N."""

import re
from collections.abc import Iterator
from io import StringIO

from prov.model import ProvDocument
from pyoxigraph import Quad

from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.prov.converting import converted
from semantica_conformance.inputs.prov.stand_ins import (
    UNHELD_TIME,
    StandIns,
)
from semantica_conformance.rdf.vocabulary import XSD

# ProvToolbox has long declared xsd without its "#", which `prov` takes for another namespace.
_SHORT_XSD = rf"prefix[ \t]+xsd[ \t]+<{re.escape(XSD.iri[:-1])}>"
_PROV_N_TOKEN = re.compile(
    rf"(?s)(?P<xsd>{_SHORT_XSD})|(?P<time>{UNHELD_TIME})(?=[\s,)])"
    r'|"""(?:[^\\]|\\.)*?(?:"""|\Z)|"(?:[^"\\]|\\.)*+"?|<[^>]*+>?|//[^\n]*+|/\*.*?(?:\*/|\Z)'
    r'|(?:[^\s,()\[;="<\\]|\\.)++'
)


def prov_n_quads(content: bytes, declared: Declarations) -> Iterator[Quad]:
    def read(stand_ins: StandIns) -> ProvDocument:
        def readable(token: re.Match[str]) -> str:
            if token["xsd"]:
                return " " * len(token[0])
            return stand_ins.time(token[0]) if token["time"] else token[0]

        text = content.decode()
        if re.search(rf"{UNHELD_TIME}|{_SHORT_XSD}", text):
            text = _PROV_N_TOKEN.sub(readable, text)
        return ProvDocument.deserialize(StringIO(text), format="provn")

    return converted(read, declared)
