"""Reads a gate's value from the judge's queries, and finds the histories that show a failure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from semantica_conformance.engines.base import Engine
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.evidence.runs import Run
from semantica_conformance.rdf.terms import Row
from semantica_conformance.results.scorecards import GateResult
from semantica_conformance.text import plural
from semantica_conformance.tracks.gauntlet.anomalies import Fault
from semantica_conformance.tracks.gauntlet.counterexamples import counterexample
from semantica_conformance.tracks.gauntlet.datasets import DATASET
from semantica_conformance.tracks.gauntlet.evidence import integer, read_transcripts, text
from semantica_conformance.tracks.gauntlet.faults import find_faults, mismatches
from semantica_conformance.tracks.gauntlet.kill_proofs import kill_proofs
from semantica_conformance.tracks.gauntlet.proofs import Proof
from semantica_conformance.tracks.gauntlet.queries import query
from semantica_conformance.tracks.gauntlet.race_proofs import race_proofs
from semantica_conformance.tracks.gauntlet.transcripts import Asked, shrunk
from semantica_conformance.tracks.model import Reading, Select

_MOST_MISSES_SHOWN = 20
_LONGEST_ANSWER = 160


@dataclass(frozen=True)
class Verdict:
    """On one check of a dataset."""

    scenario: str
    check: str
    ok: bool
    detail: str = ""


class Judge(NamedTuple):
    metric: str = "wrong-answers"
    limits: str | None = None
    """The query that finds histories which the metric cannot judge."""
    proofs: Callable[[Select, str], list[Proof]] | None = None
    """Explains failures that are not shrunk by playing them again."""
    steady: bool = False
    """Whether the same store always gets the same value."""


IN_TURN = Judge(steady=True)
ABREAST = Judge()
KILLS = Judge("wrong-after-kills", "beyond-kills", kill_proofs)
RACES = Judge("unfit-races", "beyond-races", race_proofs)


def wrong_answers(
    judge: Judge, scenario: str, group: Sequence[str], source: Engine, run: Run
) -> Reading:
    select = partial(run.select, source.for_deep_queries(run.graph) if judge.proofs else source)
    filed = _require_filed(select, [*group, *map(shrunk, group)])
    _require_order(select, scenario)
    for row in select(query(judge.limits, scenario)) if judge.limits else ():
        raise IncompleteAnswer(f"history {integer(row['number'])} must have {text(row['lack'])}")
    [row] = select(query(judge.metric, scenario))
    wrong, decided, undecided = (_count(row, name) for name in ("value", "n", "skipped"))
    if not wrong and shrunk(scenario) in filed:
        raise IncompleteAnswer(f"there is a shrunk history of {scenario}, but no wrong answer")
    lacking = _lacking(select, scenario)
    if lacking and not decided + undecided:
        return _inapplicable(lacking)
    # An undecided probe counts neither way, or no store on a wall clock could ever pass.
    notes = [
        undecided and f"{plural(undecided, 'probe')} undecided",
        lacking and f"without {lacking}",
    ]
    detail = "; ".join(note for note in notes if note) or None
    if judge.proofs:
        proofs = tuple(judge.proofs(select, scenario)) if wrong else ()
        doubts = _count(row, "open")
        return Reading(wrong, decided, None, doubts, detail, witnesses=proofs, part=scenario)
    faults = _telling_faults(select, scenario) if wrong else []
    # One history repeats the failure only if it was seen to fail alone.
    alone = (f.transcript.part for f in faults if f.transcript.scenario == shrunk(scenario))
    shown, part = tuple(map(counterexample, faults)), next(alone, None) or scenario
    return Reading(wrong, decided, detail=detail, witnesses=shown, part=part)


def went_without(gate: GateResult) -> list[str]:
    """What a scenario that was played left out, as `wrong_answers` put it."""
    lacking = (gate.detail or "").partition("without ")[2]
    return lacking.split(", ") if lacking else []


def _count(row: Row, name: str) -> int:
    return integer(row[name]) if name in row else 0  # some stores leave an empty SUM unbound


def _require_filed(select: Select, scenarios: Sequence[str]) -> list[str]:
    """The scenarios that have histories. One filed under any other name would go unjudged."""
    filed = [text(row["scenario"]) for row in select(query("scenarios", ""))]
    if stray := [name for name in filed if name not in scenarios]:
        raise IncompleteAnswer(f"this kind of run has no scenario '{stray[0]}'")
    return filed


def _require_order(select: Select, scenario: str) -> None:
    for row in select(query("misnumbered", scenario)):
        raise IncompleteAnswer(
            f"history {integer(row['number'])} must have a number of its own, "
            "and steps numbered 0, 1, 2 and so on"
        )


def _lacking(select: Select, scenario: str) -> str:
    return ", ".join(text(row["feature"]) for row in select(query("unsupported", scenario)))


def _inapplicable(lacking: str) -> Reading:
    return Reading(None, 0, detail=f"the subject does not support {lacking}", inapplicable=True)


def _telling_faults(select: Select, scenario: str) -> list[Fault]:
    """The shrunk histories or, in evidence that has none, the first wrong answer."""
    _require_order(select, shrunk(scenario))
    if faults := find_faults(select, read_transcripts(select, shrunk(scenario))):
        return faults
    first = min(integer(row["number"]) for row in mismatches(select, scenario))
    return find_faults(select, read_transcripts(select, scenario, first))[:1]


def missed_checks(source: Engine, run: Run) -> Reading:
    select = partial(run.select, source)
    _require_filed(select, [DATASET])
    _require_order(select, DATASET)
    [row] = select(query("missed-checks", DATASET))
    missed, checks = _count(row, "value"), _count(row, "n")
    if not checks and (lacking := _lacking(select, DATASET)):
        return _inapplicable(lacking)
    misses = [verdict for verdict in verdicts(select) if not verdict.ok] if missed else []
    shown = tuple(f"{m.scenario}: {m.check}: {m.detail}" for m in misses[:_MOST_MISSES_SHOWN])
    return Reading(missed, checks, detail=f"{checks - missed}/{checks} checks", witnesses=shown)


def verdicts(select: Select) -> list[Verdict]:
    """On each check that was put to the subject, in the dataset's order."""
    passed = {
        (integer(row["number"]), integer(row["step"]))
        for row in select(query("checks", DATASET))
        if not integer(row["missed"])
    }
    return [
        Verdict(transcript.name, probe.check.name, ok, "" if ok else _disappointment(probe))
        for transcript in read_transcripts(select, DATASET)
        for step, probe in enumerate(transcript.events)
        if isinstance(probe, Asked) and probe.check
        for ok in [(transcript.number, step) in passed]
    ]


def _disappointment(probe: Asked) -> str:
    assert probe.check
    contains, lacks = probe.check.contains, probe.check.lacks
    wanted = f"'{contains}'" if contains else f"no '{lacks}'" if lacks else "nothing"
    return f"expected {wanted}, got {' and '.join(probe.answer)[:_LONGEST_ANSWER] or 'nothing'}"
