"""Shows a finding in the user's own lines: ^ marks the statement at fault, and - the others."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.reports.grouping import shortened, witness_lines
from semantica_conformance.results.findings import Finding
from semantica_conformance.results.locations import Location
from semantica_conformance.text import plural, printable

_CUT = "..."


def headline(finding: Finding, namer: Namer) -> str:
    place = f"{finding.locations[0]}: " if finding.locations else ""
    return place + sentence(finding, namer)


def sentence(finding: Finding, namer: Namer) -> str:
    graph = f"In graph {namer.term(finding.graph)}: " if finding.graph else ""
    return graph + finding.message


def excerpt(finding: Finding, namer: Namer) -> list[str]:
    """A statement that the lines do not show follows them, as Turtle."""
    if not finding.locations:
        return witness_lines(finding, namer)
    head, left_out, tail = shortened(finding.witness)
    hidden = range(len(head), len(head) + left_out)
    shown = [at for at in finding.locations if at.statement is None or at.statement not in hidden]
    width = len(str(max((at.end_line for at in shown), default=0)))
    fault, lines = finding.locations[0], []
    by_file = sorted(shown, key=lambda at: (at.file != fault.file, at.file, at.line, at.column))
    for file, group in groupby(by_file, lambda at: at.file):
        some = list(group)
        lines += [f"{'':>{width}}--> {some[0]}"] * (file != fault.file)
        lines += _rows(some, fault, width)
    seen = {
        finding.witness[at.statement] for at in shown if at.statement is not None and _is_whole(at)
    }
    unseen = [
        t for t in (*head, *tail) if t not in seen and not t.predicate.value.startswith(SC.iri)
    ]
    asides = list(map(namer.statement, unseen))
    asides += [f"and {plural(left_out, 'more statement')}"] * bool(left_out)
    asides += [f"and {finding.unshown:,} more like these"] * bool(finding.unshown)
    return lines + [f"{'':>{width}} = {aside}" for aside in asides]


def _rows(locations: Sequence[Location], fault: Location, width: int) -> Iterator[str]:
    # A very long line is shown in pieces, so a row is known by its line and first column.
    rows: dict[tuple[int, int], str] = {}
    marked: dict[tuple[int, int], list[Location]] = defaultdict(list)
    for at in locations:
        for number, text in enumerate(at.text.split("\n"), at.line):
            rows[number, at.text_column if number == at.line else 1] = text
        marked[at.line, at.text_column].append(at)
    numbers = {number for number, _ in rows}
    for number, text in (at.heading for at in locations if at.heading):
        if number not in numbers:
            rows[number, 1] = text
    for (number, column), text in sorted(rows.items()):
        lead = _CUT * (column > 1)
        yield f"{number:>{width}} | {_visible(lead + text)}".rstrip()
        marks: dict[int, str] = {}
        for at in sorted(marked[number, column], key=lambda at: at[:3] == fault[:3]):
            end = at.end_column - column if at.end_line == number else len(text.rstrip())
            left, right = (_width(lead + text[:offset]) for offset in (at.column - column, end))
            marks |= dict.fromkeys(range(left, right), "^" if at[:3] == fault[:3] else "-")
        if marks:
            yield f"{'':>{width}} | " + "".join(marks.get(n, " ") for n in range(max(marks) + 1))


def _is_whole(at: Location) -> bool:
    lines = at.text.split("\n")
    first_column = at.text_column if len(lines) == 1 else 1
    return at.line + len(lines) > at.end_line and first_column + len(lines[-1]) >= at.end_column


def _visible(text: str) -> str:
    return printable(text).replace("\t", "    ")


def _width(text: str) -> int:
    """In the cells of a terminal."""
    return sum(
        1 + (unicodedata.east_asian_width(character) in "WF")
        for character in _visible(text)
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
