"""The protocol, retries, timeouts, and errors that fit on one line."""

import gzip
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.utils import formatdate
from shutil import which
from ssl import PROTOCOL_TLS_SERVER, SSLContext

import pytest
from pyoxigraph import BlankNode, Literal, NamedNode, QueryResultsFormat, Triple
from SPARQLWrapper import SPARQLWrapper

from semantica_conformance.engines.endpoint.http import Connection, EndpointError
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from tests.endpoints.mock import JSON, Answering, Reply, in_turn, mock_endpoint, results
from tests.servers import HOST, free_ports

EVERYTHING = "SELECT ?s ?o WHERE { ?s ?p ?o }"
DATA = '<urn:a> <urn:p> "é" .'
CLOSING = {"_end": {"type": "literal", "value": "1"}}
ROWS = [{"s": NamedNode("urn:a"), "o": Literal("é")}]


def select(server, query=EVERYTHING, **settings):
    return EndpointSource(Endpoint(server.url, **settings)).select(query)


def one_term(term):
    reply = results({"head": {"vars": ["o"]}, "results": {"bindings": [{"o": term}, CLOSING]}})
    with mock_endpoint(in_turn(reply)) as server:
        return select(server)[0]["o"]


def test_a_query_is_a_posted_form_with_only_the_protocols_parameters():
    query = f"PREFIX : <urn:load:>\n# add things\n# drop things\n{EVERYTHING} # delete"
    with mock_endpoint(Answering()) as server:
        source = EndpointSource(server.url)
        source.select(query, default_graphs=[NamedNode("urn:g"), NamedNode("urn:h&x=1")])
    [request] = (each for each in server.seen if not each.is_recognising)
    assert request.method == "POST"
    assert request.headers["Content-Type"] == "application/x-www-form-urlencoded"
    assert request.headers["Accept"].startswith(JSON)
    assert f"{EVERYTHING} # delete" in request.query
    assert request.form == {"query": [request.query], "default-graph-uri": ["urn:g", "urn:h&x=1"]}


def test_gzip_is_read_and_counted_as_it_crossed_the_wire():
    sizes = []

    def compressing(request):
        assert request.headers["Accept-Encoding"] == "gzip"
        body = gzip.compress(Answering(DATA)(request).body)
        sizes.append(len(body))
        return Reply(200, body, {"Content-Type": JSON, "Content-Encoding": "gzip"})

    with mock_endpoint(compressing) as server:
        source = EndpointSource(server.url)
        assert source.select(EVERYTHING) == ROWS
    assert (source.traffic.requests, source.traffic.received) == (len(sizes), sum(sizes))
    assert source.traffic.sent == sum(int(seen.headers["Content-Length"]) for seen in server.seen)


@pytest.mark.parametrize("cut", [False, True])
def test_xml_results_are_read_unless_cut_off(cut):
    def in_xml(request):
        body = Answering(DATA).store.query(request.query).serialize(format=QueryResultsFormat.XML)
        if cut and EVERYTHING in request.query:
            body = body.partition(b"</results>")[0]
        return Reply(200, body, {"Content-Type": "application/sparql-results+xml"})

    with mock_endpoint(in_xml) as server:
        if cut:
            with pytest.raises(IncompleteAnswer, match="cut off"):
                select(server)
        else:
            assert select(server) == ROWS


def test_terms_of_every_kind_are_read():
    iri = {"type": "uri", "value": "urn:a"}
    quoted = {"type": "triple", "value": {"subject": iri, "predicate": iri, "object": iri}}
    assert one_term(quoted) == Triple(*[NamedNode("urn:a")] * 3)
    assert one_term({"type": "bnode", "value": "nodeID://b1"}) == BlankNode("b1")
    assert one_term({"type": "literal", "value": "x", "xml:lang": "en"}).language == "en"
    assert one_term({"type": "uri", "value": "relative"}).value == "relative"


