"""The text at each location is the statement named."""

import bz2
import gzip
import json
import os
import random
import re
from codecs import BOM_UTF8

import pytest
from pyoxigraph import BlankNode, DefaultGraph

from semantica_conformance import render, validate
from semantica_conformance.checks.placing import placed
from semantica_conformance.engines.loading import load_document
from semantica_conformance.inputs.reading import Document
from semantica_conformance.inputs.turtle import positions
from semantica_conformance.rdf.vocabulary import PROV, SC
from semantica_conformance.results.findings import Finding
from tests.corpus import cases
from tests.inputs.layouts import Lines, Turtle, with_usages
from tests.inputs.support import PREFIXES, SAMPLES, prov_n
from tests.inputs.test_prov_corpus import READABLE
from tests.reports.support import ERROR, command, source
from tests.support import needs_shared

SEEDS = range(int(os.environ.get("LAYOUTS", "25")))
OWL = "@prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
TWINS = """ex:e prov:qualifiedAttribution
  [ a prov:Attribution ; prov:agent ex:ann ],
  [ a prov:Attribution ],
  [ a prov:Attribution ; prov:agent ex:bob ] .
"""


def every_statement(path):
    """Each quad of the file, with its location."""
    document = Document(path)
    engine = load_document(document)
    quads = list(engine.statements())
    graphs = [None if q.graph_name == DefaultGraph() else q.graph_name for q in quads]
    findings = [
        Finding(ERROR, ERROR.severity, quad.subject, "", (quad.triple,), graph)
        for quad, graph in zip(quads, graphs, strict=True)
    ]
    result = placed(source(*findings), engine, document.origins, (), ())
    assert not result.unlocated
    return [(q, f.graph, f.locations) for q, f in zip(quads, result.findings, strict=True)]


def span(text, at):
    starts = [0, *(newline.end() for newline in re.finditer(r"\r\n|\r|\n", text))]
    return starts[at.line - 1] + at.column - 1, starts[at.end_line - 1] + at.end_column - 1


