"""Tells the reader where each finding is, at whose node, and how to mend it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from pyoxigraph import Triple

from semantica_conformance import progress
from semantica_conformance.checks.anonymous import Describer
from semantica_conformance.checks.causes import causes_first
from semantica_conformance.checks.remedies import Adviser
from semantica_conformance.checks.surroundings import Surroundings
from semantica_conformance.engines.base import Engine
from semantica_conformance.inputs.locating import Places
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.positions import Placed, graph_of
from semantica_conformance.rdf.naming import Namer, is_anonymous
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
    locator = _Locator(found if origins or others else (), surroundings)
    progress.doing(f"Locating the findings of {result.source}")
    locator.places.search(origins, others)

    def each(some: Sequence[Finding]) -> tuple[Finding, ...]:
        return tuple(
            locator.located(describer.finding(adviser.advised(finding))) for finding in some
        )

    return replace(
        result,
        findings=tuple(causes_first(each(result.findings))),
        ignored=each(result.ignored),
        baselined=each(result.baselined),
        not_checked=tuple(
            replace(entry, reason=describer.text(entry.reason), shown=each(entry.shown))
            for entry in result.not_checked
        ),
        reason=result.reason and describer.text(result.reason),
        unlocated=locator.places.unread,
    )


class _Locator:
    def __init__(self, findings: Sequence[Finding], surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._texts: dict[Triple, str] = {}
        unwritten = set()
        for finding in findings:
            texts = list(map(self._text, finding.witness))
            # A reader's own statements are written nowhere.
            if not texts or _OURS in texts[0]:
                unwritten.add(finding.focus)
        blank = (triple for triple, text in self._texts.items() if "_:" in text)
        ends = (end for triple in blank for end in (triple.subject, triple.object))
        surroundings.fetch([*unwritten, *filter(is_anonymous, ends)])
        self._about = {node: list(map(self._text, self._statements_of(node))) for node in unwritten}
        around = {(str(quad.triple), graph_of(quad)) for quad in surroundings.knots()}
        self.places = Places(set(self._texts.values()), sorted(around))

    def located(self, finding: Finding) -> Finding:
        if not self.places.found:
            return finding
        graph = str(finding.graph) if finding.graph else ""
        locations = tuple(self._locations(finding, graph))
        if not locations and (about := self._about.get(finding.focus)):
            places = [place for text in about for place in self.places.found.get(text, ())]
            places.sort(key=lambda place: place.location[:3])
            locations = (_chosen(places, graph),) if places else ()
        return replace(finding, locations=locations) if locations else finding

    def _locations(self, finding: Finding, graph: str) -> Iterator[Location]:
        for number, triple in enumerate(finding.witness):
            if places := self.places.found.get(self._texts[triple]):
                yield Location(*_chosen(places, graph)[:-1], number)

    def _text(self, triple: Triple) -> str:
        text = self._texts[triple] = str(triple)
        return text

    def _statements_of(self, node: Term) -> list[Triple]:
        quads = self._surroundings.said_of(node) or self._surroundings.naming(node)
        return sorted((quad.triple for quad in quads), key=str)[:_MOST_ABOUT_A_NODE]


def _chosen(places: Sequence[Placed], graph: str) -> Location:
    """A statement may be written many times, in many graphs."""
    for place in places:
        if place.graph == graph:
            return place.location
    return places[0].location
