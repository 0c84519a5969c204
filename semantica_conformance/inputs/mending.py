"""Mends what is ill-formed but plain in meaning, and leaves a trace for a warning.

A reader reports nothing itself. It adds a statement that a query in queries/vocabulary/ finds, so
the warning reaches stores, merges and certificates as any other finding does.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from pyoxigraph import BlankNode, Literal, Quad

from semantica_conformance.rdf.vocabulary import SC


class Mendings:
    def __init__(self) -> None:
        self._sentences: dict[str, None] = {}

    def note(self, kind: str, written: str, outcome: str) -> None:
        self._sentences[f"the {kind} '{written}' {outcome}"] = None

    def tag(self, written: str) -> str:
        """A well-formed language tag: this one if it is, and otherwise one for private use."""
        if not written or is_language_tag(written):
            return written
        if not is_language_tag(mended := written.strip().replace("_", "-")):
            mended = "-".join(["x", *(re.findall("[A-Za-z0-9]{1,8}", written) or ["none"])])
        self.note("language tag", written, f"is read as '{mended}'")
        return mended

    def traces(self) -> Iterator[Quad]:
        return (Quad(BlankNode(), SC.illFormed, Literal(text)) for text in self._sentences)


@lru_cache(maxsize=1024)
def is_language_tag(text: str) -> bool:
    try:
        Literal("", language=text)
    except ValueError:
        return False
    return True
