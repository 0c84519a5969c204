"""Decides which runs a subject's evidence will hold."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from semantica_conformance.evidence.document import new_name
from semantica_conformance.evidence.runs import Run, Status
from semantica_conformance.harness.probes import NAMED_APIS
from semantica_conformance.harness.trials import Description
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Settings, Track, Trial, Untested

_TOOLKIT = "this toolkit, not the subject"


def plan_runs(
    track: Track,
    trials: Iterable[Trial | Untested],
    subject: Description,
    settings: Settings,
    probing: bool,
) -> Iterator[tuple[Run, Trial | None, int | None]]:
    """Each run to be recorded, with the trial and the API, if there is anything to attempt."""

    def planned(trial: Trial | Untested, status: Status, note: str | None = None) -> Run:
        header = Run(new_name(), track.id, trial.kind, subject.name, trial.dataset, status.value)
        header = replace(header, version=subject.version, seed=settings.seed, note=note)
        header = replace(header, sample=settings.sample, traits=subject.traits, only=settings.only)
        header = replace(header, time_limit=f"{settings.timeout:g}" if settings.timeout else None)
        header = replace(header, protocol=subject.protocol)
        if isinstance(trial, Untested):
            return header
        return replace(header, digest=trial.digest, size=trial.size, synthetic=trial.synthetic)

    for trial in trials:
        apis = {
            index: name
            for index, (name, kinds) in enumerate(subject.apis)
            if kinds is None or trial.kind in kinds
        }
        if subject.apis and trial.kind in track.self_checks:
            apis = {0: _TOOLKIT}
        if not apis:
            reason = f"the subject does not implement {track.protocol.__name__}"
            reason += f" for {trial.kind} runs" if subject.apis else ""
            yield planned(trial, Status.INAPPLICABLE, reason), None, None
        elif isinstance(trial, Untested):
            yield planned(trial, Status.UNTESTED, trial.reason), None, None
        else:
            for index, name in apis.items():
                yield replace(planned(trial, Status.COMPLETED), api=name), trial, index
    if probing and subject.probes and settings.selects(NAMED_APIS.name):
        digest = digest_of("\n".join(subject.probes))
        trial = Trial(NAMED_APIS.name, "specification", _no_drive, digest, len(subject.probes))
        yield planned(trial, Status.COMPLETED), trial, None


def _no_drive(*_: object) -> None:
    """Probes are the subject's own workload."""
