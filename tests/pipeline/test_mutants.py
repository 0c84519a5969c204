"""Every gate can fail, and says where."""

from datetime import datetime, timedelta

import pytest
from pyoxigraph import Triple

from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.rdf.vocabulary import PROV, RDFS
from semantica_conformance.subjects.mutants import continuity, lineage, revisions
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.lineage_3_2.entailment import entailment_trial
from semantica_conformance.tracks.model import Settings
from tests.pipeline.support import failed_gates, small_evidence
from tests.suite.removal import without_axiom

MUTANTS = {
    track: [each for each in vars(module).values() if isinstance(getattr(each, "fails", 0), tuple)]
    for track, module in {"2.2": revisions, "3.2": lineage, "3.3": continuity}.items()
}


@pytest.mark.parametrize(
    ("track", "mutant"), [(track, each) for track in MUTANTS for each in MUTANTS[track]]
)
def test_a_mutant_fails_just_its_gates_and_each_has_a_witness(track, mutant):
    scorecard = gate(small_evidence(track, mutant, sample=50).source)
    assert failed_gates(scorecard) == set(mutant.fails)
    failures = [each for each in scorecard.gates if each.outcome == "failed"]
    assert all(each.witness and each.value is not None for each in failures)


@pytest.mark.parametrize("track", MUTANTS)
def test_every_gate_of_a_subject_has_a_mutant(track):
    gates = {each.name for kind in load_track(track).kinds for each in kind.metrics if each.gated}
    assert {name for each in MUTANTS[track] for name in each.fails} == gates - {"prov-entailment"}


def test_one_millisecond_is_found_among_fifty_thousand_revisions(tmp_path):
    track = load_track("2.2")
    stress = next(iter(track.trials(Settings(tmp_path))))
    scorecard = gate(record(track, [stress], revisions.ValidTimeGap).source)
    gaps = scorecard.find("gap-count", "bitemporal-stress")
    assert (stress.size, gaps.value, gaps.n, gaps.outcome) == (50_000, 1, 98_000, "failed")
    assert scorecard.find("revision-monotonicity").outcome == "failed"
    (timeline,) = gaps.exhibits
    start, end = map(datetime.fromisoformat, (timeline.fault.start, timeline.fault.end))
    assert (timeline.entity, timeline.axis, timeline.fault.label) == ("e500", "valid", "gap")
    assert end - start == timedelta(milliseconds=1)


@pytest.mark.parametrize(
    ("mutant", "hop"),
    [
        (continuity.UnlinkedEmbedding, "ingest -> embedding"),
        (continuity.UnlinkedNode, "embedding -> graph"),
        (continuity.DroppedNode, "audit log -> graph"),
    ],
)
def test_the_witness_names_the_hop_that_breaks(mutant, hop):
    scorecard = gate(small_evidence("3.3", mutant, sample=50).source)
    broken = scorecard.find("chain-continuity", "e2e-provenance")
    assert {witness.partition(":")[0] for witness in broken.witness} == {hop}


def test_a_reasoner_that_lacks_one_axiom_fails_the_entailment_gate():
    with without_axiom(Triple(PROV.used, RDFS.domain, PROV.Activity)):
        evidence = record(load_track("3.2"), [entailment_trial()], isolated=False)
    result = gate(evidence.source).find("prov-entailment")
    assert result.outcome == "failed"
    assert any("used" in each and "the answer was not entailed" in each for each in result.witness)


def test_the_tamper_report_names_the_field_that_no_checksum_covers():
    scorecard = gate(small_evidence("3.2", lineage.UnhashedQuote, sample=50).source)
    (report,) = scorecard.measurements
    assert report.witness == ("missed: changing quote of the middle entry",)
    assert report.value == pytest.approx(11 / 12)
