"""Turns the rows of a check into faults, each with the fewest statements that show it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from pyoxigraph import Triple

from semantica_conformance.checks.catalogue import Check
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.reasoning.asking import Asker
from semantica_conformance.results.timelines import Timeline

_LABEL = re.compile(r"_:\S+")


@dataclass(slots=True)
class Fault:
    """A finding before it is put into words."""

    check: Check
    graph: Term | None
    focus: Term
    witness: tuple[Triple, ...]
    values: Mapping[str, Term | Sequence[Term] | str] = field(default_factory=dict)
    """What fills the blanks of the check's message."""
    knot: tuple[Triple, ...] = ()
    """Where the witness is one of many cycles, the statements of them all."""
    notes: tuple[str, ...] = ()
    """Further sentences, with blanks as in the message."""
    unshown: int = 0
    timeline: Timeline | None = None
    """Its labels have such blanks too."""
    unlisted: int = 0
    others: tuple[Triple, ...] = ()
    """Statements that show the same fault, beside those of the witness."""


class Doubt(NamedTuple):
    """What a search could not read or decide."""

    check: Check
    focus: Term
    why: str
    """The rest of a sentence that begins with the focus."""


@cache
def worded(check: Check, message: str) -> Check:
    """The check, for a fault that a search can describe better than its file."""
    return replace(check, message=message)


def faults_of(check: Check, asker: Asker) -> list[Fault]:
    """One fault for each distinct solution of the check."""
    if not asker.matches(check.query):
        return []
    answer, unlisted = asker.ask_for_findings(check.query, check.variables)
    every_side = "explains" in check.header
    faults = []
    for rows in grouped(answer.rows, check.variables):
        row, matches = rows[0], list(map(answer.witness, rows))
        witness = _witness(matches, every_side=every_side)
        faults.append(fault := Fault(check, asker.graph_of(row), row["focus"], witness, row))
        if len(matches) > 1:
            fault.others = tuple({t for match in matches for t in match.values()} - {*witness})
    if unlisted:
        faults[-1].unlisted = unlisted
    return faults


def grouped(rows: Iterable[Row], variables: Sequence[str]) -> Iterator[list[Row]]:
    """The rows of each graph that agree on these variables."""
    names = ("graph", *variables)
    groups: dict[tuple[Term | None, ...], list[Row]] = defaultdict(list)
    for row in rows:
        groups[tuple(map(row.get, names))].append(row)
    return iter(groups.values())


def _witness(matches: list[dict[str, Triple]], *, every_side: bool) -> tuple[Triple, ...]:
    """The statements of the plainest row or, for a clash, of one row for each side."""
    if len(matches) > 1:
        matches.sort(key=_preference)
    shown: set[str] = set()
    statements: list[Triple] = []
    for match in matches if every_side else matches[:1]:
        if not match.keys() <= shown:
            shown |= match.keys()
            statements += match.values()
    return tuple(dict.fromkeys(statements))


def _preference(match: Mapping[str, Triple]) -> tuple[int, bool, list[str]]:
    """Few statements, and stated types, are plainest. The rest makes the choice repeatable."""
    triples = match.values()
    texts = list(map(str, triples))
    unlabelled = [_LABEL.sub("_:", text) for text in texts]
    return len(match), all(t.predicate != RDF.type for t in triples), unlabelled + texts
