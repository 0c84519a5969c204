"""What the gauntlet asks of a bitemporal store.

Instants are aware, in any zone. Periods are half-open. Keys and values are exact text.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Protocol

from semantica_conformance.evidence import traits


class Feature(StrEnum):
    AS_OF = "as_of"
    VALID_AT = "valid_at"
    BITEMPORAL = "bitemporal"
    RECALL = "recall"
    DELETE = "delete"
    DELETE_PORTION = "delete_portion"
    RESTART = "restart"


OPEN_STARTS, RECORDING_AFTER_2038 = "open starts", "transaction times after 2038"
DURABLE, CONCURRENT = "durable writes", "concurrent calls"


@dataclass(frozen=True)
class Traits(traits.Traits):
    """The tick and the range of dates hold for both axes."""

    wall_clock: bool = False
    """Whether the store stamps writes with this machine's clock, and so ignores their `at`."""
    unsupported: frozenset[Feature] = frozenset()
    """The methods that must not be called. A scenario does without, or is inapplicable."""
    _: KW_ONLY
    open_starts: bool = False
    """Whether `put` and `delete_portion` take None for a period that has no start."""
    records_after_2038: bool = True
    """False if transaction time ends with 32-bit seconds, though valid time goes on."""
    durable: bool = False
    """Whether a write that has returned outlives SIGKILL, in the state folder that is given."""
    concurrent: bool = False
    """Whether calls may overlap. Writes that race one another are given the same `at`."""

    @property
    def lacking(self) -> frozenset[str]:
        extras = {
            OPEN_STARTS: self.open_starts,
            RECORDING_AFTER_2038: self.records_after_2038,
            DURABLE: self.durable,
            CONCURRENT: self.concurrent,
        }
        features = (Feature(name).value for name in self.unsupported)
        return frozenset([*features, *(name for name, has in extras.items() if not has)])


class Key(NamedTuple):
    category: str
    name: str


class BitemporalStore(Protocol):
    traits: Traits

    def put(
        self, key: Key, value: str, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        """Record, at transaction time `at`, that the key has the value over [start, end)."""

    def delete(self, key: Key, at: datetime) -> None:
        """Record that the key has no value at any valid time."""

    def delete_portion(
        self, key: Key, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        """Record that the key has no value over [start, end)."""

    def as_of(self, key: Key, known: datetime) -> Sequence[str]:
        """The values believed at transaction time `known`, whatever their valid periods."""

    def valid_at(self, key: Key, valid: datetime) -> Sequence[str]:
        """The value that holds at `valid` by present knowledge: one, or none."""

    def bitemporal(self, key: Key, known: datetime, valid: datetime) -> Sequence[str]:
        """The value that was believed at `known` to hold at `valid`: one, or none."""

    def recall(self, words: str, now: datetime) -> Sequence[str]:
        """All the values, of any key, that are valid `now` and contain any of the words."""

    def restart(self) -> None:
        """Shut down in good order, and start again from what was saved."""

    def close(self) -> None:
        """Stop, and remove what was saved."""
