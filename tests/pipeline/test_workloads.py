"""The fixtures, and the workloads made from public data."""

import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from semantica_conformance import datasets
from semantica_conformance.evidence.runs import FORMAT_VERSION
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.tracks import load_track, numbered_tracks
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.lineage_3_2 import workloads
from semantica_conformance.tracks.model import Settings
from tests.pipeline.support import small_trials
from tests.support import ROOT


def fixture(name):
    return json.loads((ROOT / "fixtures" / name).read_bytes())


def write_lines(path, rows):
    path.parent.mkdir()
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_the_script_reproduces_the_fixtures_byte_for_byte(tmp_path):
    script = ROOT / "scripts" / "generate_temporal_provenance_fixtures.py"
    subprocess.run([sys.executable, script, tmp_path], check=True, capture_output=True)
    generated = list(tmp_path.iterdir())
    assert len(generated) == 4
    for path in generated:
        assert path.read_bytes() == (ROOT / "fixtures" / path.name).read_bytes(), path.name


def test_the_stress_corpus_is_contiguous_on_both_axes():
    rows = fixture("bitemporal_stress.json")["revisions"]
    assert len(rows) == 50_000
    for row, following in pairwise(rows):
        starts = [following[2], following[4]] if row[0] == following[0] else [None, None]
        assert [row[3], row[5]] == starts


def test_gold_ancestors_are_exactly_four_hops_deep():
    chain = fixture("provenance_chain_10k.json")
    parents = {node["id"]: node["parents"] for node in chain["nodes"]}
    assert len(parents) == 10_000
    for gold in chain["gold"]:
        layers = [{gold["leaf"]}]
        while layer := {parent for each in layers[-1] for parent in parents[each]}:
            layers.append(layer)
        assert len(layers) == 5
        assert set(gold["ancestors"]) == set().union(*layers[1:])


def test_wikidata_edits_in_one_second_are_ordered_by_revision_id(tmp_path):
    edits = [(30, "00:00:05"), (9, "00:00:00"), (10, "00:00:00"), (10, "00:00:00")]
    write_lines(
        tmp_path / "wikidata_revisions" / "revisions.jsonl",
        [{"entity": "Q1", "revid": n, "timestamp": f"2020-01-01T{time}Z"} for n, time in edits],
    )
    track = load_track("2.2")
    *_, trial = track.trials(Settings(tmp_path))
    assert [revision.value for revision in trial.drive.args[0][0]] == ["9", "10", "30"]
    result = gate(record(track, [trial], isolated=False).source).find("revision-monotonicity")
    assert (result.value, result.n, result.synthetic) == (1, 4, False)


def test_a_fever_claim_leads_to_its_sentences_their_pages_and_the_snapshot(tmp_path):
    claim = {"id": 1, "verifiable": "VERIFIABLE", "label": "SUPPORTS", "claim": "Text."}
    write_lines(
        tmp_path / "fever" / "paper_dev.jsonl",
        [
            claim | {"evidence": [[[1, 1, "A", 0], [1, 1, "B", 2]], [[2, 2, "A", 0]]]},
            claim | {"id": 2, "label": "NOT ENOUGH INFO", "evidence": [[[3, None, None, None]]]},
        ],
    )
    lineage = workloads.fever(datasets.find("fever", tmp_path), Settings())
    assert {each.record: set(each.gold) for each in lineage.questions} == {
        "claim/1": {"sentence/A/0", "sentence/B/2", "page/A", "page/B", "wikipedia-2017-06"}
    }
    assert lineage.note == "left out: 1 claim with no evidence"


def pinned(track):
    """Each workload's digest, and one of all that `gate` holds a sample of it to."""
    for trial in small_trials(track):
        given = digest_of("\n".join(trial.given()).encode(errors="backslashreplace"))
        yield f"{track} {trial.kind} {trial.dataset} {trial.digest[7:23]} {given[7:23]}"


@pytest.mark.parametrize("track", numbered_tracks())
def test_the_workloads_are_those_of_the_format(track):
    """Stored evidence is compared with them, so once released they change only with the format."""
    lines = (Path(__file__).parent / f"workloads-{FORMAT_VERSION}.txt").read_text().splitlines()
    assert list(pinned(track)) == [line for line in lines if line.startswith(f"{track} ")]
