"""The durable and concurrent levels, on stores that are really killed and really raced."""

from dataclasses import replace

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.runs import Status
from semantica_conformance.harness.judging import gate
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.subjects.mutants import gauntlet as mutants
from semantica_conformance.subjects.reference.gauntlet import JournalledTable, Table
from semantica_conformance.tracks.gauntlet.killing import Killer
from semantica_conformance.tracks.gauntlet.levels import level_verdicts
from semantica_conformance.tracks.gauntlet.protocol import Key
from semantica_conformance.tracks.gauntlet.racing import Racer
from tests.gauntlet import stores
from tests.gauntlet.orders import day
from tests.gauntlet.support import edited, histories_of, recorded, scorecard

RACES = [f"racing-clients/{number}" for number in range(1, 7)]


@pytest.mark.parametrize(
    ("mutant", "only", "anomaly"),
    [
        (mutants.CommitsOnClose, ["kill-after-write"], "lost-on-kill"),
        (mutants.MemoryOnly, ["kill-after-write"], "lost-on-kill"),
        (mutants.AsciiJournal, ["kill-after-write"], "lost-on-kill"),
        (mutants.ReplaysTheLastSegment, ["kill-after-write"], "lost-on-kill"),
        (mutants.TornSplit, ["kill-in-write/1"], "torn-split"),
        (mutants.TornSplit, RACES, "torn-split"),
        (mutants.StaleRead, RACES, "stale-read"),
        (mutants.LostUpdate, RACES, "lost-update"),
    ],
)
def test_a_mutant_is_caught_and_its_fault_named(mutant, only, anomaly):
    # The first seed does it, unless a busy machine stalls the harness at every chance that it has.
    results = (scorecard(mutant, *only, seed=seed).gates[0] for seed in range(20))
    assert any(
        result.outcome == "failed" and anomaly in [each.anomaly for each in result.exhibits]
        for result in results
    )


def test_writes_to_different_keys_must_not_lose_each_other():
    assert scorecard(mutants.SharedDirectory, "racing-keys").gates[0].outcome == "failed"


class ForgetsItsIndex(JournalledTable):
    def __init__(self, folder=None):
        self.is_recovered = bool(folder and (folder / "journal").exists())
        super().__init__(folder)

    def recall(self, words, now):
        return [] if self.is_recovered else super().recall(words, now)


def test_recall_is_asked_after_a_kill():
    [result] = scorecard(ForgetsItsIndex, "kill-after-write").gates
    assert [each.anomaly for each in result.exhibits] == ["lost-on-kill"]


def test_a_store_that_declares_neither_is_not_put_through_them():
    card = scorecard(Table, "benchmark", "durable", "concurrent")
    assert card.exit_status == 0
    assert card.find("kill-in-write").detail == "the subject does not support durable writes"
    assert card.find("level", "concurrent").outcome == "inapplicable"
    assert scorecard(Table, "durable").exit_status == 3


def test_saved_evidence_of_a_store_on_the_wall_clock_and_without_deletes_passes(tmp_path):
    only = "kill-in-write/2", "racing-clients/1", "racing-clients/3", "racing-clients/6"
    recorded(stores.JournalledWallClock, *only).write(tmp_path / "gauntlet.trig")
    gates = [each for each in gate(tmp_path / "gauntlet.trig").gates if each.gate != "evidence"]
    assert [(each.gate, each.outcome) for each in gates] == [
        ("kill-in-write", "passed"),
        ("racing-clients", "passed"),
    ]
    assert gates[0].detail == "without delete_portion"


@pytest.mark.parametrize(
    ("only", "damage"),
    [
        ("kill-after-write", "DELETE { ?s sc:killed ?o } WHERE { ?s sc:killed ?o }"),
        ("kill-after-write", 'INSERT { ?s sc:killed "during" } WHERE { ?s a sc:Write }'),
        ("racing-clients/1", "DELETE { ?s sc:returned ?o } WHERE { ?s sc:step 6; sc:returned ?o }"),
        ("racing-clients/1", "DELETE { ?s sc:validAt ?o } WHERE { ?s sc:step 6; sc:validAt ?o }"),
    ],
)
def test_damaged_evidence_is_not_judged(only, damage):
    card = gate(edited(recorded("reference", only), damage))
    assert card.find(only.partition("/")[0]).outcome == "cantTell"


def test_a_run_cannot_be_declined_as_such():
    evidence = recorded("reference", "durable", "concurrent")
    gates, runs = gate(evidence.source).gates, evidence.runs
    gates = [
        replace(g, outcome=Outcome.INAPPLICABLE) if g.gate == "racing-keys" else g for g in gates
    ]
    runs = [replace(r, status=Status.INAPPLICABLE) if r.kind == "crowd" else r for r in runs]
    assert [each.outcome for each in level_verdicts(gates, runs)] == ["passed", "cantTell"]


def test_the_journal_drops_half_a_line_and_goes_on(tmp_path):
    key = Key("a", "b")
    JournalledTable(tmp_path).put(key, "A", day(0), None, day(0))
    with (tmp_path / "journal").open("a") as journal:
        journal.write('[["a", "b"], "ha')
    JournalledTable(tmp_path).put(key, "B", day(10), None, day(1))
    assert sorted(JournalledTable(tmp_path).as_of(key, day(1))) == ["A", "B"]


class Refuses(JournalledTable):
    def put(self, *arguments):
        raise OSError("no room")


@pytest.mark.parametrize(
    ("driver", "scenario"),
    [(lambda: Racer(Refuses()), "racing-clients"), (lambda: Killer(Refuses), "kill-in-write")],
)
def test_an_error_that_no_kill_caused_fails_the_store(driver, scenario):
    with pytest.raises(ConformanceError, match="OSError: no room"):
        driver().run(histories_of(scenario)[1])


def test_a_store_that_cannot_recover_fails_with_the_cause():
    class Corrupted(JournalledTable):
        is_killed = False

        def __init__(self):
            if self.is_killed:
                raise ValueError("bad checksum")
            super().__init__()

        def kill(self):
            Corrupted.is_killed = True

    with pytest.raises(ConformanceError, match="no start after SIGKILL: ValueError: bad checksum"):
        Killer(Corrupted).run(*histories_of("kill-after-write"))
