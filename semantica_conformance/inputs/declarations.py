"""What a reader learns of a document beside its statements."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode, Quad

from semantica_conformance.inputs.mending import Mendings


class Record(NamedTuple):
    """A PROV statement. One that lacks an argument, and so was skipped, has no keyword."""

    keyword: str
    quads: list[Quad]


@dataclass(frozen=True)
class Declarations:
    prefixes: dict[str, str] = field(default_factory=dict)
    bundles: set[NamedNode | BlankNode] = field(default_factory=set)
    mendings: Mendings = field(default_factory=Mendings)
    records: list[Record] | None = None
    """A position finder asks for these."""
