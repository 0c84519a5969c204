"""Plausible wrong retrievers, none of which the edge cases let through."""

import re
import runpy
from datetime import UTC, datetime, timedelta

import pytest

from semantica_conformance.subjects import Traits
from semantica_conformance.subjects.reference.validity import LexicalRetriever
from semantica_conformance.tracks.model import Settings
from semantica_conformance.tracks.validity_2_1.edges import edge_cases
from semantica_conformance.tracks.variety import EPOCH
from tests.pipeline.support import failed_gates
from tests.support import SHARED, needs_shared
from tests.validity.support import edge_trial, outcomes, scorecard_of, trials_of

SECOND = timedelta(seconds=1)
LAST_32_BIT = EPOCH + (2**31 - 1) * SECOND


def storing(change):
    class Storing(LexicalRetriever):
        def index_facts(self, facts):
            super().index_facts(list(change(facts)))

    return Storing


def with_bounds(start, end=None):
    return storing(
        lambda facts: [
            fact._replace(
                valid_from=start(fact.valid_from), valid_until=(end or start)(fact.valid_until)
            )
            for fact in facts
        ]
    )


def with_text(change):
    return storing(lambda facts: [fact._replace(text=change(fact.text)) for fact in facts])


def keyed_by(key):
    return storing(lambda facts: {key(fact): fact for fact in facts}.values())


class FiltersAfterRanking(LexicalRetriever):
    def scores(self, question):
        scores = super().scores(question)
        scores[(-scores).argsort(kind="stable")[500:]] = 0
        return scores


class FallsBackToAnyTime(LexicalRetriever):
    def retrieve_facts(self, question, at, limit):
        found = super().retrieve_facts(question, at, limit)
        return found or [self.ids[self.scores(question).argmax()]]


class CachesBySecond(LexicalRetriever):
    def retrieve_facts(self, question, at, limit):
        answers, key = (
            self.__dict__.setdefault("answers", {}),
            (question, at.timestamp() // 1, limit),
        )
        return answers.setdefault(key, super().retrieve_facts(question, at, limit))


class StopsOneShort(LexicalRetriever):
    def retrieve_facts(self, question, at, limit):
        return super().retrieve_facts(question, at, min(limit, 4))


class IgnoresTheLimit(LexicalRetriever):
    def retrieve_facts(self, question, at, limit):
        return super().retrieve_facts(question, at, 5)


WRONG = {
    "drops offsets": with_bounds(lambda at: at and at.replace(tzinfo=UTC)),
    "whole milliseconds": with_bounds(
        lambda at: at and at.replace(microsecond=at.microsecond // 1000 * 1000)
    ),
    "unsigned": with_bounds(lambda at: at and max(at, EPOCH)),
    "32 bits": with_bounds(lambda at: at and min(at, LAST_32_BIT)),
    "zero is no time": with_bounds(lambda at: None if at == EPOCH else at),
    "open start is 1900": with_bounds(
        lambda at: at or datetime(1900, 1, 1, tzinfo=UTC), lambda at: at
    ),
    "open end is 2200": with_bounds(
        lambda at: at, lambda at: at or datetime(2200, 1, 1, tzinfo=UTC)
    ),
    "needs a start": storing(lambda facts: [fact for fact in facts if fact.valid_from]),
    "needs a bound": storing(lambda facts: [fact for fact in facts if any(fact[2:])]),
    "loses the first": storing(lambda facts: facts[1:]),
    "loses the last": storing(lambda facts: facts[:-1]),
    "one fact for a text": keyed_by(lambda fact: fact.text),
    "ids ignore case": keyed_by(lambda fact: fact.id.casefold()),
    "ids are cut": keyed_by(lambda fact: fact.id[:255]),
    "texts are cut": with_text(lambda text: text[:255]),
    "ASCII only": with_text(lambda text: re.sub(r"[^ -~]", " ", text)),
    "filters after ranking": FiltersAfterRanking,
    "falls back to any time": FallsBackToAnyTime,
    "caches by the second": CachesBySecond,
    "stops one short": StopsOneShort,
    "ignores the limit": IgnoresTheLimit,
}


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_retriever_fails(fault):
    assert failed_gates(scorecard_of(WRONG[fault], trials_of()[2:]))


@needs_shared
def test_an_independent_retriever_passes_until_it_forgets_open_ends():
    systems = runpy.run_path(str(SHARED / "tools/wrong_systems.py"))
    assert scorecard_of(systems["Retriever"], trials_of()).outcome == "passed"
    assert scorecard_of(systems["NeverCurrent"], trials_of()).outcome == "failed"


def test_a_sample_keeps_every_edge_case():
    assert edge_trial(Settings(sample=1)).digest == edge_trial(Settings()).digest


@pytest.mark.parametrize("seed", range(5))
def test_a_narrow_subject_is_given_only_times_that_it_holds(seed):
    traits = Traits(timedelta(minutes=1), earliest=EPOCH, latest=LAST_32_BIT)
    facts, questions = edge_cases(seed, traits)
    times = [question.at for question in questions]
    times += [bound for fact in facts for bound in fact[2:] if bound]
    assert traits.holds(*times)
    assert all(traits.floor(at) == at for at in times)


def test_declared_limits_excuse_only_what_they_name():
    coarse = with_bounds(lambda at: at and min(at.replace(microsecond=0), LAST_32_BIT))

    def outcomes_with(traits):
        scorecard = scorecard_of(coarse, [edge_trial(Settings(sample=1, traits=traits))])
        return outcomes(scorecard)["missed-answers"]

    assert outcomes_with(Traits(SECOND)) == outcomes_with(Traits(latest=LAST_32_BIT)) == "failed"
    coarse.traits = Traits(SECOND, latest=LAST_32_BIT)
    assert outcomes_with(coarse.traits) == "passed"
