"""Large answers are whole, and many graphs cost no more requests than a few."""

from itertools import pairwise

import pytest
from pyoxigraph import BlankNode, NamedNode, Quad, Triple

from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.rdf.vocabulary import PROV, RDF
from tests.endpoints.comparing import checked, rules_by_graph
from tests.servers import VIRTUOSO_ROW_CAP, Virtuoso, installed

pytestmark = pytest.mark.xdist_group("servers")


@pytest.fixture
def own_virtuoso():
    """Starting another is quicker than emptying this one."""
    with installed(Virtuoso)() as running:
        yield running


def test_a_cycle_that_closes_after_20_000_edges_is_found_past_the_row_cap(own_virtuoso):
    nodes = [BlankNode() if n % 100 == 1 else NamedNode(f"urn:e{n}") for n in range(20_001)]
    own_virtuoso.load(Triple(b, PROV.wasDerivedFrom, a) for a, b in pairwise(nodes))
    assert checked(own_virtuoso.url).verdict == "valid"
    own_virtuoso.load([Triple(nodes[0], PROV.wasDerivedFrom, nodes[-1])])
    [finding] = checked(own_virtuoso.url).findings
    assert finding.rule.id == "c42"
    assert len(finding.witness) == 20_001 > 2 * VIRTUOSO_ROW_CAP


def bundles(numbers):
    """Every bundle uses the same names, and each link points the other way in the next one."""
    entities, activity = (NamedNode("urn:a"), NamedNode("urn:b")), NamedNode("urn:run")
    for number in numbers:
        graph, new, old = NamedNode(f"urn:bundle:{number}"), *entities[:: 1 if number % 2 else -1]
        yield Quad(new, PROV.wasDerivedFrom, old, graph)
        yield Quad(new, PROV.wasGeneratedBy, activity, graph)
        if number == 3:
            yield Quad(old, PROV.wasDerivedFrom, new, graph)
        if number % 10_000 == 0:
            yield Quad(activity, RDF.type, PROV.Entity, graph)


@pytest.mark.parametrize("name", ["oxigraph", "own_virtuoso", "fuseki"])
def test_10_000_bundles_cost_about_as_many_requests_as_10(name, request):
    server = request.getfixturevalue(name)
    server.clear()
    few, many = EndpointSource(server.url), EndpointSource(server.url)
    server.load(bundles(range(10)))
    expected = {"urn:bundle:0": {"c55"}, "urn:bundle:3": {"c42"}}
    assert rules_by_graph(checked(few)) == expected
    server.load(bundles(range(10, 10_001)))
    assert rules_by_graph(checked(many)) == expected | {"urn:bundle:10000": {"c55"}}
    assert many.traffic.requests < few.traffic.requests + 20
