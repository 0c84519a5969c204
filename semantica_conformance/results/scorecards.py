"""What `run`, `gate`, `gauntlet` and `suite` conclude, in EARL's terms."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from pyoxigraph import Triple

from semantica_conformance.results.displaying import Displayed


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    CANT_TELL = "cantTell"
    INAPPLICABLE = "inapplicable"
    UNTESTED = "untested"


def exit_status(outcomes: Iterable[Outcome]) -> int:
    seen = set(outcomes)
    if Outcome.FAILED in seen:
        return 1
    return 3 if Outcome.CANT_TELL in seen or Outcome.PASSED not in seen else 0


class Exhibit(Protocol):
    """A witness with structure, for reports that draw it: a frozen dataclass that reads as text."""

    def __str__(self) -> str: ...


class Origin(StrEnum):
    TOOLKIT = "toolkit"
    """One of this toolkit's workloads, to which the evidence was held."""
    PRODUCER = "producer"
    """The producer's own, or one that cannot be built again here, and so taken on its word."""


@dataclass(frozen=True)
class Workload:
    """What a result was measured on."""

    origin: Origin
    kind: str
    seed: int | None = None
    digest: str | None = None
    sample_size: int | None = None
    sample_limit: int | None = None
    """The `--sample` that it was cut down to."""
    only: tuple[str, ...] = ()
    narrowed: str | None = None
    """The limits that the subject declared, and that the workload kept within."""


@dataclass(frozen=True)
class GateResult:
    track: str
    gate: str
    dataset: str
    outcome: Outcome
    value: int | float | None = None
    threshold: str | None = None
    """As people read it, such as "< 0.05"."""
    detail: str | None = None
    witness: tuple[str, ...] = ()
    api: str | None = None
    """Which of the subject's interfaces was driven, where it has several."""
    n: int | None = None
    """How many things the value was computed over."""
    interval: tuple[float, float] | None = None
    """The 95% confidence interval of a rate or a mean."""
    guard: bool = False
    """Whether the gate is this toolkit's own rather than the specification's."""
    synthetic: bool = False
    exhibits: tuple[Exhibit, ...] = ()
    """Those lines of `witness` that have structure."""
    test: str | None = None
    """The IRI of the case, in a result of `suite`. There `track` is its section, `dataset` its
    kind and `gate` its name."""
    workload: Workload | None = None
    self_check: bool = False
    """Whether it tests this toolkit. It is then never one of the subject's passes."""
    repeat: str | None = None
    """The command that repeats a failure."""
    known: bool = False
    """Whether it is a failure that the baseline accepts."""
    description: str | None = None
    """What the gate measures."""


@dataclass(frozen=True)
class Measurement:
    """A figure that is reported beside the gates and decides nothing: a control, a ceiling."""

    track: str
    metric: str
    dataset: str
    value: int | float | None = None
    detail: str | None = None
    witness: tuple[str, ...] = ()
    api: str | None = None
    n: int | None = None
    interval: tuple[float, float] | None = None
    synthetic: bool = False
    exhibits: tuple[Exhibit, ...] = ()
    workload: Workload | None = None
    description: str | None = None


@dataclass(frozen=True)
class Changes:
    """How the failures differ from a baseline's."""

    regressions: tuple[str, ...]
    fixes: tuple[str, ...]


@dataclass(frozen=True)
class Scorecard(Displayed):
    subject: str
    gates: tuple[GateResult, ...]
    measurements: tuple[Measurement, ...] = ()
    version: str | None = None
    """The subject's version."""
    basis: tuple[Triple, ...] = field(default=(), compare=False, repr=False)
    """The rest of the results graph: the runs, their completeness, and the validator's counts."""
    changes: Changes | None = None
    titles: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The name of each track."""

    @property
    def counted(self) -> list[GateResult]:
        """The gates that the verdict rests on: all but the toolkit's passes of its own tests."""
        return [g for g in self.gates if not (g.self_check and g.outcome is Outcome.PASSED)]

    @property
    def exit_status(self) -> int:
        return exit_status(Outcome.PASSED if gate.known else gate.outcome for gate in self.counted)

    @property
    def outcome(self) -> Outcome:
        return {0: Outcome.PASSED, 1: Outcome.FAILED, 3: Outcome.CANT_TELL}[self.exit_status]

    def __bool__(self) -> bool:
        """True only when passed, so that `assert run(...)` cannot pass by accident."""
        return self.outcome is Outcome.PASSED

    def find(self, gate: str, dataset: str | None = None, api: str | None = None) -> GateResult:
        """The one result of that gate. Name the dataset or the API where there are several."""
        found = [
            result
            for result in self.gates
            if result.gate == gate
            and dataset in (None, result.dataset)
            and api in (None, result.api)
        ]
        if len(found) != 1:
            raise LookupError(f"{len(found)} results match gate={gate} {dataset=} {api=}")
        return found[0]
