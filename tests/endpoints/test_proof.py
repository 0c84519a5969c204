"""A server may stop early and say nothing, as GraphDB does at its time limit."""

import pytest

from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.errors import IncompleteAnswer
from tests.endpoints.comparing import checked, quads
from tests.endpoints.mock import Answering, mock_endpoint, results

CYCLE = ":a prov:wasDerivedFrom :b . :b prov:wasDerivedFrom :a . :a a :Thing ."
SHAPE = "PREFIX sh: <http://www.w3.org/ns/shacl#> <urn:x:S> sh:targetClass <urn:x:Thing> ; {} ."
OWN_CHECKS = {
    "built in": None,
    "core.ttl": SHAPE.format("sh:property [ sh:path <urn:x:name> ; sh:minCount 1 ]"),
    "sparql.ttl": SHAPE.format('sh:sparql [ sh:select "SELECT $this { $this ?p <urn:x:b> }" ]'),
    "plain.rq": "SELECT ?focus { ?focus a <urn:x:Thing> }",
    "sorted.rq": "SELECT ?focus { ?focus a <urn:x:Thing> } ORDER BY ?focus",
}


def holding(trig):
    whole = Answering()
    whole.store.extend(quads(trig))
    return whole


def stopping(whole, stops_at, kept):
    def respond(request):
        document = whole.document(request.query)
        if stops_at(request.query):
            document["results"]["bindings"] = document["results"]["bindings"][kept]
        return results(document)

    return respond


@pytest.mark.parametrize("kept", [slice(0), slice(-1), slice(1)], ids=["none", "most", "one"])
@pytest.mark.parametrize("name", OWN_CHECKS)
def test_no_one_answer_that_stops_early_hides_a_fault(name, kept, tmp_path):
    options, whole = {}, holding(CYCLE)
    if text := OWN_CHECKS[name]:
        (tmp_path / name).write_text(text)
        options = {"profiles": (), "queries" if ".rq" in name else "shapes": [tmp_path / name]}
    spoilt, verdicts = set(), set()
    with mock_endpoint(stopping(whole, spoilt.__contains__, kept)) as server:
        assert checked(server.url, **options).verdict == "invalid"
        for query in {request.query for request in server.seen}:
            spoilt.add(query)
            verdicts.add(checked(server.url, **options).verdict)
            spoilt.clear()
    assert verdicts <= {"invalid", "inconclusive"}
    assert "inconclusive" in verdicts or kept != slice(0)


@pytest.mark.parametrize("ending", ["", "ORDER BY ?s"])
def test_a_server_that_always_runs_out_of_time_proves_nothing(ending):
    respond = stopping(holding(CYCLE), lambda query: "?s" in query, slice(0))
    with mock_endpoint(respond) as server, pytest.raises(IncompleteAnswer, match="time limit"):
        EndpointSource(server.url).select(f"SELECT ?s {{ ?s ?p ?o }} {ending}")


def test_the_proof_changes_neither_the_order_nor_the_columns():
    with mock_endpoint(holding(":a :p 1, 3, 2 .")) as server:
        select = EndpointSource(server.url).select
        rows = select("SELECT ?o { ?s ?p ?o } ORDER BY DESC(?o)")
        assert [row["o"].value for row in rows] == ["3", "2", "1"]
        assert [list(row) for row in select("SELECT ?_end { ?s ?p ?_end }")] == [["_end"]] * 3
        assert select("SELECT ?none { ?s ?p 1 }") == [{}]
