"""TemporalGraphRetriever returns expired and future facts, although the graph knows better."""

from datetime import datetime

from semantica.context import ContextGraph, ContextRetriever, TemporalGraphRetriever

graph = ContextGraph()
graph.add_node("past", "fact", "Acme CEO Ann", valid_from="2000-01-01", valid_until="2004-01-01")
graph.add_node("future", "fact", "Acme CEO Cy", valid_from="2030-01-01")
graph.add_node("now", "fact", "Acme CEO Bob", valid_from="2004-01-01", valid_until="2030-01-01")
assert [node["id"] for node in graph.find_active_nodes(at_time=datetime(2017, 6, 1))] == ["now"]

base = ContextRetriever(knowledge_graph=graph)
for hits in (
    TemporalGraphRetriever(base).retrieve("Acme CEO", at_time="2017-06-01"),
    base.retrieve("Acme CEO", valid_from="2017-06-01", valid_until="2017-06-01"),
):
    assert [hit.metadata["node_id"] for hit in hits] == ["past", "future", "now"]
