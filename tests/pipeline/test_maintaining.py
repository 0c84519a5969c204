"""Declining, narrowing, `--only`, repeat commands, baselines, versions and progress."""

import json
import shlex
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pyshacl
import pytest
import rdflib

from semantica_conformance.errors import ConformanceError
from semantica_conformance.harness.baselines import GateBaseline
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record, run
from semantica_conformance.reports import FORMATS, render
from semantica_conformance.results.scorecards import (
    GateResult,
    Origin,
    Outcome,
    Scorecard,
    Workload,
)
from semantica_conformance.subjects import Traits, Unsupported
from semantica_conformance.subjects.mutants.revisions import ValidTimeGap
from semantica_conformance.tracks import load_track
from tests.pipeline import unruly
from tests.pipeline.support import small_evidence, small_settings, small_trials
from tests.support import ROOT, run_command

EXAMPLES = ROOT / "fixtures" / "evidence"


def decline(*_):
    raise Unsupported("too hard")


def test_a_named_track_that_the_subject_lacks_is_undecided(tmp_path):
    scorecard = run("3.3", "2.2", subject=unruly.Chatty, sample=5, out=tmp_path)
    assert scorecard.exit_status == 3
    assert "track 2.2 was asked for" in scorecard.find("declined").detail
    assert gate(tmp_path) == scorecard


def test_a_track_that_was_not_named_may_be_lacking():
    sources = (small_evidence(track, unruly.Chatty, 5).source for track in ("3.3", "2.2"))
    assert gate(*sources)


def test_declining_one_dataset_of_a_kind_is_undecided():
    trials = small_trials("3.3", 5)
    hard = replace(trials[0], dataset="hard", drive=decline)
    scorecard = gate(record(load_track("3.3"), [*trials, hard], isolated=False).source)
    assert (scorecard.exit_status, scorecard.find("declined").dataset) == (3, "hard")


def test_the_toolkits_own_test_is_not_among_the_passes():
    own = GateResult("3.2", "prov-entailment", "prov-suite", Outcome.PASSED, self_check=True)
    other = GateResult("3.2", "prov-violations", "chain", Outcome.PASSED)
    assert Scorecard("store", (own,)).exit_status == 3
    assert render(Scorecard("store", (own, other))).endswith("passed (1 passed)\n")
    assert Scorecard("store", (replace(own, outcome=Outcome.FAILED), other)).exit_status == 1


def with_traits(traits, folder):
    subject = type("Narrow", (unruly.Chatty,), {"traits": traits})
    track = load_track("3.3")
    record(track, track.trials, subject, small_settings(5), isolated=False).write(folder / "e.trig")
    return gate(folder / "e.trig")


def test_a_narrowed_pass_says_so_in_every_report(tmp_path):
    traits = Traits(timedelta(seconds=1), earliest=datetime(1970, 1, 1, tzinfo=UTC))
    scorecard = with_traits(traits, tmp_path)
    assert scorecard
    assert all("a tick of 1 s, dates from 1970-01-01" in render(scorecard, f) for f in FORMATS)


@pytest.mark.parametrize(
    "traits",
    [
        Traits(timedelta(days=1)),
        Traits(timedelta(0)),
        Traits(earliest=datetime(2020, 1, 1, tzinfo=UTC)),
        Traits(latest=datetime(2030, 1, 1, tzinfo=UTC)),
    ],
)
def test_an_absurd_narrowing_buys_no_pass(traits, tmp_path):
    scorecard = with_traits(traits, tmp_path)
    assert (scorecard.exit_status, scorecard.find("traits").outcome) == (3, "cantTell")


def test_a_limit_needs_a_zone():
    with pytest.raises(ValueError, match="time zone"):
        Traits(latest=datetime.fromisoformat("2038-01-19"))


def test_a_failure_prints_the_command_that_repeats_it(tmp_path):
    first = gate(small_evidence("2.2", ValidTimeGap, 50).source)
    failure = first.find("gap-count", "bitemporal-stress")
    assert all(failure.repeat in render(first, each) for each in FORMATS)
    done = run_command(*shlex.split(failure.repeat)[1:], "--format=json", "--out", tmp_path)
    gates = json.loads(done.stdout)["gates"]
    assert {each["dataset"] for each in gates} == {"bitemporal-stress"}
    assert (done.returncode, gates[0]["witness"]) == (1, list(failure.witness))
    assert "Track 2.2: history on bitemporal-stress (1/1)\n" in done.stderr


def test_a_part_passes_only_for_the_one_who_asked_for_it(tmp_path):
    scorecard = run("2.2", only="concurrent", sample=5, out=tmp_path)
    assert scorecard and "Only a part was run: concurrent." in render(scorecard)
    assert gate(tmp_path).exit_status == 3


def test_an_unknown_part_is_refused():
    with pytest.raises(ConformanceError, match="Did you mean 'pipeline'"):
        run("3.3", only="pipelin")


