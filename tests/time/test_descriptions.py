"""Positions and durations that are described in parts."""

import pytest
from rdflib import OWL, RDF, RDFS, TIME, XSD, Graph

from tests.support import SHARED, needs_shared
from tests.time.networks import GREENWICH, UNIX
from tests.time.test_relations import NOON, day, spanning, stamp
from tests.validation.support import errors, judged

GEOLOGIC = "<http://www.opengis.net/def/crs/OGC/0/ChronometricGeologicTime>"
JULIAN = "<http://dbpedia.org/resource/Julian_day>"
MAY_DAY = 'time:year "2024"^^xsd:gYear ; time:month "--05"^^xsd:gMonth ; time:day "---01"^^xsd:gDay'


def number(system, value):
    return f"time:inTimePosition [ time:hasTRS {system} ; time:numericPosition {value} ]"


def lasting(text, name=":i"):
    return f'{name} time:hasXSDDuration "{text}"^^xsd:duration .'


def midnights(first, last, zone="Z"):
    return spanning(*(stamp(f"{each}T00:00:00{zone}") for each in (first, last)))


FEBRUARY = midnights("2024-02-01", "2024-03-01")
FORTNIGHTS = ":i time:hasDuration [ time:numericDuration 2 ; time:unitType :fortnight ] ."
CASES = {
    "valid": [
        f":t {NOON} ; {number(UNIX, 1714564800)} ; {number(JULIAN, '2460432.0')} .",
        f":t {stamp('2024-05-01T12:00:00.102Z')} ; {number(UNIX, 1714564800)} .",
        f":t {NOON} ; time:inDateTime [ {MAY_DAY} ; time:dayOfWeek time:Wednesday ] .",
        f":t {NOON} ; time:inDateTime [ {MAY_DAY} ; time:hour 14 ] .",
        ":d time:numericDuration 1, 1.0 .",
        ':d time:hasTRS :hebrew ; time:month "--13"^^time:generalMonth .',
        ':t time:inTimePosition [ time:hasTRS :eras ; time:nominalPosition "Jurassic" ] .',
        spanning(number(GEOLOGIC, 66), number(GEOLOGIC, 23)),
        FEBRUARY + lasting("P1M") + lasting("P29D") + lasting("PT696H"),
        midnights("2024-01-31", "2024-02-29") + lasting("P1M"),
        midnights("2024-03-01", "2024-04-01", "+02:00") + lasting("P1M"),
        midnights("2024-02-01", "2024-02-29") + FORTNIGHTS + ":fortnight time:weeks 2 .",
        spanning(day("2024-05-01"), day("2024-05-02")) + lasting("PT1H"),
        lasting("P1M") + lasting("P28D"),
        f":i {NOON} ." + lasting("PT0S"),
    ],
    "time-conflict": [
        f":t {NOON} ; {number(UNIX, 1714564801)} .",
        f":t {NOON} ; time:inDateTime [ {MAY_DAY} ; time:hour 14 ; time:timeZone {GREENWICH} ] .",
        f":t {number(':scale', 1)} ; {number(':scale', 2)} .",
    ],
    "interval-inverted": [
        spanning(number(GEOLOGIC, 23), number(GEOLOGIC, 66)),
        spanning(NOON, number(UNIX, 0)),
        spanning(stamp("2024-05-04T00:00:00Z"), f"time:inDateTime [ {MAY_DAY} ]"),
    ],
    "interval-empty": [spanning(NOON, number(UNIX, 1714564800), "ProperInterval")],
    "allen-relation": [
        f':i time:xsdDateTime "2024-05-02T00:00:00Z"^^xsd:dateTime ; time:inside [ {NOON} ] .',
        f"[ {number(UNIX, 5)} ] time:before [ {number(UNIX, 5)} ] .",
    ],
    "duration-mismatch": [
        FEBRUARY + lasting("P28D"),
        FEBRUARY + ":i time:hasTemporalDuration time:unitDay .",
        FEBRUARY + FORTNIGHTS + ":fortnight time:weeks 2 .",
        spanning(day("2024-05-01"), day("2024-05-02")) + lasting("P2D"),
        lasting("-PT1S"),
        lasting("P1M") + lasting("P27D"),
        f":i {NOON} ." + FORTNIGHTS,
        ":i a time:ProperInterval ." + lasting("PT0S"),
    ],
    "ill-formed-description": [
        f":d {MAY_DAY} ; time:dayOfWeek time:Monday .",
        f":d {MAY_DAY} ; time:dayOfYear 121 .",
        f":d {MAY_DAY} ; time:week 30 .",
        ":d time:hour 25 .",
        ":d a time:DateTimeDescription ; time:year 2024 .",
        f":d a time:DateTimeDescription ; time:hasTRS {UNIX} .",
    ],
}


