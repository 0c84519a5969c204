"""Evidence that names one of our workloads is held to it, and any other is marked."""

import json
import re
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from pyoxigraph import Literal, Quad, RdfFormat, Store

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.evidence.comparing import differences
from semantica_conformance.evidence.recorder import PREAMBLE, interval
from semantica_conformance.evidence.runs import count_statements, find_runs
from semantica_conformance.harness.gauntlet import gauntlet
from semantica_conformance.harness.judging import gate
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.reports import FORMATS, render
from semantica_conformance.tracks import numbered_tracks
from tests.pipeline.support import small_evidence
from tests.support import ROOT

OWN = "own workload"
MAY = interval(datetime(2024, 5, 1, tzinfo=UTC), None)
GIVEN = [
    f':fact.a a sc:Fact ; rdfs:label "a" ; sc:validTime {MAY} .',
    ":question.1 a sc:Question ; sc:answer :fact.a .",
    ":question.1 sc:controlHit [ sc:rank 1 ; sc:fact :fact.a ] .",
    ":record.b sc:goldAncestor :record.a .",
    "[] a sc:Scan ; sc:seconds 1.50 ; sc:counted true .",
]
RETURNED = ":question.1 sc:hit [ sc:rank 1 ; sc:fact :fact.a ] . :other rdfs:label 'x' ."


def source_of(turtle):
    store = Store()
    store.load(PREAMBLE + turtle, RdfFormat.TURTLE)
    return EmbeddedSource(store)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("", "", None),
        ("2024-05-01T00:00:00Z", "2024-05-01T05:30:00.000+05:30", None),
        ("2024-05-01T00:00:00Z", "2024-05-01T00:00:00.000001Z", "fact a differs"),
        ("time:hasBeginning", "time:hasEnd [] ; time:hasBeginning", "in its sc:validTime"),
        ("sc:answer :fact.a", "sc:answer :fact.a, :fact.b", "in its sc:answer"),
        ("; sc:answer :fact.a", "", "in its sc:answer"),
        ("sc:rank 1", "sc:rank 2", "in its sc:controlHit"),
        (GIVEN[0], "", "the workload's fact a is missing"),
        (":other", "[] a sc:Question . :other", "1 more of sc:Question"),
        (":other", ":other sc:goldAncestor :record.a ;", "1 more of sc:goldAncestor"),
        (":other", ":fact.a a sc:DoubtfulDocument . :other", "in its sc:DoubtfulDocument"),
        (":other", ":fact.a sc:deletes true . :other", "in its sc:deletes"),
        (":other", ":fact.a a prov:Entity . :other", None),
        ("1.50", "1.51", "a blank node of the workload"),
    ],
)
def test_nothing_more_and_nothing_less(old, new, complaint):
    source = source_of("\n".join([*GIVEN, RETURNED]).replace(old, new, 1))
    found = differences(source.select, GIVEN, whole=True)
    assert complaint in " ".join(found) if complaint else not found


def tampered(track, *updates):
    """A copy with the updates made, and its counts corrected as a careful forger would."""
    source = EmbeddedSource()
    source.add(small_evidence(track, sample=20).source.quads())
    for update in updates:
        source.store.update(f"PREFIX sc: <{SC.iri}> {update}")
    runs = find_runs(source)
    for run in runs:
        counts = {SC.statementCount: count_statements(source, run.graph), SC.batchSize: len(runs)}
        for term, count in counts.items():
            for quad in list(source.store.quads_for_pattern(run.graph, term, None)):
                source.store.remove(quad)
            source.store.add(Quad(run.graph, term, Literal(count), run.graph))
    return source


def restated(term, value, run="a sc:Run"):
    return f"""DELETE {{ GRAPH ?g {{ ?g sc:{term} ?old }} }}
        INSERT {{ GRAPH ?g {{ ?g sc:{term} {value} }} }}
        WHERE {{ GRAPH ?g {{ ?g sc:{term} ?old ; {run} }} }}"""


def without_one(pattern):
    return f"""DELETE {{ GRAPH ?g {{ ?s ?p ?o }} }} WHERE {{
        {{ SELECT ?g ?s {{ GRAPH ?g {{ ?s {pattern} }} }} ORDER BY ?s LIMIT 1 }}
        GRAPH ?g {{ ?s ?p ?o }} }}"""


DROP_A_QUESTION = without_one("a sc:Question")


@pytest.mark.parametrize(
    ("track", "part"),
    list(
        zip(
            numbered_tracks(),
            [
                "a sc:Question",
                "sc:written []",
                "a sc:PlantedPattern",
                "sc:goldFactor []",
                "sc:goldAncestor []",
                "a sc:Document",
            ],
            strict=True,
        )
    ),
)
def test_every_track_is_held_to_its_workload(track, part):
    whole = gate(tampered(track))
    assert whole == gate(small_evidence(track, sample=20).source)
    assert {each.workload.origin for each in whole.gates} == {"toolkit"}
    cut = gate(tampered(track, without_one(part)))
    assert any("workload" in line for each in cut.gates for line in each.witness)
    assert "cantTell" in {each.outcome for each in cut.gates}


def added(dataset, pattern, statement):
    return f"""INSERT {{ GRAPH ?g {{ ?s {statement} }} }}
        WHERE {{ GRAPH ?g {{ ?g sc:dataset "{dataset}" . ?s {pattern} }} }}"""


