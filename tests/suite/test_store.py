"""A store's own reasoning as the subject."""

import json
import signal
import subprocess
import sys
import threading

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.vocabulary import PREFIXES
from semantica_conformance.resources import bundled
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.suite import run_suite
from semantica_conformance.suite.cases import Kind
from tests.endpoints.mock import Answering, Reply, mock_endpoint
from tests.servers import Fuseki, installed
from tests.suite.support import folder, manifest
from tests.support import run_command

PROLOGUE = "".join(f"PREFIX {name}: <{iri}> " for name, iri in PREFIXES.items())
# What a negative case denies, and a positive one asks for, under the cases' own names.
USERS_DATA = f"""{PROLOGUE} PREFIX : <http://example.org/>
:chart prov:wasDerivedFrom :survey .
:mine {{ :x a prov:Entity . }}"""


class Writable(Answering):
    """A store that takes updates. `fault(request)` may give the reply in its place."""

    def __init__(self, fault=lambda request: None):
        super().__init__(USERS_DATA)
        self.fault, self.before = fault, set(self.store)

    def __call__(self, request):
        if reply := self.fault(request):
            return reply
        if "update" not in request.form:
            return super().__call__(request)
        self.store.update(update_of(request))
        self.reason()
        return Reply(204)

    def reason(self):
        pass

    def is_as_it_was(self):
        return set(self.store) == self.before


def update_of(request):
    return request.form.get("update", [""])[0]


def run(url, cases=None):
    sections = [] if cases else ["prov-o"]
    return run_suite(cases, sections=sections, endpoint=Endpoint(url, retries=0), allow_writes=True)


@pytest.mark.xdist_group("servers")
def test_a_store_that_does_not_reason_fails_each_entailment_and_keeps_its_data(server):
    def contents():
        rows = EndpointSource(server.url).select(
            "SELECT * { GRAPH ?g { ?s ?p ?o } FILTER(REGEX(STR(?g), 'example|^urn:[st]e')) }"
        )
        return sorted(str(sorted(row.items())) for row in rows)

    server.load(USERS_DATA)
    before = contents()
    endpoint = Endpoint(server.url, update_url=server.update_url)
    scorecard = run_suite(sections=["prov-o", "prov-rdf"], endpoint=endpoint, allow_writes=True)
    assert {(case.dataset, case.outcome) for case in scorecard.gates} == {
        (Kind.ENTAILMENT, Outcome.FAILED),
        (Kind.NON_ENTAILMENT, Outcome.PASSED),
        (Kind.VALID, Outcome.INAPPLICABLE),
        (Kind.INVALID, Outcome.INAPPLICABLE),
    }
    assert contents() == before != []


@pytest.mark.xdist_group("servers")
def test_an_rdfs_store_passes_what_rdfs_can_infer(tmp_path):
    axioms = parse(path=bundled("shapes", "axioms", "prov-o.ttl"))
    schema = tmp_path / "schema.ttl"
    serialize((a for a in axioms if "_:" not in str(a)), schema, RdfFormat.TURTLE)
    with installed(Fuseki)(f"--rdfs={schema}") as store:
        options = ["--endpoint", store.url, "--update-url", store.update_url, "--allow-writes"]
        done = run_command("suite", "--section", "prov-o", "--format", "json", *options)
    assert done.returncode == 1, done.stderr
    outcomes = {case["gate"]: case["outcome"] for case in json.loads(done.stdout)["gates"]}
    assert outcomes["property-used"] == outcomes["class-Plan"] == "passed"
    assert outcomes["chain-used"] == outcomes["inverse-wasUsedBy"] == "failed"


def test_a_store_that_infers_too_much_fails_that_case():
    class Transitive(Writable):
        def reason(self):
            self.store.update(
                f"{PROLOGUE} INSERT {{ ?a prov:wasDerivedFrom ?c }} WHERE "
                "{ GRAPH ?g { ?a prov:wasDerivedFrom ?b . ?b prov:wasDerivedFrom ?c } }"
            )

    with mock_endpoint(Transitive()) as mock:
        negative = [case for case in run(mock.url).gates if case.dataset == Kind.NON_ENTAILMENT]
    failed = [case.gate for case in negative if case.outcome is not Outcome.PASSED]
    assert failed == ["not-transitive-derivation"]


def test_the_stores_own_data_cannot_answer_for_a_blank_node(tmp_path):
    folder(
        tmp_path, {"premise.ttl": ":a prov:used :b .", "some.ttl": "[] prov:wasDerivedFrom [] ."}
    )
    entry = "a mf:NegativeEntailmentTest ; mf:action <premise.ttl> ; mf:result <some.ttl>"
    with mock_endpoint(Writable()) as mock:
        assert run(mock.url, manifest(tmp_path, entry))


def test_nothing_is_sent_without_the_flag():
    with mock_endpoint(Writable()) as mock:
        done = run_command("suite", "--endpoint", mock.url)
        with pytest.raises(ConformanceError, match="not both"):
            run_suite(endpoint=mock.url, allow_writes=True, command="true {}")
        with pytest.raises(ConformanceError, match="none was chosen"):
            run_suite(endpoint=mock.url, allow_writes=True, sections=["prov-constraints"])
    assert (done.returncode, mock.seen) == (2, [])
    assert "--allow-writes" in done.stderr


def test_a_store_that_loses_writes_passes_nothing():
    with mock_endpoint(Writable(lambda request: update_of(request) and Reply(204))) as mock:
        assert {case.outcome for case in run(mock.url).gates} == {Outcome.CANT_TELL}


def test_a_read_only_store_gives_its_own_reason():
    store = Writable(lambda request: update_of(request) and Reply(400, b"read-only"))
    with mock_endpoint(store) as mock, pytest.raises(ConformanceError, match="read-only") as error:
        run(mock.url)
    assert "remain" not in str(error.value)
    assert "--update-url" in str(error.value)


@pytest.mark.parametrize("failing", [3, 20], ids=["while writing", "while asking"])
def test_the_scratch_graph_is_removed_after_a_failure(failing):
    def refuse(_):
        return sum(not each.is_recognising for each in mock.seen) == failing and Reply(403)

    store = Writable(refuse)
    with mock_endpoint(store) as mock, pytest.raises(ConformanceError, match="403"):
        run(mock.url)
    assert next(filter(None, map(update_of, mock.seen))).startswith("INSERT")
    assert store.is_as_it_was()


@pytest.mark.parametrize("reply", [Reply(204), Reply(400)])
def test_a_graph_that_stays_is_named(reply):
    store = Writable(lambda request: update_of(request).startswith("DROP") and reply)
    with mock_endpoint(store) as mock, pytest.raises(ConformanceError, match="remain") as error:
        run(mock.url)
    store.store.update(str(error.value).partition("To remove it: ")[2])
    assert store.is_as_it_was()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_scratch_graph_is_removed_on_interruption(number):
    removing = threading.Event()

    def interrupt(request):
        if len(mock.seen) == 20:
            process.send_signal(number)
            removing.wait(30)
        elif update_of(request).startswith("DROP"):
            removing.set()

    store = Writable(interrupt)
    with mock_endpoint(store) as mock:
        arguments = ["suite", "--endpoint", mock.url, "--allow-writes"]
        process = subprocess.Popen([sys.executable, "-m", "semantica_conformance", *arguments])
        assert process.wait(120) == 130
    assert removing.is_set() and store.is_as_it_was()
