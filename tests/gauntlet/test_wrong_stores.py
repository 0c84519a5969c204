"""Plausible wrong stores are caught, and each failure is shrunk to one that a fresh store shows."""

import pytest

from semantica_conformance.tracks.gauntlet.levels import SCENARIOS
from tests.gauntlet.support import faults_of, scorecard
from tests.gauntlet.wrong_stores import FAULTS, Rows, faulty
from tests.support import SHARED, needs_shared


def test_the_store_that_they_are_made_from_holds_both_levels():
    assert [name for name in SCENARIOS if faults_of(Rows, name)] == []


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_caught_and_named(name):
    _, scenario, anomaly = FAULTS[name]
    assert anomaly in [fault.anomaly for fault in faults_of(faulty(name), scenario)]


def test_a_limit_on_size_is_shrunk_to_one_write_past_it():
    [fault] = faults_of(faulty("keeps 8 rows"), "long-history")
    assert fault.step == 9


@needs_shared
@pytest.mark.parametrize(
    ("name", "only", "status"),
    [
        ("Store", (), 0),
        ("NoHistory", (), 3),
        # One failed scenario is enough, and quicker.
        ("DropsRepeats", ["recurring-values"], 1),
        ("DropsOffsets", ["time-zones"], 1),
        ("KeepsEightWrites", ["long-history"], 1),
        ("RecallsExpired", ["recall-among-keys"], 1),
    ],
)
def test_only_the_sound_store_of_the_shared_set_exits_0(monkeypatch, name, only, status):
    monkeypatch.syspath_prepend(SHARED / "tools")
    assert scorecard(f"wrong_systems:{name}", *only).exit_status == status
