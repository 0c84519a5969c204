"""A store that compares times wrongly is found out, and its times are compared in the client."""

import re

import pytest
from pyoxigraph import Literal, NamedNode

from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.rdf.vocabulary import XSD
from tests.endpoints.comparing import checked, quads, rules
from tests.endpoints.mock import Answering, mock_endpoint

CAST = NamedNode("urn:x:cast")
FLAWS = {
    "offset": lambda time: re.sub(r"[+-]..:..$", "Z", time),
    "microsecond": lambda time: re.sub(r"([.]...)\d+", r"\1", time),
    "mixed": lambda time: re.sub(r"(T[\d:.]+)$", r"\1Z", time),
}


class Misjudging(Answering):
    """Reads each time that it is to compare through a flaw."""

    def __init__(self, flaw):
        super().__init__()
        self._cast = {CAST: lambda text: Literal(flaw(text.value), datatype=XSD.dateTime)}

    def solutions(self, query):
        query = query.replace(f"{XSD.dateTime}(", f"{CAST}(")
        return self.store.query(query, custom_functions=self._cast)


@pytest.mark.parametrize(
    ("flaw", "beginning", "end", "broken"),
    [
        ("offset", "08:00:00Z", "12:00:00+05:00", {"interval-inverted"}),
        ("offset", "12:00:00+05:00", "08:00:00Z", set()),
        ("microsecond", "08:00:00.000002Z", "08:00:00.000001Z", {"interval-inverted"}),
        ("mixed", "09:00:00", "08:00:00Z", set()),
    ],
)
def test_times_that_the_store_would_misjudge_are_judged_rightly(flaw, beginning, end, broken):
    store = Misjudging(FLAWS[flaw])
    stamp = '[ time:inXSDDateTime "2020-01-01T{}"^^xsd:dateTime ]'.format
    store.store.extend(quads(f":i time:hasBeginning {stamp(beginning)}; time:hasEnd {stamp(end)}."))
    with mock_endpoint(store) as server:
        assert flaw in EndpointSource(server.url).dialect.misjudged_times
        result = checked(server.url)
    assert (rules(result), result.verdict) == (broken, "invalid" if broken else "valid")


def test_a_store_that_compares_rightly_is_trusted():
    with mock_endpoint(Answering()) as server:
        assert EndpointSource(server.url).dialect.misjudged_times == frozenset()
