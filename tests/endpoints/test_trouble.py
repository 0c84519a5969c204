"""Whatever goes wrong in the middle of a run, the verdict is never a false `valid`."""

import threading

import pytest

from semantica_conformance.engines.endpoint import copying
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.endpoint.source import EndpointSource
from tests.endpoints.comparing import checked, quads, rules, skipped
from tests.endpoints.mock import Answering, Reply, mock_endpoint, results
from tests.servers import Oxigraph, installed
from tests.support import run_command

pytestmark = pytest.mark.xdist_group("servers")

CHAIN = ":one { :b prov:wasDerivedFrom :a . :c prov:wasDerivedFrom :b }"
DERIVED = "<http://www.w3.org/ns/prov#wasDerivedFrom>"
STAMP = ':i time:inXSDDateTimeStamp "2020-01-01T00:00:00Z"^^xsd:{} .'


class Interrupted(EndpointSource):
    """Does something to the server once, after its answer to the first query that fits."""

    def __init__(self, url, fits, interrupt):
        super().__init__(Endpoint(url, retries=1))
        self._fits, self._interrupt, self._once = fits, interrupt, threading.Lock()

    def select(self, query, **options):
        rows = super().select(query, **options)
        if self._fits(query) and self._once.acquire(blocking=False):
            self._interrupt()
        return rows


def asks_for_the_links(query):
    return "?source ?focus" in query


@pytest.mark.parametrize(
    "change",
    [
        f"INSERT DATA {{ GRAPH <urn:x:one> {{ <urn:x:a> {DERIVED} <urn:x:c> }} }}",
        f"""DELETE DATA {{ GRAPH <urn:x:one> {{ <urn:x:b> {DERIVED} <urn:x:a> }} }} ;
        INSERT DATA {{ GRAPH <urn:x:one> {{ <urn:x:b> {DERIVED} <urn:x:c> }} }}""",
    ],
    ids=["a link is added", "a link is replaced"],
)
def test_a_cycle_made_under_the_run_gives_inconclusive(server, change):
    server.load(quads(CHAIN))
    result = checked(Interrupted(server.url, asks_for_the_links, lambda: server.update(change)))
    assert result.verdict == "inconclusive"
    assert result.reason == "the data changed while it was being checked"
    assert "c42" in skipped(result)
    assert rules(checked(server.url)) == {"c42"}


def test_a_change_to_another_graph_than_the_chosen_one_does_no_harm(server):
    server.load(quads(CHAIN))
    source = Interrupted(
        server.url, asks_for_the_links, lambda: server.load(quads(":two { :x :y :z }"))
    )
    assert checked(source, graphs=["urn:x:one"]).verdict == "valid"
    assert len(source.graphs().named) == 2


@pytest.mark.parametrize("moment", ["?p (COUNT", "owl#imports", "?source ?focus"])
def test_a_server_killed_in_the_middle_is_an_error(moment):
    with installed(Oxigraph)() as server:
        server.load(quads(CHAIN))
        result = checked(Interrupted(server.url, lambda query: moment in query, server.kill))
    assert (result.verdict, result.findings) == ("error", ())
    assert result.reason == f"{server.url} cannot be reached: connection refused"


@pytest.mark.parametrize(
    "spoilt",
    [
        results({"head": {"vars": []}, "results": {"bindings": []}}, 206),
        results({"head": {"vars": []}, "results": {"bindings": []}}, **{"X-SQL-State": "S1TAT"}),
        Reply(200, b'{"head": {"vars": []}, "results": {"bindings": ['),
        Reply(500, b"out of memory"),
    ],
    ids=["206", "X-SQL-State", "cut off", "500"],
)
def test_no_one_spoilt_answer_gives_valid(spoilt):
    """Each query of a run is spoilt in turn. The data has one fault, which one query finds."""
    whole = Answering()
    whole.store.extend(quads(":a prov:wasDerivedFrom :b . :b prov:wasDerivedFrom :a ."))
    with mock_endpoint(whole) as server:
        assert rules(checked(server.url)) == {"c42"}
    undecided = []
    for query in {request.query for request in server.seen if not request.is_recognising}:
        with mock_endpoint(lambda r, bad=query: spoilt if r.query == bad else whole(r)) as server:
            result = checked(server.url)
        assert result.verdict in ("invalid", "inconclusive"), query
        if asks_for_the_links(query):
            undecided.append((result.verdict, skipped(result)))
    assert ("inconclusive", {"c42"}) in undecided


@pytest.mark.parametrize("datatype", ["dateTimeStamp", "dateTime"])
def test_a_warning_that_rewritten_literals_hide_is_listed_as_not_checked(server, datatype):
    server.load(quads(STAMP.format(datatype)))
    result = checked(server.url)
    assert result.verdict == "valid"
    if server.name == "oxigraph":
        assert (skipped(result), result.findings) == ({"stamp-datatype"}, ())
    else:
        assert skipped(result) == set()
        assert rules(result, "warning") == ({"stamp-datatype"} if datatype == "dateTime" else set())


def test_the_report_names_the_warning_that_was_not_checked(oxigraph):
    oxigraph.clear()
    oxigraph.load(quads(STAMP.format("dateTimeStamp")))
    done = run_command("validate", "--endpoint", oxigraph.url)
    assert done.returncode == 0
    assert "stamp-datatype" in done.stdout
    assert "rewrites xsd:dateTimeStamp" in done.stdout


def test_a_check_that_virtuoso_cannot_decide_fetches_only_so_much(virtuoso, monkeypatch):
    virtuoso.clear()
    virtuoso.load(
        quads(""":i time:hasBeginning [ time:inXSDgYear "2021"^^xsd:gYear ] ;
            time:hasEnd [ time:inXSDgYear "2020"^^xsd:gYear ] .""")
    )
    assert rules(checked(virtuoso.url)) == {"interval-inverted"}
    monkeypatch.setattr(copying, "MOST_COPIED", 3)
    result = checked(virtuoso.url)
    assert result.verdict == "inconclusive"
    assert "interval-inverted" in skipped(result)
    assert "more than the 3 that may be fetched" in result.reason
