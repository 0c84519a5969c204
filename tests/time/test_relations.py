import random
from itertools import product

import pytest

from tests.validation.support import at, errors, judged, warnings

ALLEN = {
    "Before": lambda a, b, c, d: b < c,
    "Meets": lambda a, b, c, d: b == c,
    "Overlaps": lambda a, b, c, d: a < c < b < d,
    "Starts": lambda a, b, c, d: a == c and b < d,
    "During": lambda a, b, c, d: c < a and b < d,
    "Finishes": lambda a, b, c, d: c < a and b == d,
    "Equals": lambda a, b, c, d: a == c and b == d,
}
INVERSES = {
    "After": "Before",
    "MetBy": "Meets",
    "OverlappedBy": "Overlaps",
    "StartedBy": "Starts",
    "Contains": "During",
    "FinishedBy": "Finishes",
}
ALLEN |= {
    name: lambda a, b, c, d, other=other: ALLEN[other](c, d, a, b)
    for name, other in INVERSES.items()
}
DISJUNCTIVE = {
    "In": lambda a, b, c, d: c <= a and b <= d and (a, b) != (c, d),
    "Disjoint": lambda a, b, c, d: b < c or d < a,
}


def interval(name, beginning, end):
    return "".join(
        f":{name} time:{link} [ time:inXSDDateTimeStamp {at(hour, 'dateTimeStamp')} ] .\n"
        for link, hour in (("hasBeginning", beginning), ("hasEnd", end))
        if hour is not None
    )


def faulty_graphs(folder, graphs):
    """The numbers of the graphs with an error, each checked as its own named graph."""
    text = "".join(f":g{n} {{ {graph} }}\n" for n, graph in enumerate(graphs))
    found = judged(folder, text, profiles=["time"]).findings
    return {int(finding.graph.value.rpartition("/g")[2]) for finding in found}


@pytest.mark.parametrize("relation", ALLEN | DISJUNCTIVE)
def test_a_relation_holds_exactly_where_its_definition_does(tmp_path, relation):
    holds = (ALLEN | DISJUNCTIVE)[relation]
    placings = [p for p in product(range(4), repeat=4) if p[0] < p[1] and p[2] < p[3]]
    graphs = [
        f"{interval('i', a, b)} {interval('j', c, d)} :i time:interval{relation} :j ."
        for a, b, c, d in placings
    ]
    expected = {n for n, placing in enumerate(placings) if not holds(*placing)}
    assert faulty_graphs(tmp_path, graphs) == expected


def test_chains_of_relations_are_invalid_exactly_when_no_timestamps_could_fit(tmp_path):
    generator, graphs, impossible = random.Random(0), [], set()
    for n in range(250):
        hours = [h for _ in range(3) for h in sorted(generator.sample([4, 8, 12, 16], 2))]
        truth = list(hours)
        for unknown in generator.sample(range(6), 3):
            hours[unknown] = None
        stated = []
        for i, j in generator.sample([(0, 1), (1, 2), (2, 0)], generator.randint(2, 3)):
            ends = (*truth[2 * i : 2 * i + 2], *truth[2 * j : 2 * j + 2])
            true = [name for name, holds in ALLEN.items() if holds(*ends)]
            stated.append((i, generator.choice(true if generator.random() < 0.7 else [*ALLEN]), j))
        graphs.append(
            "".join(interval(f"i{i}", *hours[2 * i : 2 * i + 2]) for i in range(3))
            + "".join(f":i{i} time:interval{name} :i{j} .\n" for i, name, j in stated)
        )
        # Three unknowns fit in any order between, before or after the known hours.
        if not any(
            all(p[2 * i] < p[2 * i + 1] for i in range(3))
            and all(ALLEN[r](*p[2 * i : 2 * i + 2], *p[2 * j : 2 * j + 2]) for i, r, j in stated)
            for p in product(*(range(1, 20) if hour is None else [hour] for hour in hours))
        ):
            impossible.add(n)
    assert 50 < len(impossible) < 200
    assert faulty_graphs(tmp_path, graphs) == impossible


def spanning(beginning, end, kind="Interval"):
    return f":i a time:{kind} ; time:hasBeginning [ {beginning} ] ; time:hasEnd [ {end} ] ."


def stamp(text):
    return f'time:inXSDDateTimeStamp "{text}"^^xsd:dateTimeStamp'


