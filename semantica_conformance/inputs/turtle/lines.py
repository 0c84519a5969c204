"""Finds statements in N-Triples and N-Quads."""

import re
from collections.abc import Callable, Iterator
from typing import TextIO

from pyoxigraph import RdfFormat

from semantica_conformance.inputs.positions import WIDEST, Placed, Text, Wanted, graph_of
from semantica_conformance.inputs.turtle.documents import quads_in
from semantica_conformance.rdf.vocabulary import XSD
from semantica_conformance.results.locations import Location

# A line that Oxigraph would write just so needs no parser.
_CANONICAL = re.compile(
    r"((?:<[^>]*+>|_:[^ <\t]++) <[^>]*+> "
    rf'(?:<(?!<)[^>]*+>|_:[^ <\t#]++|"[ !#-~]*+"(?:\^\^(?!{XSD.string})<[^>]*+>)?))'
    r"(?: (<[^>]*+>|_:[^ <\t#]++))? \.\n?"
)
_WRITTEN = re.compile(r'(?:[ \t]*+(?:[^ \t\n<"#]++|<<\(|<[^>]*+>|"(?:[^"\\]++|\\.)*+"))*+')


def line_positions(
    name: str, lines: Callable[[], TextIO], wanted: Wanted, *, has_graphs: bool
) -> Iterator[Placed]:
    """Most N-Triples are written just as Oxigraph would, which one quick pass settles."""
    if not (has_graphs or wanted.blanks):
        lacking = set(wanted.statements)
        for number, line in enumerate(lines(), 1):
            if (statement := line[:-3]) in lacking and line[-3:] == " .\n":
                lacking.remove(statement)
                at = Location(
                    name, number, 1, number, len(line), line[: min(len(line) - 1, WIDEST)]
                )
                yield Placed(statement, "", at)
        if not lacking:
            return
        wanted = Wanted(lacking, blanks=False)
    yield from _parsed(name, lines(), wanted)


def _parsed(name: str, stream: TextIO, wanted: Wanted) -> Iterator[Placed]:
    subjects, blanks = {subject[:-1] for subject in wanted.subjects}, wanted.blanks
    for number, line in enumerate(stream, 1):
        is_passed_over = line[0] == "<" and line.partition(">")[0] not in subjects
        if is_passed_over and "\\" not in line and not (blanks and "_:" in line):
            continue
        if "\\" not in line and len(line) <= WIDEST and (plain := _CANONICAL.fullmatch(line)):
            if plain[1] in wanted:
                text = line.rstrip("\n")
                location = Location(name, number, 1, number, len(text) + 1, text)
                yield Placed(plain[1], plain[2] or "", location)
            continue
        for quad in quads_in(line, RdfFormat.N_QUADS):
            if (statement := str(quad.triple)) in wanted and (written := _WRITTEN.match(line)):
                start = len(line) - len(line.lstrip(" \t"))
                location = Text(name, line, number).location(start, written.end())
                yield Placed(statement, graph_of(quad), location)
