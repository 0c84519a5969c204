"""A subject of track 3.1: `--subject ./explainer.py:MyExplainer`."""

from semantica_conformance.tracks.explainability_3_1.protocol import Explanation


class MyExplainer:
    def record_decisions(self, decisions, policies):
        """Each decision has id, scenario, outcome, policy, precedent and factors."""
        self.decisions = {decision.id: decision for decision in decisions}

    def explain_decision(self, decision):
        """Cite, by IRI, the three main factors, the policy and the precedent."""
        made = self.decisions[decision]
        ranked = sorted(made.factors, key=lambda factor: -factor.contribution)
        precedents = [made.precedent] if made.precedent else []
        return Explanation([factor.id for factor in ranked[:3]], [made.policy], precedents)

    def export_decisions(self):
        """The stored graph, as Turtle."""
        nodes = []
        for made in self.decisions.values():
            nodes += [made.id, made.policy, *(factor.id for factor in made.factors)]
        return "".join(f"<{node}> a <urn:example:Node> .\n" for node in nodes)

    def find_rationale(self, decision):
        """Ranges of token positions. The decision has query, outcome and sentences."""
        words = set(decision.query.split())
        return [max(decision.sentences, key=lambda each: len(words & set(each.tokens))).span]
