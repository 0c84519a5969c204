"""Under OWL 2 RL, each server gives the verdict that the same statements get from a file."""

import os

import pytest
from pyoxigraph import Quad

from semantica_conformance.engines.endpoint import copying
from semantica_conformance.inputs.reading import Document
from semantica_conformance.resources import bundled
from tests.endpoints.comparing import checked, quads, rules, rules_by_graph
from tests.reasoning.random_ontologies import prov_document, triples

pytestmark = pytest.mark.xdist_group("servers")

SEEDS = int(os.environ.get("ENDPOINT_SEEDS", "4"))
CASES = sorted(bundled("prov_suite", "owl-rl").glob("*-[FP]A*.ttl"))
SHARE = CASES if os.environ.get("WHOLE_CORPUS") else CASES[::3]


def assert_agrees(server, statements, **options):
    server.load(statements)
    remote, local = checked(server.url, **options), checked(statements, **options)
    assert (remote.verdict, rules(remote)) == (local.verdict, rules(local)), remote.reason
    return remote


@pytest.mark.parametrize("path", SHARE, ids=lambda path: path.stem)
def test_a_case_of_the_suite(server, path):
    assert_agrees(server, list(Document(path).quads()))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_ontology(server, seed):
    assert_agrees(server, [Quad(*triple) for triple in triples("".join(prov_document(seed)))])


def test_blank_classes_and_things_are_matched_across_graphs(server):
    statements = quads("""
        :terms { _:class rdfs:subClassOf prov:Activity . :id a owl:InverseFunctionalProperty }
        :one { :a a _:class, prov:Entity }
        :two { _:x :id 1 ; prov:wasDerivedFrom _:y . _:y :id 1 }
        :three { _:v :id 1 ; prov:wasDerivedFrom _:w . _:w :id 2 }
    """)
    found = rules_by_graph(assert_agrees(server, statements, bundles=True))
    assert found == {"urn:x:one": {"c55"}, "urn:x:two": {"c42"}}


def test_values_come_back_exactly(server):
    statements = quads("""
        :flag rdfs:range xsd:boolean . :key a owl:InverseFunctionalProperty .
        :a :flag true ; :key 1.00000001e0 ; prov:wasDerivedFrom :b . :b :key 1.00000002e0 .
    """)
    assert assert_agrees(server, statements).verdict == "valid"


def test_past_the_limit_the_verdict_is_inconclusive(server, monkeypatch):
    monkeypatch.setattr(copying, "MOST_COPIED", 4)
    links = ":a prov:wasDerivedFrom :b, :c, :d, :e, :f ; owl:sameAs "
    server.load(quads(links + "<urn:elsewhere> ."))
    assert checked(server.url).verdict == "valid"
    server.load(quads(links + ":b ."))
    result = checked(server.url)
    assert result.verdict == "inconclusive"
    assert "more than the 4 that may be fetched" in result.reason
