"""Blank nodes are told apart, and joined, on a server that labels them anew in each answer."""

import pytest

from semantica_conformance.engines.endpoint.source import EndpointSource
from tests.endpoints.comparing import checked, quads, rules, skipped
from tests.endpoints.mock import Answering, mock_endpoint

pytestmark = pytest.mark.xdist_group("servers")

CASES = {
    "a cycle through the answers of two queries": (
        "_:a prov:wasDerivedFrom _:b . _:b prov:specializationOf _:a .",
        {"c42"},
    ),
    "links that would close a cycle if labels were trusted": (
        "_:a prov:wasDerivedFrom :e . :e prov:specializationOf _:b .",
        set(),
    ),
    "a clash that only a merge shows": (
        """:run prov:qualifiedAssociation :as . :as prov:agent _:x, :y .
        _:x a prov:Entity . :y a prov:Activity .""",
        {"c55"},
    ),
    "a clash on another blank node than the merged one": (
        """:run prov:qualifiedAssociation :as . :as prov:agent _:x, :y .
        _:other a prov:Entity . :y a prov:Activity .""",
        set(),
    ),
    "a cycle that only a merge closes": (
        """:a prov:qualifiedDerivation _:d . _:d prov:entity _:x, :b .
        _:x prov:wasDerivedFrom _:y . _:y prov:wasDerivedFrom _:z .
        :run prov:qualifiedUsage _:u . _:u prov:entity _:z, :a .""",
        {"c42"},
    ),
    "one merge that forces another": (
        """:e prov:qualifiedGeneration _:g, _:h .
        _:g prov:activity :run ; prov:atTime "2020-01-01T00:00:00Z"^^xsd:dateTime .
        _:h prov:activity :run ; prov:atTime "2021-01-01T00:00:00Z"^^xsd:dateTime .""",
        {"c23"},
    ),
    "intervals whose order their instants deny": (
        """_:i time:intervalBefore _:j .
        _:i time:hasEnd [ time:inXSDDateTimeStamp "2021-01-01T00:00:00Z"^^xsd:dateTimeStamp ] .
        _:j time:hasBeginning
            [ time:inXSDDateTimeStamp "2020-01-01T00:00:00Z"^^xsd:dateTimeStamp ] .""",
        {"allen-relation"},
    ),
    "graphs named by blank nodes, which hold half a cycle each": (
        "_:g { :a prov:wasDerivedFrom :b } _:h { :b prov:specializationOf :a }",
        set(),
    ),
    "a graph named by a blank node, which holds a whole cycle": (
        """_:h { :c prov:wasDerivedFrom :d }
        _:g { :a prov:wasDerivedFrom :b . :b prov:specializationOf :a }""",
        {"c42"},
    ),
}


def test_fuseki_gives_two_blank_nodes_one_label(fuseki):
    fuseki.clear()
    fuseki.load(quads("_:a :p 1 . _:b :p 2 ."))
    ask = EndpointSource(fuseki.url).select
    assert ask("SELECT ?s { ?s ?p 1 }") == ask("SELECT ?s { ?s ?p 2 }") != []


@pytest.mark.parametrize(("trig", "broken"), CASES.values(), ids=CASES)
def test_blank_nodes_give_the_same_findings_as_in_a_file(server, trig, broken):
    statements = quads(trig)
    if server.name == "virtuoso" and "{" in trig:
        pytest.skip("Virtuoso cannot load a graph that a blank node names")
    server.load(statements)
    remote, local = checked(server.url), checked(statements)
    assert rules(remote) == rules(local) == broken
    assert remote.verdict == local.verdict


def test_labels_that_change_between_pages_leave_the_cycle_check_undecided():
    capped = Answering(cap=7, relabel=True)
    capped.store.extend(
        quads("".join(f"_:n{n} prov:wasDerivedFrom _:n{n + 1} ." for n in range(20)))
    )
    with mock_endpoint(capped) as server:
        result = checked(server.url)
    assert (result.verdict, skipped(result)) == ("inconclusive", {"c42"})
    assert "blank-node labels change" in result.reason
