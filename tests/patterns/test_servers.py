from functools import cache

import pytest

from semantica_conformance.harness.judging import gate
from tests.patterns.support import (
    Sloppy,
    assert_same_on_server,
    evidence_of,
    generated_trials,
    trial_of,
    write_scans,
)
from tests.patterns.test_metrics import known_events
from tests.support import ROOT

pytestmark = pytest.mark.xdist_group("servers")


@cache
def sloppy_evidence():
    trials = generated_trials()
    scans = [((scan * 7 % 20 + 1) / 16, 1_000_000, 12 + scan % 8, scan % 9) for scan in range(20)]
    latency = trial_of("latency", write_scans, scans)
    return evidence_of(
        Sloppy, trials["patterns"], trials["anomalies"], trials["plain-patterns"], latency
    )


@cache
def empty_evidence():
    trials = generated_trials()
    nothing = "semantica_conformance.subjects.mutants.patterns:DetectsNothing"
    latency = trial_of("latency", write_scans, [(0.001, 1_000_000, 0, 0)])
    return evidence_of(nothing, trials["patterns"], trials["anomalies"], latency)


@cache
def known_event_evidence():
    return evidence_of(*known_events())


@pytest.mark.parametrize("evidence", [sloppy_evidence, empty_evidence, known_event_evidence])
def test_every_metric_has_the_same_value_on_a_server(server, evidence, tmp_path):
    assert_same_on_server(evidence(), server, tmp_path)


@pytest.mark.parametrize("track", ["2.3", "3.1"])
def test_the_examples_with_their_blank_nodes_pass_alike_on_a_server(server, track):
    example = ROOT / f"fixtures/evidence/{track}.trig"
    server.load(example)
    here, there = gate(example), gate(endpoint=server.url)
    assert there.outcome == "passed"
    assert [each.value for each in there.gates] == pytest.approx(
        [each.value for each in here.gates]
    )
