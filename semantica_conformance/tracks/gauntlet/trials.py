"""Plays each scenario on a fresh store, and says what a run of it must have recorded."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import count, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from semantica_conformance.evidence.recorder import Recorder
from semantica_conformance.evidence.traits import Traits
from semantica_conformance.tracks.gauntlet.clocks import RecordedClock
from semantica_conformance.tracks.gauntlet.datasets import DATASET, Dataset
from semantica_conformance.tracks.gauntlet.driving import Driver, Rehearsal, traits_of
from semantica_conformance.tracks.gauntlet.evidence import integer, omission, statements, text
from semantica_conformance.tracks.gauntlet.histories import History, Write
from semantica_conformance.tracks.gauntlet.killing import Killer
from semantica_conformance.tracks.gauntlet.levels import LEVELS, SCENARIOS
from semantica_conformance.tracks.gauntlet.protocol import CONCURRENT, DURABLE
from semantica_conformance.tracks.gauntlet.queries import query
from semantica_conformance.tracks.gauntlet.racing import Crowd, Racer
from semantica_conformance.tracks.gauntlet.scenarios.plans import cut_down
from semantica_conformance.tracks.gauntlet.scenarios.races import RACING_CLIENTS, RACING_KEYS
from semantica_conformance.tracks.gauntlet.shrinking import SHRINKING_SECONDS, minimal_faults
from semantica_conformance.tracks.gauntlet.transcripts import Transcript
from semantica_conformance.tracks.model import Opener, Select, Settings, Trial

_BASE_SECONDS = 120
_SECONDS_PER_WRITE = 0.5
_DRIVERS: Mapping[str, type[Driver]] = {RACING_CLIENTS.name: Racer, RACING_KEYS.name: Crowd}


def default_trials(
    settings: Settings, levels: Iterable[str] = LEVELS, gap_ms: int = 0
) -> Iterator[Trial]:
    """`settings.sample` is the number of random histories."""
    for level in levels:
        for group in LEVELS[level]:
            planned = (history for each in group.scenarios for history in each.histories(settings))
            every = [replace(history, number=n) for n, history in enumerate(planned, 1)]
            if histories := _chosen(every, settings, group.kind, level):
                digest = hashlib.sha256(repr(histories).encode()).hexdigest()
                yield replace(
                    _trial(group.kind, level, digest, histories, gap_ms),
                    anchored=partial(_rehearsed, histories, settings.traits),
                )


def dataset_trial(dataset: Dataset) -> Trial:
    return _trial(DATASET, dataset.name, dataset.digest, dataset.histories, 0)


def narrowed(dataset: Dataset, settings: Settings) -> Dataset:
    histories = _chosen(dataset.histories, settings, DATASET, dataset.name)
    return replace(dataset, histories=tuple(histories))


def _chosen(histories: Sequence[History], settings: Settings, *names: str) -> Sequence[History]:
    """Those that `--only` names. If it names none, the harness leaves out the whole trial."""
    chosen = [each for each in histories if settings.selects(*names, *_names(each))]
    return chosen or histories


def _names(history: History) -> tuple[str, str]:
    return history.scenario, history.part or history.name


def _trial(kind: str, name: str, digest: str, histories: Sequence[History], gap_ms: int) -> Trial:
    writes = [step for history in histories for step in history.steps if isinstance(step, Write)]
    pauses = sum(write.pause_ms + gap_ms for write in writes) / 1000
    shrinking = SHRINKING_SECONDS * len({history.scenario for history in histories} - {DATASET})
    timeout = round(_BASE_SECONDS + shrinking + 2 * pauses + _SECONDS_PER_WRITE * len(writes))
    drive = partial(_drive, histories, gap_ms)
    parts = tuple(dict.fromkeys(part for history in histories for part in _names(history)))
    size = len(histories)
    return Trial(kind, name, drive, f"sha256:{digest}", size, timeout=timeout, parts=parts)


def _by_scenario(histories: Iterable[History]) -> Mapping[str, list[History]]:
    return {name: list(group) for name, group in groupby(histories, lambda each: each.scenario)}


def _played(planned: Sequence[History], lacking: frozenset[str], traits: Traits) -> list[History]:
    scenario = SCENARIOS.get(planned[0].scenario)
    return cut_down(planned, scenario.dispensable if scenario else frozenset(), lacking, traits)


def _drive(
    histories: Sequence[History],
    gap_ms: int,
    open_store: Opener,
    evidence: Recorder,
) -> None:
    def record(transcript: Transcript) -> Transcript:
        for line in statements(transcript):
            evidence.add(line)
        return transcript

    numbers = count(histories[-1].number + 1)
    for scenario, planned in _by_scenario(histories).items():
        requires = planned[0].requires
        with closing(open_store()) as store:
            evidence.traits = traits = traits_of(store)
            if traits.excess():
                return
            lacking = traits.lacking & {need for each in planned for need in each.needs}
            for feature in sorted(lacking):
                evidence.add(omission(scenario, feature))
            played = _played(planned, lacking, traits)
            driver = _DRIVERS.get(scenario, Driver)(store, gap_ms)
            transcripts = [record(driver.run(each)) for each in played if requires != DURABLE]
        if requires == DURABLE and played:
            with (
                TemporaryDirectory() as folder,
                closing(Killer(partial(open_store.apart, Path(folder)), gap_ms)) as killer,
            ):
                for history in played:
                    record(killer.run(history))
        # What turns on timing would not recur, so it is cut down from the record instead.
        elif scenario != DATASET and requires != CONCURRENT:
            for fault in minimal_faults(open_store, played, transcripts, gap_ms):
                record(replace(fault.transcript, number=next(numbers)))


def _rehearsed(histories: Sequence[History], traits: Traits, select: Select) -> Iterator[str]:
    """What the run recorded but for the answers, if it kept to the histories."""
    for scenario, planned in _by_scenario(histories).items():
        readings = defaultdict(list)
        for row in select(query("readings", scenario)):
            readings[integer(row["number"])].append(datetime.fromisoformat(text(row["reading"])))
        lacking = frozenset(text(row["feature"]) for row in select(query("unsupported", scenario)))
        for history in _played(planned, lacking, traits):
            clock = RecordedClock(readings[history.number])
            yield from statements(Rehearsal(traits, clock).run(history))
