"""Small runs of a track, and comparison of their scorecards across engines."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.model import Settings, Trial

_NO_DATA = TemporaryDirectory()


def small_settings(sample=60):
    return Settings(Path(_NO_DATA.name), sample)


@cache
def small_trials(track, sample=60):
    """The track's generated workloads, cut down."""
    trials = load_track(track).trials(small_settings(sample))
    return [trial for trial in trials if isinstance(trial, Trial) and trial.synthetic]


@cache
def small_evidence(track, subject="reference", sample=60):
    """Recorded in this process, which is quicker."""
    trials = small_trials(track, sample)
    return record(load_track(track), trials, subject, small_settings(sample), isolated=False)


def failed_gates(scorecard):
    return {result.gate for result in scorecard.gates if result.outcome == "failed"}


def assert_same_on(server, evidence, folder):
    """The server must give the embedded store's outcomes, values and witnesses."""
    path = folder / "evidence.trig"
    evidence.write(path)
    server.load(path)
    expected, found = gate(path), gate(endpoint=server.url)
    unexpected = [
        each for each in _comparable(found.gates) if each not in _comparable(expected.gates)
    ]
    assert _comparable(found.gates) == _comparable(expected.gates), unexpected
    assert _comparable(found.measurements) == _comparable(expected.measurements)


def _comparable(results):
    return [replace(each, value=each.value and round(each.value, 9)) for each in results]
