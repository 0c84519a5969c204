"""Reads Turtle, TriG, N-Triples and N-Quads, as a stream."""

import re
from collections.abc import Callable, Iterable, Iterator
from io import BufferedReader

from pyoxigraph import Quad, RdfFormat, parse

from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.mending import Mendings
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.inputs.streams import blocks_of_lines, stream_of
from semantica_conformance.inputs.turtle.tags import Tags

MOST_TRIPLE_TERM_DEPTH = 100
_OPENER = b"<<("
# Triple terms nest only as objects, so between the openers of one nest there is no closing
# bracket and no string, other than within an IRI, an escape or a comment.
_WITHOUT_CLOSER = re.compile(rb"""(?:[^)"'<#\\]++|<<\(|<[^<>\s]*+>|#[^\r\n]*+|\\.?|<)*+(.?)""")

Skim = Callable[[bytes, RdfFormat], bool]
"""Is offered whole lines of N-Triples or N-Quads, and says whether it took their statements."""


def turtle_quads(
    stream: BufferedReader,
    syntax: RdfFormat,
    base: str,
    declared: Declarations,
    skim: Skim | None = None,
) -> Iterator[Quad]:
    tags = Tags(declared.mendings)
    blocks = blocks_of_lines(stream)
    if skim and syntax in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS):
        blocks = _skimmed(blocks, syntax, skim)
    parser = parse(stream_of(map(tags.swapped, _shallow(blocks))), syntax, base_iri=base)
    yield from tags.restored(parser)
    declared.prefixes.update(parser.prefixes)


def quads_in(text: str, syntax: RdfFormat, base: str | None = None) -> Iterator[Quad]:
    """Of a piece of a document that has been read whole before."""
    tags = Tags(Mendings())
    return tags.restored(parse(tags.swapped(text.encode()), syntax, base_iri=base))


def _skimmed(blocks: Iterable[bytes], syntax: RdfFormat, skim: Skim) -> Iterator[bytes]:
    """Lines that were taken are left empty, so that an error in a later one keeps its number."""
    starts_a_line = True
    for block in blocks:
        yield b"\n" * block.count(b"\n") if starts_a_line and skim(block, syntax) else block
        starts_a_line = block.endswith(b"\n")


def _shallow(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Oxigraph recurses into RDF 1.2 triple terms, and deep ones would crash the process."""
    depth = 0
    for block in blocks:
        # A search for one byte is many times faster than one for three.
        if depth or (b"(" in block and _OPENER in block):
            for stretch in _WITHOUT_CLOSER.finditer(block):
                depth += stretch[0].count(_OPENER)
                if depth > MOST_TRIPLE_TERM_DEPTH:
                    raise ReadError(
                        f"triple terms are nested more than {MOST_TRIPLE_TERM_DEPTH} deep, which "
                        "is the limit. Name the inner triples with reifiers"
                    )
                depth = 0 if stretch[1] else depth
        yield block
