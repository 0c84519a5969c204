"""The levels, the scenarios of each, and whether a store holds one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from semantica_conformance.evidence.runs import Run, Status
from semantica_conformance.results.scorecards import GateResult, Outcome
from semantica_conformance.tracks.gauntlet.measuring import (
    ABREAST,
    IN_TURN,
    KILLS,
    RACES,
    Judge,
    went_without,
)
from semantica_conformance.tracks.gauntlet.protocol import (
    OPEN_STARTS,
    RECORDING_AFTER_2038,
    Feature,
)
from semantica_conformance.tracks.gauntlet.scenarios import benchmark, periods, sizes, texts, times
from semantica_conformance.tracks.gauntlet.scenarios.chance import RANDOM
from semantica_conformance.tracks.gauntlet.scenarios.kills import AFTER_A_WRITE, IN_A_WRITE
from semantica_conformance.tracks.gauntlet.scenarios.plans import Scenario
from semantica_conformance.tracks.gauntlet.scenarios.races import RACING_CLIENTS, RACING_KEYS
from semantica_conformance.tracks.gauntlet.scenarios.recall import RECALL

LEVEL_GATE = "level"

_OPTIONAL = {Feature.RECALL, OPEN_STARTS, RECORDING_AFTER_2038}


class Group(NamedTuple):
    """The scenarios of one run. A store that dies in one group can still pass the others."""

    kind: str
    scenarios: tuple[Scenario, ...]
    since: int = 1
    """The first evidence format that has it."""
    optional: bool = False
    """Whether a store that declines it can hold the level. One that fails it cannot."""
    judge: Judge = IN_TURN


LEVELS = {
    "benchmark": (
        Group("updates", (benchmark.FACT_UPDATE,)),
        Group("recall", (benchmark.LIVE_RECALL,)),
        Group("two-axes", benchmark.TWO_AXES),
    ),
    "sql-2011": (
        Group("periods", periods.PERIODS),
        Group("delete", (periods.DELETE,)),
        Group("delete-portion", (periods.DELETE_PORTION,)),
        Group("keys", (texts.OTHER_KEYS,)),
        Group("restart", (periods.RESTART,)),
        Group("values", texts.VALUES, since=2),
        Group("similar-keys", (texts.SIMILAR_KEYS,), since=2),
        Group("times", times.TIMES, since=2),
        Group("use", (sizes.READS_BETWEEN_WRITES, sizes.LONG_HISTORY), since=2),
        Group("search", (RECALL,), since=2, optional=True),  # SQL:2011 has no text search
        Group("random", (RANDOM,)),
    ),
    "durable": (Group("kills", (AFTER_A_WRITE, IN_A_WRITE), since=2, judge=KILLS),),
    "concurrent": (
        Group("races", (RACING_CLIENTS,), since=2, judge=RACES),
        Group("crowd", (RACING_KEYS,), since=2, judge=ABREAST),
    ),
}
GROUPS = tuple(group for groups in LEVELS.values() for group in groups)
SCENARIOS = {scenario.name: scenario for group in GROUPS for scenario in group.scenarios}


def level_verdicts(gates: Sequence[GateResult], runs: Sequence[Run]) -> list[GateResult]:
    """A result for each level that was run. Declining is no pass: unless one holds, none is."""
    verdicts = [each for level in LEVELS for each in _verdict(level, gates, runs)]
    if {Outcome.PASSED, Outcome.FAILED} & {verdict.outcome for verdict in verdicts}:
        return verdicts
    return [replace(verdict, outcome=Outcome.CANT_TELL) for verdict in verdicts]


def _verdict(level: str, gates: Sequence[GateResult], runs: Sequence[Run]) -> Iterator[GateResult]:
    groups = {each.name: group for group in LEVELS[level] for each in group.scenarios}
    own = [gate for gate in gates if gate.gate in groups]
    if not own:
        return

    def named(*outcomes: Outcome) -> list[str]:
        return list(dict.fromkeys(gate.gate for gate in own if gate.outcome in outcomes))

    newest, seen = max(run.format for run in runs), {gate.gate for gate in own}
    if all(run.sample == 0 for run in runs):
        seen.add(RANDOM.name)
    absent = [name for name, group in groups.items() if name not in seen and group.since <= newest]
    if any(run.status == Status.COMPLETED for run in runs):
        # A store declines by its traits, which a completed run records, and never a run as such.
        unmade = {run.kind for run in runs if run.status == Status.INAPPLICABLE}
        absent += [name for name, group in groups.items() if group.kind in unmade]
    declined = named(Outcome.INAPPLICABLE)
    lacking = sorted({name for gate in own for name in went_without(gate)})
    needed = [name for name in declined if not groups[name].optional]
    if LEVELS[level][0].judge.steady:  # kills and races test what methods there are
        needed = needed or [name for name in lacking if name not in _OPTIONAL]
    if any(run.only and level not in run.only for run in runs):
        # Only what was named is in scope, so nothing is said of the level unless that was declined.
        if not declined:
            return
        outcome, detail = Outcome.CANT_TELL, f"the subject declines {_listed(declined)}"
    elif failed := named(Outcome.FAILED):
        outcome, detail = Outcome.FAILED, f"does not hold: it fails {_listed(failed)}"
    elif undecided := named(Outcome.CANT_TELL, Outcome.UNTESTED) + absent:
        outcome, detail = Outcome.CANT_TELL, f"may not hold: no verdict on {_listed(undecided)}"
    elif needed:
        outcome = Outcome.INAPPLICABLE
        detail = f"does not hold: the subject declines {_listed(needed)}"
    else:
        unplayed = [name for name in groups if name not in named(Outcome.PASSED)]
        unseen = [*unplayed, *lacking]
        outcome, detail = Outcome.PASSED, f"holds, without {_listed(unseen)}" if unseen else "holds"
    yield GateResult(own[0].track, LEVEL_GATE, level, outcome, detail=detail)


def _listed(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
