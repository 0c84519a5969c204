"""Cuts a race that fits no order down to the reads that show it, and names what they show."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from semantica_conformance.tracks.gauntlet.anomalies import MEANINGS
from semantica_conformance.tracks.gauntlet.evidence import integer, read_transcripts, text
from semantica_conformance.tracks.gauntlet.proofs import (
    Operation,
    Proof,
    Wording,
    shortest_of_each_kind,
)
from semantica_conformance.tracks.gauntlet.queries import query
from semantica_conformance.tracks.gauntlet.transcripts import Asked, Span, Transcript, Written
from semantica_conformance.tracks.model import Select

_MEANINGS = MEANINGS | {
    "lost-update": "what is left when all have returned fits no order of the writes",
    "torn-split": "a read gives a state that no whole writes had made",
    "stale-read": "a read gives an older state than one already acknowledged or seen",
    "conflicting-orders": "the reads need the writes in different orders",
}


class _Fit(NamedTuple):
    """A row of fits.rq."""

    called: int
    returned: int
    least: int
    most: int


def race_proofs(select: Select, scenario: str) -> list[Proof]:
    return shortest_of_each_kind(race.proof() for race in refuted_races(select, scenario))


def refuted_races(select: Select, scenario: str) -> list["Race"]:
    fits: dict[int, dict[str, dict[int, _Fit]]] = defaultdict(lambda: defaultdict(dict))
    for row in select(query("race-fits", scenario)):
        fit = _Fit(*(integer(row[name]) for name in _Fit._fields))
        fits[integer(row["number"])][text(row["order"])][integer(row["step"])] = fit
    races = (Race(each, fits[each.number].values()) for each in read_transcripts(select, scenario))
    return [race for race in races if race.is_refuted_by(race.reads)]


def _span(event: Written | Asked) -> Span:
    assert event.span
    return event.span


class Race:
    def __init__(self, transcript: Transcript, orders: Iterable[Mapping[int, _Fit]]) -> None:
        self._transcript, self._orders = transcript, list(orders)
        events = list(enumerate(transcript.events))
        self._writes = {step: each for step, each in events if isinstance(each, Written)}
        self.reads = {step: each for step, each in events if isinstance(each, Asked)}

    def is_refuted_by(self, reads: Collection[int]) -> bool:
        """The rule of unfit-races.rq, on only those reads."""
        calls = ([order[step] for step in (*self._writes, *reads)] for order in self._orders)
        return all(
            any(a.most < 0 or (a.returned < b.called and a.least > b.most) for a in f for b in f)
            for f in calls
        )

    def proof(self) -> Proof:
        anomaly, operations = self._anomaly(self._proving), self._operations(*self.witness())
        return Proof(anomaly, _MEANINGS[anomaly], self._transcript.name, operations)

    def witness(self) -> tuple[list[Written], list[Asked]]:
        """The proving reads, and the writes that they could have seen."""
        reads = sorted((self.reads[n] for n in self._proving), key=lambda read: _span(read).called)
        last = max(_span(read).returned for read in reads)
        answered = {value for read in reads for value in read.answer}
        writes = self._writes.values()
        return [w for w in writes if _span(w).called <= last or w.value in answered], reads

    @cached_property
    def _closing(self) -> list[int]:
        """The reads of questions that were first asked when all the writes had returned."""
        settled = max(_span(write).returned for write in self._writes.values())
        raced = {(r.valid, r.known) for r in self.reads.values() if _span(r).called <= settled}
        return [step for step, r in self.reads.items() if (r.valid, r.known) not in raced]

    @cached_property
    def _proving(self) -> list[int]:
        """One read if one will do, and otherwise some of which none can be spared."""
        # The plainest overlaps no write, and asks about one valid time.
        steps = sorted(
            self._closing if self.is_refuted_by(self._closing) else self.reads,
            key=lambda n: (self._meets_a_write(self.reads[n]), not self.reads[n].valid),
        )
        if alone := next(([step] for step in steps if self.is_refuted_by([step])), None):
            return alone
        for step in reversed(steps):
            if self.is_refuted_by(rest := [other for other in steps if other != step]):
                steps = rest
        return steps

    def _anomaly(self, steps: list[int]) -> str:
        reads, writes = [self.reads[step] for step in steps], self._writes.values()
        if {value for read in reads for value in read.answer} - {write.value for write in writes}:
            return "phantom"
        if all(map(self._has_a_changed_past, reads)):
            return "rewritten-past"
        if set(steps) <= set(self._closing):
            return "lost-update"
        if any(not read.answer and self._meets_a_write(read) for read in reads):
            return "torn-split"
        if len(steps) > 1:
            fit = (all(order[step].most >= 0 for step in steps) for order in self._orders)
            return "stale-read" if any(fit) else "conflicting-orders"
        return "stale-read" if self._was_once_right(*steps) else "torn-split"

    def _has_a_changed_past(self, read: Asked) -> bool:
        """For a wrong read. What two rivals left may instead have been wrong from the first."""
        later = [w for w in self._writes.values() if read.known and read.known < w.began]
        had_rivals = len(self._writes) - len(later) > 1
        return bool(later) and (not had_rivals or any(w.value in read.answer for w in later))

    def _meets_a_write(self, read: Asked) -> bool:
        own, spans = _span(read), map(_span, self._writes.values())
        return any(span.called <= own.returned and own.called <= span.returned for span in spans)

    def _was_once_right(self, step: int) -> bool:
        """Whether some order has the read's state, made of writes that had been called."""
        for order in self._orders:
            read, writes = order[step], (order[write] for write in self._writes)
            needed = (write for write in writes if write.least <= read.least)
            if read.most >= 0 and all(write.called <= read.returned for write in needed):
                return True
        return False

    def _operations(self, writes: list[Written], reads: list[Asked]) -> tuple[Operation, ...]:
        wording = Wording(self._transcript, writes)
        calls = [(wording.write(write), _span(write)) for write in writes]
        calls += ((wording.read(read), _span(read)) for read in reads)
        scale = sorted({moment for _, span in calls for moment in (span.called, span.returned)})
        return tuple(
            Operation(words, scale.index(span.called), scale.index(span.returned))
            for words, span in calls
        )
