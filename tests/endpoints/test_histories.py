"""Each server gives a history the verdict that it gets from a file."""

import pytest

from tests.endpoints.comparing import checked, quads
from tests.history import cases
from tests.history.support import outcome, spelt

pytestmark = pytest.mark.xdist_group("servers")

CASES = cases.TIMES | cases.VERSIONS | cases.GRAPHS
CHOSEN = (
    *("one instant in two zones", "a microsecond", "a date and a zoned time", "a year and a month"),
    *("an instant with a date and a stamp", "blank nodes", "a key", "two intervals"),
    *("a gap that another graph fills", "graphs as beliefs", "dated graphs that overlap"),
)


@pytest.mark.parametrize("name", CHOSEN)
def test_a_history(server, name):
    text, expected = CASES[name]
    server.load(quads(spelt(text)))
    result = checked(server.url, profiles=["history"])
    assert outcome(result) == expected, result.reason
