"""A seeded part of the mutation run, `python -m scripts.mutation`."""

from random import Random

import pytest

from scripts.mutation.trying import Bench, Change, Result
from scripts.mutation.variants import variants


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("track", ["2.1", "2.2", "3.1", "3.3"])
def test_faulty_variants_are_caught(track):
    bench = Bench(track)
    results = list(filter(None, map(bench.tried, Random(0).sample(bench.variants, 6))))
    assert any(each.is_faulty for each in results)
    assert [each for each in results if each.survived and not each.excuse] == []


def test_each_variant_has_one_change():
    source = "def fits(n):\n    return n < 3"
    answers = {each.name: [*map(each.load("fits"), (2, 3, 4))] for each in variants(source)}
    assert answers == {
        "fits: n < 3 -> n <= 3": [True, True, False],
        "fits: n < 3 -> n > 3": [False, False, True],
        "fits: 3 -> 2": [False, False, False],
        "fits: 3 -> 4": [True, True, False],
    }


def test_no_explanation_covers_a_faulty_variant():
    assert Result("2.2", "revisions: 0 -> 1", Change.FREE).excuse
    assert not Result("2.2", "revisions: 0 -> 1", Change.WRONG).excuse
