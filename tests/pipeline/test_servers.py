"""Evidence gets one verdict, whichever engine holds it."""

import json

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.harness.judging import gate
from semantica_conformance.subjects.mutants import continuity, lineage, revisions
from tests.pipeline import unruly
from tests.pipeline.support import assert_same_on, small_evidence
from tests.support import ROOT, run_command

pytestmark = pytest.mark.xdist_group("servers")


class FaultyRevisions(
    revisions.ValidTimeGap,
    revisions.ReadsOutsideLock,
    revisions.CachesReads,
    revisions.NeverEnds,
    revisions.KeepsAPlaceholder,
    revisions.ChecksWithInclusiveEnds,
    revisions.ChecksOnlyForOverlaps,
):
    def load_revisions(self, loaded):
        if len(loaded) < 3:
            return super().load_revisions(loaded)
        first, _lost, third, *rest = loaded
        inverted = third._replace(valid_until=first.valid_from, recorded_at=first.valid_from)
        super().load_revisions([first._replace(superseded_at=None), inverted, *rest])


class FaultyLedger(
    lineage.OneHopShort,
    lineage.OwnAncestor,
    lineage.CorruptField,
    lineage.EntityAsActivity,
    lineage.InclusiveEnds,
    lineage.UnhashedQuote,
    lineage.ExportsNoDerivations,
    lineage.CutsQuotes,
    lineage.ListsAStrayEntry,
    lineage.VerifiesEachEntryAlone,
):
    def checksum_recipe(self):
        return lineage.Recipe(("id", "quote", "recorded_at"), "\n\u00e9\u4e16")


class FaultyExport(lineage.ExportsOnlyDerivations, lineage.ExportsGrandparents):
    pass


class FaultyPipeline(
    continuity.BorrowedSource,
    continuity.StrayNode,
    continuity.UnloggedEmbedding,
    continuity.IngestsTwice,
    continuity.LogsAhead,
):
    pass


@pytest.mark.parametrize(
    ("track", "subject"),
    [
        ("3.3", "reference"),
        ("2.2", FaultyRevisions),
        ("3.2", FaultyLedger),
        ("3.2", FaultyExport),
        ("3.3", FaultyPipeline),
    ],
)
def test_a_server_gives_the_same_scorecard(server, tmp_path, track, subject):
    evidence = small_evidence(track, subject, sample=20)
    assert bool(gate(evidence.source)) == (subject == "reference")
    assert_same_on(server, evidence, tmp_path)


def test_the_command_judges_plain_turtle_in_a_graph_of_an_endpoint(server):
    server.load(ROOT / "fixtures/evidence/3.3.ttl", graph="urn:example:evidence")
    server.load("<urn:a> <urn:b> <urn:c> .", graph="urn:example:other")
    done = run_command("gate", "--endpoint", server.url, "--format", "json")
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["gates"]) == 7
    assert gate(endpoint=server.url, graphs=["urn:example:evidence"])
    with pytest.raises(ConformanceError, match="holds no run"):
        gate(endpoint=server.url, graphs=["urn:example:other"])


def test_writes_that_cannot_be_told_apart_are_undecided(server):
    text = (ROOT / "fixtures/evidence/2.2.trig").read_text()
    server.load(text.replace('sc:written "12" .', 'sc:written "10" .'))
    gates = gate(endpoint=server.url).gates
    faults = {each.gate: each.outcome for each in gates if each.outcome in ("failed", "cantTell")}
    assert faults == {"lost-writes": "cantTell", "invented-revisions": "failed"}  # nobody wrote 12


def test_a_statement_deleted_on_the_server_is_noticed(server):
    server.load(ROOT / "fixtures/evidence/3.3.ttl", graph="urn:example:evidence")
    server.update(
        "DELETE WHERE { GRAPH <urn:example:evidence> { <https://example.org/acme> ?p ?o } }"
    )
    assert gate(endpoint=server.url).outcome == "cantTell"


def test_a_server_agrees_on_a_declined_run(server, tmp_path):
    assert_same_on(server, small_evidence("3.2", unruly.DeclinesToExport, 3), tmp_path)
