"""What a track declares: its trials, and the metrics that judge each kind of run."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeVar

from semantica_conformance.engines.base import Source
from semantica_conformance.evidence.recorder import Recorder
from semantica_conformance.evidence.runs import Run
from semantica_conformance.results.scorecards import Exhibit

Item = TypeVar("Item")


@dataclass(frozen=True)
class Settings:
    data_dir: Path | None = None
    sample: int | None = None
    seed: int = 0
    timeout: float | None = None

    def sampled(self, items: Sequence[Item]) -> list[Item]:
        """At most `sample` of the items, in their own order, the same for the same seed."""
        if self.sample is None or self.sample >= len(items):
            return list(items)
        chosen = random.Random(self.seed).sample(range(len(items)), self.sample)
        return [items[index] for index in sorted(chosen)]


@dataclass(frozen=True)
class Trial:
    """One workload. It is the unit of failure: a subject that crashes here fails only its gates."""

    kind: str
    dataset: str
    drive: Callable[[Callable[..., Any], Recorder], None]
    """Given a way to open the subject, puts it to work. Pickled, and called in a child process."""
    digest: str
    size: int
    synthetic: bool = False
    timeout: float = 120
    note: str | None = None


@dataclass(frozen=True)
class Untested:
    """Stands for a trial whose data is not at hand."""

    kind: str
    dataset: str
    reason: str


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
    measure: Callable[[Source, Run], Reading] | None = None
    """In place of the query, for what one SELECT cannot compute."""
    variable: str = "value"
    """The column that holds its value. Metrics that share a query ask it once."""


@dataclass(frozen=True)
class Kind:
    """A sort of run. It fixes the metrics, so that evidence cannot choose its own gates."""

    name: str
    metrics: tuple[Metric, ...]
    required: bool = True
    """Whether evidence of the track is incomplete without such a run."""
    shapes: str | None = None
    """The stem of its file in `shapes/evidence/`, if that is not the track's slug."""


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
