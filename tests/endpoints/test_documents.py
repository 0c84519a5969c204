"""At an endpoint, the same graphs are one document as in a file."""

import pytest

from tests.endpoints.comparing import checked, quads, rules, skipped
from tests.endpoints.test_graphs import fuseki_with_union, oxigraph_with_union, store

__all__ = ["fuseki_with_union", "oxigraph_with_union", "store"]

pytestmark = pytest.mark.xdist_group("servers")

ACROSS = ":one { :a prov:wasDerivedFrom :b } :two { :b prov:wasDerivedFrom :a }"
NP = "PREFIX np: <http://www.nanopub.org/nschema#>"


def test_a_fault_across_graphs_is_inconclusive_unless_they_are_bundles(store):
    store.load(quads(ACROSS))
    result = checked(store.url)
    assert (result.verdict, skipped(result)) == ("inconclusive", {"c42"})
    assert checked(store.url, bundles=True).verdict == "valid"
    store.load(quads(":one a prov:Bundle . :two a prov:Bundle ."))
    assert checked(store.url).verdict == "valid"


def test_a_default_graph_that_repeats_the_named_ones_hides_no_fault(oxigraph):
    oxigraph.clear()
    oxigraph.load(quads(f"{ACROSS} :a prov:wasDerivedFrom :b . :b prov:wasDerivedFrom :a ."))
    assert checked(oxigraph.url).verdict == "inconclusive"


def test_nanopublications_take_no_round_of_queries_each(oxigraph):
    from semantica_conformance.engines.endpoint.source import EndpointSource

    def requests(count):
        oxigraph.clear()
        parts = (
            f""":h{n} {{ :p{n} np:hasAssertion :a{n} ; np:hasProvenance :o{n} }}
            :a{n} {{ :x{n} prov:wasDerivedFrom :y }} :o{n} {{ :y prov:wasDerivedFrom :x0 }}"""
            for n in range(count)
        )
        oxigraph.load(quads(NP + " ".join(parts)))
        source = EndpointSource(oxigraph.url)
        [finding] = checked(source).findings
        assert (finding.rule.id, finding.graph.value) == ("c42", "urn:x:p0")
        return source.traffic.requests

    assert requests(40) <= requests(2) + 2


def test_imports_are_resolved_or_named(server, tmp_path):
    server.load(quads(":one { :me owl:imports :terms . :a a prov:Entity }"))
    assert skipped(checked(server.url)) == {"unresolved-import"}
    terms = tmp_path / "terms.nt"
    terms.write_text(
        "".join(f"{q} .\n" for q in quads(":terms a owl:Ontology . :a a prov:Activity ."))
    )
    assert rules(checked(server.url, ontologies=[terms])) == {"c55"}
