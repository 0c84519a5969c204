"""The three tables that hold a dataset, whichever engine fills them.

- `statements(g, s, p, o)`: the numbers of the terms of each statement, once. The default graph
  is `DEFAULT_GRAPH`.
- `terms(id, term)`: each term once, as canonical N-Triples spells it.
- `literals(id, text, datatype, language, seconds, zone)`: `literals_of` the terms.

No two terms share a number. Its high bits are the term's `Kind`, and the rest is below `ABSENT`.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Triple, parse, serialize

from semantica_conformance.engines.sql import instants
from semantica_conformance.engines.sql.dialect import Dialect
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, XSD

DEFAULT_GRAPH = -1
ABSENT = 1 << 60
"""Is set in the number of a query's constant that the data does not hold."""


class Kind(IntEnum):
    """The first number of each kind of term."""

    IRI = 0
    BLANK = 1 << 61
    TRIPLE = 2 << 61
    LITERAL = 3 << 61


KINDS = {NamedNode: Kind.IRI, BlankNode: Kind.BLANK, Triple: Kind.TRIPLE, Literal: Kind.LITERAL}


def kind_of(term: str) -> str:
    """The `Kind` of a column of terms."""
    return (
        f"CAST(CASE WHEN starts_with({term}, '\"') THEN {Kind.LITERAL} "
        f"WHEN starts_with({term}, '_') THEN {Kind.BLANK} "
        f"WHEN starts_with({term}, '<<') THEN {Kind.TRIPLE} ELSE {Kind.IRI} END AS BIGINT)"
    )


def literals_of(terms: str, dialect: Dialect) -> str:
    """The query that derives the table `literals` from a table of terms.

    `seconds` and `zone` are those of any text that spells an xsd:dateTime.
    """
    # Nothing after the closing quote can hold another, or a backslash.
    split = (
        f"SELECT id, term, split_part(term, '\"', -1) AS tail FROM {terms} "
        f"WHERE id >= {Kind.LITERAL}"
    )
    string = "substring(term, 1, length(term) - length(tail))"
    is_tagged = "starts_with(tail, '@')"
    described = f"""SELECT id,
        CASE WHEN contains(term, '\\') THEN {dialect.unquoted(string)}
            ELSE split_part(term, '"', 2) END AS text,
        CASE WHEN tail = '' THEN '{XSD.string.value}'
            WHEN NOT {is_tagged} THEN substring(tail, 4, length(tail) - 4)
            WHEN contains(tail, '--') THEN '{RDF.dirLangString.value}'
            ELSE '{RDF.langString.value}' END AS datatype,
        CASE WHEN {is_tagged} THEN split_part(substring(tail, 2), '--', 1) ELSE '' END AS language
        FROM ({split}) AS split"""
    zoned = f"SELECT *, {instants.zone_of('text')} AS zone FROM ({described}) AS described"
    return (
        f"SELECT id, text, datatype, language, {instants.seconds_of('text', 'zone')} AS seconds, "
        f"zone FROM ({zoned}) AS zoned"
    )


def spelt(term: Term) -> str:
    """As the table `terms` holds it."""
    if type(term) is NamedNode:
        return str(term)
    line = serialize([Quad(RDF.nil, RDF.nil, term)], format=RdfFormat.N_QUADS)
    assert line is not None
    return line.decode().split(" ", 2)[2].removesuffix(" .\n")


def parsed(lines: Iterable[str]) -> Iterator[Quad]:
    """Lines that the parser has passed once already."""
    return parse("".join(lines), RdfFormat.N_QUADS, lenient=True)
