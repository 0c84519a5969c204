from functools import cache

from semantica_conformance import datasets
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.tracks.model import Settings
from semantica_conformance.tracks.validity_2_1 import TRACK, dataset_trials, synthetic_trials
from tests.support import SHARED


@cache
def trials_of(dataset="synthetic-facts", sample=60):
    settings = Settings(sample=sample)
    if dataset == "synthetic-facts":
        return list(synthetic_trials(settings))
    return list(dataset_trials(datasets.find(dataset, SHARED / "datasets"), settings))


def evidence_of(subject, trials):
    return record(TRACK, trials, subject, Settings(sample=60), isolated=False)


def scorecard_of(subject, trials):
    return gate(evidence_of(subject, trials).source)


def outcomes(scorecard):
    return {result.gate: result.outcome for result in scorecard.gates}


def figures(scorecard):
    """Each metric's value and n."""
    return {result.gate: (result.value, result.n) for result in scorecard.gates} | {
        each.metric: (each.value, each.n) for each in scorecard.measurements
    }


def edge_trial(settings=None):
    *_, trial = synthetic_trials(settings or Settings(sample=1))
    return trial
