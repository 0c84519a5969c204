"""Names what kind of fault a wrong answer shows. The name is surest once a history is shrunk."""

from collections.abc import Sequence
from dataclasses import dataclass

from semantica_conformance.tracks.gauntlet.protocol import Feature
from semantica_conformance.tracks.gauntlet.transcripts import (
    Asked,
    Restarted,
    Transcript,
    Written,
    WrittenElsewhere,
    shrunk,
)

_MANY = 5

MEANINGS = {
    "phantom": "the answer holds a value that was never written",
    "altered-value": "a value comes back changed",
    "unrelated-recall": "live recall returns a value that has none of the words",
    "rewritten-past": "a later write changed what was known at an earlier time",
    "closed-end": "a fact still holds at the end of its period",
    "outside-period": "a fact holds outside its period",
    "undeleted": "a deleted fact is still returned",
    "superseded-recall": "live recall returns a superseded version",
    "stale-version": "an older version is returned where a newer one holds",
    "duplicate": "one fact is returned twice",
    "lost-on-restart": "the answer is wrong only after a restart",
    "crossed-keys": "what is written to one key changes the answers for another",
    "stale-read": "the answer is wrong only after an earlier read",
    "ignored-zone": "the answer is wrong only when a time is given in another zone",
    "size-limit": "the answer is wrong only after many writes",
    "mistaken-repeat": "the answer is wrong only when a value recurs",
    "date-limit": "the answer is wrong only at such dates",
    "missing-from-recall": "live recall leaves out the live version",
    "lost-remainder": "a later write took away more than its own period",
    "arrival-order": "a fact was lost when one for an earlier period arrived after it",
    "partial-timeline": "as_of leaves out a fact that was still believed",
    "open-start": "a fact does not yet hold at the start of its period",
    "late-recording": "a write is not yet known at the instant that it was recorded",
    "lost-write": "a fact that should hold is not returned",
}


@dataclass(frozen=True)
class Fault:
    """One probe on which the judge and the subject differ."""

    transcript: Transcript
    step: int
    missing: tuple[str, ...]
    extra: tuple[str, ...]
    repeated: tuple[str, ...]

    @property
    def probe(self) -> Asked:
        probe = self.transcript.events[self.step]
        assert isinstance(probe, Asked)
        return probe

    @property
    def expected(self) -> set[str]:
        return set(self.probe.answer).difference(self.extra).union(self.missing)

    @property
    def anomaly(self) -> str:
        earlier = self.transcript.events[: self.step]
        writes = [event for event in earlier if isinstance(event, Written)]
        if self.transcript.scenario.endswith(shrunk("")) and (cause := self._cause(writes)):
            return cause
        probe, written = self.probe, {write.value for write in writes}
        if any(value not in written for value in self.extra):
            return "altered-value" if self.missing else "phantom"
        if not self.extra and not self.missing:
            return "duplicate"
        value = (self.extra or self.missing)[0]
        if probe.words and set(probe.words).isdisjoint(value.split(" ")):
            return "unrelated-recall"
        keys = [write.key for write in writes if write.value == value]
        if not probe.words and probe.key not in keys:
            return "crossed-keys"
        key = keys[-1] if probe.words else probe.key
        since = _from_its_write(value, [write for write in writes if write.key == key], probe)
        return _of_extra(probe, since) if self.extra else _of_missing(probe, since)

    def _cause(self, writes: Sequence[Written]) -> str | None:
        """A circumstance that shrinking could not take away is what the failure needs."""
        earlier, probe = self.transcript.events[: self.step], self.probe
        values = [write.value for write in writes if write.value is not None]
        keys = {write.key for write in writes} | (set() if probe.words else {probe.key})
        elsewhere = len(keys) > 1 or any(isinstance(event, WrittenElsewhere) for event in earlier)
        causes = {
            "lost-on-restart": Restarted() in earlier,
            "stale-read": any(isinstance(event, Asked) for event in earlier),
            "ignored-zone": probe.zone or any(write.zone for write in writes),
            "size-limit": len(writes) > _MANY,
            "mistaken-repeat": len(set(values)) < len(values),
            "crossed-keys": elsewhere and not probe.words,
            "date-limit": self.transcript.dated,
        }
        return next((name for name, present in causes.items() if present), None)


def _from_its_write(value: str, writes: Sequence[Written], probe: Asked) -> Sequence[Written]:
    """From the write that the value should have come from, or else from its first."""
    places = [n for n, write in enumerate(writes) if write.value == value]
    known = [n for n in places if not _unknown_yet(writes[n], probe)]
    holding = [n for n in known if not probe.valid or writes[n].covers(probe.valid)]
    return writes[(holding or known or places[:1])[-1] :]


def _unknown_yet(write: Written, probe: Asked) -> bool:
    return probe.known is not None and probe.known < write.began


def _of_extra(probe: Asked, since: Sequence[Written]) -> str:
    own, *later = since
    if _unknown_yet(own, probe):
        return "rewritten-past"
    if probe.valid and not own.covers(probe.valid):
        return "closed-end" if probe.valid == own.end else "outside-period"
    later = [w for w in later if not _unknown_yet(w, probe)]
    later = [w for w in later if not probe.valid or w.covers(probe.valid)]
    if later and probe.valid and probe.valid == later[-1].start:
        return "closed-end"
    if later and probe.known == later[-1].began:
        return "late-recording"
    if later and later[-1].value is None:
        return "undeleted"
    return "superseded-recall" if probe.method is Feature.RECALL else "stale-version"


def _of_missing(probe: Asked, since: Sequence[Written]) -> str:
    own, *later = since
    if any(_unknown_yet(write, probe) for write in later):
        return "rewritten-past"
    if probe.method is Feature.RECALL:
        return "missing-from-recall"
    if probe.valid and probe.valid == own.start:
        return "open-start"
    if any(not write.ends_before(own) and not own.ends_before(write) for write in later):
        return "lost-remainder" if probe.valid or not probe.answer else "partial-timeline"
    if later and not probe.valid:
        return "partial-timeline"
    if any(write.ends_before(own) for write in later):
        return "arrival-order"
    return "late-recording" if probe.known == own.began else "lost-write"
