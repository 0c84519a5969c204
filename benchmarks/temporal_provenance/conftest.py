"""The gates as pytest tests, for each subject, dataset and API.

A test names its gate with `@pytest.mark.gate(track, gate, datasets=[...])` and takes `result`.
The thresholds are the shapes in shapes/thresholds/. Generated workloads run whole, unless the
mark gives a `sample`; public datasets are sampled, and skipped where they are absent.
"""

import tomllib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from semantica_conformance import datasets
from semantica_conformance.errors import MissingExtra
from semantica_conformance.harness.entrants import Entrant
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.harness.trials import describe
from semantica_conformance.harness.workloads import workable
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.subjects import load_subject
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.model import Settings, Untested

HERE = Path(__file__).parent
CORPUS = HERE.parents[2] / "shared" / "datasets"
KNOWN_FAILURES = tomllib.loads((HERE / "known_failures.toml").read_text("utf-8"))["failure"]
# Semantica takes minutes, so unless `--subject` names it, it gets these samples and no public data.
UNNAMED_SAMPLES = {("semantica", "2.2"): 2000, ("semantica", "3.2"): 500, ("semantica", "3.3"): 100}


def pytest_addoption(parser):
    group = parser.getgroup("tracks")
    group.addoption("--subject", action="append", help="default: reference and semantica")
    group.addoption("--data-dir", type=Path, help="the folder of public datasets")
    group.addoption("--sample", type=int, help="items taken from a public dataset (default: 2000)")


def pytest_configure(config):
    config.addinivalue_line("markers", "gate(track, gate, datasets, sample): the gate under test")


def pytest_generate_tests(metafunc):
    if mark := metafunc.definition.get_closest_marker("gate"):
        named, wanted = metafunc.config.getoption("subject", None), mark.kwargs["datasets"]
        generated = [each for each in wanted if not each.startswith(tuple(datasets.NAMES))]
        plan = dict.fromkeys(named or ["reference"], wanted)
        if not named:
            plan["semantica"] = generated
        cases = [
            case for subject, names in plan.items() for case in _cases(subject, *mark.args, names)
        ]
        metafunc.parametrize("result", cases, indirect=True)


def _cases(subject, track_id, name, dataset_names):
    track = load_track(track_id)
    try:
        apis = load_subject(subject).part(track.slug, track.protocol).apis
    except MissingExtra as error:
        yield pytest.param(None, id=subject, marks=pytest.mark.skip(reason=str(error)))
        return
    for dataset in dataset_names:
        # A dataset may be given with its kind of run, where the gate judges several kinds.
        dataset, _, only_kind = dataset.partition("/")
        kinds = [kind for kind in _kinds(track, name) if only_kind in ("", kind)]
        names = [api.name for api in apis if set(api.kinds or kinds) & set(kinds)]
        for api in names or [None]:
            case = {"subject": subject, "track": track_id, "gate": name, "dataset": dataset}
            failure = _known_failure(case | {"api": api})
            marks = [pytest.mark.xdist_group(f"{subject}-{track_id}")]
            marks += [_xfail(failure)] if failure else []
            label = "-".join(filter(None, [subject, dataset, api]))
            yield pytest.param((subject, dataset, api, failure), id=label, marks=marks)


def _kinds(track, name):
    return [kind.name for kind in track.kinds if name in (each.name for each in kind.metrics)]


def _known_failure(case):
    for failure in KNOWN_FAILURES:
        if all(failure.get(key, value) == value for key, value in case.items()):
            return failure
    return {}


def _xfail(failure):
    strict = not failure.get("race", False)
    return pytest.mark.xfail(reason=failure["cause"], strict=strict, raises=AssertionError)


@pytest.fixture
def result(request):
    """The `GateResult` of the marked gate."""
    subject, dataset, api, failure = request.param
    mark = request.node.get_closest_marker("gate")
    track_id, name = mark.args
    option = request.config.getoption
    unnamed = None if option("subject", None) else UNNAMED_SAMPLES.get((subject, track_id))
    cap = mark.kwargs.get("sample", unnamed)
    track = load_track(track_id)
    traits = describe(Entrant(subject, track.id)).traits
    if dataset.startswith(tuple(datasets.NAMES)):
        data_dir = option("data_dir", None) or (CORPUS if CORPUS.is_dir() else None)
        sample = option("sample", None) or 2000
        trials = _trials(track_id, data_dir, min(sample, cap or sample), traits)
    else:
        trials = []
    if not any(trial.dataset == dataset for trial in trials):
        trials = _trials(track_id, "no data", cap, traits)
    kinds = _kinds(track, name)
    trials = [trial for trial in trials if trial.dataset == dataset and trial.kind in kinds]
    if not trials and dataset.startswith(tuple(datasets.NAMES)):
        pytest.skip(f"{dataset} is not in the data folder")
    (trial,) = trials
    if isinstance(trial, Untested):
        pytest.skip(f"untested: {trial.reason}")
    found = _scorecard(subject, track_id, trial).find(name, dataset, api)
    if found.outcome is Outcome.INAPPLICABLE:
        pytest.skip(f"inapplicable: {found.detail}")
    # Not by `assert`, so that an xfail cannot hide a crash, a timeout or unsound evidence.
    if failure.get("crash") and failure["crash"] in (found.detail or ""):
        return found
    if found.n is None or (found.outcome is Outcome.CANT_TELL and not failure.get("undecided")):
        pytest.fail(f"not measured, which no known failure excuses: {found}")
    return found


@cache
def _trials(track_id, data_dir, sample, traits):
    with TemporaryDirectory() as empty:
        folder = Path(empty) if data_dir == "no data" else data_dir
        return list(load_track(track_id).trials(workable(Settings(folder, sample, traits=traits))))


_SCORECARDS = {}


def _scorecard(subject, track_id, trial):
    key = subject, id(trial)  # `_trials` keeps each trial alive
    if key not in _SCORECARDS:
        evidence = record(load_track(track_id), [trial], subject, probing=False)
        _SCORECARDS[key] = gate(evidence.source)
    return _SCORECARDS[key]