def as_saved(save, seed, extension, text):
    chance = random.Random(seed)
    content = chance.choice([b"", BOM_UTF8]) + text.encode()
    suffix, pack = chance.choice([("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress)])
    return save(f"{seed}.{extension}{suffix}", pack(content))


@pytest.mark.parametrize(
    ("extension", "writer"), [("ttl", Turtle), ("trig", Turtle), ("nt", Lines), ("nq", Lines)]
)
def test_each_statement_is_found_in_any_layout(extension, writer, save, monkeypatch):
    for seed in SEEDS:
        monkeypatch.setattr(positions, "_BLOCK", (1 << 20, 40)[seed % 2])
        document = writer(seed, graphs=extension in ("trig", "nq"))
        nodes, found = {}, set()
        for quad, graph, locations in every_statement(
            as_saved(save, seed, extension, document.text)
        ):
            assert locations, (seed, str(quad))
            start, end = span(document.text, locations[0])
            [there] = [
                each
                for each in document.written
                if start in each.starts and (end, quad.predicate) == (each.end, each.predicate)
            ]
            assert graph == there.graph, seed
            for ours, theirs in ((quad.subject, there.subject), (quad.object, there.value)):
                # One blank node must be the same one of the file wherever it appears.
                term = nodes.setdefault(ours, theirs) if type(ours) is BlankNode else ours
                assert term == theirs, seed
            found.add(there[:4])
        assert found == {each[:4] for each in document.written}, seed


@pytest.mark.parametrize("extension", ["provn", "provx", "json", "jsonld", "rdf"])
def test_other_syntaxes_give_the_enclosing_expression_element_or_object(extension, save):
    for seed in SEEDS:
        text, holders = with_usages(seed, extension)
        statements = every_statement(as_saved(save, seed, extension, text))
        assert all(locations for _, _, locations in statements), seed
        assert holders == {
            quad.object.value: text[slice(*span(text, locations[0]))]
            for quad, _, locations in statements
            if quad.predicate == PROV.hadRole
        }, seed


@needs_shared
def test_every_statement_of_the_public_corpus_has_a_place():
    step = 1 if "LAYOUTS" in os.environ else 7
    readable = [case for case in (*cases(), *READABLE) if case.verdict != "error"]
    lost = {
        case.name
        for case in readable[::step]
        for quad, _, locations in every_statement(case.path)
        # A reader's own traces are written nowhere.
        if not locations and SC.iri not in str(quad) and type(quad.subject) is not BlankNode
    }
    assert lost == set()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.provn", prov_n("entity(ex:e)\nmentionOf(ex:f, ex:e, -)\nhadMember(ex:c, -)")),
        (
            "a.jsonld",
            '{"@context": {"p": {"@id": "urn:p", "@type": "@id"}}, "@id": "urn:e", "@type": "p"}',
        ),
    ],
)
def test_half_a_relation_and_a_bare_type_have_places(name, text, save):
    assert all(locations for _, _, locations in every_statement(save(name, text)))


def places(finding):
    return [(os.path.basename(at.file), at.line, at.column) for at in finding.locations]  # noqa: PTH119


def line_of(words, text):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize("extension", SAMPLES)
def test_standard_input_is_located_as_its_file_is(extension, save):
    def reported(*arguments, **options):
        report = command("validate", *arguments, "--format", "json", **options).stdout
        [finding] = json.loads(report)["results"][0]["findings"]
        return finding["locations"]

    in_file = reported(save(f"a.{extension}", SAMPLES[extension]))
    assert len(in_file) == 2
    piped = reported("-", input=gzip.compress(SAMPLES[extension].encode()))
    assert piped == [at | {"file": "<stdin>"} for at in in_file]


@pytest.mark.parametrize("engine", ["oxigraph", "duckdb"])
def test_an_anonymous_node_is_told_from_its_siblings_and_named_by_its_owner(engine, save):
    result = validate(save("a.ttl", PREFIXES + TWINS), engine=engine)
    [finding] = result.findings
    assert places(finding)[0][1] == line_of("Attribution ],", PREFIXES + TWINS)
    assert "[prov:qualifiedAttribution of ex:e] has no prov:agent" in finding.message
    assert not any("_:" in render(result, each) for each in ("text", "junit", "sarif", "github"))


def test_hundreds_of_equal_nodes_of_an_anonymous_owner_each_get_their_own_line(save):
    equal = ",\n".join(["[ prov:hadRole [ a prov:Role ] ]"] * 500)
    result = validate(save("a.ttl", f"{PREFIXES}[] prov:qualifiedAttribution\n{equal} ."))
    assert len({finding.locations[0].line for finding in result.findings}) == 500


def test_a_merge_names_each_statement_s_own_file(save):
    clash = PREFIXES + "_:x a prov:Entity, prov:Activity .\n"
    first = save("a.ttl", clash + "ex:a prov:wasDerivedFrom ex:b .")
    second = save("b.ttl", f"\n{clash}ex:b prov:wasDerivedFrom ex:a .")
    cycle, *clashes = validate(first, second, merge=True).findings
    line = line_of("_:x", clash)
    assert sorted(places(cycle)) == [("a.ttl", line + 1, 1), ("b.ttl", line + 2, 1)]
    assert sorted(places(each)[0][:2] for each in clashes) == [("a.ttl", line), ("b.ttl", line + 1)]


@pytest.mark.parametrize("is_imported", [False, True])
def test_an_axiom_is_located_in_its_ontology_after_the_data(is_imported, save):
    axioms = f"{PREFIXES}{OWL}[] a owl:AllDisjointClasses ;\n owl:members (ex:A ex:B) ."
    ontology = save("axioms.ttl", axioms)
    imports = "<> owl:imports <axioms.ttl> ." * is_imported
    data = save("data.ttl", f"{PREFIXES}{OWL}ex:x a prov:Entity, ex:A, ex:B . {imports}")
    result = validate(data, ontologies=[] if is_imported else [ontology])
    [finding] = result.findings
    assert len(finding.locations) == len(finding.witness)
    assert places(finding)[0][0] == "data.ttl"
    assert ("axioms.ttl", line_of("owl:members", axioms), 2) in places(finding)
    assert f"--> {ontology}:" in render(result)


def test_a_finding_with_no_witness_is_located_at_its_node(save):
    text = f"{PREFIXES}ex:fine ex:name 1 .\nex:nameless a prov:Entity ."
    query = "SELECT ?focus { ?focus a <http://www.w3.org/ns/prov#Entity> }"
    [finding] = validate(save("a.ttl", text), queries=[save("q.rq", query)]).findings
    assert places(finding) == [("a.ttl", line_of("ex:nameless", text), 1)]


def test_a_store_locates_only_while_the_file_is_unchanged(save, tmp_path):
    path, store = save("a.ttl", PREFIXES + TWINS), tmp_path / "store"
    expected = places(validate(path).findings[0])
    assert places(validate(path, store=store).findings[0]) == expected
    assert places(validate(store=store).findings[0]) == expected
    save("a.ttl", f"\n{PREFIXES}{TWINS}")
    result = validate(store=store)
    assert (result.verdict, places(result.findings[0])) == ("invalid", [])
    assert "it has changed since it was read" in render(result)


def test_valid_data_is_read_once(save, monkeypatch):
    monkeypatch.delattr("semantica_conformance.inputs.origins.Origin.blocks")
    assert validate(save("a.ttl", PREFIXES + "ex:e a prov:Entity ."))
