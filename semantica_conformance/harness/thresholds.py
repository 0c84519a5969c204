"""Holds the results graph to the thresholds, which are SHACL shapes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache

from pyoxigraph import BlankNode, Triple
from rdflib import SH, Graph, Literal, Namespace, URIRef

from semantica_conformance.rdf.rdflib_terms import rdflib_triple
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.resources import bundled

METRIC = Namespace(SC.iri + "metric:")

_SYMBOLS = {
    SH.minInclusive: ">=",
    SH.minExclusive: ">",
    SH.maxInclusive: "<=",
    SH.maxExclusive: "<",
}


@dataclass(frozen=True)
class Threshold:
    metric: str
    text: str
    """As people read it, such as "< 0.05"."""
    guard: bool


@cache
def thresholds(slug: str) -> dict[str, Threshold]:
    """The threshold of each gated metric of a track."""
    shapes = _shapes(slug)
    found = {}
    for shape, target in shapes.subject_objects(SH.targetClass):
        name = str(target).removeprefix(METRIC)
        bounds = {
            symbol: str(bound)
            for constraint in shapes.objects(shape, SH.property)
            for parameter, symbol in _SYMBOLS.items()
            for bound in shapes.objects(constraint, parameter)
        }
        if ">=" in bounds and bounds[">="] == bounds.get("<="):
            bounds = {"=": bounds[">="]}
        text = " and ".join(f"{symbol} {bound}" for symbol, bound in bounds.items())
        guard = (shape, URIRef(SC.guard.value), Literal(True)) in shapes
        found[name] = Threshold(name, text, guard)
    return found


def breaches(results: Iterable[Triple], slugs: Collection[str]) -> dict[str, set[BlankNode]]:
    """For each file of thresholds, the measurements that break it. Tracks share metrics' names."""
    import pyshacl

    graph, shapes = Graph(), Graph()
    for triple in results:
        graph.add(rdflib_triple(triple))
    for slug in slugs:
        shapes += _shapes(slug)
    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes)
    assert isinstance(report, Graph), report
    return {
        slug: {
            BlankNode(str(focus))
            for violation, focus in report.subject_objects(SH.focusNode)
            if (report.value(violation, SH.sourceShape), None, None) in _shapes(slug)
        }
        for slug in slugs
    }


@cache
def _shapes(slug: str) -> Graph:
    return Graph().parse(bundled("shapes", "thresholds", f"{slug}.ttl"))
