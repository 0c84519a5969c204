"""Decides whether each variant of a subject behaves differently, and whether it is caught."""

import ast
import inspect
import signal
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from scripts.mutation import exercises
from scripts.mutation.variants import Variant, variants
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.model import Settings, Trial

TRACKS = ("2.1", "2.2", "2.3", "3.1", "3.2", "3.3", "gauntlet")

_SAMPLE = 20
_CPU_SECONDS = 10
# `entailment` never opens the subject, and the others turn on timing.
_LEFT_OUT = ("entailment", "latency", "kills", "races", "crowd")
_SURVIVORS = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text("utf-8"))["kind"]


class Change(StrEnum):
    """How a variant's answers on the random inputs differ from the original's."""

    NONE = "the same"
    FREE = "different, within the requirements"
    WRONG = "wrong"
    CRASH = "raises or hangs"


@dataclass(frozen=True)
class Result:
    track: str
    variant: str
    change: Change
    caught_by: str | None = None
    """The first run that did not pass. A variant with no change is not put to the gates."""

    @property
    def is_faulty(self) -> bool:
        return self.change in (Change.WRONG, Change.CRASH)

    @property
    def survived(self) -> bool:
        return self.change is not Change.NONE and self.caught_by is None

    @property
    def excuse(self) -> str | None:
        """Why it may survive. Only a variant that meets the requirements can have one."""
        fitting = (
            str(each["reason"])
            for each in _SURVIVORS
            if each["track"] == self.track and self.variant.startswith(tuple(each["variants"]))
        )
        return None if self.is_faulty else next(fitting, None)


class Bench:
    """One track's reference subject, with its workloads built once."""

    def __init__(self, track: str) -> None:
        self._track = load_track(track)
        module = import_module(f"semantica_conformance.subjects.reference.{self._track.slug}")
        self._class_name, source = module.APIS[0].open.__name__, inspect.getsource(module)
        self.variants = list(variants(source))
        self._built: dict[int | None, list[Trial]] = {}
        original = Variant("original", ast.parse(source)).load(self._class_name)
        self._expected = self._answers(original)
        if self._answers(original) != self._expected or self._first_failure(original, _SAMPLE):
            raise RuntimeError(f"the reference of {track} must be steady, and pass")

    def tried(self, variant: Variant) -> Result | None:
        """None if the variant cannot even be imported."""
        with warnings.catch_warnings(action="ignore"):
            try:
                subject = variant.load(self._class_name)
            except Exception:
                return None
            change = self._change(subject)
            result = Result(self._track.id, variant.name, change)
            if result.survived:
                result = replace(result, caught_by=self._first_failure(subject, _SAMPLE))
            if result.survived and result.is_faulty:
                result = replace(result, caught_by=self._first_failure(subject, None))
        return result

    def _answers(self, subject: Any) -> list[object]:
        exercise: exercises.Exercise = getattr(exercises, self._track.slug)
        with _limited():
            return list(exercise(subject, Random(0)))

    def _change(self, subject: Any) -> Change:
        try:
            answers = self._answers(subject)
        except Exception:
            return Change.CRASH
        if answers == self._expected:
            return Change.NONE
        return Change.FREE if _fixed(answers) == _fixed(self._expected) else Change.WRONG

    def _trials(self, sample: int | None) -> list[Trial]:
        if sample not in self._built:
            with TemporaryDirectory() as no_data:
                offered = list(self._track.trials(Settings(Path(no_data), sample)))
            self._built[sample] = [
                each for each in offered if isinstance(each, Trial) and each.kind not in _LEFT_OUT
            ]
        return self._built[sample]

    def _first_failure(self, subject: Any, sample: int | None) -> str | None:
        trials = self._trials(sample)
        for trial in trials:
            settings = Settings(sample=sample, only=(trial.kind,))
            limited = replace(trial, drive=_limited()(trial.drive))
            # Shrinking only words a failure, and takes most of the time.
            with patch(
                "semantica_conformance.tracks.gauntlet.trials.minimal_faults", lambda *_: ()
            ):
                evidence = record(self._track, [limited], subject, settings, isolated=False)
            if not gate(evidence.source):
                trials.remove(trial)
                trials.insert(0, trial)  # the next variant is a neighbour, and may fail alike
                return f"{trial.kind} on {trial.dataset}"
        return None


def _fixed(answers: list[object]) -> list[object]:
    return [answer for answer in answers if not isinstance(answer, exercises.Free)]


@contextmanager
def _limited() -> Iterator[None]:
    """Stands for the harness's timeout, which needs a child process."""

    def stop(*_: object) -> None:
        raise TimeoutError

    usual = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
