"""Track 2.1: does a retriever return only the facts that hold at the time of the question?"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from semantica_conformance import datasets
from semantica_conformance.progress import doing
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Kind, Metric, Settings, Track, Trial, Untested
from semantica_conformance.tracks.validity_2_1 import histories, published
from semantica_conformance.tracks.validity_2_1.asking import ask, given
from semantica_conformance.tracks.validity_2_1.edges import edge_cases
from semantica_conformance.tracks.validity_2_1.protocol import Retriever
from semantica_conformance.tracks.validity_2_1.workloads import (
    Workload,
    choose,
    fills_a_page,
    needs_ranking,
)

SYNTHETIC = "synthetic-facts"
DATASETS = ("wikidata12k", "multitq", "cronquestions", "tkgl-icews", "tkgl-wikidata")
QUESTIONS = 500

_CRITERIA = {"ranking": needs_ranking, "precision": fills_a_page}
_NO_QUESTIONS = {
    "ranking": "no topic has under five facts valid at once and six times as many in all",
    "precision": "no topic has five facts valid at once and as many that are not",
}
_SUBJECT = {"scored": "a sc:Question", "hit": "sc:hit"}
_CONTROL = {"scored": "sc:controlHit ?any", "hit": "sc:controlHit"}
_STALE = '"{asked}" at {at} got "{got}", which ended at {until}'
_FUTURE = '"{asked}" at {at} got "{got}", which begins at {from}'


def _describe_miss(row: Mapping[str, str]) -> str:
    bounds = " ".join(f"{bound} {row[bound]}" for bound in ("from", "until") if bound in row)
    window = bounds or "at all times"
    return f'"{row["asked"]}" at {row["at"]} did not get "{row["missed"]}", valid {window}'


# Wilson's interval is made for rates. For a mean of scores between 0 and 1 it is a little too
# wide, which is better than the normal one, whose width is zero when every score is 1.
_RANKING = (
    Metric(
        "stale-rate",
        "The share of retrieved facts that had expired at the time of the question.",
        interval="wilson",
        witness=_STALE,
    ),
    Metric(
        "future-rate",
        "The share of retrieved facts that had not begun at the time of the question.",
        interval="wilson",
        witness=_FUTURE,
    ),
    Metric(
        "mrr",
        "The mean of 1 / the rank of the first valid answer; 0 where the top five hold none.",
        parameters=_SUBJECT,
        interval="wilson",
        witness='"{asked}" at {at}: neither of the first two hits is a valid answer',
    ),
    Metric(
        "time-blind-mrr",
        "The MRR of a control that always finds the right topic but ignores time.",
        query="mrr",
        parameters=_CONTROL,
        interval="wilson",
        gated=False,
    ),
    Metric(
        "precision-at-5-few-answers",
        "Precision in the top five, on the questions with fewer than five valid answers.",
        query="precision-at-5",
        parameters={**_SUBJECT, "howMany": "< 5"},
        interval="wilson",
        gated=False,
    ),
    Metric(
        "precision-ceiling",
        "The best precision that those questions allow.",
        interval="wilson",
        gated=False,
    ),
)
_PRECISION = (
    Metric(
        "precision-at-5",
        "The share of the top five that are valid answers, on questions that have five or more.",
        parameters={**_SUBJECT, "howMany": ">= 5"},
        interval="wilson",
        witness='"{asked}" at {at}: the top five hold {correct} of its {answers} valid answers',
    ),
    Metric(
        "time-blind-precision-at-5",
        "The precision of a control that always finds the right topic but ignores time.",
        query="precision-at-5",
        parameters={**_CONTROL, "howMany": ">= 5"},
        interval="wilson",
        gated=False,
    ),
)
_EDGES = (
    Metric(
        "stale-hits",
        "The retrieved facts that had expired, on questions put on a bound or a tick from one.",
        query="stale-rate",
        variable="wrong",
        witness=_STALE,
    ),
    Metric(
        "future-hits",
        "The retrieved facts that had not begun, on those questions.",
        query="future-rate",
        variable="wrong",
        witness=_FUTURE,
    ),
    Metric(
        "missed-answers",
        "The facts that answered one of those questions and had room, but were not retrieved.",
        witness=_describe_miss,
    ),
    Metric(
        "misranked-answers",
        "The retrieved answers that came after a fact that is no answer, or after a repeat.",
        witness='"{asked}" at {at} got "{got}" in place {rank}, after a wrong or repeated fact',
    ),
)


def trials(settings: Settings) -> Iterator[Trial | Untested]:
    yield from synthetic_trials(settings)
    for name in DATASETS:
        if copy := datasets.find(name, settings.data_dir):
            yield from dataset_trials(copy, settings)
        else:
            yield from (Untested(kind, name, datasets.how_to_get(name)) for kind in _CRITERIA)


def synthetic_trials(settings: Settings) -> Iterator[Trial]:
    generated = histories.generated(settings.seed)
    digest = digest_of(repr(generated))
    for kind, criterion in _CRITERIA.items():
        workload = choose(generated, criterion, settings.sample or QUESTIONS, settings.seed)
        yield replace(_trial(kind, SYNTHETIC, workload, digest), synthetic=True)
    edges = edge_cases(settings.seed, settings.traits)
    yield replace(_trial("edge-cases", "edge-facts", edges, digest_of(repr(edges))), synthetic=True)


def dataset_trials(copy: datasets.Copy, settings: Settings) -> Iterator[Trial | Untested]:
    doing(f"Reading {copy.name}")
    read = histories.held(histories.read(copy, settings.seed), settings.traits)
    for kind, criterion in _CRITERIA.items():
        workload = choose(read, criterion, settings.sample or QUESTIONS, settings.seed)
        if workload.questions:
            trial = _trial(kind, copy.name, workload, copy.digest)
            yield replace(trial, note="; ".join(copy.omissions) or None)
        else:
            yield Untested(kind, copy.name, _NO_QUESTIONS[kind])
    if copy.dataset in published.DATASETS:
        yield _published_trial(copy, settings)


def _published_trial(copy: datasets.Copy, settings: Settings) -> Trial | Untested:
    name = f"{copy.name}-questions"
    if not datasets.question_files(copy, without="train"):
        return Untested("ranking", name, "this copy has no questions but those for training")
    doing(f"Reading {name}")
    workload, left_out = published.choose(copy, settings.sample or QUESTIONS, settings)
    if not workload.questions:
        return Untested("ranking", name, left_out)
    return replace(_trial("ranking", name, workload, copy.digest), note=left_out or None)


def _trial(kind: str, dataset: str, workload: Workload, digest: str) -> Trial:
    size = len(workload.questions)
    # This track sets no speed, so only a hang should run out of time.
    timeout = 120 + size / 2
    drive = partial(ask, workload)
    return Trial(
        kind, dataset, drive, digest, size, timeout=timeout, given=partial(given, workload)
    )


TRACK = Track(
    id="2.1",
    slug="validity",
    title="Temporal validity",
    protocol=Retriever,
    kinds=(
        Kind("ranking", _RANKING),
        Kind("precision", _PRECISION),
        Kind("edge-cases", _EDGES, since=2),
    ),
    trials=trials,
)
