from collections import Counter

import numpy as np
import pytest

from semantica_conformance import datasets
from semantica_conformance.datasets import Case
from semantica_conformance.tracks.explainability_3_1 import TRACK, rationales, scorecard
from semantica_conformance.tracks.model import Settings, Trial
from tests.datasets.support import SPECIMENS
from tests.explainability.support import careless, generated_trials, judged
from tests.support import SHARED, needs_shared


def test_the_scorecard_recovers_known_log_odds():
    """The odds are 1:3 in the north and 3:1 in the south, whatever the floor."""
    cases = [
        Case(
            "",
            {"region": region, "floor": floor, "constant": 7},
            (draw == 0) == (region == "north"),
        )
        for region in ("north", "south")
        for floor in range(500)
        for draw in range(4)
    ]
    scored = scorecard.score(cases)
    assert (scored[0].adverse, scored[-1].adverse) == (False, True)
    for each in scored[0], scored[-1]:
        expected = {"region": np.log(3), "floor": 0, "constant": 0}
        assert each.contributions == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("sizes", "gold"),
    [
        ((1, 4, -9, 3, 2), ("b", "d", "e")),
        ((4, 4, 4, 1, 1), ("a", "b", "c")),
        ((4, 3, 2, 2, 1), None),
        ((4, 3, -1, -2, -3), None),
        ((4, 3), None),
    ],
)
def test_gold_is_given_only_where_it_is_clear(sizes, gold):
    contributions = dict(zip("abcde", sizes, strict=False))
    assert scorecard.ScoredCase(None, True, contributions).main_factors == gold


@needs_shared
@pytest.mark.parametrize(
    ("name", "leading"), [("german-credit", "checking_account"), ("ibm-hr", "OverTime")]
)
def test_the_scorecard_predicts_real_outcomes(name, leading):
    scored = scorecard.score(list(datasets.cases(datasets.find(name, SHARED / "datasets"))))
    flagged = [each.adverse for each in scored if each.case.adverse]
    cleared = [not each.adverse for each in scored if not each.case.adverse]
    assert np.mean(flagged) + np.mean(cleared) > 1.4
    factors = Counter(factor for each in scored for factor in each.main_factors)
    assert factors.most_common(1)[0][0] == leading


def test_a_precedent_is_an_earlier_decision_with_the_same_outcome():
    subject, explained, _ = careless()
    judged(subject, generated_trials()["factors"])
    outcomes, followed = {}, 0
    for decision, _ in explained:
        if decision.precedent:
            assert outcomes[decision.precedent] == decision.outcome
            followed += 1
        outcomes[decision.id] = decision.outcome
    assert followed > len(explained) / 3


def test_a_generated_claim_names_the_towns_of_its_gold_sentences():
    instances = list(rationales.generated(30, seed=3))
    assert instances == list(rationales.generated(30, seed=3)) != list(rationales.generated(30, 4))
    for instance in instances:
        tokens = instance.documents["gazetteer"].tokens
        towns = {tokens[at] for _, at in instance.gold if tokens[at].endswith(("ford", "wick"))}
        assert all(town in instance.query for town in towns)
        assert len(instance.spans) == instance.query.count(";") + 1


def test_eraser_is_scored_on_its_test_split_and_says_what_was_skipped(tmp_path):
    specimen = SPECIMENS["eraser-folder"]
    instances = specimen.files["movies/val.jsonl"]
    specimen._replace(files=specimen.files | {"movies/test.jsonl": instances * 3}).write(tmp_path)
    (trial,) = [
        trial
        for trial in TRACK.trials(Settings(tmp_path))
        if trial.dataset == "eraser-movies-partial"
    ]
    result = judged("reference", trial).find("rationale-f1")
    assert (result.n, result.detail) == (3, "test split; 3 rows skipped: a document is missing")


def test_the_split_that_tuned_the_reference_is_never_scored(tmp_path):
    SPECIMENS["eraser-folder"].write(tmp_path)
    next(tmp_path.rglob("movies")).rename(tmp_path / "eraser-fever")
    (trial,) = [t for t in TRACK.trials(Settings(tmp_path)) if "eraser-fever" in t.dataset]
    assert "tuned on the val split" in trial.reason


@needs_shared
def test_a_sample_of_real_data_depends_only_on_the_seed(tmp_path):
    (tmp_path / "german_credit").symlink_to(SHARED / "datasets/german_credit")
    (tmp_path / "eraser-movies").symlink_to(SHARED / "datasets/eraser/movies")

    def sampled(seed):
        trials = TRACK.trials(Settings(tmp_path, 5, seed))
        return [
            each.drive.args[0]
            for each in trials
            if isinstance(each, Trial) and "edge" not in each.kind
        ]

    first = sampled(1)
    assert [len(getattr(items[0], "asked", items)) for items in first] == [5] * 4
    assert sampled(1) == first
    assert all(ours != theirs for ours, theirs in zip(first, sampled(2), strict=True))
