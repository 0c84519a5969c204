"""What a track declares: its trials, and the metrics that judge each kind of run."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

from pyoxigraph import Triple

from semantica_conformance.engines.base import Engine
from semantica_conformance.evidence.recorder import Recorder
from semantica_conformance.evidence.runs import Run
from semantica_conformance.evidence.traits import Traits
from semantica_conformance.rdf.terms import Row
from semantica_conformance.results.scorecards import Exhibit, GateResult

Item = TypeVar("Item")
Select = Callable[[str], list[Row]]
"""Asks a query of one run's graph."""


@dataclass(frozen=True)
class Settings:
    """All that a workload may depend on, so that `gate` can build it again."""

    data_dir: Path | None = None
    sample: int | None = None
    seed: int = 0
    timeout: float | None = None
    traits: Traits = field(default_factory=Traits)
    only: tuple[str, ...] = ()

    def selects(self, *names: str) -> bool:
        """Whether `--only` lets through something that goes by these names."""
        return not self.only or not set(self.only).isdisjoint(names)

    def sampled(self, items: Sequence[Item]) -> list[Item]:
        """At most `sample` of the items, in their own order, the same for the same seed."""
        if self.sample is None or self.sample >= len(items):
            return list(items)
        chosen = random.Random(self.seed).sample(range(len(items)), self.sample)
        return [items[index] for index in sorted(chosen)]


class Killable(Protocol):
    """A subject in a process of its own. It has its track's methods as well."""

    def kill(self) -> None:
        """SIGKILL it and all that it started, and wait until they are gone. Any thread may."""


class Opener(Protocol):
    def __call__(self) -> Any:
        """A fresh, empty instance of the subject."""

    def apart(self, folder: Path) -> Killable:
        """The subject in a new process, with whatever state it has left in that folder."""


@dataclass(frozen=True)
class Trial:
    """One workload. It is the unit of failure: a subject that crashes here fails only its gates."""

    kind: str
    dataset: str
    drive: Callable[[Opener, Recorder], None]
    """Given a way to open the subject, puts it to work. Pickled, and called in a child process."""
    digest: str
    size: int
    synthetic: bool = False
    timeout: float = 120
    note: str | None = None
    given: Callable[[], Iterable[str]] | None = None
    """Turtle for all that the workload fixes: questions, gold, writes. The harness records it.

    `gate` builds it again and compares, so `drive` must not add these properties to these things,
    nor record further things of their `sc:` classes (or, if they have none, properties).
    """
    anchored: Callable[[Select], Iterable[str]] | None = None
    """Like `given`, for what `drive` records because it counts from the subject's clock.

    It reads the clock's readings from the run. Only the things that it names are compared.
    """
    parts: tuple[str, ...] = ()
    """Names besides its kind and dataset that `--only` may give. The track does the narrowing."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.kind, self.dataset, *self.parts


@dataclass(frozen=True)
class Untested:
    """Stands for a trial whose data is not at hand."""

    kind: str
    dataset: str
    reason: str

    @property
    def names(self) -> tuple[str, ...]:
        return self.kind, self.dataset


@dataclass(frozen=True)
class Reading:
    """What a metric found in one run."""

    value: int | Decimal | None
    n: int
    mean_square: Decimal | None = None
    undecided: int = 0
    """How many of the things examined could not be judged. Any keeps the gate from passing."""
    detail: str | None = None
    witnesses: tuple[str | Exhibit, ...] = ()
    inapplicable: bool = False
    basis: tuple[Triple, ...] = ()
    """What the value was counted over, for the results graph, if that is not in the evidence."""
    part: str | None = None
    """What `--only` takes to repeat a failure, if less than the dataset will do."""


@dataclass(frozen=True)
class Metric:
    name: str
    description: str
    query: str | None = None
    """The stem of its file in `queries/<slug>/`, if that is not its name."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    """SPARQL text for the query's `$name` placeholders."""
    interval: Literal["wilson", "normal"] | None = None
    gated: bool = True
    witness: str | Callable[[Mapping[str, str]], str | Exhibit] | None = None
    """Words a row of `<query>.witness.rq`: a format string, or a function."""
    measure: Callable[[Engine, Run], Reading] | None = None
    """In place of the query, for what one SELECT cannot compute."""
    variable: str = "value"
    """The column that holds its value. Metrics that share a query ask it once."""
    since: int = 1
    """The first evidence format with its data. An older run where `n` is 0 leaves it untested."""
    selected: Callable[[Run], bool] | None = None
    """Whether `--only` left it in a run that is cut down."""


@dataclass(frozen=True)
class Kind:
    """A sort of run. It fixes the metrics, so that evidence cannot choose its own gates."""

    name: str
    metrics: tuple[Metric, ...]
    required: bool = True
    """Whether evidence of the track is incomplete without such a run."""
    shapes: str | None = None
    """The stem of its file in `shapes/evidence/`, if that is not the track's slug.

    From evidence format 2 on, `<stem>.2.ttl` applies too, if there is one.
    """
    since: int = 1
    """The first evidence format that is incomplete without it."""
    steady: bool = True
    """False where values turn on timing, so that a baseline does not compare them."""
    timed: bool = False
    """Whether the harness must be idle meanwhile."""


@dataclass(frozen=True)
class Track:
    id: str
    slug: str
    title: str
    protocol: type
    kinds: tuple[Kind, ...]
    trials: Callable[[Settings], Iterable[Trial | Untested]]
    self_checks: tuple[str, ...] = ()
    """The kinds of run that test this toolkit, and never open the subject."""
    conclude: Callable[[Sequence[GateResult], Sequence[Run]], Iterable[GateResult]] | None = None
    """Further results, drawn from the track's gates and runs together."""
