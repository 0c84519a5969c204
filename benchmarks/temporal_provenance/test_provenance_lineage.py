"""Track 3.2: provenance lineage integrity."""

import pytest

from semantica_conformance.harness.running import run

LINEAGES = ["provenance-chain", "varied-lineage", "fever"]
CONCURRENT = ["concurrent-writes/concurrent"]
READS = ["reads-between-writes/reads"]
CONTENT = ["varied-lineage"]
TAMPERED = ["tampered-entries"]


@pytest.mark.gate("3.2", "lineage-completeness", datasets=LINEAGES)
def test_lineage_completeness_4hop(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "false-ancestors", datasets=LINEAGES)
def test_no_false_ancestors(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "checksum-integrity", datasets=LINEAGES)
def test_checksum_integrity(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "prov-violations", datasets=LINEAGES)
def test_prov_o_sparql_violations(result):
    assert result.outcome == "passed", result


def test_prov_o_entailment_cases(tmp_path):
    """Of this toolkit's reasoning, so it is the same for every subject."""
    result = run("3.2", sample=1, data_dir=tmp_path).find("prov-entailment")
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "export-coverage", datasets=LINEAGES)
def test_export_states_every_derivation(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "monotonicity-violations", datasets=CONCURRENT + READS)
def test_revision_monotonicity_violations(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "lost-writes", datasets=CONCURRENT)
def test_no_version_is_lost(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "inverted-windows", datasets=CONCURRENT + READS)
def test_no_version_ends_before_it_begins(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "altered-content", datasets=CONTENT)
def test_stored_content_is_written_content(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "unhashed-content", datasets=CONTENT)
def test_the_checksum_covers_the_content(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "invented-entries", datasets=LINEAGES)
def test_no_entry_is_invented(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "invented-derivations", datasets=LINEAGES)
def test_export_invents_no_derivation(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "unexported-records", datasets=LINEAGES)
def test_export_has_every_record(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "invented-revisions", datasets=CONCURRENT + READS)
def test_no_revision_is_invented(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "wrong-ends", datasets=CONCURRENT + READS)
def test_the_last_revision_ends_as_written(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "misdated-revisions", datasets=CONCURRENT + READS)
def test_no_revision_is_misdated(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "stale-reads", datasets=READS)
def test_a_read_sees_the_writes_before_it(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "missed-faults", datasets=TAMPERED)
def test_the_own_check_finds_injected_faults(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "false-alarms", datasets=TAMPERED)
def test_the_own_check_is_silent_on_clean_data(result):
    assert result.outcome == "passed", result
