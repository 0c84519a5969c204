"""MultiTQ's and CronQuestions' own questions."""

import json
from datetime import date

import pytest

from semantica_conformance import datasets
from semantica_conformance.subjects.mutants.validity import TimeBlind
from semantica_conformance.tracks.model import Settings
from semantica_conformance.tracks.validity_2_1 import dataset_trials, published
from tests.support import SHARED, needs_shared
from tests.validity.support import scorecard_of

GRAPH = """Ann\tMake_a_visit\tIran\t2014-03-01
Bob\tMake_a_visit\tIran\t2014-03-31
Cy\tMake_a_visit\tIran\t2014-03-31
Di\tMake_a_visit\tIran\t2014-04-01
Ed\tCriticize\tIran\t2014-03-31
Iran\tMake_a_visit\tPeru\t2014-03-31
"""
QUESTIONS = [
    ("Who visited Iran in March 2014?", ["Ann", "Bob", "Cy"], "equal"),
    ("Where did Iran go on 31 March 2014?", ["Peru"], "equal"),
    ("Who visited Iran in 2014?", ["Ann", "Zoe"], "equal"),
    ("Who visited Iran in 2009?", ["Ann"], "equal"),
    ("When did Ann visit Iran?", ["2014-03-01"], "equal"),
    ("Who visited Iran before 2014-04?", ["Ann", "Bob", "Cy"], "before_after"),
]


@pytest.fixture
def multitq(tmp_path):
    records = [
        {"quid": number, "question": text, "answers": answers, "qtype": kind}
        for number, (text, answers, kind) in enumerate(QUESTIONS)
    ]
    files = {"kg/full.txt": GRAPH, "questions/test.json": json.dumps(records)}
    for name, content in (files | {"questions/train.json": "never read"}).items():
        (tmp_path / "multitq" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "multitq" / name).write_text(content)
    return datasets.find("multitq", tmp_path)


@pytest.mark.parametrize(
    ("text", "first", "after"),
    [
        ("on 14 January 2007?", "2007-01-14", "2007-01-15"),
        ("On Dec 31st, 2008, who", "2008-12-31", "2009-01-01"),
        ("on 2012-02-29", "2012-02-29", "2012-03-01"),
        ("in February 2012", "2012-02-01", "2012-03-01"),
        ("In 2005-12, who", "2005-12-01", "2006-01-01"),
        ("met the Mayor 2008", "2008-01-01", "2009-01-01"),
        ("on 30 February 2012", None, None),
        ("When did Theresa May visit?", None, None),
    ],
)
def test_the_time_is_read_from_the_text(text, first, after):
    expected = first and (date.fromisoformat(first), date.fromisoformat(after))
    assert published.period_of(datasets.Question("1", text, (), "equal")) == expected


def test_a_question_is_put_when_its_facts_hold_and_the_others_are_counted(multitq):
    (facts, questions), left_out = published.choose(multitq, 10, Settings())
    texts = {fact.id: fact.text for fact in facts}
    put = {q.text: (q.at.isoformat(), sorted(map(texts.get, q.answers))) for q in questions}
    noon = "2014-03-31T12:00:00+00:00"
    assert put == {
        QUESTIONS[0][0]: (noon, ["Bob Make a visit Iran", "Cy Make a visit Iran"]),
        QUESTIONS[1][0]: (noon, ["Iran Make a visit Peru"]),
    }
    assert "Di Make a visit Iran" in texts.values()
    assert left_out.split("; ") == [
        "2 questions not asked: it asks for a time or an order of events, not what held at a time",
        "1 question not asked: the loaded graph does not give its published answers",
        "1 question not asked: its time is outside the loaded graph",
    ]


def test_the_questions_are_gated(multitq):
    *_, trial = dataset_trials(multitq, Settings())
    sound, blind = (
        scorecard_of(subject, [trial]).find("stale-rate", "multitq-partial-questions")
        for subject in ("reference", TimeBlind)
    )
    assert (sound.outcome, blind.outcome) == ("passed", "failed")
    assert "2 questions not asked" in sound.detail


@needs_shared
def test_every_real_question_is_asked_or_counted():
    copy = datasets.find("multitq", SHARED / "datasets")
    workload, left_out = published.choose(copy, 500, Settings())
    counted = sum(int(reason.split()[0]) for reason in left_out.split("; "))
    assert len(workload.questions) + counted == 300
    assert workload.questions and all(question.answers for question in workload.questions)
