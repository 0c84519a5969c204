"""A history: the writes and probes to put to a store, in terms that fit any clock and tick."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from string import ascii_uppercase
from typing import NamedTuple, TypeAlias

from semantica_conformance.tracks.gauntlet.protocol import Feature, Key

BEFORE, ON, AFTER = SIDES = -1, 0, 1


class Moment(NamedTuple):
    """A time: days from the history's origin, and then ticks of the subject."""

    days: float
    ticks: int = 0


class Mark(NamedTuple):
    """A transaction time: that of the history's nth write, or one tick and a margin from it."""

    write: int
    side: int
    margin_ms: float = 0


@dataclass(frozen=True, kw_only=True)
class Call:
    key: Key | None = None
    """None is the history's own."""
    zone: int = 0
    """The offset from UTC, in minutes, in which its instants are given."""
    not_before: Moment | None = None
    """The clock is put forward to this, unless it is the wall clock."""


@dataclass(frozen=True)
class Write(Call):
    start: Moment | None
    end: Moment | None
    """A delete with neither bound is of the whole key."""
    deletes: bool = False
    value: str | None = None
    """By default a value of its own, so that every answer names the write it came from."""
    pause_ms: float = 0
    repeats: int | None = None
    """Its value is by default that of the history's nth write."""

    @property
    def needs(self) -> Feature | None:
        if not self.deletes:
            return None
        return Feature.DELETE_PORTION if self.start or self.end else Feature.DELETE


@dataclass(frozen=True)
class Check:
    """What a dataset expects of an answer. With neither text, it expects no answer."""

    name: str
    contains: str | None = None
    lacks: str | None = None


@dataclass(frozen=True)
class Probe(Call):
    """With neither time, a live recall: of `words`, or by default of the history's own values."""

    valid: Moment | None = None
    known: Mark | Moment | None = None
    words: str | None = None
    check: Check | None = None

    @property
    def needs(self) -> Feature:
        if self.valid is None:
            return Feature.RECALL if self.known is None else Feature.AS_OF
        return Feature.VALID_AT if self.known is None else Feature.BITEMPORAL


@dataclass(frozen=True)
class Restart:
    needs = Feature.RESTART


@dataclass(frozen=True)
class Kill(Call):
    """SIGKILL, and a new process on the same state."""

    delay: float | None = None
    """How far into the writes that follow, in the time that one takes. None is at once."""
    needs = None


@dataclass(frozen=True)
class Racing(Write):
    wave: int = 0
    """Those of one wave are made together, each by a client of its own."""


@dataclass(frozen=True)
class Watch(Probe):
    """Asked over and over during a race, and once more when it is over."""


Step: TypeAlias = Write | Probe | Restart | Kill


@dataclass(frozen=True)
class History:
    scenario: str
    name: str
    steps: tuple[Step, ...]
    key: Key
    origin: datetime | None = None
    """Day 0. By default, the time at which the history begins."""
    requires: str | None = None
    """A trait without which it is not played at all."""
    number: int = 1
    """Its own within a run."""
    part: str | None = None
    """What `--only` takes to play it alone."""

    @property
    def needs(self) -> set[str]:
        return set(filter(None, [self.requires, *(step.needs for step in self.steps)]))

    def keeping(self, positions: Iterable[int]) -> "History":
        """Only those steps. A mark on a dropped write moves to the gap that the write leaves."""
        kept = set(positions)
        marks: list[int | Mark] = []  # for each write so far, its new number or its gap
        steps: list[Step] = []
        written = 0
        for position, step in enumerate(self.steps):
            if isinstance(step, Write):
                gap = Mark(written - 1, AFTER) if written else Mark(0, BEFORE)
                marks.append(written if position in kept else gap)
                written += position in kept
            if position not in kept:
                continue
            if isinstance(step, Probe) and isinstance(step.known, Mark):
                if not written:
                    continue
                new = marks[step.known.write]
                mark = new if isinstance(new, Mark) else step.known._replace(write=new)
                step = replace(step, known=mark)
            steps.append(step)
        return replace(self, steps=tuple(steps))

    def without(self, features: frozenset[str]) -> "History":
        return self.keeping(n for n, step in enumerate(self.steps) if step.needs not in features)

    def following(self, earlier: Sequence["History"]) -> "History":
        """With the changes of the earlier histories before its own steps."""
        first = [
            step if isinstance(step, Restart) else replace(step, key=step.key or history.key)
            for history in earlier
            for step in history.steps
            if not isinstance(step, Probe)
        ]
        shift = sum(isinstance(step, Write) for step in first)
        own = (
            replace(step, known=step.known._replace(write=step.known.write + shift))
            if isinstance(step, Probe) and isinstance(step.known, Mark)
            else step
            for step in self.steps
        )
        return replace(self, steps=(*first, *own), part=None)


def worded(steps: Iterable[Step], word: str) -> Iterator[Step]:
    """With the default values, such as "A lantern", and that word for recall to seek."""
    written = 0
    for step in steps:
        if isinstance(step, Write):
            if step.value is None and not step.deletes:
                number = written if step.repeats is None else step.repeats
                step = replace(step, value=f"{letter(number)} {word}")
            written += 1
        elif isinstance(step, Probe) and step.needs is Feature.RECALL:
            step = replace(step, words=step.words or word)
        yield step


def letter(number: int) -> str:
    """A to Z, and then A1 and so on."""
    lap, place = divmod(number, len(ascii_uppercase))
    return f"{ascii_uppercase[place]}{lap or ''}"
