"""Each server's positions and durations get the findings that they get in a file."""

import pytest

from tests.endpoints.comparing import quads
from tests.endpoints.test_agreement import SEEDS, assert_agrees
from tests.time.networks import Network
from tests.time.test_descriptions import CASES

pytestmark = pytest.mark.xdist_group("servers")


def graphs(texts):
    return quads("".join(f":g{n} {{ {text} }}\n" for n, text in enumerate(texts)))


def test_random_networks_get_the_same_rules(server):
    found = assert_agrees(server, graphs(Network(seed).text for seed in range(10 * SEEDS)))
    assert found >= {"allen-relation", "duration-mismatch"}


def test_descriptions_and_durations_get_the_same_rules(server):
    found = assert_agrees(server, graphs(text for texts in CASES.values() for text in texts))
    assert found == CASES.keys() - {"valid"}