def test_an_iri_that_could_break_out_of_a_query_is_refused():
    with pytest.raises(IncompleteAnswer, match="malformed IRI"):
        one_term({"type": "uri", "value": "urn:a> } #"})


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(200, b"<h1>Sign in</h1>\n", {"Content-Type": "text/html"}), "an HTML page"),
        (Reply(200, b"\n<!DOCTYPE html>\n<html>", {"Content-Type": JSON}), "an HTML page"),
        (Reply(200, b"ok", {"Content-Type": "text/plain"}), "not SPARQL results"),
        (results({"head": {}, "boolean": True}), "not SPARQL results"),
        (Reply(204), "not SPARQL results"),
        (Reply(401), "HTTP 401 Unauthorized: set SEMANTICA_CONFORMANCE_USER"),
        (Reply(403), "HTTP 403 Forbidden"),
        (Reply(404), "HTTP 404 Not Found: check that"),
        (Reply(500, b"out of\nmemory\x1b[2J\n\nat Main.java"), r"out of memory\\u001B\[2J$"),
        (Reply(302, headers={"Location": "/sparql"}), "redirects in a loop"),
        (Reply(302, headers={"Location": "mailto:x"}), "not HTTP"),
        (None, "closed the connection"),
    ],
)
def test_an_unusable_endpoint_is_a_one_line_error(reply, cause):
    with mock_endpoint(reply) as server, pytest.raises(EndpointError, match=cause) as caught:
        select(server, retries=0)
    assert str(caught.value).startswith(server.url)
    assert "\n" not in str(caught.value)


def test_a_refused_connection_is_reported_once_and_not_tried_by_later_queries():
    source = EndpointSource(Endpoint(f"http://{HOST}:{free_ports(1)[0]}/sparql", retries=1))
    for _ in range(3):
        with pytest.raises(EndpointError, match="connection refused"):
            source.select(EVERYTHING)
    assert source.traffic.requests == 2


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (results(Answering().document(EVERYTHING), 206), "partial answer .HTTP 206"),
        (results(Answering().document(EVERYTHING), **{"X-SQL-State": "S1TAT"}), "S1TAT"),
        (Reply(200, results(Answering(DATA).document(EVERYTHING)).body[:-3]), "cut off"),
        (Reply(200, b"{}", {"Content-Length": "100"}), "closed the connection"),
        (Reply(400, b"no such function"), "no such function"),
        (Reply(504), "Gateway Timeout"),
    ],
)
def test_one_bad_answer_spoils_only_its_query(reply, cause):
    with mock_endpoint(in_turn(reply, then=Answering(DATA))) as server:
        source = EndpointSource(Endpoint(server.url, retries=0))
        with pytest.raises(IncompleteAnswer, match=cause):
            source.select(EVERYTHING)
        assert source.select(EVERYTHING) == ROWS


@pytest.mark.parametrize("failure", [Reply(429), Reply(502), Reply(503), None])
def test_a_passing_failure_is_retried(failure):
    with mock_endpoint(in_turn(failure, then=Answering(DATA))) as server:
        assert select(server) == ROWS


