"""Packs findings for the HTML page: each term once, with what a diagram needs to know of it."""

from collections.abc import Callable

from pyoxigraph import Literal

from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import PROV, RDF, TIME
from semantica_conformance.reasoning.axioms import checking_entailment
from semantica_conformance.reports.charts import timeline_chart
from semantica_conformance.results.findings import Finding, SourceResult
from semantica_conformance.results.locations import Location
from semantica_conformance.results.timelines import Timeline
from semantica_conformance.text import printable

_KINDS = {
    "agent": PROV.Agent,
    "entity": PROV.Entity,
    "activity": PROV.Activity,
    "relation": PROV.Influence,
    "time": TIME.TemporalEntity,
}


class Packer:
    """A finding becomes [source, message, focus, graph, witness, locations, notes, remedy,
    unshown], and then its timeline if it has one.

    Terms, files and notes are places in one table of texts. The witness is a flat list of triples,
    and the locations one of files, lines, columns and places in the witness.
    """

    def __init__(self) -> None:
        self._places: dict[tuple[str, Term | None], int] = {}
        self._prefixes: dict[tuple[tuple[str, str], ...], int] = {}
        self._sources: list[tuple[str, int]] = []

    def next_source(self, source: SourceResult) -> Callable[[Finding], object]:
        namer, number = Namer(source.prefixes), len(self._sources)
        table = self._prefixes.setdefault(tuple(namer.prefixes.items()), len(self._prefixes))
        self._sources.append((printable(source.source), table))

        def place(term: Term) -> int:
            return self._place(namer.term(term), term)

        def packed(finding: Finding) -> object:
            return (
                number,
                printable(finding.message),
                place(finding.focus),
                place(finding.graph) if finding.graph else None,
                [
                    place(term)
                    for t in finding.witness
                    for term in (t.subject, t.predicate, t.object)
                ],
                [number for at in finding.locations for number in self._located(at)],
                [self._place(note, None) for note in finding.notes],
                self._place(finding.remedy, None) if finding.remedy else None,
                finding.unshown,
                *([self._drawn(finding.timeline)] if finding.timeline else []),
            )

        return packed

    def tables(self) -> dict[str, object]:
        """The texts, and the kinds of node that each class and property among them implies."""
        entailment = checking_entailment()
        implied: dict[str, dict[Term, list[str]]] = {"instances": {}, "subjects": {}, "objects": {}}
        for name, kind in _KINDS.items():
            for subclass in entailment.subclasses(kind):
                implied["instances"].setdefault(subclass, []).append(name)
            for step in entailment.typing_steps(kind):
                end = "objects" if step.inverse else "subjects"
                implied[end].setdefault(step.property, []).append(name)
        terms = [term for _, term in self._places]
        return {
            "sources": self._sources,
            "prefixes": list(map(dict, self._prefixes)),
            "texts": [printable(text) for text, _ in self._places],
            "literals": [n for n, term in enumerate(terms) if isinstance(term, Literal)],
            "prose": [n for n, term in enumerate(terms) if term is None],
            "typing": [n for n, term in enumerate(terms) if term == RDF.type],
            **{
                table: {n: kinds[term] for n, term in enumerate(terms) if term and term in kinds}
                for table, kinds in implied.items()
            },
        }

    def _located(self, at: Location) -> tuple[int, int, int, int | None]:
        return self._place(at.file, None), at.line, at.column, at.statement

    def _drawn(self, timeline: Timeline) -> object:
        """[title, times, versions, fault], each as a text and where it is, in percent."""
        chart, fault = timeline_chart(timeline), timeline.fault.label
        title = f"{fault.capitalize()} in the {timeline.axis} time of {timeline.entity}"
        return (
            self._place(title, None),
            [(self._place(time, None), at) for time, at in chart.instants.items()],
            [(self._place(window.label, None), *span) for window, span in chart.windows],
            (self._place(fault, None), *chart.fault),
        )

    def _place(self, text: str, term: Term | None) -> int:
        return self._places.setdefault((text, term), len(self._places))
