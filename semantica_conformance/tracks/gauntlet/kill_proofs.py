"""Finds the one or two probes that show what a kill did to a key, and names it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from semantica_conformance.tracks.gauntlet.anomalies import MEANINGS, Fault
from semantica_conformance.tracks.gauntlet.evidence import read_transcripts
from semantica_conformance.tracks.gauntlet.faults import find_faults
from semantica_conformance.tracks.gauntlet.proofs import (
    Operation,
    Proof,
    Wording,
    shortest_of_each_kind,
)
from semantica_conformance.tracks.gauntlet.protocol import Key
from semantica_conformance.tracks.gauntlet.transcripts import DURING, Asked, Transcript, Written
from semantica_conformance.tracks.model import Select

_MEANINGS = MEANINGS | {
    "wrong-before-kill": "an answer is wrong though no kill had come since the key was written",
    "lost-on-kill": "an acknowledged write is missing after a kill",
    "torn-split": "a write that a kill cut short is there in part",
    "rewritten-past": "the present is right after a kill, but what was known earlier has changed",
    "unsettled-write": "a write that a kill cut short comes or goes at a later kill",
}

_Faults = Mapping[int, Fault]


def kill_proofs(select: Select, scenario: str) -> list[Proof]:
    transcripts = read_transcripts(select, scenario)
    by_number = {transcript.number: transcript for transcript in transcripts}
    keys: dict[tuple[int, Key | None], list[dict[int, Fault]]] = defaultdict(lambda: [{}, {}])
    for way, writes in enumerate(("writes", "acknowledged")):
        for fault in find_faults(select, transcripts, writes):
            keys[fault.transcript.number, fault.probe.key][way][fault.step] = fault
    return shortest_of_each_kind(
        _Harm(by_number[number], key, if_made, if_not).proof()
        for (number, key), (if_made, if_not) in keys.items()
        if if_made and if_not
    )


class _Harm:
    """A key with wrong answers both if the write that was cut short was made, and if not."""

    def __init__(
        self, transcript: Transcript, key: Key | None, if_made: _Faults, if_not: _Faults
    ) -> None:
        self._transcript, self._ways = transcript, (if_made, if_not)
        events = list(enumerate(transcript.events))
        self._writes = {n: e for n, e in events if isinstance(e, Written) and e.key == key}
        self._kills = [n for n, e in events if isinstance(e, Written) and e.killed]
        self._cut = next((w for w in self._writes.values() if w.killed == DURING), None)
        self._has_values = any(
            isinstance(e, Asked) and e.key == key and e.answer and not e.known
            for n, e in events
            if n > min(self._kills, default=0)
        )
        self._probes = {step: fault.probe for way in self._ways for step, fault in way.items()}

    def proof(self) -> Proof:
        # The earliest harm, and of its probes one that asks about a single valid time.
        order = sorted(self._probes, key=lambda n: (*self._age(n), not self._probes[n].valid, n))
        made, unmade = (next(step for step in order if step in way) for way in self._ways)
        decisive = max(made, unmade, key=order.index)
        both = (step for step in order if all(step in way for way in self._ways))
        alone = next((step for step in both if self._age(step) == self._age(decisive)), None)
        steps = sorted({made, unmade}) if alone is None else [alone]
        anomaly = self._anomaly(steps, decisive)
        operations = tuple(Operation(words) for words, _ in groupby(self._lines(steps)))
        return Proof(anomaly, _MEANINGS[anomaly], self._transcript.name, operations)

    def _known(self, step: int) -> list[Written]:
        known = self._probes[step].known
        return [w for n, w in self._writes.items() if n < step and (not known or w.began <= known)]

    def _age(self, step: int) -> tuple[int, int]:
        """How many kills the key had been through, and how many of its writes the probe knows."""
        first = min(self._writes, default=0)
        return sum(first <= kill < step for kill in self._kills), len(self._known(step))

    def _anomaly(self, steps: Sequence[int], decisive: int) -> str:
        answered = {value for step in steps for value in self._probes[step].answer}
        lives = {self._age(step)[0] for step in steps}
        if lives == {0}:
            return "wrong-before-kill"
        if answered - {write.value for write in self._writes.values()}:
            return "phantom"
        if len(lives) > 1:
            return "unsettled-write"
        if len(steps) > 1 or (
            self._known(decisive)[-1:] == [self._cut] and self._is_fresh(decisive)
        ):
            return "torn-split"
        if self._has_values and any(all(f.probe.known for f in way.values()) for way in self._ways):
            return "rewritten-past"
        return "lost-on-kill"

    def _is_fresh(self, step: int) -> bool:
        """Whether the last kill before the probe is the one that cut the write short."""
        last = max(kill for kill in self._kills if kill < step)
        return self._writes.get(last) == self._cut

    def _deciding(self, step: int) -> Iterator[Written]:
        """The writes that make the probe's answer wrong, and those that it came from."""
        probe = self._probes[step]
        known = [w for w in self._known(step) if not probe.valid or w.covers(probe.valid)]
        acknowledged = [write for write in known if write != self._cut]
        yield from acknowledged[-1:] if probe.valid else acknowledged
        yield from (w for w in self._known(step) if w == self._cut)
        yield from (w for w in self._writes.values() if w.value in probe.answer)

    def _lines(self, steps: Sequence[int]) -> Iterator[str]:
        deciding = {write for step in steps for write in self._deciding(step)}
        shown = {n: write for n, write in self._writes.items() if write in deciding}
        wording = Wording(self._transcript, list(shown.values()))
        for step in range(min([*shown, *steps]), max(steps) + 1):
            if step in shown:
                cut = ", which never returned" if shown[step] == self._cut else ""
                yield wording.write(shown[step]) + cut
            if step in self._kills:
                yield "SIGKILL"
            if step in steps:
                yield self._complaint(step, self._probes[step], wording)

    def _complaint(self, step: int, probe: Asked, wording: Wording) -> str:
        made, unmade = (
            wording.values(way[step].expected if step in way else set(probe.answer))
            for way in self._ways
        )
        if made == unmade or not self._cut:
            return f"{wording.read(probe)}; expected {made}"
        cut = f"#{wording.number(self._cut)}"
        return f"{wording.read(probe)}; expected {made} with {cut}, or {unmade} without"
