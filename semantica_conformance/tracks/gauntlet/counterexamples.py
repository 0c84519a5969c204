"""A failure as people read it: a few writes, one probe, and both answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from unicodedata import is_normalized

from semantica_conformance.tracks.gauntlet.anomalies import MEANINGS, Fault
from semantica_conformance.tracks.gauntlet.histories import Moment, letter
from semantica_conformance.tracks.gauntlet.protocol import Feature
from semantica_conformance.tracks.gauntlet.transcripts import (
    Asked,
    Event,
    Restarted,
    Transcript,
    Written,
    WrittenElsewhere,
    shrunk,
)

_OWN_VALUE = re.compile(r"[A-Z]\d* \w+")
_OF_TEXT = ("altered-value", "unrelated-recall")
_MOST_SHOWN = 12
_COLUMNS = 4


@dataclass(frozen=True)
class Change:
    action: str
    """`put`, `delete`, `restart`, or the words for an earlier read."""
    value: str | None = None
    start: Moment | None = None
    end: Moment | None = None
    """The valid period; None is unbounded."""
    manner: str | None = None
    """Its key, zone and day, where they are not the history's own."""

    def __str__(self) -> str:
        start, end = (_day(bound) if bound else "open" for bound in (self.start, self.end))
        period = f"[{start}, {end})" if self.start or self.end or self.value else None
        return " ".join(filter(None, [self.action, self.value, period, self.manner]))


@dataclass(frozen=True)
class Counterexample:
    anomaly: str
    meaning: str
    history: str
    """Its name, which for a random history holds the seed."""
    changes: tuple[Change, ...]
    """Change n, counted from 1, stands at transaction time n."""
    method: str
    valid: Moment | None
    """None for `as_of`, which asks about every valid time."""
    known: float | None
    """2 is the instant of change 2, and 2.5 is just after it. None is present knowledge."""
    expected: tuple[str, ...]
    answered: tuple[str, ...]
    words: str | None = None
    """What a recall sought, unless it is the word that all these values share."""
    manner: str | None = None

    @property
    def question(self) -> str:
        question = question_of(self.method, self.valid, self.known, self.words)
        return f"{question} {self.manner}" if self.manner else question

    def __str__(self) -> str:
        shown, half = list(enumerate(self.changes, 1)), _MOST_SHOWN // 2
        if hidden := shown[half:-half]:
            del shown[half:-half]
        moments = [self.valid, *(end for _, c in shown for end in (c.start, c.end))]
        scale = sorted({moment for moment in moments if moment})
        rows = [(f"{number}. {change}", _bar(change, scale)) for number, change in shown]
        if hidden:
            rows.insert(half, (f"... {len(hidden)} more", ""))
        pointer = " " * _column(self.valid, scale) + "^" if self.valid else ""
        rows.append((self.question, pointer))
        width = max(len(words) for words, _ in rows)
        return "\n".join(
            [
                f"{self.anomaly}: {self.meaning} ({self.history})",
                *(f"  {words:{width}}  {picture}".rstrip() for words, picture in rows),
                f"  expected {listed(self.expected)}, got {listed(self.answered)}",
            ]
        )