def test_untested_datasets_take_one_line():
    track = load_track("3.1")
    evidence = record(track, track.trials, "reference", small_settings(5), isolated=False)
    (line,) = (line for line in render(gate(evidence.source)).splitlines() if "german" in line)
    assert "datasets fetch german-credit ibm-hr" in line


def test_two_versions_are_kept_apart(tmp_path):
    for version in "12":
        stated = f'sc:subjectVersion "{version}" ; sc:subject'
        text = (EXAMPLES / "3.3.ttl").read_text().replace("sc:subject", stated)
        text = text.replace("statementCount 22", "statementCount 23")
        (tmp_path / f"{version}.ttl").write_text(text)
    with pytest.raises(ConformanceError, match="my-system@1, my-system@2"):
        gate(tmp_path)
    assert gate(tmp_path, subject="my-system@2").version == "2"


def test_the_graph_that_is_validated_once_is_in_the_turtle_report(monkeypatch):
    graphs, validate = [], pyshacl.validate

    def watched(graph, **options):
        graphs.append(graph)
        return validate(graph, **options)

    monkeypatch.setattr(pyshacl, "validate", watched)
    scorecard = gate(EXAMPLES / "2.2.trig", EXAMPLES / "3.2.trig")
    (graph,) = graphs
    report = rdflib.Graph().parse(data=render(scorecard, "turtle"))
    assert {triple[1:] for triple in graph if not isinstance(triple[2], rdflib.BNode)} <= {
        triple[1:] for triple in report
    }
    for metric in ("prov-violations", "missing-kinds"):
        assert (None, None, rdflib.URIRef(f"urn:semantica-conformance:metric:{metric}")) in graph


def card(seed=0, **values):
    """Gates that must be 0. None is a crash."""
    workload = Workload(Origin.TOOLKIT, "history", seed)
    outcomes = {name: Outcome.PASSED if v == 0 else Outcome.FAILED for name, v in values.items()}
    gates = (
        GateResult("2.2", name, "d", outcomes[name], value, "= 0", workload=workload)
        for name, value in values.items()
    )
    return Scorecard("store", tuple(gates))


@pytest.fixture
def baseline(tmp_path):
    assert GateBaseline(tmp_path / "known.json", updating=True).applied(card(a=2, b=0))
    return tmp_path / "known.json"


@pytest.mark.parametrize(
    ("now", "regressions", "fixes"),
    [
        (card(a=2, b=0), (), ()),
        (card(a=1), (), ()),
        (card(seed=1, a=9), (), ()),
        (card(a=0, b=0), (), ("2.2 a [d]",)),
        (card(a=0, b=1), ("2.2 b [d]",), ("2.2 a [d]",)),
        (card(a=3), ("2.2 a [d]: was 2, is 3",), ()),
        (card(a=None), ("2.2 a [d]: could not be measured",), ()),
    ],
)
def test_a_baseline_lists_regressions_and_fixes(baseline, now, regressions, fixes):
    judged = GateBaseline(baseline).applied(now)
    assert (judged.changes.regressions, judged.changes.fixes) == (regressions, fixes)
    assert judged.exit_status == bool(regressions)
    assert ("<failure" in render(judged, "junit")) == bool(regressions)
    assert "<error" not in render(judged, "junit")


def test_a_baseline_never_accepts_what_is_undecided(baseline):
    undecided = Scorecard("store", (replace(card(a=2).gates[0], outcome=Outcome.CANT_TELL),))
    assert GateBaseline(baseline, updating=True).applied(undecided).exit_status == 3


def test_an_update_drops_what_is_fixed_and_keeps_what_was_not_run(baseline):
    for scorecard, expected in ((card(c=1), ["a", "c"]), (card(a=0), ["c"])):
        GateBaseline(baseline, updating=True).applied(scorecard)
        assert [each["gate"] for each in json.loads(baseline.read_text())["failures"]] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not valid JSON"),
        ('{"kind": "semantica-conformance baseline", "format": 1}', "not a baseline of gates"),
        ('{"kind": "semantica-conformance gate baseline", "format": 2}', "in format 2"),
        (
            '{"kind": "semantica-conformance gate baseline", "format": 1, "failures": [3]}',
            "failure 1 of",
        ),
    ],
)
def test_another_file_is_not_overwritten_as_a_baseline(baseline, text, message):
    baseline.write_text(text)
    with pytest.raises(ConformanceError, match=message):
        run("3.3", baseline=baseline, update_baseline=True)
    assert baseline.read_text() == text


def test_run_and_gate_share_a_baseline(tmp_path):
    known = {"baseline": tmp_path / "known.json"}
    with pytest.raises(ConformanceError, match="does not exist"):
        run("3.3", **known)
    options = {"subject": unruly.ReturnsRubbish, "sample": 5, "out": tmp_path / "out"}
    assert run("3.3", **options, **known, update_baseline=True)
    done = run_command("gate", tmp_path / "out", "--baseline", known["baseline"])
    assert done.returncode == 0 and "0 regressions" in done.stdout
    assert gate(tmp_path / "out").exit_status == 1
