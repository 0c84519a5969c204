"""What a certificate says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from semantica_conformance.certificates.digests import hash_of_lines
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.results.coverage import Coverage
from semantica_conformance.results.findings import Verdict
from semantica_conformance.results.scorecards import Outcome

FORMAT_VERSION = 2
OVERALL = SC.conformance
"""The test whose outcome is the verdict."""


class Kind(StrEnum):
    DATA = "data"
    EVIDENCE = "evidence"


class Part(NamedTuple):
    """One file, graph or endpoint of the data."""

    sha256: str
    statements: int
    location: str


class Files(NamedTuple):
    """The user's own files of one sort, such as shapes."""

    sha256: str
    locations: tuple[str, ...]


@dataclass(frozen=True)
class Options:
    """How the data was judged."""

    kind: Kind
    profiles: tuple[str, ...] = ()
    graphs: tuple[str, ...] = ()
    union: bool = False
    fail_on: str | None = None
    ignore: tuple[str, ...] = ()
    severity: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, Files] = field(default_factory=dict)
    """By sort: `ontologies`, `shapes`, `queries`, `baseline` and `imports`."""
    subject: str | None = None
    """Whose runs were chosen from the evidence."""
    bundles: bool = False
    merge: bool = False
    exclude: tuple[str, ...] = ()
    inclusive_ends: bool = False


class Assertion(NamedTuple):
    """The outcome of one rule, or of one gate on one dataset."""

    test: str
    """Its IRI."""
    name: str
    title: str
    outcome: Outcome
    severity: str = ""
    value: str = ""
    info: str = ""
    """Why it was not checked."""


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict
    assertions: tuple[Assertion, ...]
    options: Options
    reason: str = ""
    """Why the verdict is `inconclusive`."""
    system: str = ""
    """The name and version of the system that the evidence is about."""
    coverage: Coverage | None = None
    """None in format 1."""
    passed_over: tuple[str, ...] = ()
    """A folder's other files, and what a store lost. Like locations, outside the checksum."""


@dataclass(frozen=True)
class Certificate:
    assessment: Assessment
    parts: tuple[Part, ...]
    rules_sha256: str
    version: str
    """Of the toolkit that made it."""
    signature_sha256: str = ""
    """A checksum, which anyone can compute."""
    issued: str = field(default="", compare=False)
    issuer: str | None = field(default=None, compare=False)
    """The did:key whose proof it bears."""

    @property
    def data_sha256(self) -> str:
        return joint_digest(self.parts)

    @property
    def verdict(self) -> Verdict:
        return self.assessment.verdict

    @property
    def exit_status(self) -> int:
        return self.verdict.exit_status

    def __bool__(self) -> bool:
        """True only when it conforms, so that `assert certify(...)` cannot pass by accident."""
        return self.verdict is Verdict.VALID


def joint_digest(parts: Sequence[Part]) -> str:
    return parts[0].sha256 if len(parts) == 1 else hash_of_lines(part.sha256 for part in parts)
