"""Track 2.2: bitemporal revision integrity."""

import pytest

HISTORIES = ["bitemporal-stress/history", "varied-histories/history", "wikidata-revisions/history"]
CONCURRENT = ["concurrent-writes/concurrent"]
READS = ["reads-between-writes/reads"]
STORED = HISTORIES + CONCURRENT + READS
FAULTS = ["injected-faults"]


@pytest.mark.gate("2.2", "gap-count", datasets=STORED)
def test_gap_count_zero(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "overlap-count", datasets=HISTORIES + READS)
def test_overlap_count_zero(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "revision-monotonicity", datasets=HISTORIES)
def test_revision_monotonicity(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "concurrent-overlap-count", datasets=CONCURRENT)
def test_concurrent_write_no_overlap(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "lost-writes", datasets=HISTORIES + CONCURRENT)
def test_no_write_is_lost(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "inverted-windows", datasets=STORED)
def test_no_window_ends_before_it_begins(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "invented-revisions", datasets=STORED)
def test_no_revision_is_invented(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "wrong-ends", datasets=STORED)
def test_the_last_revision_ends_as_written(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "misdated-revisions", datasets=STORED)
def test_no_revision_is_misdated(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "stale-reads", datasets=READS)
def test_a_read_sees_the_writes_before_it(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "missed-faults", datasets=FAULTS)
def test_the_own_check_finds_injected_faults(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("2.2", "false-alarms", datasets=FAULTS)
def test_the_own_check_is_silent_on_clean_data(result):
    assert result.outcome == "passed", result
