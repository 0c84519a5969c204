"""An answer is whole, or it is refused."""

import random
from collections import Counter

import pytest
from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.errors import IncompleteAnswer
from tests.endpoints.mock import Answering, mock_endpoint, results
from tests.servers import VIRTUOSO_ROW_CAP

QUERY = "BASE <urn:x:> # SELECT\nprefix : <urn:> SELECT ?s ?o WHERE { ?s :p ?o } # the end"


def numbered(count, subject="<urn:s{}>"):
    return "".join(f"{subject.format(number)} <urn:p> {number} ." for number in range(count))


def numbers(rows):
    return sorted(int(row["o"].value) for row in rows)


def answer(respond, query=QUERY):
    with mock_endpoint(respond) as server:
        return EndpointSource(server.url).select(query)


@pytest.mark.parametrize(("cap", "count"), [(1, 3), (7, 6), (7, 7), (7, 14), (7, 30), (1500, 3100)])
def test_a_silent_cap_is_paged_through(cap, count):
    assert numbers(answer(Answering(numbered(count), cap=cap))) == list(range(count))


def test_a_cap_is_noticed_in_every_query_that_reaches_it():
    with mock_endpoint(Answering(numbered(30), cap=7)) as server:
        source = EndpointSource(server.url)
        for limit in (3, 20, 7, 8, 30):
            assert len(source.select(f"SELECT * WHERE {{ ?s ?p ?o }} LIMIT {limit}")) == limit


def test_small_answers_cost_one_request_each():
    with mock_endpoint(Answering(numbered(30))) as server:
        source = EndpointSource(server.url)
        for limit in range(30):
            source.select(f"SELECT * WHERE {{ ?s ?p ?o }} LIMIT {limit}")
    assert sum(not request.is_recognising for request in server.seen) == 30


def test_repeated_rows_keep_their_number():
    query = "SELECT ?o WHERE { ?s ?p ?o VALUES ?twice { 1 2 } }"
    rows = answer(Answering(numbered(10), cap=7), query)
    assert Counter(numbers(rows)) == dict.fromkeys(range(10), 2)


@pytest.mark.parametrize("sorts", [True, False])
def test_a_server_with_no_steady_order_is_asked_to_sort(sorts):
    whole, shuffler = Answering(numbered(30)), random.Random(1)

    def shuffling(request):
        if request.is_recognising or "COUNT" in request.query:
            return whole(request)
        if sorts and "ORDER BY" in request.query and "LIMIT" in request.query:
            return whole(request)
        document = whole.document(request.query.partition("LIMIT")[0])
        rows = document["results"]["bindings"][:30]
        document["results"]["bindings"] = shuffler.sample(rows, 6)
        return results(document)

    if sorts:
        assert numbers(answer(shuffling)) == list(range(30))
    else:
        with pytest.raises(IncompleteAnswer, match="counts 30 rows but gave 6"):
            answer(shuffling)


def test_rows_that_vanish_between_pages_are_missed_aloud():
    capped = Answering(numbered(30), cap=7)

    def shrinking(request):
        if "OFFSET 7" in request.query:
            capped.store.update("DELETE WHERE { <urn:s29> ?p ?o }")
        return capped(request)

    with pytest.raises(IncompleteAnswer, match="counts 30 rows"):
        answer(shrinking)


def test_blank_nodes_with_steady_labels_are_joined_across_pages():
    rows = answer(Answering(numbered(15, "_:a") + numbered(15, "_:b"), cap=7))
    assert sorted(Counter(row["s"] for row in rows).values()) == [15, 15]


@pytest.mark.parametrize("data", [numbered(30, "_:b{}"), numbered(7, "_:a") + numbered(7, "_:b")])
def test_labels_that_restart_on_each_page_are_refused(data):
    with pytest.raises(IncompleteAnswer, match="blank-node labels change"):
        answer(Answering(data, cap=7, relabel=True))


def test_restarting_labels_do_no_harm_on_one_page():
    data = numbered(30) + "_:b <urn:p> 30 ."
    assert numbers(answer(Answering(data, cap=7, relabel=True))) == list(range(31))


@pytest.mark.xdist_group("servers")
def test_real_servers_give_every_row_with_its_blank_nodes(server):
    count, link = 2 * VIRTUOSO_ROW_CAP + 2, NamedNode("urn:p")
    nodes = [BlankNode() for _ in range(100)]
    server.load(Triple(nodes[number % 100], link, Literal(number)) for number in range(count))
    source = EndpointSource(server.url)
    rows = source.select(QUERY)
    assert numbers(rows) == list(range(count))
    assert len({(row["s"], int(row["o"].value) % 100) for row in rows}) == 100
    assert len(source.select("SELECT ?s WHERE { ?s <urn:p> ?o }")) == count


@pytest.mark.xdist_group("servers")
def test_virtuosos_anytime_answer_is_refused(virtuoso):
    virtuoso.clear()
    virtuoso.load(numbered(3000))
    slow = """SELECT (COUNT(*) AS ?n) WHERE { ?a <urn:p> ?x . ?b <urn:p> ?y . ?c <urn:p> ?z
        FILTER(STR(?a) < CONCAT(STR(?b), STR(?c))) }"""
    with pytest.raises(IncompleteAnswer, match=r"partial answer .S1TAT"):
        EndpointSource(f"{virtuoso.url}?timeout=1000").select(slow)