def removed(statement, name):
    return f"""DELETE {{ GRAPH ?g {{ ?s {statement} }} }}
        WHERE {{ GRAPH ?g {{ ?s {statement} FILTER(CONTAINS(STR(?s), "{name}")) }} }}"""


DECLINED_BY_ANOTHER_API = (
    """DELETE { GRAPH ?g { ?s ?p ?o } }
       WHERE { GRAPH ?g { ?g sc:dataset "varied-documents" . ?s ?p ?o FILTER(?s != ?g) } }""",
    restated("status", '"inapplicable"', 'sc:dataset "varied-documents"'),
    """INSERT { GRAPH ?g { ?g sc:api ?status } } WHERE { GRAPH ?g { ?g sc:status ?status } }""",
)


@pytest.mark.parametrize(
    ("track", "updates", "complaint"),
    [
        (
            "3.3",
            [added("e2e-provenance", "a sc:Document", "a sc:DoubtfulDocument")],
            "in its sc:DoubtfulDocument",
        ),
        ("3.3", DECLINED_BY_ANOTHER_API, "declined another, varied-documents"),
        (
            "2.2",
            [added("concurrent-writes", "sc:notAfter ?at", "sc:recordedAt ?at")],
            "in its sc:recordedAt",
        ),
        ("2.2", [removed("sc:shows ?o", "withdrawn")], "3 could not be decided"),
        ("3.2", [removed("sc:exportedAs ?o", "alone")], "alone"),
        ("3.2", [removed("?p ?o", "case.changing%20quote")], "changing quote of the first entry"),
    ],
)
def test_a_question_cannot_be_excused_or_left_unmeasured(track, updates, complaint):
    scorecard = gate(tampered(track, *updates))
    assert scorecard.exit_status == 3
    assert any(complaint in f"{each.detail} {each.witness}" for each in scorecard.gates)


@pytest.mark.parametrize(
    "cover",
    [
        restated("sampleSize", 19),
        restated("sampleLimit", 19),
        restated("seed", 1),
        restated("digest", '"sha256:0"'),
        restated("synthetic", "false"),
        "DELETE WHERE { GRAPH ?g { ?g sc:seed ?seed ; sc:digest ?digest } }",
        'INSERT { GRAPH ?g { ?g sc:only "synthetic-facts" } } WHERE { GRAPH ?g { ?g a sc:Run } }',
    ],
)
def test_no_change_to_the_header_covers_a_dropped_question(cover):
    assert gate(tampered("2.1", DROP_A_QUESTION, cover)).exit_status == 3


@pytest.mark.parametrize(
    ("track", "runs", "complaint"),
    [
        ("2.1", "a sc:Run", "states format 1"),
        ("3.3", "a sc:Run", "states format 1"),
        ("2.1", 'sc:kind "ranking"', "has been left out"),
    ],
)
def test_stating_format_1_covers_nothing(track, runs, complaint):
    scorecard = gate(tampered(track, restated("formatVersion", 1, runs)))
    assert scorecard.exit_status == 3
    assert any(complaint in (each.detail or "") for each in scorecard.gates)


def test_evidence_that_disowns_our_workload_is_marked_in_every_report():
    scorecard = gate(tampered("2.1", DROP_A_QUESTION, restated("dataset", '"mine"')))
    assert {each.workload.origin for each in scorecard.gates} == {"producer"}
    for report_format in FORMATS:
        mark = '"producer"' if report_format in ("json", "turtle") else OWN
        assert mark in render(scorecard, report_format)


def test_one_run_cannot_be_swapped_for_the_producers_own():
    rename = restated("dataset", '"mine"', 'sc:kind "ranking"')
    details = [each.detail for each in gate(tampered("2.1", rename)).gates]
    assert "the 'ranking' run on synthetic-facts has been left out" in details


def test_our_workload_is_reported_with_its_seed_digest_and_size():
    scorecard = gate(tampered("3.3"))
    run = small_evidence("3.3", sample=20).runs[0]
    stated = {"origin": "toolkit", "seed": 0, "digest": run.digest, "sample_size": run.size}
    assert json.loads(render(scorecard, "json"))["gates"][0]["workload"].items() >= stated.items()
    assert not any(OWN in render(scorecard, each) for each in FORMATS)


def test_own_evidence_is_marked_with_its_n():
    scorecard = gate(ROOT / "fixtures" / "evidence" / "3.3.ttl")
    suite = ElementTree.fromstring(render(scorecard, "junit"))
    assert scorecard and re.search(rf"n = 1\).*{OWN}", ElementTree.tostring(suite, "unicode"))


def test_new_evidence_without_a_guards_data_does_not_pass():
    old = (ROOT / "fixtures" / "evidence" / "2.2.trig").read_text()
    source = EmbeddedSource()
    source.store.load(old.replace("formatVersion 1", "formatVersion 2"), RdfFormat.TRIG)
    assert gate(source).exit_status == 3


def test_the_gauntlet_is_held_to_its_histories(tmp_path):
    path = tmp_path / "evidence.trig"
    assert gauntlet(level="benchmark", evidence=path) == gate(path)
    honest = path.read_text()
    path.write_text(honest.replace("sc:formatVersion 2", "sc:formatVersion 1"))
    assert gate(path).exit_status == 3
    path.write_text(honest.replace('prov:value "', 'prov:value "other ', 1))
    assert any("differs from the workload" in " ".join(each.witness) for each in gate(path).gates)
