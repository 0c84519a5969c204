"""DuckDB gives Oxigraph's answers and reports."""

import random
from itertools import chain

import pytest
from click.testing import CliRunner
from pyoxigraph import NamedNode, Quad

from semantica_conformance.cli import main
from semantica_conformance.engines.sql import duck
from semantica_conformance.inputs.blank_nodes import apart
from semantica_conformance.inputs.reading import Document
from semantica_conformance.suite.cases import read_cases
from tests import corpus
from tests.endpoints.random_times import random_times
from tests.history import support as histories
from tests.history import test_against_plain_calculation as plain
from tests.reasoning.random_ontologies import HEAD, prov_document
from tests.shacl.generate import Generator
from tests.shacl.support import check, embedded, quads
from tests.sql.support import EVERYTHING, Crosschecked, assert_same_report, saved, share
from tests.support import ROOT, needs_shared
from tests.validation import test_cases
from tests.validation.random_documents import random_document
from tests.validation.support import written

DOCUMENTS = [case.document for case in read_cases() if case.document]
ROUNDS, SIZE = (range(2), 150) if EVERYTHING else (range(1), 15)


@pytest.fixture
def refused(monkeypatch):
    """Crosschecks every DuckDB engine, and gives the queries that SQL did not answer."""
    found = []

    def engine():
        made = Crosschecked()
        made.refused = found
        return made

    monkeypatch.setattr(duck, "DuckEngine", engine)
    return found


def in_graphs(paths):
    for number, path in enumerate(paths):
        for quad in apart(Document(path).quads()):
            yield Quad(*quad.triple, NamedNode(f"urn:document:{number}:{hash(quad.graph_name)}"))


def only_rows(refused):
    """A rare row may be refused, but every shipped query compiles."""
    return [each for each in refused if "no exact answer" not in each]


@pytest.mark.parametrize("path", share(DOCUMENTS, 100), ids=lambda path: path.name)
def test_the_suite(path, refused):
    assert_same_report(path)
    assert only_rows(refused) == []


def test_the_whole_suite_as_one_dataset(tmp_path, refused):
    plain = (path for path in share(DOCUMENTS, 8) if "owl:" not in path.read_text())
    assert_same_report(saved(in_graphs(plain), tmp_path), bundles=True)
    assert only_rows(refused) == []


@needs_shared
@pytest.mark.parametrize(
    "case", share([*corpus.cases(), *corpus.cases(rdf=False)], 100), ids=lambda case: case.name
)
def test_the_corpus(case, refused):
    assert_same_report(case.path)
    assert only_rows(refused) == []


@needs_shared
@pytest.mark.parametrize("row", share(test_cases.rows(), 14), ids=test_cases.named)
def test_the_shared_cases(row, refused, monkeypatch):
    monkeypatch.chdir(test_cases.CASES)
    command = ["validate", "--no-config", "--format", "json", *row["arguments"].split()]
    one, other = (
        CliRunner().invoke(main, [*command, "--engine", engine], catch_exceptions=False)
        for engine in ("duckdb", "oxigraph")
    )
    assert (one.exit_code, one.output) == (other.exit_code, other.output)
    assert only_rows(refused) == []


@pytest.mark.parametrize("turn", ROUNDS)
def test_random_documents(turn, tmp_path, refused):
    statements = chain.from_iterable(random_document(turn * SIZE + n).quads for n in range(SIZE))
    assert_same_report(saved(statements, tmp_path), bundles=True)
    assert only_rows(refused) == []


@pytest.mark.parametrize("turn", ROUNDS)
def test_random_times(turn, tmp_path, refused):
    statements = chain.from_iterable(random_times(turn * SIZE + n) for n in range(SIZE))
    assert_same_report(saved(statements, tmp_path), bundles=True)
    assert only_rows(refused) == []


@pytest.mark.parametrize(
    "options", share([{"union": True}, {"graphs": ["urn:times:3", "urn:times:4"]}], 2)
)
def test_graphs_together_and_chosen(options, tmp_path, refused):
    statements = [*chain.from_iterable(map(random_times, range(6)))]
    statements += (Quad(*quad.triple) for quad in statements[::3])
    assert_same_report(saved(statements, tmp_path), **options)


@pytest.mark.parametrize("seed", share(range(60), 30))
def test_random_ontologies(seed, tmp_path, refused):
    (path := tmp_path / "data.ttl").write_text(HEAD + "".join(prov_document(seed)))
    assert_same_report(path)
    assert only_rows(refused) == []


@pytest.mark.parametrize("kind", share(plain.KINDS, 3))
def test_random_histories(kind, tmp_path, refused):
    chance, axes = random.Random(kind), plain.KINDS[kind]

    def literal(time, _):
        zone = chance.choice(["Z", "Z", "+01:00", ""])
        return f'"{2000 + time}-01-01T00:00:00{zone}"^^xsd:dateTime'

    made = (
        plain.statements(f"h{n}", plain.history(chance, len(axes)), axes, literal)
        for n in range(SIZE)
    )
    path = written(tmp_path, histories.spelt("\n".join(chain.from_iterable(made))))
    assert '"invalid"' in assert_same_report(path, profiles=["history"])
    assert only_rows(refused) == []


@pytest.mark.parametrize("seed", share(range(400), 40))
def test_random_shapes(seed):
    generator = Generator(seed)
    shapes = quads(generator.shapes(depth=seed % 4))
    data = quads(generator.data() + generator.hierarchy())
    engine = Crosschecked(data)
    engine.prefixes = embedded([]).prefixes
    assert check(shapes, engine) == check(shapes, data)
    assert only_rows(engine.refused) == []


def test_the_shapes_of_the_benchmark_need_no_copy(tmp_path, refused):
    statements = (Quad(*q.triple) for n in range(30) for q in random_document(n).quads)
    shapes = [ROOT / "benchmarks/speed/eight-shapes.ttl"]
    assert_same_report(saved(statements, tmp_path), profiles=[], shapes=shapes)
    assert refused == []