def local(text):
    return f'time:inXSDDateTime "{text}"^^xsd:dateTime'


def day(text):
    return f'time:inXSDDate "{text}"^^xsd:date'


NOON, NOON_IN_PARIS = stamp("2024-05-01T12:00:00Z"), stamp("2024-05-01T14:00:00+02:00")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (f":t {stamp('2024-05-01')} .", "ill-typed-instant"),
        (f":t {stamp('')} .", "ill-typed-instant"),
        (f":t {stamp('2024-05-01T12:00:00')} .", "ill-typed-instant"),
        (f":t {stamp('2023-02-29T12:00:00Z')} .", "ill-typed-instant"),
        (f":t {stamp('2024-05-01T12:00:00+15:00')} .", "ill-typed-instant"),
        (':t time:inXSDDateTimeStamp "2024-05-01T12:00:00"^^xsd:dateTime .', "ill-typed-instant"),
        (":t time:inXSDDateTimeStamp :noon .", "ill-typed-instant"),
        (f":t {day('2024-13-01')} .", "ill-typed-instant"),
        (':i time:hasXSDDuration "an hour"^^xsd:duration .', "ill-typed-duration"),
        (f":i time:hasBeginning {at(1)} .", "literal-instant"),
        (spanning(NOON, stamp("2024-05-01T13:00:00+02:00")), "interval-inverted"),
        (spanning(NOON, stamp("2024-05-01T11:59:59.999999999Z")), "interval-inverted"),
        (spanning(NOON, day("2024-04-28")), "interval-inverted"),
        (spanning(NOON, local("2024-04-30T21:00:00")), "interval-inverted"),
        (spanning(local("2024-05-01T12:00:00"), local("2024-05-01T11:00:00")), "interval-inverted"),
        (spanning(NOON, NOON_IN_PARIS, "ProperInterval"), "interval-empty"),
        (":i a time:ProperInterval ; time:hasBeginning :t ; time:hasEnd :t .", "interval-empty"),
        (f":t {NOON} ; {stamp('2024-05-01T13:00:00Z')} .", "time-conflict"),
        (f":t {NOON} ; {day('2024-06-01')} .", "time-conflict"),
        (interval("i", 1, 5) + interval("i", 2, None), "time-conflict"),
        (interval("i", 1, 5) + interval("i", None, 6), "time-conflict"),
        (f":t {NOON} ; time:intervalMeets :i .", "instant-interval-disjoint"),
        (f":t {NOON} ; time:before [ {NOON_IN_PARIS} ] .", "allen-relation"),
        (":a time:before :b . :a time:after :b .", "allen-relation"),
        (interval("i", 1, 5) + f":i time:inside [ {NOON} ] .", "allen-relation"),
    ],
)
def test_faults(tmp_path, text, rule):
    assert errors(judged(tmp_path, text)) == {rule}


@pytest.mark.parametrize(
    "text",
    [
        spanning(NOON, NOON_IN_PARIS),
        spanning(NOON, NOON_IN_PARIS, "Instant"),
        spanning(NOON, day("2024-05-01")),
        spanning(NOON, local("2024-05-01T01:00:00")),
        spanning(stamp("-0044-03-15T12:00:00Z"), stamp("12024-02-29T24:00:00Z")),
        f":t {NOON} ; {NOON_IN_PARIS} ; {day('2024-05-01')} .",
        f":i time:hasBeginning [ {NOON} ], [ {NOON_IN_PARIS} ] .",
        interval("i", 1, 15) + f":i time:inside [ {NOON} ] .",
        ':i time:hasXSDDuration "P1DT12H"^^xsd:duration .',
    ],
)
def test_sound_data(tmp_path, text):
    result = judged(tmp_path, text)
    assert (result.verdict, result.findings) == ("valid", ())


def test_a_sound_stamp_with_another_datatype_is_only_a_warning(tmp_path):
    result = judged(tmp_path, f":t time:inXSDDateTimeStamp {at(1)} .")
    assert (result.verdict, warnings(result)) == ("valid", {"stamp-datatype"})


def test_a_finding_quotes_literals_as_written(tmp_path):
    text = "2024-05-01T13:00:00.500+02:00"
    (finding,) = judged(tmp_path, spanning(NOON, stamp(text))).findings
    written = f'"{text}"^^<http://www.w3.org/2001/XMLSchema#dateTimeStamp>'
    assert written in [str(triple.object) for triple in finding.witness]
