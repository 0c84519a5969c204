"""Small workloads and scripted detectors for track 2.3, and its metrics in plain Python."""

import random
from dataclasses import replace
from functools import cache, partial

import pytest

from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.subjects.reference.patterns import ReferenceDetector
from semantica_conformance.tracks.model import Settings, Trial
from semantica_conformance.tracks.patterns_2_3 import TRACK
from semantica_conformance.tracks.patterns_2_3.protocol import PatternKind
from tests.support import ROOT


@cache
def generated_trials():
    trials = TRACK.trials(Settings(data_dir=ROOT / "shapes"))  # a folder with no dataset in it
    return {trial.kind: trial for trial in trials if isinstance(trial, Trial)}


def trial_of(kind, drive, *arguments, given=None):
    given = given and partial(given, *arguments)
    return Trial(kind, "test", partial(drive, *arguments), "sha256:" + "0" * 64, 1, given=given)


def evidence_of(subject, *trials):
    return record(TRACK, trials, subject, isolated=False, probing=False)


def judged(subject, *trials):
    return gate(evidence_of(subject, *trials).source)


def answering(*answers):
    """A detector that gives these answers in turn."""
    remaining = iter(answers)

    class Scripted:
        def detect_patterns(self, window):
            return next(remaining)

    return Scripted


class Sloppy(ReferenceDetector):
    """Shifts, repeats, renames and drops patterns, so that many land near the edge of a match."""

    def detect_patterns(self, window):
        chance, found = random.Random(len(window.event_steps)), []
        for pattern in super().detect_patterns(window):
            for _ in range(chance.choice((0, 1, 1, 1, 2))):
                reach = (pattern.end - pattern.start) // 2
                start = max(0, pattern.start + chance.randint(-reach, reach - bool(reach)))
                end = min(
                    len(window.steps), max(start + 1, pattern.end + chance.randint(-reach, 0))
                )
                period = pattern.period and pattern.period + chance.choice((0, 0, 1, 3, 4))
                kind = PatternKind.DRIFT if chance.random() < 0.1 else pattern.kind
                period = period if kind is PatternKind.PERIODICITY else None
                found.append(replace(pattern, kind=kind, start=start, end=end, period=period))
        return found


def matches(gold, found):
    first, second = set(range(gold.start, gold.end)), set(range(found.start, found.end))
    return (
        (gold.series, gold.kind) == (found.series, found.kind)
        and len(first & second) / len(first | second) >= 0.5
        and (gold.period is None or abs(found.period - gold.period) <= gold.period / 10)
    )


def recall_and_precision(gold, found, untouched=()):
    found = [new for new in found if not any(matches(old, new) for old in untouched)]
    hits = sum(any(matches(planted, each) for each in found) for planted in gold)
    return hits / len(gold), hits / len(found)


def write_scans(scans, open_part, evidence):
    """Timed scans as (seconds, events, hits, false alarms), each with twenty planted spikes."""
    for scan, (seconds, events, hits, alarms) in enumerate(scans):
        evidence.add(
            f":scan{scan} a sc:TimedScan ; sc:seconds {seconds} ; sc:eventCount {events} ; "
            f'rdfs:label "scan {scan}" . :series{scan} sc:inScan :scan{scan} .'
        )
        spikes = [("PlantedPattern", at) for at in range(20)]
        spikes += [("Detection", at) for at in (*range(hits), *range(20, 20 + alarms))]
        for role, at in spikes:
            evidence.add(
                f':{role}{scan}-{at} a sc:{role} ; sc:series :series{scan} ; rdfs:label "spike" ; '
                f"sc:patternKind sc:Spike ; sc:fromStep {at} ; sc:toStep {at + 1} ; sc:period 0 ."
            )


def assert_same_on_server(evidence, server, folder):
    evidence.write(folder / "evidence.trig")
    server.load(folder / "evidence.trig")
    here, there = gate(folder / "evidence.trig"), gate(endpoint=server.url)
    for ours, theirs in zip(
        here.gates + here.measurements, there.gates + there.measurements, strict=True
    ):
        assert theirs.value == pytest.approx(ours.value, abs=1e-9), theirs
        assert len(theirs.witness) == len(ours.witness), theirs
        assert replace(theirs, value=ours.value, witness=ours.witness) == ours
