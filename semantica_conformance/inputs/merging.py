"""Reads several documents as one dataset."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Protocol

from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat

from semantica_conformance.inputs.blank_nodes import relabelled
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.reading import STANDARD_INPUT, Document
from semantica_conformance.inputs.turtle.documents import Skim

MERGED = "<merged>"
"""Not the parts' names, or a new file would make a baseline's findings new."""


class Part(Protocol):
    @property
    def prefixes(self) -> Mapping[str, str]: ...

    @property
    def bundles(self) -> Set[NamedNode | BlankNode]: ...

    @property
    def origins(self) -> Sequence[Origin]: ...

    def quads(self, skim: Skim | None = None) -> Iterator[Quad]: ...


class Merged(Document):
    """Graphs of one name become one graph. Each part's blank nodes stay its own."""

    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__(STANDARD_INPUT)
        self.name = MERGED
        self._parts = parts
        self.origins = [one for part in parts for one in part.origins]

    def quads(self, skim: Skim | None = None) -> Iterator[Quad]:
        def without_labels(lines: bytes, syntax: RdfFormat) -> bool:
            return skim is not None and b"_:" not in lines and skim(lines, syntax)

        taken: set[BlankNode] = set()
        for part in self._parts:

            @cache
            def label(node: BlankNode) -> BlankNode:
                """As written, unless another part has it."""
                own = BlankNode() if node in taken else node
                taken.add(own)
                return own

            yield from relabelled(part.quads(without_labels), label)
            self.bundles.update(label(g) if isinstance(g, BlankNode) else g for g in part.bundles)
            for prefix, namespace in part.prefixes.items():
                self.prefixes.setdefault(prefix, namespace)
