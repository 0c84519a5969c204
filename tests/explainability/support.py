"""Small workloads and a careless explainer for track 3.1."""

import random
from functools import cache

from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.subjects.reference.explainability import ReferenceExplainer
from semantica_conformance.tracks.explainability_3_1 import TRACK
from semantica_conformance.tracks.explainability_3_1.protocol import Explanation
from semantica_conformance.tracks.model import Settings, Trial
from tests.support import ROOT


@cache
def generated_trials(sample=60):
    trials = TRACK.trials(Settings(ROOT / "shapes", sample))  # a folder with no dataset in it
    return {trial.kind: trial for trial in trials if isinstance(trial, Trial)}


def evidence_of(subject, *trials):
    return record(TRACK, trials, subject, Settings(sample=60), isolated=False, probing=False)


def judged(subject, *trials):
    return gate(evidence_of(subject, *trials).source)


def values(scorecard):
    gates = {each.gate: each.value for each in scorecard.gates if each.n}
    return gates | {each.metric: each.value for each in scorecard.measurements}


def careless():
    """An explainer that guesses, invents and repeats, with logs of what it was asked and said."""
    chance, explained, marked = random.Random(31), [], []

    class Careless(ReferenceExplainer):
        def record_decisions(self, decisions, policies):
            super().record_decisions(decisions, policies)
            self.decisions = {decision.id: decision for decision in decisions}
            self.policies = [policy.id for policy in policies]

        def explain_decision(self, decision):
            own = [factor.id for factor in self.decisions[decision].factors]
            pool = [*own, "urn:invented:factor", 'invented " . text']
            answer = Explanation(
                chance.choices(pool, k=chance.choice((0, 0, 3, 8))),
                chance.sample(self.policies, chance.randrange(3)),
                chance.sample(list(self.decisions), chance.choice((0, 0, 6))),
            )
            explained.append((self.decisions[decision], answer))
            return answer

        def find_rationale(self, decision):
            length = decision.sentences[-1].span.stop
            starts = chance.choices(range(length), k=chance.randrange(6))
            marked.append([range(at, min(length, at + chance.randrange(30))) for at in starts])
            return marked[-1]

    return Careless, explained, marked
