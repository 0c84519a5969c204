"""Track 3.3: cross-module provenance continuity."""

import pytest

DATASETS = ["e2e-provenance", "varied-documents", "failing-documents"]


@pytest.mark.gate("3.3", "chain-continuity", datasets=DATASETS)
def test_chain_continuity(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.3", "orphan-rate", datasets=DATASETS)
def test_orphan_rate(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.3", "audit-log-completeness", datasets=DATASETS)
def test_audit_log_completeness(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.3", "false-sources", datasets=DATASETS)
def test_no_false_sources(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.3", "false-links", datasets=DATASETS)
def test_no_false_links(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.3", "invented-entries", datasets=DATASETS)
def test_no_log_entry_is_invented(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.3", "false-completions", datasets=DATASETS)
def test_no_failure_is_logged_as_complete(result):
    assert result.outcome == "passed", result
