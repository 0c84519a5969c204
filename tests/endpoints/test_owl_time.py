"""Each server's positions and durations get the findings that they get in a file."""

import re
from itertools import chain

import pytest

from tests.endpoints.comparing import checked, quads
from tests.endpoints.test_agreement import SEEDS, assert_agrees
from tests.time.networks import Network
from tests.time.test_descriptions import CASES, FEBRUARY, lasting

pytestmark = pytest.mark.xdist_group("servers")


def graphs(server, texts):
    if server.name == "virtuoso":  # it does not keep them: see the last test
        texts = [re.sub(r":\w+ time:hasXSDDuration \S+ \.", "", text) for text in texts]
    return quads("".join(f":g{n} {{ {text} }}\n" for n, text in enumerate(texts)))


def test_random_networks_get_the_same_rules(server):
    found = assert_agrees(
        server, graphs(server, (Network(seed).text for seed in range(15 * SEEDS)))
    )
    assert found >= {"allen-relation", "duration-mismatch"}


def test_descriptions_and_durations_get_the_same_rules(server):
    found = assert_agrees(server, graphs(server, chain(*CASES.values())))
    assert found == CASES.keys() - {"valid"}


@pytest.mark.parametrize("text", ["P28D", "P1M2D", "P0M2D"])
def test_a_wrong_duration_is_not_valid_where_the_store_has_changed_it(server, text):
    server.load(quads(f":g {{ {FEBRUARY} {lasting(text)} }}"))
    verdict = checked(server.url).verdict
    assert verdict == ("inconclusive" if server.name == "virtuoso" else "invalid")
