"""Tells which element Oxigraph has reached in RDF/XML, which it does not say itself."""

import re
from collections.abc import Iterator
from itertools import count
from typing import IO, cast

from lxml import etree
from pyoxigraph import Quad, RdfFormat, parse

from semantica_conformance.inputs.streams import Blocks

_MARKUP = re.compile(
    r"(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
    r"""|<!(?:[^"'>\[]++|"[^"]*+"|'[^']*+')*+[>\[]"""
    r"""|(?P<tag><(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>)"""
)


def tags_in(source: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each tag of well-formed XML, with the number of its element in document order."""
    numbers, within = count(), list[int]()
    for markup in _MARKUP.finditer(source):
        if not (tag := markup["tag"]):
            continue
        number = within.pop() if tag[1] == "/" else next(numbers)
        if tag[1] != "/" and tag[-2] != "/":
            within.append(number)
        yield number, markup


class Feeder:
    """Gives the parser one tag at a time. `element` is the number of the last one's element."""

    def __init__(self, root: etree._Element, base: str) -> None:
        self._source, self._base = etree.tostring(root, encoding=str), base
        self.element = 0

    def quads(self) -> Iterator[Quad]:
        stream = cast(IO[bytes], Blocks(self._pieces()))
        return parse(stream, RdfFormat.RDF_XML, base_iri=self._base)

    def _pieces(self) -> Iterator[bytes]:
        fed = 0
        for self.element, tag in tags_in(self._source):  # noqa: B020
            yield self._source[fed : tag.end()].encode()
            fed = tag.end()
