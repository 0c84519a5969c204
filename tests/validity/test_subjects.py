import inspect
from datetime import UTC, datetime

import pytest

from semantica_conformance.subjects.mutants import validity
from semantica_conformance.subjects.reference.validity import LexicalRetriever
from semantica_conformance.tracks.validity_2_1 import TRACK
from semantica_conformance.tracks.validity_2_1.protocol import TimedFact
from tests.pipeline.support import failed_gates
from tests.validity.support import outcomes, scorecard_of, trials_of

MUTANTS = [each for _, each in inspect.getmembers(validity) if hasattr(each, "fails")]
GATES = {metric.name for kind in TRACK.kinds for metric in kind.metrics if metric.gated}


def test_reference_passes_and_each_figure_has_its_interval():
    scorecard = scorecard_of("reference", trials_of())
    assert outcomes(scorecard) == dict.fromkeys(GATES, "passed")
    for result in (*scorecard.gates, *scorecard.measurements):
        assert result.synthetic
        if result.dataset == "synthetic-facts":
            low, high = result.interval
            assert low <= result.value <= high and low < high


def test_reference_tells_subject_from_object_and_keeps_to_half_open_windows():
    changeover = datetime(2020, 1, 1, tzinfo=UTC)
    retriever = LexicalRetriever()
    retriever.index_facts(
        [
            TimedFact("reversed", "Iraq accuses Iran", None, None),
            TimedFact("ended", "Iran accuses Oman", None, changeover),
            TimedFact("begun", "Iran accuses Iraq", changeover, None),
            TimedFact("unrelated", "Peru hosts Chile", None, None),
        ]
    )
    assert retriever.retrieve_facts("iran ACCUSES", changeover, 5) == ["begun", "reversed"]


@pytest.mark.parametrize("mutant", MUTANTS)
def test_mutant_fails_exactly_the_gates_it_names(mutant):
    scorecard = scorecard_of(mutant, trials_of())
    assert failed_gates(scorecard) == set(mutant.fails)
    assert all(scorecard.find(name).witness for name in mutant.fails)


def test_every_gate_has_a_mutant():
    assert {name for mutant in MUTANTS for name in mutant.fails} == GATES


def test_returning_nothing_passes_no_gate():
    assert "passed" not in outcomes(scorecard_of(validity.ReturnsNothing, trials_of())).values()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda hits: ["invented"], "'invented', which is not the id of a fact"),
        (lambda hits: [[]], "which is not the id of a fact"),
        (lambda hits: hits * 6, "asked for at most"),
    ],
)
def test_padding_the_answer_fails_every_gate(answer, cause):
    class Padding(LexicalRetriever):
        def retrieve_facts(self, question, at, limit):
            return answer(super().retrieve_facts(question, at, limit))

    scorecard = scorecard_of(Padding, trials_of())
    assert failed_gates(scorecard) == GATES
    assert all(cause in result.detail for result in scorecard.gates)
