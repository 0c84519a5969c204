"""Track 3.1: does an explanation give what drove a decision, only that, and from real nodes?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from semantica_conformance import datasets
from semantica_conformance.progress import doing
from semantica_conformance.text import plural
from semantica_conformance.tracks.explainability_3_1 import edges, factors, rationales, scorecard
from semantica_conformance.tracks.explainability_3_1.protocol import Explainer
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Kind, Metric, Settings, Track, Trial, Untested


def _describe_citation(row: Mapping[str, str]) -> str:
    return f"{row['decision']} {row['fault']} {row.get('node', '')}".rstrip()


def _share(name: str, description: str, of: str, among: str, fault: str, since: int = 1) -> Metric:
    """Of the nodes that decisions reach by one property, the share that they reach by another."""
    return Metric(
        name=name,
        description=description,
        query="factors",
        parameters={"all": f"sc:{of}", "among": f"sc:{among}"},
        interval="wilson",
        witness=f"{{decision}} {fault} {{node}}",
        since=since,
    )


def _exact(metric: Metric, name: str) -> Metric:
    """The same figure on the edge cases, where nothing short of 1 is right."""
    description = f"{metric.description}, on the edge cases"
    return replace(metric, name=name, description=description, query=metric.query or metric.name)


_COMPLETENESS = _share(
    "explanation-completeness",
    "The share of each decision's three main factors that its explanation cites",
    "goldFactor",
    "citesFactor",
    "leaves out the main factor",
)
_PRECISION = _share(
    "explanation-precision",
    "The share of cited factors that are among the decision's three main ones",
    "citesFactor",
    "goldFactor",
    "cites the minor factor",
)
_LINKS = (
    _share(
        "policy-recall",
        "The share of explanations that cite the policy that was applied",
        "goldPolicy",
        "citesPolicy",
        "leaves out its policy",
        since=2,
    ),
    _share(
        "policy-precision",
        "The share of cited policies that were applied",
        "citesPolicy",
        "goldPolicy",
        "did not apply the cited policy",
        since=2,
    ),
    _share(
        "precedent-recall",
        "The share of followed precedents that the explanation cites",
        "goldPrecedent",
        "citesPrecedent",
        "leaves out its precedent",
        since=2,
    ),
    _share(
        "precedent-precision",
        "The share of cited precedents that were followed",
        "citesPrecedent",
        "goldPrecedent",
        "did not follow the cited precedent",
        since=2,
    ),
)
_GROUNDEDNESS = Metric(
    name="citation-groundedness",
    description="The share of citations that name a node of the subject's exported graph",
    interval="wilson",
    witness=_describe_citation,
)
_RATIONALE = Metric(
    name="rationale-f1",
    description="The mean token F1 between the marked rationale and the gold one",
    interval="normal",
    witness="{decision} (marked {marked} tokens, {shared} of the {gold} gold ones)",
)
_EVERY_TOKEN = Metric(
    name="every-token-f1",
    description="A control: the rationale F1 that marking every token would earn",
    interval="normal",
    gated=False,
)
_EXACT_FACTORS = (
    _exact(_COMPLETENESS, "exact-completeness"),
    _exact(_PRECISION, "exact-precision"),
    _exact(_GROUNDEDNESS, "exact-groundedness"),
)

_SYNTHETIC_SIZE = 400


def _trials(settings: Settings) -> Iterator[Trial | Untested]:
    yield from (replace(trial, synthetic=True) for trial in _generated_trials(settings))
    for name in ("german-credit", "ibm-hr"):
        if copy := datasets.find(name, settings.data_dir):
            yield _cases_trial(copy.name, copy.digest, list(datasets.cases(copy)), settings)
        else:
            yield Untested(kind="factors", dataset=name, reason=datasets.how_to_get(name))
    for name in datasets.ERASER_TASKS:
        if copy := datasets.find(name, settings.data_dir):
            yield _eraser_trial(copy, settings)
        else:
            yield Untested(kind="rationales", dataset=name, reason=datasets.how_to_get(name))


def _generated_trials(settings: Settings) -> Iterator[Trial]:
    seed = settings.seed % 2**32
    cases = scorecard.generated_cases(_SYNTHETIC_SIZE, seed)
    yield _cases_trial("synthetic-cases", digest_of(repr(cases)), cases, settings)
    claims = settings.sampled(list(rationales.generated(_SYNTHETIC_SIZE, seed)))
    yield _texts_trial("rationales", "synthetic-claims", digest_of(repr(claims)), claims)
    awkward = [edges.decisions(seed)]
    yield _factors_trial("edge-factors", "edge-decisions", digest_of(repr(awkward)), awkward)
    quotes = list(edges.texts())
    yield _texts_trial("edge-rationales", "edge-texts", digest_of(repr(quotes)), quotes)


def _cases_trial(
    name: str, digest: str, cases: Sequence[datasets.Case], settings: Settings
) -> Trial:
    clear = [scored for scored in scorecard.score(cases) if scored.main_factors]
    unclear = len(cases) - len(clear)
    return replace(
        _factors_trial("factors", name, digest, factors.batches_of(settings.sampled(clear))),
        note=f"{plural(unclear, 'case')} skipped: no clear top three" if unclear else None,
    )


def _factors_trial(kind: str, name: str, digest: str, batches: Sequence[factors.Batch]) -> Trial:
    size = sum(len(batch.asked) for batch in batches)
    drive, given = partial(factors.explain, batches), partial(factors.given, batches)
    return Trial(kind, name, drive, digest, size, timeout=_patience(size), given=given)


def _texts_trial(kind: str, name: str, digest: str, texts: Sequence[datasets.Rationale]) -> Trial:
    drive, given = partial(rationales.mark_rationales, texts), partial(rationales.given, texts)
    return Trial(kind, name, drive, digest, len(texts), timeout=_patience(len(texts)), given=given)


def _eraser_trial(copy: datasets.Copy, settings: Settings) -> Trial | Untested:
    split = next((name for name in ("test", "val") if name in datasets.splits(copy)), None)
    if split is None:
        return Untested("rationales", copy.name, "this copy has neither a test nor a val split")
    if (copy.dataset, split) == ("eraser-fever", "val"):
        reason = "this copy has no test split, and the reference was tuned on the val split"
        return Untested("rationales", copy.name, reason)
    doing(f"Reading {copy.name}")
    chosen = datasets.sample(datasets.rationales(copy, split), settings.sample, settings.seed)
    trial = _texts_trial("rationales", copy.name, copy.digest, chosen)
    return replace(trial, note="; ".join([f"{split} split", *copy.omissions]))


def _patience(decisions: int) -> float:
    """Seconds for a trial. This track sets no speed, so only a hang should run out of them."""
    return 120 + decisions / 5


TRACK = Track(
    id="3.1",
    slug="explainability",
    title="Decision explainability",
    protocol=Explainer,
    kinds=(
        Kind("factors", (_COMPLETENESS, _PRECISION, _GROUNDEDNESS, *_LINKS)),
        Kind("rationales", (_RATIONALE, _EVERY_TOKEN)),
        Kind("edge-factors", (*_EXACT_FACTORS, *_LINKS), since=2),
        Kind("edge-rationales", (_exact(_RATIONALE, "exact-rationale-f1"),), since=2),
    ),
    trials=_trials,
)
