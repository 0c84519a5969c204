"""Track 3.2: provenance lineage integrity."""

import pytest

from semantica_conformance.harness.running import run

LINEAGES = ["provenance-chain", "fever"]
CONCURRENT = ["concurrent-writes"]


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


@pytest.mark.gate("3.2", "monotonicity-violations", datasets=CONCURRENT)
def test_revision_monotonicity_violations(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "lost-writes", datasets=CONCURRENT)
def test_no_version_is_lost(result):
    assert result.outcome == "passed", result


@pytest.mark.gate("3.2", "inverted-windows", datasets=CONCURRENT)
def test_no_version_ends_before_it_begins(result):
    assert result.outcome == "passed", result
