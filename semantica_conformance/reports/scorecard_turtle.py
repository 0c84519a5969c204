"""A scorecard as RDF: an EARL assertion for each gate, and a DQV measurement for each value."""

from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from semantica_conformance import __version__
from semantica_conformance.rdf.vocabulary import DCTERMS, DQV, EARL, PREFIXES, RDF, SC, XSD
from semantica_conformance.results.scorecards import GateResult, Measurement, Scorecard
from semantica_conformance.text import printable

FORMAT_VERSION = 1

Value = NamedNode | BlankNode | str | bool | int | float | None


def render(scorecard: Scorecard) -> str:
    prefixes = {name: PREFIXES[name] for name in ("dcterms", "dqv", "earl", "sc", "xsd")}
    turtle = serialize(_triples(scorecard), format=RdfFormat.TURTLE, prefixes=prefixes)
    assert turtle is not None
    return turtle.decode()


def _triples(scorecard: Scorecard) -> Iterator[Triple]:
    subject, tool = BlankNode("subject"), BlankNode("tool")
    for node, kind, name, version in (
        (tool, EARL.Assertor, "semantica-conformance", __version__),
        (subject, EARL.TestSubject, scorecard.subject, scorecard.version),
    ):
        yield from _described(
            node,
            (RDF.type, kind),
            (RDF.type, EARL.Software),
            (DCTERMS.title, name),
            (DCTERMS.hasVersion, version),
        )
    yield from _described(tool, (SC.formatVersion, FORMAT_VERSION))
    for number, gate in enumerate(scorecard.gates, 1):
        result, measurement = BlankNode(f"result{number}"), BlankNode(f"measurement{number}")
        yield from _described(
            BlankNode(f"assertion{number}"),
            (RDF.type, EARL.Assertion),
            (EARL.assertedBy, tool),
            (EARL.subject, subject),
            (EARL.test, _test(gate)),
            (EARL.mode, EARL.automatic),
            (EARL.result, result),
            (SC.threshold, gate.threshold),
            (SC.guard, gate.guard),
            *_workload(gate),
        )
        yield from _described(
            result,
            (RDF.type, EARL.TestResult),
            (EARL.outcome, EARL[gate.outcome]),
            (EARL.info, gate.detail),
            (SC.measurement, None if gate.value is None else measurement),
            *((SC.witness, witness) for witness in gate.witness),
        )
        if gate.test:
            yield from _described(
                _test(gate), (RDF.type, EARL.TestCase), (DCTERMS.title, gate.gate)
            )
        if gate.value is not None:
            yield from _measurement(measurement, gate.gate, gate, subject)
    for number, reported in enumerate(scorecard.measurements, len(scorecard.gates) + 1):
        if reported.value is not None:
            node = BlankNode(f"measurement{number}")
            yield from _measurement(node, reported.metric, reported, subject)
            yield from _described(node, *((SC.witness, each) for each in reported.witness))


def _test(gate: GateResult) -> NamedNode:
    if gate.test:
        return NamedNode(gate.test)
    return SC[f"gate:{quote(gate.track, safe='')}:{quote(gate.gate, safe='')}"]


def _measurement(
    node: BlankNode, metric: str, result: GateResult | Measurement, subject: BlankNode
) -> Iterator[Triple]:
    """Typed by its metric, so that the threshold shapes apply to the report as it stands."""
    name = SC["metric:" + quote(metric, safe="")]
    low, high = result.interval or (None, None)
    return _described(
        node,
        (RDF.type, DQV.QualityMeasurement),
        (RDF.type, name),
        (DQV.isMeasurementOf, name),
        (DQV.computedOn, subject),
        (DQV.value, result.value),
        (SC.n, result.n),
        (SC.lowerBound, low),
        (SC.upperBound, high),
        *_workload(result),
    )


def _workload(result: GateResult | Measurement) -> list[tuple[NamedNode, Value]]:
    return [
        (SC.track, result.track),
        (SC.dataset, result.dataset),
        (SC.synthetic, result.synthetic),
        (SC.api, result.api),
    ]


def _described(
    node: NamedNode | BlankNode, *properties: tuple[NamedNode, Value]
) -> Iterator[Triple]:
    for predicate, value in properties:
        if isinstance(value, float):
            yield Triple(node, predicate, Literal(f"{Decimal(str(value)):f}", datatype=XSD.decimal))
        elif isinstance(value, str):
            yield Triple(node, predicate, Literal(printable(value)))
        elif isinstance(value, int):
            yield Triple(node, predicate, Literal(value))
        elif value is not None:
            yield Triple(node, predicate, value)
