import pytest
import rdflib
from click.testing import CliRunner
from pyoxigraph import DefaultGraph, NamedNode, parse

from semantica_conformance import ConformanceError, entail
from semantica_conformance.cli import main
from semantica_conformance.reasoning.rl import closure
from tests.reasoning.random_ontologies import HEAD, triples

DATA = ":b prov:qualifiedRevision [ prov:entity :a ] ; owl:sameAs :c ; :pages 12 . :d :size 12.0 ."
ONTOLOGY = ":pages rdfs:subPropertyOf :size ."


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ontology.ttl").write_text(HEAD + ONTOLOGY)

    def run(text, *arguments):
        (tmp_path / "data.trig").write_text(HEAD + text)
        return CliRunner().invoke(main, ["entail", "data.trig", *arguments])

    return run


def written(path):
    return {quad.triple for quad in parse(path=path)}


@pytest.mark.parametrize("name", ["o.ttl", "o.nt", "o.trig", "o.nq", "o.jsonld", "o.rdf"])
def test_lineage_is_written_in_every_spelling(run, name):
    assert run(DATA, "--ontology", "ontology.ttl", "--output", name).exit_code == 0
    expected = """
        :c prov:wasRevisionOf :a ; prov:wasDerivedFrom :a ; a prov:Entity ; owl:sameAs :b .
        :a prov:influenced :b, :c . :c :size 12 . :d :size 12.0 .
    """
    assert written(name) >= set(triples(expected + ONTOLOGY))
    assert written(name).isdisjoint(triples(":c :size 12.0 . :d :size 12 . :b owl:sameAs :b ."))


def test_the_built_in_axioms_are_not_written(run):
    run(":b prov:used :a .", "-o", "out.nt")
    assert {triple.subject.value[-2:] for triple in written("out.nt")} == {"/a", "/b"}
    assert all(triple.object.value.startswith("http") for triple in written("out.nt"))


def test_each_graph_is_closed_alone_unless_they_are_one(run):
    dataset = ":terms { :p a owl:TransitiveProperty } :g { :a :p :b . :b :p :c } :h { :c :p :d }"
    near, far = triples(":a :p :c, :d .")
    run(dataset, "-o", "out.nq")
    homes = {quad.triple: quad.graph_name for quad in parse(path="out.nq")}
    assert (homes[near], homes.get(far)) == (NamedNode("http://example.org/g"), None)
    assert DefaultGraph() not in homes.values()
    assert "--union" in run(dataset, "-o", "out.ttl").output
    assert run(dataset, "-o", "out.ttl", "--union").exit_code == 0
    assert far in written("out.ttl")


def test_a_contradiction_is_shown_and_exits_1(run):
    result = run(":A owl:disjointWith :B . :a a :A, :B .", "-o", "out.ttl")
    assert result.exit_code == 1
    assert ":a is in both :A and :B" in result.output


def test_a_missing_import_exits_3(run):
    result = run("<urn:mine> owl:imports <urn:theirs> .", "-o", "out.ttl")
    assert result.exit_code == 3
    assert "urn:theirs" in result.output


@pytest.mark.parametrize(
    ("limit", "link"), [("MOST_DERIVED", "time:before"), ("_MOST_RENAMED", "owl:sameAs")]
)
def test_past_a_limit_nothing_is_written(run, monkeypatch, tmp_path, limit, link):
    monkeypatch.setattr(closure, limit, 1000)
    result = run("".join(f":n{n} {link} :n{n + 1} . " for n in range(300)), "-o", "out.ttl")
    assert (result.exit_code, (tmp_path / "out.ttl").exists()) == (3, False)
    assert "1,000" in result.output


@pytest.mark.parametrize(
    ("text", "output", "cause"),
    [
        (DATA, "data.trig", "overwrite"),
        (DATA, "ontology.ttl", "overwrite"),
        (DATA, "out.txt", ".ttl"),
        (":a :b", "out.ttl", "data.trig"),
    ],
)
def test_wrong_use_exits_2_and_loses_nothing(run, tmp_path, text, output, cause):
    result = run(text, "--ontology", "ontology.ttl", "-o", output)
    assert result.exit_code == 2
    assert cause in result.output
    assert {p.read_text() for p in tmp_path.iterdir()} == {HEAD + text, HEAD + ONTOLOGY}


def test_the_function_merges_files_and_rdflib_graphs(tmp_path):
    (tmp_path / "a.ttl").write_text(HEAD + ":p a owl:SymmetricProperty . _:x :p :a .")
    graph = rdflib.Graph().parse(data=HEAD + "_:x :p :b .")
    dataset = entail(tmp_path / "a.ttl", graph).dataset()
    assert dataset.query("ASK { :a :p ?x . :b :p ?y FILTER(?x != ?y) }").askAnswer
    assert len(graph) == 1
    with pytest.raises(ConformanceError, match="nothing to read"):
        entail()
