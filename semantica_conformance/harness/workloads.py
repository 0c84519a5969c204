"""Holds evidence that names one of our workloads to that workload, by building it again."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from semantica_conformance import datasets
from semantica_conformance.engines.base import Engine
from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.comparing import differences
from semantica_conformance.evidence.document import RecordedSource
from semantica_conformance.evidence.runs import FORMAT_VERSION, Run, Status
from semantica_conformance.evidence.traits import Traits
from semantica_conformance.results.scorecards import Origin, Workload
from semantica_conformance.tracks.model import Settings, Track, Trial, Untested

_Trials = dict[tuple[str, str], Trial | Untested]

# The tracks' generated datasets in format 1. Their digests may be today's, but not their records.
_OF_FORMAT_1 = frozenset(
    """synthetic-facts bitemporal-stress concurrent-writes temporal-patterns synthetic-events
    synthetic-million synthetic-cases synthetic-claims provenance-chain tampered-entries prov-suite
    e2e-provenance""".split()  # noqa: SIM905
)


def workable(settings: Settings) -> Settings:
    """Traits that are too narrow to pass on narrow nothing."""
    return replace(settings, traits=Traits()) if settings.traits.excess() else settings


def is_public(dataset: str) -> bool:
    return dataset.startswith(tuple(datasets.NAMES))


def _may_be_relabelled(run: Run) -> bool:
    """Whether today's digest would show that a run is newer than the format that it states."""
    return bool(run.digest) and run.dataset not in _OF_FORMAT_1 and not is_public(run.dataset)


@dataclass(frozen=True)
class Claim:
    """Whose workload a run had."""

    origin: Origin
    trial: Trial | None = None
    """The trial that the run must match, where that is still to be seen."""
    companions: tuple[Trial, ...] = ()
    """The generated trials that were run along with it."""

    def workload(self, run: Run) -> Workload:
        narrowed = run.traits.narrowing()
        return Workload(
            self.origin, run.kind, run.seed, run.digest, run.size, run.sample, run.only, narrowed
        )

    def defects(self, source: Engine, run: Run) -> list[str]:
        if (trial := self.trial) is None or run.status != Status.COMPLETED:
            return []
        if run.seed is None:
            return [f"the run names this toolkit's workload {run.dataset}, but no sc:seed"]
        select = partial(run.select, source)
        found = differences(select, trial.given(), whole=True) if trial.given else []
        if trial.anchored:
            try:
                found += differences(select, list(trial.anchored(select)), whole=False)
            except (LookupError, ValueError, TypeError, ArithmeticError):
                found.append("the run lacks clock readings that its workload counts from")
        stated = [("digest", run.digest, trial.digest), ("sampleSize", run.size, trial.size)]
        stated += [("synthetic", run.synthetic, trial.synthetic)]
        return found + [
            f"the run's sc:{term} is {value}, but its workload's is {right}"
            for term, value, right in stated
            if value != right
        ]


class Workloads:
    """Builds each track's trials once for all the runs that share their settings."""

    def __init__(self, data_dir: Path | None) -> None:
        self._data_dir = data_dir
        self._built: dict[tuple[str, Settings, bool], _Trials] = {}

    def claim(self, source: Engine, run: Run, track: Track) -> Claim:
        if isinstance(source, RecordedSource):
            return Claim(Origin.TOOLKIT if run.graph in source.declared else Origin.PRODUCER)
        is_old = run.format < FORMAT_VERSION
        if run.status == Status.UNTESTED or (is_old and not _may_be_relabelled(run)):
            return Claim(Origin.PRODUCER)
        trials = self._trials(track, run, is_public(run.dataset))
        trial = trials.get((run.kind, run.dataset))
        if not isinstance(trial, Trial) or not (trial.given or trial.anchored):
            return Claim(Origin.PRODUCER)
        if (is_old or is_public(run.dataset)) and trial.digest != run.digest:
            return Claim(Origin.PRODUCER)  # an earlier workload, or another copy of the dataset
        if is_old:
            raise ConformanceError(
                f"the '{run.kind}' run on {run.dataset} states format {run.format}, "
                f"but has the digest of a workload of format {FORMAT_VERSION}"
            )
        generated = (each for each in trials.values() if isinstance(each, Trial) and each.synthetic)
        return Claim(Origin.TOOLKIT, trial, tuple(generated))

    def _trials(self, track: Track, run: Run, with_data: bool) -> _Trials:
        settings = Settings(None, run.sample, run.seed or 0, None, run.traits, run.only)
        key = track.id, settings, with_data
        if key not in self._built:
            if run.sample is not None and run.sample < 0:
                raise ConformanceError(f"no workload has an sc:sampleLimit of {run.sample}")
            with TemporaryDirectory() as no_data:
                folder = self._data_dir if with_data else Path(no_data)
                trials = track.trials(workable(replace(settings, data_dir=folder)))
                self._built[key] = {
                    (each.kind, each.dataset): each
                    for each in trials
                    if settings.selects(*each.names)
                }
        return self._built[key]
