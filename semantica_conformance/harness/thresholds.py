"""Holds a measurement to its threshold, which is a SHACL shape."""

import threading
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import pyshacl
from rdflib import RDF, SH, BNode, Graph, Literal, Namespace, URIRef

from semantica_conformance.rdf.vocabulary import DQV, SC
from semantica_conformance.resources import bundled

METRIC = Namespace(SC.iri + "metric:")

_SYMBOLS = {
    SH.minInclusive: ">=",
    SH.minExclusive: ">",
    SH.maxInclusive: "<=",
    SH.maxExclusive: "<",
}
_PYSHACL = threading.Lock()  # it adds to the shapes graph as it works


@dataclass(frozen=True)
class Threshold:
    metric: str
    text: str
    """As people read it, such as "< 0.05"."""
    guard: bool
    shape: Graph

    def admits(self, value: int | Decimal) -> bool:
        measurements, measurement = Graph(), BNode()
        measurements.add((measurement, RDF.type, METRIC[self.metric]))
        measurements.add((measurement, URIRef(DQV.value.value), Literal(value)))
        with _PYSHACL:
            conforms, _, _ = pyshacl.validate(measurements, shacl_graph=self.shape)
        return conforms is True


@cache
def thresholds(slug: str) -> dict[str, Threshold]:
    """The threshold of each gated metric of a track."""
    shapes = Graph().parse(bundled("shapes", "thresholds", f"{slug}.ttl"))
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
        found[name] = Threshold(name, text, guard, shapes.cbd(shape))
    return found
