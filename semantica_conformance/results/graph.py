"""The results graph: a DQV measurement for each value, and an EARL assertion for each gate."""

from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semantica_conformance import __version__
from semantica_conformance.rdf.vocabulary import DCTERMS, DOAP, DQV, EARL, RDF, SC, XSD
from semantica_conformance.results.scorecards import GateResult, Measurement, Scorecard
from semantica_conformance.text import printable

FORMAT_VERSION = 1

Value = NamedNode | BlankNode | Literal | str | bool | int | float | None

_SUBJECT, _TOOL = BlankNode("subject"), BlankNode("tool")


def measurement_of(place: int) -> BlankNode:
    """The measurement of a scorecard's result. Gates come first, and then what is only reported."""
    return BlankNode(f"measurement{place + 1}")


def measurements(scorecard: Scorecard) -> Iterator[Triple]:
    """All that the thresholds are applied to. It says nothing of outcomes."""
    results: list[GateResult | Measurement] = [*scorecard.gates, *scorecard.measurements]
    for place, result in enumerate(results):
        if result.value is not None:
            yield from measured(measurement_of(place), result)
    yield from scorecard.basis


def assertions(scorecard: Scorecard) -> Iterator[Triple]:
    for node, kind, name, version in (
        (_TOOL, EARL.Assertor, "semantica-conformance", __version__),
        (_SUBJECT, EARL.TestSubject, scorecard.subject, scorecard.version),
    ):
        release = BlankNode(f"{node.value}-release")
        yield from described(
            node,
            (RDF.type, kind),
            (RDF.type, EARL.Software),
            (RDF.type, DOAP.Project),
            (DOAP.name, name),
            (DOAP.release, release if version else None),
            (DCTERMS.title, name),
            (DCTERMS.hasVersion, version),
        )
        if version:
            yield from described(release, (RDF.type, DOAP.Version), (DOAP.revision, version))
    is_tested = any(gate.self_check for gate in scorecard.gates)
    yield from described(
        _TOOL,
        (RDF.type, EARL.TestSubject if is_tested else None),
        (SC.formatVersion, FORMAT_VERSION),
    )
    for test, gate in {_test(gate): gate for gate in scorecard.gates}.items():
        yield from described(
            test,
            (RDF.type, EARL.TestCase if gate.test else EARL.TestRequirement),
            (DCTERMS.title, gate.gate),
            (DCTERMS.description, gate.description),
        )
    for place, gate in enumerate(scorecard.gates):
        result = BlankNode(f"result{place + 1}")
        yield from described(
            BlankNode(f"assertion{place + 1}"),
            (RDF.type, EARL.Assertion),
            (EARL.assertedBy, _TOOL),
            (EARL.subject, _TOOL if gate.self_check else _SUBJECT),
            (EARL.test, _test(gate)),
            (EARL.mode, EARL.automatic),
            (EARL.result, result),
            (SC.threshold, gate.threshold),
            (SC.guard, gate.guard),
            *_workload(gate),
        )
        yield from described(
            result,
            (RDF.type, EARL.TestResult),
            (EARL.outcome, EARL[gate.outcome]),
            (EARL.info, gate.detail),
            (SC.measurement, None if gate.value is None else measurement_of(place)),
            (SC.knownFailure, gate.known or None),
            (SC.repeat, gate.repeat),
            *((SC.witness, witness) for witness in gate.witness),
        )


def _test(gate: GateResult) -> NamedNode:
    if gate.test:
        return NamedNode(gate.test)
    return SC[f"gate:{quote(gate.track, safe='')}:{quote(gate.gate, safe='')}"]


def measured(node: BlankNode, result: GateResult | Measurement) -> Iterator[Triple]:
    """Typed by its metric, which is the class that its threshold shape targets."""
    is_gate = isinstance(result, GateResult)
    metric = result.gate if isinstance(result, GateResult) else result.metric
    name = SC["metric:" + quote(metric, safe="")]
    low, high = result.interval or (None, None)
    return described(
        node,
        (RDF.type, DQV.QualityMeasurement),
        (RDF.type, name),
        (DQV.isMeasurementOf, name),
        (DQV.computedOn, _SUBJECT),
        (DQV.value, result.value),
        (SC.n, result.n),
        (SC.lowerBound, low),
        (SC.upperBound, high),
        *_workload(result),
        *((SC.witness, each) for each in result.witness if not is_gate),
    )


def _workload(result: GateResult | Measurement) -> Iterator[tuple[NamedNode, Value]]:
    yield SC.track, result.track
    yield SC.dataset, result.dataset
    yield SC.synthetic, result.synthetic
    yield SC.api, result.api
    if workload := result.workload:
        yield SC.workloadOrigin, workload.origin.value
        yield SC.seed, workload.seed
        yield SC.digest, workload.digest
        yield SC.sampleSize, workload.sample_size
        yield SC.sampleLimit, workload.sample_limit
        yield SC.narrowedTo, workload.narrowed
        yield from ((SC.only, name) for name in workload.only)


def described(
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