def counterexample(fault: Fault) -> Counterexample:
    transcript, probe = fault.transcript, fault.probe
    # A read that shrinking kept is part of the cause.
    reads_matter = transcript.scenario.endswith(shrunk(""))
    changes = [
        e for e in transcript.events[: fault.step] if reads_matter or not isinstance(e, Asked)
    ]
    writes = [change for change in changes if isinstance(change, Written)]
    values = dict.fromkeys(write.value for write in writes if write.value is not None)
    lettered = all(map(_OWN_VALUE.fullmatch, values)) and fault.anomaly not in _OF_TEXT
    letters = {value: letter(place) for place, value in enumerate(values) if lettered}

    def short(value: str) -> str:
        return letters.get(value) or quoted(value)

    def asking(read: Asked) -> tuple[Moment | None, float | None, str | None]:
        valid = moment_of(read.valid, transcript)
        if read.method is Feature.RECALL and valid and not valid.days:
            valid = Moment(0)
        words = None if lettered or not read.words else quoted(" ".join(read.words))
        return valid, place_of(read.known, changes) if read.known else None, words

    def described(change: Event) -> Change:
        if isinstance(change, WrittenElsewhere):
            return Change(change.description)
        if isinstance(change, Restarted):
            return Change("restart")
        if isinstance(change, Asked):
            return Change(question_of(change.method, *asking(change)), manner=_manner(change))
        period = moment_of(change.start, transcript), moment_of(change.end, transcript)
        days = (change.began - transcript.origin).days
        manner = _manner(change, days if days > 1 and not transcript.dated else None)
        if change.value is None:
            return Change("delete", None, *period, manner)
        return Change("put", short(change.value), *period, manner)

    valid, known, words = asking(probe)
    return Counterexample(
        anomaly=fault.anomaly,
        meaning=MEANINGS[fault.anomaly],
        history=transcript.name,
        changes=tuple(map(described, changes)),
        method=probe.method.value,
        valid=valid,
        known=known,
        expected=tuple(sorted(map(short, fault.expected))),
        answered=tuple(sorted(map(short, probe.answer))),
        words=words,
        manner=_manner(probe),
    )


def question_of(method: str, valid: Moment | None, known: float | None, words: str | None) -> str:
    if method == Feature.RECALL and valid == Moment(0):
        valid = None
    arguments = [words, known and _knowledge(known), valid and _day(valid)]
    return f"{method}({', '.join(part for part in arguments if part)})"


def _manner(call: Written | Asked, day: int | None = None) -> str | None:
    parts = [
        call.key and f"under {'/'.join(map(quoted, call.key))}",
        call.zone and f"in {timezone(timedelta(minutes=call.zone))}",
        day and f"on day {day}",
    ]
    return " ".join(part for part in parts if part) or None


def quoted(value: str) -> str:
    """Long texts differ at their ends, and a combining accent would not show."""
    brief = value if len(value) <= 60 else f"{value[:20]}...{value[-20:]}"
    shown = repr(brief) if is_normalized("NFC", brief) else ascii(brief)
    return shown if brief == value else f"{shown} ({len(value):,} characters)"


def moment_of(instant: datetime | None, transcript: Transcript) -> Moment | None:
    if instant is None:
        return None
    offset = instant - transcript.origin
    days = round(offset / timedelta(days=1))
    return Moment(days, (offset - timedelta(days=days)) // transcript.tick)


def place_of(known: datetime, changes: Sequence[Event]) -> float:
    place = 0.5
    for number, change in enumerate(changes, 1):
        if isinstance(change, Written) and change.began <= known:
            place = number if known == change.began else number + 0.5
    return place


def _knowledge(known: float) -> str:
    if known < 1:
        return "before #1"
    return f"{'at' if known % 1 == 0 else 'after'} #{int(known)}"


def _day(moment: Moment) -> str:
    return f"{moment.days:g}" + (f"{moment.ticks:+}t" if moment.ticks else "")


def _column(moment: Moment, scale: list[Moment]) -> int:
    return scale.index(moment) * _COLUMNS


def _bar(change: Change, scale: list[Moment]) -> str:
    """The period on a scale that keeps order but not distance."""
    if change.action not in ("put", "delete"):
        return ""
    first = _column(change.start, scale) if change.start else 0
    last = _column(change.end, scale) if change.end else len(scale) * _COLUMNS
    fill = ("=" if change.action == "put" else "x") * (last - first - 1)
    return f"{' ' * first}{'[' if change.start else '<'}{fill}{')' if change.end else '>'}"


def listed(values: Sequence[str]) -> str:
    if len(values) > _MOST_SHOWN:
        return f"{len(values)} values"
    return " and ".join(values) or "nothing"
