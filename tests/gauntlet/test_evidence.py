"""`gate` judges the gauntlet's evidence again, on any engine, and trusts none that is damaged."""

from dataclasses import replace
from functools import cache

import pytest

from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.subjects.mutants import gauntlet as mutants
from semantica_conformance.tracks.gauntlet import TRACK
from semantica_conformance.tracks.gauntlet.datasets import read_dataset
from semantica_conformance.tracks.gauntlet.trials import dataset_trial
from semantica_conformance.validation import validate
from tests.gauntlet import stores
from tests.gauntlet.support import EXAMPLE, edited, recorded, scorecard
from tests.support import SHARED, needs_shared

FAULTY = stores.Faulty, "recall", "delete-portion", "random"
VARIED = "exact-values", "far-dates/13", "time-zones/5", "recall-among-keys/7"
TIMED = "kill-in-write/1", *(f"racing-clients/{number}" for number in range(1, 7))


@cache
def dataset_evidence():
    trials = [dataset_trial(read_dataset(EXAMPLE))]
    return record(TRACK, trials, mutants.NoRemainder, isolated=False)


def test_saved_evidence_gets_the_same_scorecard_and_is_valid_prov_and_owl_time(tmp_path):
    path = tmp_path / "gauntlet.trig"
    recorded(*FAULTY).write(path)
    # A file that holds only a part of the gauntlet gets a remark as well.
    assert [g for g in gate(path).gates if g.gate != "evidence"] == list(scorecard(*FAULTY).gates)
    [result] = validate(path).results
    assert (result.verdict, result.findings) == ("valid", ())


def test_the_verdict_comes_from_the_answers_in_the_graph():
    change = 'DELETE { ?p sc:answer ?a } INSERT { ?p sc:answer "B" } WHERE { ?p sc:answer ?a }'
    result = gate(edited(recorded("reference", "live-recall/1"), change)).find("live-recall")
    assert (result.outcome, result.value) == ("failed", 1)
    assert result.exhibits[0].anomaly == "altered-value"


def test_a_shrunk_history_explains_a_count_and_is_not_part_of_it():
    evidence = recorded(mutants.SupersededRecall, "live-recall/1")
    change = (
        "DELETE { ?part ?p ?o } "
        'WHERE { ?h sc:scenario "live-recall, shrunk" . ?part sc:history? ?h ; ?p ?o }'
    )
    whole, bare = (gate(e).find("live-recall") for e in (evidence.source, edited(evidence, change)))
    assert (whole.value, whole.n) == (1, 1)
    assert replace(bare, witness=whole.witness, repeat=whole.repeat) == whole


@pytest.mark.parametrize("name", ["remaindr", "restart", "remainder, shrunk"])
def test_wrong_answers_cannot_be_filed_out_of_sight(name):
    change = (
        f'DELETE {{ ?h sc:scenario "remainder" }} INSERT {{ ?h sc:scenario "{name}" }} '
        'WHERE { ?h sc:scenario "remainder" ; rdfs:label ?label '
        'FILTER(?label != "a change from some day on") }'
    )
    card = gate(edited(recorded(mutants.NoRemainder, "periods"), change))
    assert card.find("remainder").outcome == "cantTell"


def replaced(pattern, value):
    return f"DELETE {{ {pattern} ?o }} INSERT {{ {pattern} {value} }} WHERE {{ {pattern} ?o }}"


@pytest.mark.parametrize(
    "damage",
    [
        *(
            f"DELETE {{ ?s {name} ?o }} WHERE {{ ?s {name} ?o }}"
            for name in (
                "sc:history",
                "sc:step",
                "sc:scenario",
                "sc:validAt",
                "sc:method",
                "sc:validTime",
                "sc:transactionTime",
                "prov:value",
                "prov:wasGeneratedBy",
                "time:hasBeginning",
                "time:inXSDDateTimeStamp",
            )
        ),
        "DELETE { ?s a sc:Probe } WHERE { ?s a sc:Probe }",
        "DELETE { ?s ?p ?o } WHERE { ?s a sc:Probe ; ?p ?o }",
        "DELETE { ?s ?p ?o } WHERE { ?s sc:step 0 ; ?p ?o }",
        replaced("?s sc:step", 0),
        replaced("?s sc:tickMicroseconds", 10**30),
        replaced("?s sc:validAt", '"0000-01-01T00:00:00Z"^^xsd:dateTime'),
        replaced("?s sc:method", '"guess"'),
        replaced("?s sc:validAt", '"2025-01-01T00:00:00"^^xsd:dateTime'),
        replaced("?s time:inXSDDateTimeStamp", '"2025-13-45T00:00:00Z"^^xsd:dateTimeStamp'),
    ],
)
def test_damaged_evidence_is_not_judged(damage):
    card = gate(edited(recorded("reference", "recall"), damage))
    assert card.find("live-recall").outcome == "cantTell"


@pytest.mark.parametrize(
    "change",
    [
        "DELETE { ?part ?p ?o } WHERE { ?h sc:number 2 . ?part sc:history? ?h ; ?p ?o }",
        "DELETE { ?s ?p ?o } WHERE { ?s sc:history/sc:number 3 ; sc:step 4 ; ?p ?o }",
        'DELETE { ?s sc:word ?w ; sc:answer ?a } INSERT { ?s sc:word "absent" } '
        "WHERE { ?s sc:word ?w ; sc:answer ?a }",
    ],
)
def test_evidence_that_drops_or_changes_a_question_is_not_judged(change):
    card = gate(edited(recorded("reference", "recall"), change))
    assert "workload" in card.find("live-recall").witness[0]
    assert card.find("live-recall").outcome == "cantTell"


@pytest.mark.parametrize("store", [stores.WallClock, stores.Int32])
def test_saved_evidence_matches_the_workload_that_is_built_again(tmp_path, store):
    only = "benchmark", "far-dates", "recall-among-keys/11", "random"
    recorded(store, *only).write(tmp_path / "gauntlet.trig")
    gates = [each for each in gate(tmp_path / "gauntlet.trig").gates if each.gate != "evidence"]
    assert {each.outcome for each in gates} == {"passed"}


@needs_shared
def test_evidence_of_format_1_is_judged_on_the_scenarios_that_it_has():
    card = gate(SHARED / "released/466561d/evidence/gauntlet.trig.gz")
    assert card.exit_status == 0
    assert card.find("level", "sql-2011").detail.startswith("holds, without recurring-values")


@pytest.mark.xdist_group("servers")
@pytest.mark.parametrize(
    "evidence",
    [
        pytest.param(lambda: recorded(*FAULTY), id="faulty"),
        pytest.param(lambda: recorded(mutants.DeletesEveryKey, "keys"), id="keys"),
        pytest.param(lambda: recorded(mutants.TrimsValues, *VARIED), id="varied"),
        pytest.param(lambda: recorded(mutants.TornSplit, *TIMED), id="timed"),
        pytest.param(dataset_evidence, id="dataset"),
    ],
)
def test_a_server_gives_the_same_scorecard(server, tmp_path, evidence):
    path = tmp_path / "evidence.trig"
    evidence().write(path)
    server.load(path)
    assert gate(endpoint=server.url).gates == gate(path).gates
