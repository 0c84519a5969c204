"""Users' checks give the same findings on real servers as on files."""

import pytest

from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.validation import validate
from tests.shacl.generate import Generator
from tests.shacl.support import EX, NOT_COMPILED, PROLOGUE, TREE, check, comparable, quads

pytestmark = pytest.mark.xdist_group("servers")


def test_random_shapes_on_random_graphs(server):
    decided = undecided = 0
    # On the last three, Virtuoso itself would join statements across the two graphs.
    for seed in (*range(12), 48, 93, 456):
        generator = Generator(seed, spelt=False)
        shapes = generator.shapes(depth=seed % 4)
        data = quads(
            f":one {{ {generator.data()} {generator.hierarchy()} }} :two {{ {generator.data()} }}"
        )
        options = [{}, {"union": True}, {"graphs": [EX.two.value]}][seed % 3]
        server.clear()
        server.load(data)
        remote = check(shapes, EndpointSource(server.url), **options)
        local = check(shapes, data, **options)
        in_doubt = {entry.rule for entry in remote.not_checked}
        assert all("literal" in entry.reason for entry in remote.not_checked), seed
        sure = [finding for finding in local.findings if finding.rule not in in_doubt]
        assert comparable(sure) <= comparable(remote.findings) <= comparable(local.findings), seed
        decided += len(sure)
        undecided += len(local.findings) - len(sure)
    assert decided > 2 * undecided


@pytest.fixture
def on_both(server, tmp_path):
    """Validates `TREE` as a file and on the server."""
    data = tmp_path / "data.trig"
    data.write_text(f"{PROLOGUE} :g {{ {TREE} }}")
    server.load(data)

    def run(option, name, text):
        (tmp_path / name).write_text(text)
        return validate(data, endpoint=server.url, profiles=[], **{option: [tmp_path / name]})

    return run


def test_users_own_sparql(on_both):
    # SPARQLWrapper takes a query with such a comment for an update, unless it is told.
    query = (
        f"# add\nSELECT ?this {{ ?this a {EX.Node} FILTER NOT EXISTS {{ ?this {EX.name} ?n }} }}"
    )
    shapes = f'{PROLOGUE} :S sh:targetClass :Node ; sh:sparql [ sh:select """{query}""" ] .'
    for check_ in (("queries", "own.rq", query), ("shapes", "own.ttl", shapes)):
        for result in on_both(*check_).results:
            assert [(f.focus, f.graph) for f in result.findings] == [(EX.leaf, EX.g)]
            assert result.not_checked == ()


def test_what_does_not_compile_is_inconclusive_on_an_endpoint(on_both):
    for shapes, _ in NOT_COMPILED.values():
        local, remote = on_both("shapes", "own.ttl", PROLOGUE + shapes).results
        assert (local.verdict, remote.verdict) == ("invalid", "inconclusive")
        assert "pySHACL cannot check an endpoint" in remote.reason


def test_a_datatype_that_a_store_may_forget_is_not_passed(on_both):
    query = "SELECT * { ?s ?p ?o FILTER (DATATYPE(?o) = <http://www.w3.org/2001/XMLSchema#int>) }"
    local, remote = on_both("queries", "own.rq", query).results
    assert (local.verdict, remote.verdict) == ("valid", "inconclusive")
