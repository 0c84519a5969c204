"""A transcript: what a history came to on one store, in real instants."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, TypeAlias

from semantica_conformance.tracks.gauntlet.histories import Check
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key

DURING, AFTERWARDS = "during", "after"


class Span(NamedTuple):
    """A call among others: its places in the one sequence of all calls and returns."""

    client: int
    called: int
    returned: int


class Written(NamedTuple):
    value: str | None
    """None for a delete."""
    start: datetime | None
    end: datetime | None
    began: datetime
    ended: datetime
    """The store stamped the write between `began` and `ended`, which may be one instant."""
    key: Key | None = None
    """None is the history's own."""
    zone: int = 0
    """The offset from UTC, in minutes, in which the store was given these instants."""
    span: Span | None = None
    killed: str | None = None
    """When the store was killed: `during` this write, which never returned, or just `after`."""

    def covers(self, instant: datetime) -> bool:
        return (not self.start or self.start <= instant) and (not self.end or instant < self.end)

    def ends_before(self, other: "Written") -> bool:
        return bool(self.end and other.start and self.end <= other.start)


class Asked(NamedTuple):
    method: Feature
    valid: datetime | None
    known: datetime | None
    answer: tuple[str, ...]
    check: Check | None = None
    words: tuple[str, ...] = ()
    """What a recall sought among all keys. With none, it sought each value of the history's own."""
    key: Key | None = None
    zone: int = 0
    span: Span | None = None


@dataclass(frozen=True)
class Restarted:
    pass


@dataclass(frozen=True)
class WrittenElsewhere:
    """A write to another key that evidence describes only in words."""

    description: str


Event: TypeAlias = Written | Asked | Restarted | WrittenElsewhere


def shrunk(scenario: str) -> str:
    """Shrunk histories are filed apart, since they explain a count and are not part of it."""
    return f"{scenario}, shrunk"


@dataclass(frozen=True)
class Transcript:
    number: int
    scenario: str
    name: str
    origin: datetime
    tick: timedelta
    events: tuple[Event, ...]
    part: str | None = None
    """What `--only` takes to play it again."""
    dated: bool = False
    """Whether the history chose its origin, which otherwise is the time that it began."""