@pytest.mark.parametrize(("rule", "text"), [(r, t) for r, texts in CASES.items() for t in texts])
def test_verdicts(tmp_path, rule, text):
    result = judged(tmp_path, text)
    assert (errors(result) or {result.verdict}, result.not_checked) == ({rule}, ())


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (spanning(NOON, 'time:inTimePosition [ time:nominalPosition "Jurassic" ]'), "names"),
        (spanning(NOON, "time:inTimePosition [ time:numericPosition 5 ]"), "time:hasTRS"),
        (spanning(NOON, "time:inDateTime [ time:hasTRS :hebrew ; time:year 5761 ]"), "calendar"),
        (spanning(NOON, "time:inDateTime [ time:hour 9 ]"), "no one period"),
        (FEBRUARY + FORTNIGHTS, "unknown unit"),
        (":p time:hasTRS :one, :other .", "may or may not be one thing"),
    ],
)
def test_what_cannot_be_compared_is_inconclusive(tmp_path, text, why):
    result = judged(tmp_path, text)
    assert (result.verdict, why in result.not_checked[0].reason) == ("inconclusive", True)


def faults_by_the_ontology(graph):
    """For each range and upper limit on a part, statements that break it."""
    dated = {"year": '"200{}"^^xsd:gYear', "month": '"--0{}"^^xsd:gMonth'}
    dated |= {"day": '"---0{}"^^xsd:gDay'}
    named = {
        "unitType": ["time:unitDay", "time:unitYear"],
        "dayOfWeek": ["time:Monday", "time:Friday"],
        "monthOfYear": [f"<http://www.w3.org/ns/time/gregorian/{m}>" for m in ("May", "June")],
        "hasTRS": [UNIX, JULIAN],
    }
    for link in graph.subjects(RDF.type, OWL.ObjectProperty):
        yield f':x <{link}> "text" .'
    for part in graph.subjects(RDF.type, OWL.DatatypeProperty):
        yield f":x <{part}> :node ."
        if (datatype := graph.value(part, RDFS.range)) is not None:
            yield f":x <{part}> true ."
            yield from [f":x <{part}> -1 ."] * (datatype == XSD.nonNegativeInteger)
    for kind, limit in graph.subject_objects(RDFS.subClassOf):
        most = graph.value(limit, OWL.cardinality | OWL.maxCardinality)
        # Two zones may be two names of one.
        if most is not None and (part := graph.value(limit, OWL.onProperty)) != TIME.timeZone:
            name = part.fragment
            values = named.get(name) or [dated.get(name, "{}").format(n) for n in (1, 2)]
            yield f":x a <{kind}> ; <{part}> {', '.join(values[: int(most) + 1])} ."


@needs_shared
def test_every_range_and_cardinality_of_the_published_ontology(tmp_path):
    faults = list(faults_by_the_ontology(Graph().parse(SHARED / "prov/ontologies/time.ttl")))
    assert len(faults) > 110
    text = "".join(f":g{n} {{ {fault} }}\n" for n, fault in enumerate(faults))
    found = {finding.graph.value for finding in judged(tmp_path, text, bundles=True).findings}
    assert [f for n, f in enumerate(faults) if f"http://example.org/g{n}" not in found] == []
