"""Track 3.1 on each of the three Semantica calls that the specification names."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from semantica_conformance.subjects import Api
from semantica_conformance.tracks.explainability_3_1.protocol import (
    Decision,
    Explanation,
    Policy,
    TextDecision,
)


def _vector_store() -> Any:
    from semantica.vector_store import VectorStore

    return VectorStore(backend="inmemory", dimension=128)


class _DecisionGraph:
    """Stores decisions as `Decision` nodes with `ABOUT` edges, the only form the tracer follows."""

    def __init__(self) -> None:
        from semantica.context import AgentContext, ContextGraph

        self._graph = ContextGraph()
        self._agent = AgentContext(_vector_store(), self._graph, decision_tracking=True)

    def record_decisions(self, decisions: Sequence[Decision], policies: Sequence[Policy]) -> None:
        from semantica.context import decision_models

        engine, now = self._agent.get_policy_engine(), datetime.now()
        for policy in policies:
            name, version = policy.id.rsplit(":", 1)
            engine.add_policy(
                decision_models.Policy(
                    name, policy.text, policy.text, {}, "risk", version, now, now
                )
            )
        for decision in decisions:
            self._add_decision(decision.id, decision.scenario, decision.outcome)
            engine.record_policy_application(decision.id, *decision.policy.rsplit(":", 1))
            if decision.precedent:
                self._graph.add_causal_relationship(
                    decision.precedent, decision.id, "PRECEDENT_FOR"
                )
            for factor in decision.factors:
                self._add_evidence(decision.id, factor.id, factor.text, factor.contribution)

    def export_decisions(self) -> str:
        from semantica.export import RDFExporter

        return str(RDFExporter().export_to_rdf(self._graph.to_kg_dict(), format="turtle"))

    def _add_decision(self, iri: str, scenario: str, outcome: str) -> None:
        from semantica.context import decision_models

        self._graph.add_decision(
            decision_models.Decision(
                iri, "risk", scenario, "", outcome, 1.0, datetime.now(), "test"
            )
        )

    def _add_evidence(self, decision: str, iri: str, text: str, weight: float = 1.0) -> None:
        self._graph.add_node(iri, "Evidence", text)
        self._graph.add_edge(decision, iri, "ABOUT", weight)

    def _sort_by_type(self, cited: Sequence[str]) -> Explanation:
        types = {iri: (self._graph.find_node(iri) or {}).get("type") for iri in cited}
        return Explanation(
            factors=[iri for iri in cited if types[iri] not in ("Policy", "Decision")],
            policies=[iri for iri in cited if types[iri] == "Policy"],
            precedents=[iri for iri in cited if types[iri] == "Decision"],
        )


class Tracer(_DecisionGraph):
    def explain_decision(self, decision: str) -> Explanation:
        trace = self._agent.trace_decision_explainability(decision)
        # Longer paths lead to other decisions' evidence and precedents, and the trace says so.
        steps = [
            path["relationships"][0]
            for path in trace["relationship_paths"]
            if path["path_length"] == 1
        ]
        upstream = [
            earlier.decision_id
            for earlier in trace["upstream_decisions"]
            if earlier.metadata["causal_distance"] == 1
        ]
        onward = [step["to"] for step in steps if step["type"] != "PRECEDENT_FOR"]
        return self._sort_by_type(onward + upstream)

    def find_rationale(self, decision: TextDecision) -> list[range]:
        """Each sentence is a piece of evidence, and the rationale is those that the trace gives."""
        self._graph.clear()
        self._add_decision("decision", decision.query, decision.outcome)
        spans = {}
        for number, sentence in enumerate(decision.sentences):
            spans[f"sentence-{number}"] = sentence.span
            self._add_evidence("decision", f"sentence-{number}", " ".join(sentence.tokens))
        return [spans[cited] for cited in self.explain_decision("decision").factors]


class Retrieval(_DecisionGraph):
    def explain_decision(self, decision: str) -> Explanation:
        answer = self._agent.retriever.explainable_retrieval(decision)
        return self._sort_by_type([neighbour["id"] for neighbour in answer["context"]])


class VectorExplainer(_DecisionGraph):
    """`DecisionContext` keeps its own copy of each decision, in a vector store.

    It is given no graph, which it would use only to train an embedding for each decision.
    """

    def record_decisions(self, decisions: Sequence[Decision], policies: Sequence[Policy]) -> None:
        from semantica.context.decision_context import DecisionContext

        super().record_decisions(decisions, policies)
        self._context = DecisionContext(_vector_store())
        self._own_ids = {
            decision.id: self._context.record_decision(
                scenario=decision.scenario,
                reasoning=f"Applied {decision.policy}",
                outcome=decision.outcome,
                confidence=1.0,
                entities=[factor.id for factor in decision.factors],
                category="risk",
            )
            for decision in decisions
        }

    def explain_decision(self, decision: str) -> Explanation:
        """Similar decisions are all that the answer cites, by ids that no graph holds."""
        answer = self._context.explain_decision(self._own_ids[decision])
        similar = {hit["id"] for hit in answer["similar_decisions"]} - {self._own_ids[decision]}
        return Explanation(precedents=sorted(similar))


_FACTOR_KINDS = ("factors", "edge-factors")
APIS = (
    Api(Tracer, name="trace_decision_explainability"),
    Api(VectorExplainer, name="explain_decision", kinds=_FACTOR_KINDS),
    Api(Retrieval, name="explainable_retrieval", kinds=_FACTOR_KINDS),
)
