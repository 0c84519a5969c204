"""A failure that turns on timing, as people read it: the few calls that cannot all be right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from semantica_conformance.tracks.gauntlet.counterexamples import (
    Change,
    listed,
    moment_of,
    place_of,
    question_of,
    quoted,
)
from semantica_conformance.tracks.gauntlet.histories import letter
from semantica_conformance.tracks.gauntlet.transcripts import Asked, Transcript, Written

_MOST_KINDS = 4
_COLUMNS = 2


@dataclass(frozen=True)
class Operation:
    words: str
    called: int | None = None
    returned: int | None = None
    """In a race, its places among the calls and returns that are shown."""

    @property
    def bar(self) -> str:
        if self.called is None or self.returned is None:
            return ""
        inside = (self.returned - self.called) * _COLUMNS - 1
        return f"{' ' * self.called * _COLUMNS}|{'-' * inside}|"


@dataclass(frozen=True)
class Proof:
    anomaly: str
    meaning: str
    history: str
    operations: tuple[Operation, ...]

    def __str__(self) -> str:
        width = max(len(each.words) for each in self.operations)
        rows = (f"  {each.words:{width}}  {each.bar}".rstrip() for each in self.operations)
        return "\n".join([f"{self.anomaly}: {self.meaning} ({self.history})", *rows])


def shortest_of_each_kind(proofs: Iterable[Proof]) -> list[Proof]:
    chosen: dict[str, Proof] = {}
    for proof in sorted(proofs, key=lambda proof: len(proof.operations)):
        chosen.setdefault(proof.anomaly, proof)
    return list(chosen.values())[:_MOST_KINDS]


class Wording:
    """Numbers the writes that are shown, and gives their values letters."""

    def __init__(self, transcript: Transcript, writes: Sequence[Written]) -> None:
        self._transcript, self._writes = transcript, writes
        self._letters = {write.value: letter(place) for place, write in enumerate(writes)}

    def number(self, write: Written) -> int:
        return self._writes.index(write) + 1

    def write(self, write: Written) -> str:
        start, end = (moment_of(bound, self._transcript) for bound in (write.start, write.end))
        value = None if write.value is None else self._letters[write.value]
        return f"{self.number(write)}. {Change('put' if value else 'delete', value, start, end)}"

    def read(self, read: Asked) -> str:
        known = place_of(read.known, self._writes) if read.known else None
        question = question_of(read.method, moment_of(read.valid, self._transcript), known, None)
        return f"{question} gave {self.values(read.answer if read.valid else set(read.answer))}"

    def values(self, values: Iterable[str]) -> str:
        return listed(sorted(self._letters.get(value) or quoted(value) for value in values))
