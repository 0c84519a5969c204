import os
import subprocess
import sys
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from semantica_conformance import datasets
from semantica_conformance.tracks.model import Settings, Trial, Untested
from semantica_conformance.tracks.validity_2_1 import dataset_trials, histories, trials
from semantica_conformance.tracks.validity_2_1.workloads import Tenure, choose, needs_ranking
from tests.datasets.support import SPECIMENS
from tests.support import needs_shared
from tests.validity.support import edge_trial, figures, outcomes, scorecard_of, trials_of


def workload_of(trial):
    return trial.drive.args[0]


@pytest.mark.parametrize(
    "dataset", ["synthetic-facts", pytest.param("wikidata12k", marks=needs_shared)]
)
def test_time_blind_control_fails_on_the_questions_chosen(dataset):
    ranking, precision = trials_of(dataset)[:2]
    scorecard = scorecard_of("reference", [ranking, precision])
    assert figures(scorecard)["time-blind-mrr"][0] < 0.45
    assert figures(scorecard)["time-blind-precision-at-5"][0] < 0.8
    assert all(len(question.answers) >= 5 for question in workload_of(precision).questions)
    for facts, questions in map(workload_of, (ranking, precision)):
        bounds = {bound for fact in facts for bound in (fact.valid_from, fact.valid_until)}
        assert len(set(questions)) == 60
        assert not bounds & {question.at for question in questions}


def test_seed_decides_the_workload_in_any_process():
    script = (
        "import hashlib; from semantica_conformance.tracks.validity_2_1 import *\n"
        "for seed in 1, 2:\n"
        "    made = [each.drive.args for each in synthetic_trials(Settings(None, 9, seed))]\n"
        "    print(hashlib.sha256(repr(made).encode()).hexdigest())"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": salt}
        ).split()
        for salt in "12"
    )
    assert first == second
    assert first[0] != first[1]


def test_long_history_is_cut_to_the_answer_and_its_nearest_misses():
    years = [datetime(year, 1, 1, tzinfo=UTC) for year in range(1000, 2001)]
    history = [Tenure(str(start.year), start, end) for start, end in pairwise(years)]
    facts, (question,) = choose({"mayor": history}, needs_ranking, 1, seed=0)
    assert len(facts) == 12
    assert all(abs(fact.valid_from.year - question.at.year) <= 6 for fact in facts)
    assert [fact.text for fact in facts if fact.id in question.answers] == [
        f"mayor {question.at.year}"
    ]


def test_only_a_sample_of_topics_is_held(tmp_path, monkeypatch):
    monkeypatch.setattr(histories, "MOST_TOPICS", 3)
    rows = [f"{86_400 * day},{head},7,1\n" for day in range(4) for head in range(20)] * 2
    copy = SPECIMENS["tkgl-icews"].write(tmp_path, "date,head,tail,relation_type\n" + "".join(rows))
    assert [len(history) for history in histories.read(copy, 0).values()] == [4, 4, 4]


def test_cronquestions_is_asked_in_words_and_says_what_was_skipped(tmp_path):
    rows = [
        f"Q1\tP6\tQ{seat}{year}\t{year}\t{year}\n"
        for year in range(1990, 1998)
        for seat in range(5 if year == 1990 else 1)
    ]
    copy = SPECIMENS["cronquestions"].write(tmp_path, "".join(rows) + "Q1\tP6\tQ2\t2001\t1999\n")
    made = list(dataset_trials(copy, Settings()))
    assert {question.text for question in workload_of(made[0]).questions} == {
        "Zürich head of government"
    }
    scorecard = scorecard_of("reference", [*made[:2], edge_trial()])
    assert set(outcomes(scorecard).values()) == {"passed"}
    result = scorecard.find("mrr", "cronquestions-partial")
    assert (result.n, result.detail) == (7, "1 row skipped: the interval ends before it begins")


def test_data_that_is_absent_or_poses_no_question_is_untested(tmp_path):
    SPECIMENS["multitq"].write(tmp_path)
    made = list(trials(Settings(tmp_path, sample=1)))
    assert {trial.dataset for trial in made if isinstance(trial, Trial)} == {
        "synthetic-facts",
        "edge-facts",
    }
    reasons = {trial.dataset: trial.reason for trial in made if isinstance(trial, Untested)}
    assert reasons["wikidata12k"].endswith("semantica-conformance datasets fetch wikidata12k")
    assert reasons["multitq-partial"].startswith("no topic has")
    for name in set(reasons) - {"multitq-partial", "multitq-partial-questions"}:
        assert "2.1" in datasets.catalogue()[name].tracks
