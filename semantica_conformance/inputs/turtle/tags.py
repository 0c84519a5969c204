"""Carries language tags that Turtle's grammar allows, but BCP 47 does not, past Oxigraph.

Only a parser can tell a tag from the same text within a string, so each is swapped for a stand-in
wherever it occurs. After parsing, a string gets its text back and a tag is mended.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, Triple

from semantica_conformance.inputs.mending import Mendings, is_language_tag

_TAG = re.compile(rb"""@(?<=["']@)([a-zA-Z]++(?:-[a-zA-Z0-9]++)*+)(?![\w"'\\])""")
_MARK = "x-standin-"
_STAND_IN = re.compile(rf"{_MARK}([0-9a-f-]+)-z")


class Tags:
    def __init__(self, mendings: Mendings) -> None:
        self._mendings = mendings
        self._is_needed = False

    def swapped(self, block: bytes) -> bytes:
        tags = set(_TAG.findall(block)) if b"@" in block else ()
        if all(is_language_tag(tag.decode()) for tag in tags):
            return block
        self._is_needed = True
        return _TAG.sub(_stand_in, block)

    def restored(self, quads: Iterable[Quad]) -> Iterator[Quad]:
        for quad in quads:
            if self._is_needed and _MARK in str(quad):
                quad = Quad(*map(self._restored, quad))
            yield quad

    def _restored(self, term: Any) -> Any:
        if isinstance(term, Triple):
            return Triple(*map(self._restored, term))
        if isinstance(term, NamedNode):
            return NamedNode(_original(term.value))
        if not isinstance(term, Literal):
            return term
        if term.language:
            tag = self._mendings.tag(_original(term.language))
            return Literal(_original(term.value), language=tag, direction=term.direction)
        return Literal(_original(term.value), datatype=self._restored(term.datatype))


def _stand_in(tag: re.Match[bytes]) -> bytes:
    return (
        tag[0] if is_language_tag(tag[1].decode()) else f"@{_MARK}{tag[1].hex('-', 4)}-z".encode()
    )


def _original(text: str) -> str:
    return _STAND_IN.sub(lambda found: bytes.fromhex(found[1].replace("-", "")).decode(), text)
