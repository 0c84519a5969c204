from dataclasses import replace
from functools import cache

import pytest

from semantica_conformance.subjects.mutants.explainability import ExplainsNothing
from tests.explainability.support import careless, evidence_of, generated_trials
from tests.patterns.support import assert_same_on_server

pytestmark = pytest.mark.xdist_group("servers")


@cache
def careless_evidence():
    return evidence_of(careless()[0], *generated_trials().values())


@cache
def empty_evidence():
    return evidence_of(
        ExplainsNothing, *(replace(each, dataset="test") for each in generated_trials(5).values())
    )


@pytest.mark.parametrize("evidence", [careless_evidence, empty_evidence])
def test_every_metric_has_the_same_value_on_a_server(server, evidence, tmp_path):
    assert_same_on_server(evidence(), server, tmp_path)
