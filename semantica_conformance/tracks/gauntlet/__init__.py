"""The bitemporal gauntlet: writes and probes put to a store, and judged in SPARQL."""

from functools import partial

from semantica_conformance.evidence.runs import Run
from semantica_conformance.tracks.gauntlet.datasets import DATASET
from semantica_conformance.tracks.gauntlet.levels import GROUPS, Group, level_verdicts
from semantica_conformance.tracks.gauntlet.measuring import missed_checks, wrong_answers
from semantica_conformance.tracks.gauntlet.protocol import BitemporalStore
from semantica_conformance.tracks.gauntlet.scenarios.topics import TOPICS
from semantica_conformance.tracks.gauntlet.trials import default_trials
from semantica_conformance.tracks.model import Kind, Metric, Track


def _selected(scenario: str, run: Run) -> bool:
    named = {name.partition("/")[0] for name in run.only}
    return not named or not named.isdisjoint([scenario, run.kind, run.dataset])


def _kind(group: Group) -> Kind:
    names = [scenario.name for scenario in group.scenarios]
    gates = (
        Metric(
            name,
            f"Wrong answers about {TOPICS.get(name, name)}.",
            measure=partial(wrong_answers, group.judge, name, names),
            selected=partial(_selected, name),
        )
        for name in names
    )
    # None is required, since any level, or a dataset, may be run alone.
    return Kind(group.kind, tuple(gates), required=False, steady=group.judge.steady)


_CHECKS = Metric(DATASET, "How many of a dataset's checks were missed.", measure=missed_checks)

TRACK = Track(
    id="gauntlet",
    slug="gauntlet",
    title="Bitemporal gauntlet",
    protocol=BitemporalStore,
    kinds=(*map(_kind, GROUPS), Kind(DATASET, (_CHECKS,), required=False)),
    trials=default_trials,
    conclude=level_verdicts,
)
