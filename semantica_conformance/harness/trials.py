"""The subject's side of a run. These functions are called where the subject may safely fail."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.recorder import Recorder
from semantica_conformance.evidence.runs import Status
from semantica_conformance.evidence.traits import Traits
from semantica_conformance.harness.children import Child
from semantica_conformance.harness.entrants import Command, Entrant
from semantica_conformance.harness.isolation import is_out_of_room, python_child
from semantica_conformance.harness.opening import folder_parameter, instance
from semantica_conformance.harness.probes import call_probes
from semantica_conformance.harness.wire.methods import VERSION
from semantica_conformance.harness.wire.remote import Processes
from semantica_conformance.harness.wire.serving import serve
from semantica_conformance.subjects import Unsupported, load_subject
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.causes import cause_of
from semantica_conformance.tracks.model import Trial


@dataclass(frozen=True)
class Description:
    name: str
    version: str | None
    apis: tuple[tuple[str | None, tuple[str, ...] | None], ...]
    """The name of each API, and the kinds of run that it takes part in."""
    probes: tuple[str, ...]
    traits: Traits
    protocol: int | None = None
    """For a command, the version of the protocol that it speaks."""


class Ending(NamedTuple):
    status: Status
    cause: str | None = None
    traits: Traits | None = None
    """Those of the opened subject, where the trial went by them."""


def describe(entrant: Entrant) -> Description | str:
    """What the subject offers, or why it cannot be loaded."""
    if isinstance(entrant.subject, Command):
        return _greeted(entrant)
    try:
        subject = load_subject(entrant.subject)
    except ConformanceError as error:
        return str(error)
    track = load_track(entrant.track)
    part = subject.part(track.slug, track.protocol)
    apis = tuple((api.name, api.kinds) for api in part.apis)
    declared = (getattr(api.open, "traits", None) for api in part.apis)
    traits = next((each for each in declared if isinstance(each, Traits)), Traits())
    return Description(subject.name, subject.version, apis, tuple(part.probes), _plain(traits))


def _greeted(entrant: Entrant) -> Description | str:
    with closing(processes_of(entrant, Path())) as processes:
        try:
            session = processes.session()
        except ConformanceError as error:
            return f"cannot load the subject '{entrant.subject}': {error}"
    apis = ((None, None),) if session.methods else ()
    return Description(session.name, session.version, apis, (), _plain(session.traits), VERSION)


def _plain(traits: Traits) -> Traits:
    """Without what a subclass adds, which may be the subject's own."""
    return Traits(traits.tick, earliest=traits.earliest, latest=traits.latest)


def processes_of(entrant: Entrant, scratch: Path, api: int = 0) -> Processes:
    """A command is run as it is, and a Python subject is served."""

    def start() -> Child:
        if isinstance(entrant.subject, Command):
            return Child(entrant.subject.words, piped=True)
        served = partial(serve, entrant.subject, api)
        return python_child(served, Path(mkdtemp(dir=scratch)), piped=True)

    return Processes(start, load_track(entrant.track), scratch)


class _Instances:
    """Opens a Python subject in this process, unless it is to be killed."""

    def __init__(self, make: Callable[..., Any], processes: Processes, scratch: Path) -> None:
        self._make, self._scratch, self.apart = make, scratch, processes.apart
        parameter = folder_parameter(make)
        self._needs_folder = parameter is not None and parameter.default is parameter.empty

    def __call__(self) -> Any:
        folder = Path(mkdtemp(dir=self._scratch)) if self._needs_folder else None
        return instance(self._make, folder)


def attempt(entrant: Entrant, api: int | None, trial: Trial, folder: Path, run: str) -> Ending:
    """Put one API through a trial, or with no API call the probes."""
    status, cause = Status.COMPLETED, None
    processes = processes_of(entrant, folder, api or 0)
    with closing(Recorder(folder, run)) as evidence:
        try:
            if isinstance(entrant.subject, Command):
                trial.drive(processes, evidence)
            else:
                track = load_track(entrant.track)
                part = load_subject(entrant.subject).part(track.slug, track.protocol)
                if api is None:
                    call_probes(part.probes, evidence)
                else:
                    trial.drive(_Instances(part.apis[api].open, processes, folder), evidence)
        except Unsupported as error:
            status = Status.INAPPLICABLE
            cause = str(error) or "the subject declares no such feature"
        except (Exception, SystemExit) as error:
            if is_out_of_room(error):
                raise
            status, cause = Status.FAILED, cause_of(error)
        finally:
            fault = processes.close()
    if fault and str(fault) not in (cause or ""):
        status, cause = Status.FAILED, str(fault)
    return Ending(status, cause, evidence.traits and _plain(evidence.traits))
