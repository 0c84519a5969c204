"""The default scenarios pass a right store, and catch and explain each kind of wrong one."""

import inspect
from itertools import combinations

import pytest

from semantica_conformance.subjects.mutants import gauntlet as mutants
from semantica_conformance.subjects.reference.gauntlet import JournalledTable, Table
from semantica_conformance.tracks.gauntlet.driving import Driver
from semantica_conformance.tracks.gauntlet.faults import judge
from semantica_conformance.tracks.gauntlet.histories import Probe, Write
from semantica_conformance.tracks.gauntlet.levels import SCENARIOS
from semantica_conformance.tracks.gauntlet.scenarios.periods import ALLEN
from semantica_conformance.tracks.gauntlet.scenarios.plans import WORDS, at, put
from tests.gauntlet import stores
from tests.gauntlet.support import failed, faults_of, histories_of, outcomes, played, scorecard

MUTANTS = [kind for _, kind in inspect.getmembers(mutants) if hasattr(kind, "fails")]
IN_TURN = [mutant for mutant in MUTANTS if not issubclass(mutant, JournalledTable)]
RANDOM = "random-histories"


@pytest.mark.parametrize("mutant", IN_TURN)
def test_a_mutant_is_caught_by_each_scenario_that_it_names(mutant):
    for scenario in mutant.fails:
        transcripts = map(Driver(mutant()).run, histories_of(scenario))
        assert any(judge([transcript]) for transcript in transcripts), scenario


def test_every_scenario_catches_some_mutant():
    assert {scenario for mutant in MUTANTS for scenario in mutant.fails} == set(SCENARIOS)


@pytest.mark.parametrize(
    ("mutant", "scenario", "anomaly", "changes"),
    [
        (mutants.ClosedEnds, "valid-time-bounds", "closed-end", 1),
        (mutants.OpenStarts, "valid-time-bounds", "open-start", 1),
        (mutants.LateRecording, "transaction-time-bounds", "late-recording", 1),
        (mutants.NoRemainder, "remainder", "lost-remainder", 2),
        (mutants.RewrittenPast, "stable-past", "rewritten-past", 2),
        (mutants.ArrivalOrder, "out-of-order", "arrival-order", 2),
        (mutants.SupersededRecall, "live-recall", "superseded-recall", 2),
        (mutants.IgnoredDeletes, "delete", "undeleted", 2),
        (mutants.DeletesEveryKey, "other-keys", "crossed-keys", 2),
        (mutants.Volatile, "restart", "lost-on-restart", 2),
        (mutants.OneAxis, "future-dated", "outside-period", 1),
    ],
)
def test_a_fault_is_named_and_shrunk(mutant, scenario, anomaly, changes):
    found = {f.anomaly: f.step for f in faults_of(mutant, scenario)}
    assert found[anomaly] == changes


@pytest.mark.parametrize(
    ("reply", "anomaly"),
    [
        (lambda values: [values[1], "made up"], "phantom"),
        (lambda values: [values[0]], "stale-version"),
        (lambda values: [values[1]] * 2, "duplicate"),
        (lambda values: [], "lost-write"),
    ],
)
def test_other_wrong_answers_are_named(reply, anomaly):
    class Scripted(Table):
        def valid_at(self, key, valid):
            return reply([f"{letter} word" for letter in "AB"])

    [fault] = judge([played(Scripted(), put(0), put(0), *at(5))])
    assert fault.anomaly == anomaly


def test_an_ignored_delete_has_one_name_whichever_probe_shows_it():
    faults = faults_of(mutants.IgnoredDeletes, "delete")
    assert [fault.anomaly for fault in faults] == ["undeleted"]


@pytest.mark.parametrize("store", [stores.KeepsOneKey, stores.IgnoresCategory])
def test_a_store_that_mixes_up_keys_fails(store):
    card = scorecard(store, "keys")
    assert failed(card) == {"other-keys"}
    assert card.find("other-keys").exhibits[0].anomaly == "crossed-keys"


def test_a_random_failure_is_drawn_with_its_seed():
    result = scorecard(mutants.NoRemainder, "random").find("random-histories")
    assert result.outcome == "failed"
    assert all("(seed 0, history " in witness for witness in result.witness)
    assert {len(exhibit.changes) for exhibit in result.exhibits} == {2}


def test_no_smaller_history_fails_than_the_shrunk_one():
    history = next(
        each
        for each in histories_of(RANDOM, 3, 40)
        if faults_of(mutants.ArrivalOrder, RANDOM, [each])
    )
    least = min(fault.step for fault in faults_of(mutants.ArrivalOrder, RANDOM, [history]))
    probes = [n for n, step in enumerate(history.steps) if isinstance(step, Probe)]
    changes = [n for n in range(len(history.steps)) if n not in probes]
    smaller = [history.keeping([*kept, *probes]) for kept in combinations(changes, least - 1)]
    assert least < len(changes)
    assert not any(judge([Driver(mutants.ArrivalOrder()).run(each)]) for each in smaller)


def test_the_timeline_of_a_lost_remainder():
    assert scorecard(mutants.NoRemainder, "periods").find("remainder").witness[0] == (
        "lost-remainder: a later write took away more than its own period (a bounded correction)\n"
        "  1. put A [0, open)  [===============>\n"
        "  2. put B [10, 20)       [===)\n"
        "  valid_at(25)                    ^\n"
        "  expected A, got nothing"
    )


