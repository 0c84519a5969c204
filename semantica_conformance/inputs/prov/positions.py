"""Finds statements in PROV's own formats.

The `prov` library keeps no positions, but it keeps the order of each bundle's statements.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prov.serializers.provn_lexer import Token, TokenKind, tokenize
from pyoxigraph import Quad

from semantica_conformance.inputs.declarations import Declarations, Record
from semantica_conformance.inputs.positions import Placed, Span, Text, Wanted, placed
from semantica_conformance.inputs.prov.prov_n import prov_n_quads

# `prov` skips one of these that lacks either of its first two arguments.
_ARGUMENTS = {
    "alternateOf": ("alternate1", "alternate2"),
    "specializationOf": ("specificEntity", "generalEntity"),
    "hadMember": ("collection", "entity"),
    "mentionOf": ("specificEntity", "generalEntity"),
}


class Written(NamedTuple):
    """A statement as the file has it."""

    keyword: str
    records: int
    """How many `prov` makes of it."""
    span: Span

    @classmethod
    def of(cls, keyword: str, arguments: Sequence[str], span: Span) -> "Written":
        """`arguments` has a local name for each value."""
        is_whole = all(name in arguments for name in _ARGUMENTS.get(keyword, ()))
        records = arguments.count("entity") if keyword == "hadMember" else 1
        return cls(keyword, records * is_whole, span)


def aligned(
    bundles: Sequence[Sequence[Written]], records: Sequence[Record], read_order: Sequence[Written]
) -> Iterator[tuple[Quad, Span]]:
    """The document's own statements come first. If the two sides disagree, nothing is given."""
    written = [each for bundle in bundles for each in bundle for _ in range(each.records)]
    whole = [record for record in records if record.keyword]
    if [each.keyword for each in written] != [record.keyword for record in whole]:
        return
    pairs = list(zip(written, whole, strict=True))
    skipped = [each for each in read_order if not each.records]
    pairs += zip(skipped, (record for record in records if not record.keyword), strict=False)
    yield from ((quad, each.span) for each, record in pairs for quad in record.quads)


def prov_n_positions(name: str, content: bytes, wanted: Wanted) -> Iterator[Placed]:
    records: list[Record] = []
    declared = Declarations(records=records)
    for _ in prov_n_quads(content, declared):
        pass
    source = content.decode()
    text = Text(name, source)
    bundles: list[list[Written]] = [[]]
    in_order: list[Written] = []
    current = bundles[0]
    tokens = tokenize(source)
    previous: Token | None = None
    for token in tokens:
        if token.kind is TokenKind.LPAREN and previous:
            in_order.append(_statement(previous, tokens, text))
            current.append(in_order[-1])
        elif token.text == "bundle" and current is bundles[0]:
            if not (previous and previous.text == "prefix"):
                bundles.append(current := [])
        elif token.text == "endBundle":
            current = bundles[0]
        previous = token
    return placed(aligned(bundles, records, in_order), text, wanted)


def _statement(keyword: Token, tokens: Iterator[Token], text: Text) -> Written:
    arguments: list[Token] = []
    while (token := next(tokens)).kind is not TokenKind.RPAREN:
        if token.kind is TokenKind.SEMICOLON:  # what came before was the identifier
            arguments.clear()
        elif token.kind is not TokenKind.COMMA:
            arguments.append(token)
    lacks_one = any(argument.kind is TokenKind.MARKER for argument in arguments[:2])
    span = text.offset(keyword.line, keyword.column), text.offset(token.line, token.column) + 1
    name = keyword.text.removeprefix("prov:")
    return Written(name, int(not (lacks_one and name in _ARGUMENTS)), span)
