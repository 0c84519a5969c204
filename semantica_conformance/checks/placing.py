"""Tells the reader where each finding is, at whose node, and how to mend it."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import chain

from pyoxigraph import BlankNode, Triple

from semantica_conformance import progress
from semantica_conformance.checks.anonymous import Describer
from semantica_conformance.checks.causes import causes_first
from semantica_conformance.checks.remedies import Adviser
from semantica_conformance.checks.surroundings import Surroundings
from semantica_conformance.engines.base import Engine
from semantica_conformance.inputs.locating import Places
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.positions import graph_of
from semantica_conformance.rdf.naming import MENTION, Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.results.findings import Finding, SourceResult
from semantica_conformance.results.locations import Location

_MOST_ABOUT_A_NODE = 200
_OURS = f"<{SC.iri}"


def placed(
    result: SourceResult,
    engine: Engine,
    origins: Sequence[Origin],
    axioms: Sequence[Triple],
    others: Sequence[Origin],
) -> SourceResult:
    """`origins` are the source's own files, and `others` those of its imports and of `axioms`."""
    found, namer = result.everything_found, Namer(result.prefixes)
    witnesses = (triple for finding in found for triple in finding.witness)
    surroundings = Surroundings(engine, chain(axioms, witnesses))
    describer, adviser = Describer(namer, surroundings), Adviser(namer, surroundings, found)
    mentioned = (
        label for each in found if "_:" in each.message for label in MENTION.findall(each.message)
    )
    surroundings.fetch(map(BlankNode, mentioned))

    def each(some: Sequence[Finding]) -> tuple[Finding, ...]:
        return tuple(map(describer.finding, map(adviser.advised, some)))

    result = replace(
        result,
        findings=tuple(causes_first(each(result.findings))),
        ignored=each(result.ignored),
        baselined=each(result.baselined),
        not_checked=tuple(
            replace(entry, reason=describer.text(entry.reason), shown=each(entry.shown))
            for entry in result.not_checked
        ),
        reason=result.reason and describer.text(result.reason),
    )
    if not (origins or others):
        return result
    progress.doing(f"Locating the findings of {result.source}")
    return replace(
        result, unlocated=_locate(result.everything_found, surroundings, origins, others)
    )


def _locate(
    findings: Sequence[Finding],
    surroundings: Surroundings,
    origins: Sequence[Origin],
    others: Sequence[Origin],
) -> dict[str, str]:
    """Fills in the findings' locations, and gives the files that could not be read again."""
    witnesses = [list(map(str, finding.witness)) for finding in findings]
    # A reader's own statements are written nowhere.
    unwritten = {
        f.focus
        for f, texts in zip(findings, witnesses, strict=True)
        if not texts or _OURS in texts[0]
    }
    surroundings.fetch(unwritten)
    about = {node: _statements_of(node, surroundings) for node in unwritten}
    statements = set().union(*witnesses, *about.values())
    labels = {label for text in statements if "_:" in text for label in MENTION.findall(text)}
    around = surroundings.knots(map(BlankNode, labels))
    places = Places(statements, [(str(quad.triple), graph_of(quad)) for quad in around])
    places.search(origins, others)
    find = places.location
    for finding, texts in zip(findings, witnesses, strict=True):
        graph = str(finding.graph) if finding.graph else ""
        locations = [
            Location._make((*at[:-1], number))
            for number, text in enumerate(texts)
            if (at := find(text, graph))
        ]
        if not locations and (texts := about.get(finding.focus, [])):
            found = filter(None, (find(text, graph) for text in texts))
            locations = sorted(found, key=lambda at: at[:3])[:1]
        # Nothing else has seen them yet, and to copy them would cost as much as the search.
        object.__setattr__(finding, "locations", tuple(locations))
    return places.unread


def _statements_of(node: Term, surroundings: Surroundings) -> list[str]:
    quads = surroundings.said_of(node) or surroundings.naming(node)
    return nsmallest(_MOST_ABOUT_A_NODE, (str(quad.triple) for quad in quads))
