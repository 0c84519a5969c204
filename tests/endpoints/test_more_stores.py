"""RDF4J and Blazegraph, on inputs that reach each way in which they differ.

Set WHOLE_CORPUS to give them every file of the corpus.
"""

import json
import os

import pytest
from pyoxigraph import DefaultGraph

from semantica_conformance.engines.endpoint.dialects.rdf4j import Rdf4j
from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.inputs.reading import Document
from semantica_conformance.reports import render
from semantica_conformance.validation import validate
from tests.endpoints.comparing import checked, quads, rules, rules_by_graph, skipped
from tests.endpoints.random_times import random_times
from tests.endpoints.test_agreement import PARSABLE, assert_agrees, checked_whole
from tests.servers import MORE_SERVERS
from tests.support import needs_shared

pytestmark = pytest.mark.xdist_group("servers")

AWKWARD = ("bundle", "type-f4", "cwlprov-revsort.nt")
FILES = [
    case
    for number, case in enumerate(PARSABLE)
    if os.environ.get("WHOLE_CORPUS") or number % 60 == 0 or any(w in case.name for w in AWKWARD)
]
STARTS = """:run prov:startedAtTime "2020-01-01T10:00:00{}Z"^^xsd:dateTime ;
    prov:qualifiedStart [ prov:atTime "2020-01-01T10:00:00{}Z"^^xsd:dateTime ] ."""
GENERATION = ":g { :e prov:qualifiedGeneration :gen . :gen prov:activity :run }"
SCHEMA = ":schema { prov:qualifiedGeneration rdfs:range prov:Generation }"


@pytest.fixture(params=list(MORE_SERVERS))
def store(request):
    running = request.getfixturevalue(request.param)
    running.clear()
    return running


def test_the_store_is_recognised_empty_or_not(store):
    for _ in range(2):
        assert store.name.startswith(EndpointSource(store.url).dialect.name.lower())
        store.load(quads(":a :p :b ."))


@needs_shared
@pytest.mark.parametrize("case", FILES, ids=lambda case: case.name)
def test_a_corpus_file_gets_its_own_verdict_and_rules(store, case):
    statements = list(Document(case.path).quads())
    if store.name == "rdf4j_rdfs" and "provtoolbox-sculpture.ttl" in case.name:
        pytest.xfail("the inferencer cannot load a literal as a type")
    store.load(statements)
    is_merged = not store.has_graphs and any(q.graph_name != DefaultGraph() for q in statements)
    remote = checked_whole(store.url)
    local = checked_whole(case.path, union=is_merged)
    if store.name.startswith("blazegraph") and "cwlprov-revsort" in case.name:
        assert (remote.verdict, skipped(remote)) == ("inconclusive", {"changed-times"})
        return
    assert (remote.verdict, rules(remote)) == (local.verdict, rules(local)), remote.reason
    assert skipped(remote) - {"changed-times"} <= skipped(local)
    assert rules(remote, "warning") == rules(local, "warning")


@pytest.mark.parametrize(("name", "plain"), [("rdf4j", False), ("blazegraph", True)])
def test_random_times_get_the_same_rules(name, plain, request):
    server = request.getfixturevalue(name)
    server.clear()
    statements = [quad for seed in range(12) for quad in random_times(seed, plain=plain)]
    assert assert_agrees(server, statements)


def test_users_checks_see_the_default_graph_as_it_was_stated(store, tmp_path):
    shapes, query = tmp_path / "own.ttl", tmp_path / "own.rq"
    shapes.write_text(
        "PREFIX sh: <http://www.w3.org/ns/shacl#> <urn:x:S> sh:targetSubjectsOf <urn:x:p> ;"
        "sh:property [ sh:path <urn:x:p> ; sh:datatype <http://www.w3.org/2001/XMLSchema#string> ]."
    )
    query.write_text("SELECT ?focus { ?focus <urn:x:q> ?o }")
    named = ":g { :d :q 1 }" * store.has_graphs
    statements = quads(f':a :p :iri . :b :p "x" . :c :q 1 . :p rdfs:subPropertyOf :q . {named}')
    store.load(statements)
    options = {"profiles": (), "shapes": [shapes], "queries": [query]}
    remote, local = checked(store.url, **options), checked(statements, **options)
    assert (remote.verdict, remote.not_checked) == ("invalid", ()), remote.reason
    assert {(f.focus, f.graph) for f in remote.findings} == {
        (f.focus, f.graph) for f in local.findings
    }


@pytest.mark.parametrize("name", ["rdf4j", "blazegraph"])
def test_the_default_graph_is_told_from_the_union_that_is_shown(name, request):
    server = request.getfixturevalue(name)
    server.clear()
    cycle = ":a prov:wasDerivedFrom :b . :b prov:wasDerivedFrom :a ."
    server.load(quads(f"{cycle} :g {{ :a prov:wasDerivedFrom :b }} :h {{ {cycle} }}"))
    assert rules_by_graph(checked(server.url, bundles=True)) == {None: {"c42"}, "urn:x:h": {"c42"}}


def test_inferred_triples_are_no_instance_of_their_own(rdf4j_rdfs, monkeypatch):
    rdf4j_rdfs.clear()
    rdf4j_rdfs.load(quads(GENERATION + SCHEMA))
    assert checked(rdf4j_rdfs.url).verdict == "valid"
    monkeypatch.setattr(Rdf4j, "stated_only", None)  # as if a proxy dropped the parameter
    result = checked(rdf4j_rdfs.url)
    assert (result.verdict, rules(result)) == ("inconclusive", set())
    assert "what the store inferred" in result.reason


def test_a_tie_that_cutting_times_may_have_made_is_no_pass(blazegraph):
    blazegraph.clear()
    blazegraph.load(quads(STARTS.format(".211026", ".211153")))
    result = checked(blazegraph.url)
    assert (result.verdict, skipped(result)) == ("inconclusive", {"changed-times"})
    assert checked(blazegraph.url, ignore=["changed-times"]).verdict == "valid"


@pytest.mark.parametrize("name", ["blazegraph", "virtuoso"])
def test_the_coverage_says_that_times_were_changed_on_loading(name, request):
    server = request.getfixturevalue(name)
    server.clear()
    server.load(quads(":b prov:wasDerivedFrom :a ."))
    assert checked(server.url).coverage.left_out == ()
    server.load(quads(STARTS.format(".0000001", ".0000002")))
    outcome = validate(endpoint=server.url)
    assert f"times as they were before {name.title()} loaded them" in render(outcome, "text")
    [left_out] = json.loads(render(outcome, "json"))["results"][0]["coverage"]["left_out"]
    assert "cuts each xsd:dateTime" in left_out["why"]