def test_retries_are_bounded():
    with mock_endpoint(Reply(429)) as server, pytest.raises(EndpointError, match="HTTP 429"):
        select(server, retries=2)
    assert len(server.seen) == 3


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(as_date, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    after = formatdate(time.time() + 100, usegmt=True) if as_date else "100"
    with mock_endpoint(in_turn(Reply(503, headers={"Retry-After": after}))) as server:
        assert select(server) == []
    assert 80 < max(pauses) <= 100


def test_a_retry_after_that_is_no_date_is_ignored():
    busy = Reply(503, headers={"Retry-After": "Fri, 31 Dec 99999 23:59:59 GMT"})
    with mock_endpoint(in_turn(busy)) as server:
        assert select(server) == []


def test_a_very_long_retry_after_is_an_error_not_a_wait():
    with (
        mock_endpoint(Reply(503, headers={"Retry-After": "86400"})) as server,
        pytest.raises(EndpointError, match="86,400 seconds"),
    ):
        select(server)
    assert len(server.seen) == 1


def test_an_update_is_repeated_only_when_it_was_not_carried_out():
    with mock_endpoint(in_turn(Reply(503), Reply(204), Reply(502))) as server:
        connection = Connection(Endpoint(server.url, update_url=f"{server.url}/update"))
        connection.update("CLEAR DEFAULT")
        with pytest.raises(EndpointError, match="HTTP 502"):
            connection.update("CLEAR DEFAULT")
    sent = [(request.path, request.form) for request in server.seen]
    assert sent == [("/sparql/update", {"update": ["CLEAR DEFAULT"]})] * 3


def test_a_java_servers_cause_is_quoted_and_not_its_echo_of_the_query():
    trace = (
        f"SPARQL-QUERY: queryStr={EVERYTHING * 20}\n"
        "java.util.concurrent.ExecutionException: wrapped\n\tat a.B.c(B.java:1)\n"
        "Caused by: java.lang.ClassCastException: UnionNode cannot be cast\n\tat a.B.d(B.java:2)\n"
    )
    with (
        mock_endpoint(in_turn(Reply(500, trace.encode()))) as server,
        pytest.raises(IncompleteAnswer, match=r"Error: ClassCastException: UnionNode \w+ be cast$"),
    ):
        select(server)


def test_the_proxy_variables_are_followed(monkeypatch):
    with mock_endpoint(Answering(DATA)) as proxy, mock_endpoint(Answering()) as server:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/sparql"))
        monkeypatch.setenv("no_proxy", "")
        assert select(server) == ROWS
        assert ({request.path for request in proxy.seen}, server.seen) == ({server.url}, [])
        monkeypatch.setenv("no_proxy", HOST)
        assert select(server) == []


def test_the_one_private_name_used_of_sparqlwrapper_still_builds_a_request():
    built = SPARQLWrapper(f"http://{HOST}/sparql")._createRequest()
    assert built.full_url.startswith(f"http://{HOST}/sparql?query=")


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_keeps_the_query(status):
    def moved(request):
        if request.path == "/sparql":
            return Reply(status, headers={"Location": "/new"})
        return Answering(DATA)(request)

    with mock_endpoint(moved) as server:
        assert select(server) == ROWS


@pytest.fixture
def private_tls(tmp_path):
    if not which("openssl"):
        pytest.skip("openssl is not installed")
    certificate, key = tmp_path / "ca.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    extensions = ["-addext", f"subjectAltName=IP:{HOST}"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *extensions, *files], check=True, capture_output=True)
    context = SSLContext(PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate


def test_a_private_ca_is_trusted_only_when_given(private_tls):
    context, certificate = private_tls
    with mock_endpoint(Answering(DATA), context) as server:
        assert select(server, ca_file=certificate) == ROWS
        with pytest.raises(EndpointError, match=r"not trusted.*--ca-file"):
            select(server)


def test_the_systems_certificates_are_trusted(private_tls, monkeypatch):
    context, certificate = private_tls
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with mock_endpoint(Answering(DATA), context) as server:
        assert select(server) == ROWS


def test_https_is_not_redirected_to_http(private_tls):
    context, certificate = private_tls
    with (
        mock_endpoint(Answering()) as plain,
        mock_endpoint(Reply(307, headers={"Location": plain.url}), context) as secure,
        pytest.raises(EndpointError, match="to plain HTTP"),
    ):
        select(secure, ca_file=certificate)
    assert plain.seen == []


def test_a_ca_file_that_is_not_one_is_named(tmp_path):
    (tmp_path / "ca.pem").write_text("not a certificate")
    with pytest.raises(ConformanceError, match=r"ca\.pem holds no PEM certificate"):
        EndpointSource(Endpoint(f"https://{HOST}/", ca_file=tmp_path / "ca.pem"))


@pytest.mark.parametrize(("name", "together"), [("Virtuoso/07.20", False), ("Jetty", True)])
def test_only_virtuoso_gets_one_query_at_a_time(name, together):
    meeting, met = threading.Barrier(2), []

    def respond(request):
        if "meet" in request.query:
            with suppress(threading.BrokenBarrierError):
                met.append(meeting.wait(30 if together else 0.3))
        return results(Answering().document(request.query), Server=name)

    with mock_endpoint(respond) as server, ThreadPoolExecutor(2) as pool:
        source = EndpointSource(server.url)
        source.select(EVERYTHING)
        assert list(pool.map(source.select, ["SELECT ?meet { ?meet ?p ?o }"] * 2)) == [[], []]
    assert bool(met) == together
