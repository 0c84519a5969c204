"""Of the three calls that explain a decision, one gives everything and two give nothing."""

from datetime import datetime

from semantica.context import AgentContext, ContextGraph
from semantica.context.decision_context import DecisionContext
from semantica.context.decision_models import Decision, Policy
from semantica.vector_store import VectorStore

graph, now = ContextGraph(), datetime.now()
agent = AgentContext(VectorStore(backend="inmemory", dimension=128), graph, decision_tracking=True)
graph.add_decision(Decision("loan", "risk", "Ann's loan", "", "refused", 1.0, now, "bank"))
for factor, weight in (("age", 0.1), ("debt", 0.9)):
    graph.add_node(factor, "Evidence", factor)
    graph.add_edge("loan", factor, "ABOUT", weight)
agent.get_policy_engine().add_policy(Policy("rules", "Rules", "Rules", {}, "risk", "1", now, now))
agent.get_policy_engine().record_policy_application("loan", "rules", "1")
assert {node["id"] for node in graph.get_neighbors("loan")} == {"age", "debt", "rules:1"}

# The trace gives all evidence, unweighted, and no policy.
paths = agent.trace_decision_explainability("loan")["relationship_paths"]
steps = [path["relationships"][0] for path in paths if path["path_length"] == 1]
assert {step["to"] for step in steps} == {"age", "debt"}
assert "0.9" not in str(paths)

# explainable_retrieval gives nothing: expand_context swallows "unhashable type: 'dict'".
assert agent.retriever.explainable_retrieval("loan")["context"] == []

# explain_decision names no factor, and cites vector ids, which are not nodes.
context = DecisionContext(VectorStore(backend="inmemory", dimension=128))
own_id = context.record_decision("Ann's loan", "See the rules", "refused", 1.0, ["debt"], "risk")
answer = context.explain_decision(own_id)
assert [hit["id"] for hit in answer.pop("similar_decisions")] == ["vec_0"]
assert "debt" not in str(answer)
