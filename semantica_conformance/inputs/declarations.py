"""What a document declares beside its statements."""

from dataclasses import dataclass, field

from pyoxigraph import BlankNode, NamedNode


@dataclass(frozen=True)
class Declarations:
    prefixes: dict[str, str] = field(default_factory=dict)
    bundles: set[NamedNode | BlankNode] = field(default_factory=set)
