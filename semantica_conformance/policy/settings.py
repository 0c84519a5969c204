"""The options that `validate`, `certify` and `verify` share, so that they judge alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

from semantica_conformance.arguments import is_collection
from semantica_conformance.checks.catalogue import ALL_PROFILES, PROFILES
from semantica_conformance.engines.gathering import Inputs, readable
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.held import Readable
from semantica_conformance.policy.configuration import Configuration

Item = TypeVar("Item")

_LISTS = ("graphs", "profiles", "exclude", "ontologies", "shapes", "queries", "ignore")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is the option of that name."""

    graphs: Sequence[str] = ()
    union: bool = False
    bundles: bool = False
    merge: bool = False
    exclude: Sequence[str] = ()
    profiles: Sequence[str] = PROFILES
    inclusive_ends: bool = False
    ontologies: Sequence[Readable] = ()
    shapes: Sequence[Readable] = ()
    queries: Sequence[str | Path] = ()
    input_format: str | None = None
    contexts: Mapping[str, str | Path] | None = None
    fail_on: str | None = None
    ignore: Sequence[str] = ()
    severity: Mapping[str, str] | None = None
    baseline: str | Path | None = None

    def __post_init__(self) -> None:
        for name in _LISTS:
            object.__setattr__(self, name, several(getattr(self, name)))
        if unknown := set(self.profiles) - set(ALL_PROFILES):
            raise ConformanceError(f"unknown profile '{unknown.pop()}': use prov, time or history")
        if self.union and self.bundles:
            raise ConformanceError(
                "the graphs are one document or several: give --union or --bundles"
            )

    @property
    def files(self) -> list[Readable]:
        """Those that are read beside the sources."""
        contexts, baseline = (self.contexts or {}).values(), filter(None, [self.baseline])
        return [*self.ontologies, *self.shapes, *self.queries, *contexts, *baseline]

    def over(self, configuration: Configuration) -> Self:
        """The options add to the configuration's lists, and replace its single values."""
        return replace(
            self,
            profiles=[name for name in ALL_PROFILES if name in self.profiles],
            inclusive_ends=self.inclusive_ends or configuration.inclusive_ends,
            exclude=(*configuration.exclude, *self.exclude),
            ontologies=(*configuration.ontologies, *self.ontologies),
            shapes=(*configuration.shapes, *self.shapes),
            queries=(*configuration.queries, *self.queries),
            contexts={**configuration.contexts, **(self.contexts or {})},
            fail_on=self.fail_on or configuration.fail_on,
            ignore=tuple(dict.fromkeys([*configuration.ignore, *self.ignore])),
            severity={**configuration.severity, **(self.severity or {})},
            baseline=self.baseline or configuration.baseline,
        )


def documents(given: Inputs) -> tuple[Readable, ...]:
    """Shapes or ontologies, as a caller may give them."""
    return tuple(map(readable, [given] if isinstance(given, Mapping) else several(given)))  # type: ignore[arg-type]


def several(given: Sequence[Item]) -> tuple[Item, ...]:
    """One path or name where a list is expected would otherwise be read letter by letter."""
    return tuple(given) if is_collection(given) else (given,)  # type: ignore[return-value]
