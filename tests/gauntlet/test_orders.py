"""The judges of races and of kills agree with a search over all orders, and name what they find.

Set ORDER_HISTORIES for more histories.
"""

import os
import random
from itertools import permutations

import pytest

from semantica_conformance.subjects.reference.gauntlet import Table
from semantica_conformance.tracks.gauntlet.clocks import OwnClock
from semantica_conformance.tracks.gauntlet.driving import Rehearsal
from semantica_conformance.tracks.gauntlet.evidence import integer, text
from semantica_conformance.tracks.gauntlet.faults import as_source
from semantica_conformance.tracks.gauntlet.measuring import KILLS, RACES
from semantica_conformance.tracks.gauntlet.queries import query
from semantica_conformance.tracks.gauntlet.race_proofs import refuted_races
from tests.gauntlet import orders
from tests.gauntlet.orders import read, transcript, write
from tests.gauntlet.support import histories_of

HISTORIES = int(os.environ.get("ORDER_HISTORIES", "60"))


def asked(name, events):
    return as_source([transcript(events)]).select(query(name, "test"))


def metric(judge, histories):
    source = as_source(transcript(each, number=n) for n, each in enumerate(histories))
    [row] = source.select(query(judge.metric, "test"))
    return {name: integer(value) for name, value in row.items()}, source


def test_races_are_judged_as_a_search_over_all_orders_judges_them():
    races = [orders.some_race(random.Random(seed)) for seed in range(HISTORIES)]
    right = [race for race in races if orders.fits_some_order(race)]
    wrong = [race for race in races if race not in right]
    assert min(len(right), len(wrong)) > HISTORIES / 4
    on_right, _ = metric(RACES, right)
    on_wrong, source = metric(RACES, wrong)
    assert (on_right["value"], on_right["n"]) == (0, len(right))
    assert on_wrong["value"] + on_wrong["open"] == on_wrong["n"] == len(wrong)
    assert on_right["open"] + on_wrong["open"] < HISTORIES / 10

    refuted = refuted_races(source.select, "test")
    assert len(refuted) == on_wrong["value"]
    for race in refuted:
        writes, reads = race.witness()
        assert not orders.fits_some_order([*writes, *reads])
        assert race.proof().operations


