"""What a reader learns of a document beside its statements."""

from dataclasses import dataclass, field

from pyoxigraph import BlankNode, NamedNode

from semantica_conformance.inputs.mending import Mendings


@dataclass(frozen=True)
class Declarations:
    prefixes: dict[str, str] = field(default_factory=dict)
    bundles: set[NamedNode | BlankNode] = field(default_factory=set)
    mendings: Mendings = field(default_factory=Mendings)
