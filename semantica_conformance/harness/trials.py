"""The subject's side of a run. These functions are called where the subject may safely fail."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.recorder import Recorder
from semantica_conformance.evidence.runs import Status
from semantica_conformance.evidence.traits import Traits
from semantica_conformance.harness.isolation import is_out_of_room
from semantica_conformance.harness.probes import call_probes
from semantica_conformance.subjects import Subject, Unsupported, load_subject
from semantica_conformance.tracks.causes import cause_of
from semantica_conformance.tracks.model import Trial


@dataclass(frozen=True)
class Entrant:
    """A subject's part in one track, as plain data: the parent process never imports a subject."""

    subject: str | type | Subject
    slug: str
    protocol: type


@dataclass(frozen=True)
class Description:
    name: str
    version: str | None
    apis: tuple[tuple[str | None, tuple[str, ...] | None], ...]
    """The name of each API, and the kinds of run that it takes part in."""
    probes: tuple[str, ...]
    traits: Traits


class Ending(NamedTuple):
    status: Status
    cause: str | None = None
    traits: Traits | None = None
    """Those of the opened subject, where the trial went by them."""


def describe(entrant: Entrant) -> Description | str:
    """What the subject offers, or why it cannot be loaded."""
    try:
        subject = load_subject(entrant.subject)
    except ConformanceError as error:
        return str(error)
    part = subject.part(entrant.slug, entrant.protocol)
    apis = tuple((api.name, api.kinds) for api in part.apis)
    declared = (getattr(api.open, "traits", None) for api in part.apis)
    traits = next((each for each in declared if isinstance(each, Traits)), Traits())
    return Description(subject.name, subject.version, apis, tuple(part.probes), _plain(traits))


def _plain(traits: Traits) -> Traits:
    """Without what a subclass adds, which may be the subject's own."""
    return Traits(traits.tick, earliest=traits.earliest, latest=traits.latest)


def attempt(entrant: Entrant, api: int | None, trial: Trial, folder: Path, run: str) -> Ending:
    """Put one API through a trial, or with no API call the probes."""
    part = load_subject(entrant.subject).part(entrant.slug, entrant.protocol)
    status, cause = Status.COMPLETED, None
    with closing(Recorder(folder, run)) as evidence:
        try:
            if api is None:
                call_probes(part.probes, evidence)
            else:
                trial.drive(part.apis[api].open, evidence)
        except Unsupported as error:
            status = Status.INAPPLICABLE
            cause = str(error) or "the subject declares no such feature"
        except (Exception, SystemExit) as error:
            if is_out_of_room(error):
                raise
            status, cause = Status.FAILED, cause_of(error)
    return Ending(status, cause, evidence.traits and _plain(evidence.traits))
