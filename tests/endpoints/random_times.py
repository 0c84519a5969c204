"""Seeded random graphs of instants, intervals and timestamps, each in a graph of its own.

No value appears both in UTC and without a zone, because Virtuoso would store the two as one.
"""

import random
import re
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from semantica_conformance.rdf.vocabulary import PROV, RDF, TIME, XSD

_RELATIONS = [
    *("before", "after", "intervalBefore", "intervalMeets", "intervalMetBy", "intervalOverlaps"),
    *("intervalStarts", "intervalDuring", "intervalContains", "intervalFinishes"),
    *("intervalEquals", "intervalIn", "intervalDisjoint"),
]
_VAGUE = re.compile(r"[\d-]+(\+02:00|T[\d:]+)?")
_ILL_TYPED = [
    Literal("noon", datatype=XSD.dateTime),
    Literal("2021-02-30T00:00:00Z", datatype=XSD.dateTime),
    Literal("2020-01-01T00:00:00Z"),
    NamedNode("urn:noon"),
]


def random_times(seed, *, plain=False):
    """If `plain`, every well-formed time is a full one with a zone."""
    chance, graph = random.Random(seed), NamedNode(f"urn:times:{seed}")
    statements = _statements(chance, seed)
    return [Quad(*each, graph) for each in statements if not (plain and _is_vague(each[2]))]


def _is_vague(term):
    return isinstance(term, Literal) and _VAGUE.fullmatch(term.value)


def _statements(chance, seed):
    def node(name):
        return BlankNode(f"t{seed}{name}") if chance.random() < 0.3 else NamedNode(f"urn:{name}")

    intervals = [node(f"interval{n}") for n in range(chance.randint(1, 3))]
    for n, interval in enumerate(intervals):
        kinds = [TIME.ProperInterval] * 10 + [TIME.Interval] * 10 + [TIME.Instant]
        yield interval, RDF.type, chance.choice(kinds)
        start = chance.randrange(6)
        for end, step in ((TIME.hasBeginning, start), (TIME.hasEnd, start + chance.randint(-1, 8))):
            for copy in range(chance.choice([0] * 3 + [1] * 20 + [2])):
                instant = node(f"instant{n}{end.value[-3:]}{copy}")
                yield interval, end, instant
                for _ in range(chance.choice([0] + [1] * 20 + [2])):
                    yield instant, *_position(chance, step + copy * chance.randrange(2))
    for one, other in pairwise(intervals):
        if chance.random() < 0.5:
            yield one, TIME[chance.choice(_RELATIONS)], other
    if chance.random() < 0.03:
        yield intervals[0], TIME.hasEnd, Literal("tomorrow")
    if chance.random() < 0.5:
        activity, entity = node("activity"), node("entity")
        yield entity, PROV.wasGeneratedBy, activity
        yield entity, PROV.generatedAtTime, _date_time(chance, chance.randrange(1, 6))
        yield activity, PROV.endedAtTime, _date_time(chance, chance.randrange(2, 9))
        for _ in range(chance.choice([1, 1, 1, 2])):
            yield activity, PROV.startedAtTime, _date_time(chance, chance.randrange(2, 4))


def _moment(chance, step):
    """Steps of ten hours, so that a time with no zone is sometimes within 14 hours of another."""
    zone = timezone(timedelta(minutes=chance.choice([0, 0, 330, -480])))
    return (datetime(2020, 1, 31, tzinfo=UTC) + timedelta(hours=10 * step)).astimezone(zone)


def _date_time(chance, step):
    if chance.random() < 0.02:
        return chance.choice(_ILL_TYPED)
    moment = _moment(chance, step)
    moment = moment.replace(tzinfo=None, second=1) if chance.random() < 0.3 else moment
    return Literal(moment.isoformat(), datatype=XSD.dateTime)


def _position(chance, step):
    moment, kind = _moment(chance, step), chance.random()
    if kind < 0.5:
        text = moment.isoformat()[: 19 if chance.random() < 0.02 else None]
        return TIME.inXSDDateTimeStamp, Literal(text, datatype=XSD.dateTimeStamp)
    if kind < 0.8:
        return TIME.inXSDDateTime, _date_time(chance, step)
    name, length = chance.choice([("date", 10), ("date", 10), ("gYearMonth", 7), ("gYear", 4)])
    text = moment.isoformat()[:length] + chance.choice(["", "+02:00"])
    return TIME[f"inXSD{name.replace('date', 'Date')}"], Literal(text, datatype=XSD[name])
