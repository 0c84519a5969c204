"""Named graphs are checked apart, whatever a store makes of its default graph."""

import pytest

from semantica_conformance.engines.endpoint.source import EndpointSource
from tests.endpoints.comparing import checked, quads, rules, rules_by_graph, skipped
from tests.servers import VIRTUOSO_DEFAULT, Fuseki, Oxigraph, installed
from tests.support import run_command

pytestmark = pytest.mark.xdist_group("servers")

CLASH_IF_MERGED = ":one { :x a prov:Entity } :two { :x a prov:Activity } :three { :y a prov:Agent }"


@pytest.fixture(scope="module")
def fuseki_with_union():
    with installed(Fuseki)(union_default_graph=True) as running:
        yield running


@pytest.fixture(scope="module")
def oxigraph_with_union():
    with installed(Oxigraph)(union_default_graph=True) as running:
        yield running


@pytest.fixture(
    params=["oxigraph", "virtuoso", "fuseki", "oxigraph_with_union", "fuseki_with_union"]
)
def store(request):
    running = request.getfixturevalue(request.param)
    running.clear()
    return running


def test_graphs_clash_only_when_checked_as_one(store):
    store.load(quads(CLASH_IF_MERGED))
    assert checked(store.url).verdict == "inconclusive"
    apart = checked(store.url, bundles=True)
    assert (apart.verdict, apart.findings) == ("valid", ())
    assert rules(checked(store.url, union=True)) == {"c55"}
    assert checked(store.url, graphs=["urn:x:one", "urn:x:two"], bundles=True).verdict == "valid"
    assert checked(store.url, graphs=["urn:x:one", "urn:x:three"], union=True).verdict == "valid"
    assert rules(checked(store.url, graphs=["urn:x:one", "urn:x:two"], union=True)) == {"c55"}


def test_a_fault_in_the_default_graph_is_found_beside_named_graphs(store):
    store.load(quads(f"{CLASH_IF_MERGED} :z prov:wasDerivedFrom :z . :y a prov:Activity ."))
    home = VIRTUOSO_DEFAULT if store.name == "virtuoso" else None
    assert rules_by_graph(checked(store.url)) == {home: {"c42"}}


def test_a_default_graph_that_shares_a_statement_with_a_named_one_is_never_valid(store):
    store.load(quads(":x a prov:Entity, prov:Activity . :one { :x a prov:Entity }"))
    result = checked(store.url)
    if store.name == "oxigraph":  # which alone cannot say whose statement the shared one is
        assert (result.verdict, skipped(result)) == ("inconclusive", {"c55"})
    else:
        assert rules(result) == {"c55"}


def test_users_queries_see_the_default_graph_that_a_union_hides(fuseki_with_union, tmp_path):
    fuseki_with_union.clear()
    fuseki_with_union.load(quads(":a :p 1 . :one { :b :q 1 }"))
    (tmp_path / "own.rq").write_text("SELECT ?focus { ?focus <urn:x:p> ?o }")
    result = checked(fuseki_with_union.url, profiles=(), queries=[tmp_path / "own.rq"])
    assert rules_by_graph(result) == {None: {"own"}}


def test_a_valid_default_graph_beside_named_graphs_is_valid(store):
    store.load(quads(":b prov:wasDerivedFrom :a . :one { :c prov:wasDerivedFrom :b }"))
    assert checked(store.url).verdict == "valid"


def test_only_the_chosen_graph_is_judged_but_axioms_come_from_any(store):
    store.load(
        quads(""":schema { :Run rdfs:subClassOf prov:Activity }
            :one { :x a :Run, prov:Entity } :two { :z prov:wasDerivedFrom :z }""")
    )
    assert rules_by_graph(checked(store.url, graphs=["urn:x:one"])) == {"urn:x:one": {"c55"}}


def test_an_empty_store_is_not_valid(store):
    result = checked(store.url)
    assert (result.verdict, result.findings) == ("inconclusive", ())


def test_a_graph_that_is_not_there_is_an_error(server):
    server.load(quads(CLASH_IF_MERGED))
    result = checked(server.url, graphs=["urn:x:four"])
    assert result.verdict == "error"
    assert "no graph <urn:x:four>" in result.reason


@pytest.mark.parametrize("union", [False, True])
def test_system_graphs_are_not_read_even_if_the_users_axioms_fit_them(virtuoso, union):
    virtuoso.clear()
    name = "<http://www.openlinksw.com/schemas/virtrdf#qmfName>"
    virtuoso.load(quads(f":one {{ :y {name} :z . {name} rdfs:subPropertyOf prov:used }}"))
    source = EndpointSource(virtuoso.url)
    assert source.select(f"SELECT ?s {{ ?s {name} ?o FILTER(isLiteral(?o)) }} LIMIT 1")
    result = checked(source, union=union)
    assert (result.verdict, result.findings) == ("valid", ())


def test_provenance_loaded_into_a_system_graph_is_checked(virtuoso):
    virtuoso.clear()
    home, cycle = "http://localhost:8890/DAV/", quads(":z prov:wasDerivedFrom :z .")
    virtuoso.load(quads(":one { :x a prov:Entity }"))
    virtuoso.load(cycle, graph=home)
    try:
        assert rules_by_graph(checked(virtuoso.url)) == {home: {"c42"}}
    finally:  # `clear` spares system graphs
        virtuoso.update(f"DELETE DATA {{ GRAPH <{home}> {{ {cycle[0].triple} }} }}")


def test_a_store_that_holds_a_copy_of_virtuosos_graphs_is_not_taken_for_it(fuseki, oxigraph):
    dump = quads("""<http://www.openlinksw.com/schemas/virtrdf#> { :a :p :b }
        :one { :k prov:wasDerivedFrom _:z . _:z prov:wasDerivedFrom _:y .
            _:a prov:wasDerivedFrom _:b ; prov:specializationOf _:c .
            _:b prov:specializationOf _:a }""")
    for store in (fuseki, oxigraph):
        store.clear()
        store.load(dump)
        source = EndpointSource(store.url)
        source.graphs()
        assert source.dialect.name != "Virtuoso"
        assert rules(checked(store.url)) == {"c42"}


def test_virtuoso_is_known_when_its_system_graphs_are_hidden(virtuoso):
    virtuoso.clear()
    virtuoso.load(quads(":one { :x a prov:Entity, prov:Activity }"))
    source = EndpointSource(f"{virtuoso.url}?default-graph-uri=urn:x:one&named-graph-uri=urn:x:one")
    graphs = source.graphs()
    assert (source.dialect.name, graphs.system) == ("Virtuoso", ())
    assert rules(checked(source)) == {"c55"}


def test_the_command_checks_an_endpoint(oxigraph):
    oxigraph.clear()
    oxigraph.load(quads(CLASH_IF_MERGED))
    assert run_command("validate", "--endpoint", oxigraph.url, "--bundles").returncode == 0
    merged = run_command("validate", "--endpoint", oxigraph.url, "--union")
    assert merged.returncode == 1
    assert "c55" in merged.stdout