def test_a_store_can_hold_the_benchmark_level_and_not_sql_2011():
    card = scorecard(mutants.ClosedEnds, "benchmark", "valid-time-bounds")
    assert card.find("level", "benchmark").outcome == "passed"
    assert {result.dataset for result in card.gates if result.outcome == "failed"} == {"sql-2011"}


def test_the_thirteen_allen_relations_are_all_different():
    def order(start, end):
        return tuple((a > b) - (a < b) for a in (start, end) for b in (10, 40))

    assert len({order(*period) for period in ALLEN.values()}) == 13


def test_each_endpoint_is_probed_and_one_tick_either_side():
    for history in histories_of("allen-relations"):
        asked = {step.valid for step in history.steps if isinstance(step, Probe)}
        for write in (step for step in history.steps if isinstance(step, Write)):
            ends = (write.start, write.end)
            assert {(end.days, ticks) for end in ends for ticks in (-1, 0, 1)} <= asked


def test_a_random_history_depends_on_its_seed_and_number_alone():
    assert histories_of(RANDOM, 5, 3) == histories_of(RANDOM, 5, 9)[:3]
    assert histories_of(RANDOM, 5)[0].steps != histories_of(RANDOM, 6)[0].steps


def test_a_probe_inside_a_clock_bracket_is_undecided():
    card = scorecard(stores.WallClock, "periods", "random", "times", "recall-among-keys")
    result = card.find("transaction-time-bounds")
    assert card
    assert (result.n, result.detail) == (12, "6 probes undecided")
    driver = Driver(stores.WallClock())
    assert not judge([driver.run(*histories_of("transaction-time-bounds"))])


def test_what_a_store_lacks_is_left_out_and_said():
    card = scorecard(stores.ValidTimeOnly, histories=3)
    assert card.exit_status == 3
    assert "declines fact-update, belief-against-truth" in card.find("level", "benchmark").detail
    assert {gate for gate, outcome in outcomes(card).items() if outcome == "inapplicable"} == {
        "fact-update",
        "belief-against-truth",
        "transaction-time-bounds",
        "timeline-as-of",
        "stable-past",
        "kill-after-write",
        "kill-in-write",
        "racing-clients",
        "racing-keys",
    }
    assert card.find("stable-past").detail == "the subject does not support bitemporal"
    assert card.find("random-histories").detail == "without as_of, bitemporal"


def test_an_undeclared_unsupported_does_not_hide_failures():
    assert "remainder" in failed(scorecard(stores.GivesUpLate, "periods"))


@pytest.mark.parametrize(
    ("store", "cause"),
    [
        (stores.AnswersText, "recall() must return a list of strings, not 'everything' (history: "),
        (stores.Undeclared, "must declare `traits"),
    ],
)
def test_a_store_that_breaks_the_protocol_fails_with_the_cause(store, cause):
    [result] = scorecard(store, "recall").gates
    assert result.outcome == "failed"
    assert cause in result.detail


def test_a_tick_that_is_too_odd_to_test_is_no_pass():
    card = scorecard(stores.OddTick, "recall")
    assert card.exit_status == 3
    assert "tick must divide one minute" in card.find("traits").detail


def test_no_word_for_recall_holds_another():
    assert not [(a, b) for a in WORDS for b in WORDS if a != b and a[:4] in b]


@pytest.mark.parametrize("mutant", [*IN_TURN[:4], stores.RecallsEveryVersion])
def test_a_shrunk_history_fails_on_a_fresh_store(mutant):
    opened = []

    def open_store():
        opened.append(mutant())
        return opened[-1]

    scenario = getattr(mutant, "fails", ["live-recall"])[0]
    faults = faults_of(open_store, scenario, histories_of(scenario)[:3])
    assert faults
    assert len(opened) > len(faults)
    for fault in faults:
        store = mutant()
        answers = [stores.replayed(store, fault, event) for event in fault.transcript.events]
        assert answers[-1] == fault.probe.answer


def test_what_earlier_histories_left_is_not_called_a_phantom():
    faults = faults_of(stores.RecallsEveryVersion, "live-recall")
    assert {(f.anomaly, f.step) for f in faults} == {
        ("superseded-recall", 2),
        ("unrelated-recall", 1),
    }


def test_a_store_with_a_narrow_range_is_asked_only_within_it_and_the_scorecard_says_so():
    result = scorecard(stores.Int32, "far-dates").find("far-dates")
    assert result.outcome == "passed"
    assert (
        result.workload.narrowed == "a tick of 1 s, dates from 1970-01-01, dates until 2038-01-19"
    )


def test_a_store_without_recall_can_hold_sql_2011():
    card = scorecard(stores.NoRecall, histories=2)
    assert card.exit_status == 0
    assert card.find("level", "benchmark").outcome == "inapplicable"
    assert card.find("level", "sql-2011").detail.startswith("holds, without recall-among-keys")


def test_a_level_that_is_asked_for_must_hold():
    assert scorecard(stores.NoRecall, "benchmark").exit_status == 3
    assert scorecard(stores.NoRecall, "fact-update").exit_status == 0
    assert scorecard(stores.NoRecall, "fact-update", "live-recall").exit_status == 3


def test_a_fault_that_any_date_shows_is_not_blamed_on_a_far_one():
    [centuries] = [each for each in histories_of("far-dates") if "centuries" in each.name]
    [fault] = faults_of(stores.DropsWhatItOverlaps, "far-dates", [centuries])
    assert fault.anomaly == "lost-remainder"