def test_kills_are_judged_as_a_search_over_all_outcomes_judges_them():
    histories = [orders.some_kills(random.Random(seed)) for seed in range(HISTORIES // 2)]
    right = [each for each in histories if orders.fits_some_outcome(each)]
    assert HISTORIES / 10 < len(right) < HISTORIES * 0.4
    assert metric(KILLS, right)[0]["value"] == 0
    for history in (each for each in histories if each not in right):
        counts, source = metric(KILLS, [history])
        assert counts["value"], history
        assert KILLS.proofs(source.select, "test"), history


def test_a_race_that_fits_only_through_a_state_that_comes_back_is_left_open():
    # The last read needs the put still to come, and the middle one that it is already undone.
    calls = [write("A", 0, span=(0, 20)), write(None, 0, span=(0, 20))]
    calls += [read(5, "A", (1, 2)), read(5, "", (3, 4)), read(5, "A", (5, 6))]
    assert not orders.fits_some_order(calls)
    assert metric(RACES, [calls])[0] == {"value": 0, "n": 1, "open": 1}


def test_no_state_comes_back_in_our_races():
    rehearsal = Rehearsal(Table.traits, OwnClock(Table.traits))
    for history in (each for seed in range(3) for each in histories_of("racing-clients", seed)):
        events, waves = rehearsal.run(history).events, [w.wave for w in history.steps[:4]]
        for order in permutations(range(4)):
            if [waves[n] for n in order] == waves:
                writes = [events[n] for n in order]
                for watch in events[4:6]:
                    states = [orders.due(writes[:n], watch) for n in range(waves[1] > 0, 5)]
                    assert states == sorted(states, key=states.index)


BASE = write("A", 0, span=(0, 1))
RIVALS = BASE, write("B", 10, 30, (2, 10), at=3), write("C", 20, 40, (3, 11), at=3)


@pytest.mark.parametrize(
    ("reads", "anomaly", "shown"),
    [
        ([read(25, "B", (12, 13)), read(15, "A", (14, 15))], "lost-update", 1),
        ([read(22, "B", (12, 13)), read(28, "C", (14, 15))], "lost-update", 2),
        ([read(25, "BC", (12, 13))], "lost-update", 1),
        ([read(15, "", (4, 5))], "torn-split", 1),
        ([read(None, "B", (4, 5))], "torn-split", 1),
        ([read(15, "B", (4, 5)), read(15, "A", (6, 7))], "stale-read", 2),
        ([read(15, "A", (4, 5)), read(15, "A", (12, 13))], "stale-read", 1),
        ([read(None, "AB", (4, 7)), read(None, "AC", (5, 8))], "conflicting-orders", 2),
        ([read(15, "B", (12, 13), known=2)], "rewritten-past", 1),
        ([read(15, "Z", (4, 5))], "phantom", 1),
    ],
)
def test_a_race_is_named_with_the_reads_that_prove_it(reads, anomaly, shown):
    calls = [*RIVALS, *reads, read(45, "A", (16, 17))]
    [proof] = RACES.proofs(as_source([transcript(calls)]).select, "test")
    assert proof.anomaly == anomaly
    assert sum(" gave " in each.words for each in proof.operations) == shown


def test_a_race_is_drawn_in_real_time():
    calls = [*RIVALS, read(15, "B", (4, 5)), read(35, "A", (5, 6)), read(15, "A", (7, 8))]
    [proof] = RACES.proofs(as_source([transcript(calls)]).select, "test")
    assert str(proof).splitlines() == [
        "stale-read: a read gives an older state than one already acknowledged or seen (a test)",
        "  1. put A [0, open)   |-|",
        "  2. put B [10, 30)        |-----------|",
        "  3. put C [20, 40)          |-----------|",
        "  valid_at(15) gave B          |-|",
        "  valid_at(15) gave A              |-|",
    ]


OPENING = write("A", 0), read(15, "A")
CUT = write("B", 10, 30, at=3, killed="during")
LATER = write("C", 50, at=5, killed="after")


@pytest.mark.parametrize(
    ("events", "anomaly"),
    [
        ([write("A", 0), read(15, ""), LATER, read(15, "")], "wrong-before-kill"),
        ([*OPENING, LATER, read(15, "A"), read(55, "A")], "lost-on-kill"),
        ([*OPENING, CUT, read(15, "", known=2), read(15, "")], "lost-on-kill"),
        ([*OPENING, CUT, read(15, "B"), read(35, "")], "torn-split"),
        ([*OPENING, CUT, read(15, "B"), read(25, "A")], "torn-split"),
        ([*OPENING, CUT, read(15, "B"), read(15, "B", known=2)], "rewritten-past"),
        ([*OPENING, CUT, read(15, "B"), LATER, read(15, "A")], "unsettled-write"),
        ([*OPENING, CUT, read(15, "Z")], "phantom"),
    ],
)
def test_what_a_kill_did_is_named(events, anomaly):
    [proof] = KILLS.proofs(as_source([transcript(events)]).select, "test")
    assert proof.anomaly == anomaly


def test_half_a_write_is_shown_by_a_probe_of_each_half():
    events = [*OPENING, write("C", 50, at=2), CUT, read(15, "B"), read(55, "C"), read(25, "A")]
    [proof] = KILLS.proofs(as_source([transcript(events)]).select, "test")
    assert [each.words for each in proof.operations] == [
        "1. put A [0, open)",
        "2. put B [10, 30), which never returned",
        "SIGKILL",
        "valid_at(15) gave B; expected B with #2, or A without",
        "valid_at(25) gave A; expected B with #2, or A without",
    ]


@pytest.mark.parametrize(
    ("judge", "events", "lack"),
    [
        (KILLS, OPENING, "a probe after a kill"),
        (KILLS, [*OPENING, CUT], "a probe after a kill"),
        (KILLS, [CUT, CUT._replace(value="C"), read(5, "")], "at most one write"),
        (RACES, [BASE, read(5, "A", (2, 3))], "calls that overlap"),
        (RACES, [*RIVALS, read(5, "A")], "sc:called"),
        (RACES, [*RIVALS, read(5, "A", (5, 4))], "sc:called"),
        (RACES, RIVALS, "then a probe"),
        (RACES, [*RIVALS, read(5, "A", (4, 5)), write("D", 0, span=(6, 7))], "four writes"),
        (RACES, [*RIVALS, write("A", 0, span=(6, 7)), read(5, "A", (4, 5))], "value of its own"),
    ],
)
def test_a_history_that_the_judge_is_not_made_for_is_refused(judge, events, lack):
    [row] = asked(judge.limits, events)
    assert lack in text(row["lack"])
