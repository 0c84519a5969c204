"""Files, folders, standard input and rdflib graphs."""

import gc
import gzip
import io
import json
import subprocess
import sys
import weakref

import pytest
import rdflib
from click.testing import CliRunner
from prov._warnings import collect_warnings
from prov.model import ProvDocument
from pyoxigraph import Store

from semantica_conformance.cli import main
from semantica_conformance.engines.loading import load
from semantica_conformance.engines.rdflib_graphs import source_of
from semantica_conformance.errors import ConformanceError
from semantica_conformance.reports import render
from semantica_conformance.resources import bundled
from semantica_conformance.validation import validate
from tests.inputs.support import (
    EX,
    PREFIXES,
    PROV,
    QUADS,
    SAMPLES,
    TURTLE,
    VALID,
    judged,
    prov_n,
    quads_in,
    refusal,
)
from tests.support import ROOT, run_command

CYCLE = ("invalid", {"c42"})
TWO_GRAPHS = f"""{PREFIXES}
ex:one {{ ex:a prov:wasDerivedFrom ex:b }} ex:two {{ ex:b prov:wasDerivedFrom ex:a }}"""


def test_every_syntax_gives_the_same_graph_and_verdict(extension, save):
    path = save(f"a.{extension}", SAMPLES[extension])
    assert quads_in(path) == QUADS
    assert judged(path) == CYCLE


def test_every_syntax_is_read_gzipped(extension, save):
    assert quads_in(save(f"a.{extension}.gz", gzip.compress(SAMPLES[extension].encode()))) == QUADS


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input_is_told_by_content(extension, pack, monkeypatch):
    content = pack(SAMPLES[extension].encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert quads_in("-") == QUADS


def test_named_graphs_are_told_by_content(save):
    quad = f"<{EX}a> <{PROV}used> <{EX}b> <{EX}g> .\n"
    assert [each.graph_name.value for each in quads_in(save("dump", quad))] == [f"{EX}g"]
    assert len({each.graph_name for each in quads_in(save("dump", TWO_GRAPHS))}) == 2


def test_the_command_reads_a_pipe():
    run = run_command("validate", input=TURTLE, encoding="utf-8")
    assert run.returncode == 1
    assert "<stdin>: invalid" in run.stdout


def test_a_file_of_many_blocks_is_read_whole(save):
    lines = "".join(f'<{EX}e{n}> <{PROV}value> "{n:é>40}" .\n' for n in range(20_000)).encode()
    for path in save("a.nt", lines), save("a.nt.gz", gzip.compress(lines, 1)):
        assert len(quads_in(path)) == 20_000
    assert refusal(save("b.nt", lines + b"oops")).startswith(":20001:1: ")


def test_a_folder_yields_its_graphs_and_nothing_else(save, tmp_path):
    late_context = json.dumps({"note": "x" * 300_000, "@context": {}})
    wanted = [save(f"{extension}/a.{extension}", text) for extension, text in SAMPLES.items()]
    wanted += [save("b.xml", SAMPLES["provx"]), save("b.owl", SAMPLES["rdf"])]
    wanted += [save("c.OWL", TURTLE), save("b.json", late_context)]
    wanted += [save("c.json.gz", gzip.compress(SAMPLES["json"].encode()))]
    wanted += [save("d.json", SAMPLES["json"].encode("utf-16"))]
    wanted += [save("e.json", "version https://git-lfs.github.com/spec/v1\n")]
    save("README.md", f"# An example\n\n```\n{TURTLE}```\n")
    save(".git/a.ttl", TURTLE)
    save("package.json", '{"name": "a", "agent": {"version": 1}}')
    save("pom.xml", '<project xmlns="urn:maven"/>')
    (tmp_path / "loop").symlink_to(tmp_path)
    assert sorted(r.source for r in validate(tmp_path).results) == sorted(map(str, wanted))


def test_reports_written_into_a_folder_are_not_read_back(save, tmp_path):
    result = validate(save("a.ttl", TURTLE))
    save("report.json", render(result, "json"))
    save("report.xml", render(result, "junit"))
    assert len(validate(tmp_path).results) == 1


def test_what_is_no_document_is_refused(tmp_path):
    assert "holds no RDF or PROV file" in refusal(tmp_path)
    assert "No such file" in refusal(tmp_path / "absent.ttl")
    with pytest.raises(ConformanceError, match="cannot read an object of type int"):
        validate([1])
    with pytest.raises(ConformanceError, match="unknown syntax 'yaml'"):
        validate(tmp_path / "a", input_format="yaml")


@pytest.mark.parametrize(
    ("extension", "sound", "broken", "place"),
    [
        ("ttl", "ex:report .", "ex:report ! .", ":4:41: "),
        ("trig", "ex:report .", "ex:report ! .", ":5:41: "),
        ("nt", "\n<", "\n  !<", ":2:3: "),
        ("nq", "\n<", "\n  !<", ":2:3: "),
        ("jsonld", '"@graph":', '"@graph"!', ":3:9: "),
        ("json", '"wasDerivedFrom":', '"wasDerivedFrom"!', ":2:17: "),
        ("provn", "activity(", "activity((", ":5:10: "),
        ("provx", "<prov:usedEntity", "<<prov:usedEntity", ":3:48: "),
        ("rdf", "<prov:Activity", "<<prov:Activity", ":6:2: "),
    ],
)
def test_a_syntax_error_names_file_line_and_column(extension, sound, broken, place, save):
    path = save(f"a.{extension}", SAMPLES[extension].replace(sound, broken, 1))
    assert refusal(path).startswith(place)


def test_well_formed_xml_that_is_no_rdf_names_the_line(save):
    text = SAMPLES["rdf"].replace("<prov:Activity rdf:about", "<!-- <a> -->\n<prov:Activity about")
    assert refusal(save("a.rdf", text)).startswith(":7: ")


def test_a_syntax_error_exits_2_and_the_other_files_are_checked(save):
    paths = save("a.ttl", PREFIXES + "ex:a !"), save("b.ttl", TURTLE), save("c.ttl", VALID)
    run = run_command("validate", "--format", "json", *paths)
    verdicts = [result["verdict"] for result in json.loads(run.stdout)["results"]]
    assert (run.returncode, verdicts, run.stderr) == (2, ["error", "invalid", "valid"], "")
    assert "a.ttl:4:6" in run.stdout


@pytest.mark.parametrize("content", ["", " \n", "\ufeff"])
def test_an_empty_file_is_inconclusive(extension, content, save):
    assert judged(save(f"a.{extension}", content)) == ("inconclusive", set())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ttl", PREFIXES + "ex:a ex:knows ex:b ."),
        ("a.ttl", "# nothing yet"),
        ("a.json", '{"name": "a"}'),
        ("a.json", "[]"),
        ("a.provn", "document endDocument"),
    ],
)
def test_a_file_without_prov_or_time_terms_exits_3(name, content, save):
    assert validate(save(name, content)).exit_status == 3


def test_turtle_needs_no_heavy_import():
    program = (
        "import sys; from semantica_conformance.engines.gathering import gather;"
        "gather([sys.argv[1]]).sources[0].open(); print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, ROOT / "fixtures/examples/audit-trail.ttl"]
    modules = subprocess.check_output(command, text=True).split()
    assert "pyoxigraph" in modules
    assert {"lxml", "prov", "rdflib"}.isdisjoint(modules)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
@pytest.mark.parametrize("store", ["default", "Oxigraph"])
class TestRdflib:
    def test_a_graph_is_judged(self, store):
        assert judged(rdflib.Graph(store).parse(data=TURTLE)) == CYCLE
        assert judged(rdflib.Graph(store).parse(data=VALID)) == ("valid", set())
        assert judged(rdflib.Graph(store)) == ("inconclusive", set())

    def test_the_default_graph_of_a_dataset_is_judged(self, store):
        dataset = rdflib.Dataset(store)
        dataset.parse(data=SAMPLES["trig"], format="trig")
        assert judged(dataset) == CYCLE

    def test_the_graphs_of_a_dataset_are_judged_apart(self, store):
        dataset = rdflib.Dataset(store)
        dataset.parse(data=TWO_GRAPHS, format="trig")
        assert judged(dataset) == ("inconclusive", set())
        assert judged(dataset, bundles=True) == ("valid", set())
        assert judged(dataset, union=True) == CYCLE
        assert judged(dataset.graph(rdflib.URIRef(f"{EX}one")), union=True) == ("valid", set())

    def test_a_graph_is_left_as_it_was(self, store):
        graph = rdflib.Graph(store).parse(data=TURTLE)
        before = set(graph)
        validate(graph)
        assert set(graph) == before


def test_an_oxrdflib_graph_is_not_copied():
    graph = rdflib.Graph("Oxigraph").parse(data=VALID)
    source = source_of(graph)
    graph.parse(data=PREFIXES + "ex:report prov:wasDerivedFrom ex:summary .")
    assert judged(source) == CYCLE


def test_an_rdflib_graph_with_a_bad_iri_is_refused():
    graph = rdflib.Graph()
    graph.add((rdflib.URIRef(f"{EX}a b"), rdflib.RDF.type, rdflib.PROV.Entity))
    [result] = validate(graph).results
    assert result.verdict == "error"
    assert f"<{EX}a b>" in result.reason


@pytest.mark.parametrize(
    ("name", "sample"),
    [("a.n3", "ttl"), ("a.nquads", "nq"), ("a.json-ld", "jsonld"), ("a.prov-n", "provn")],
)
def test_a_folder_does_not_pass_over_a_rarer_extension(name, sample, save, tmp_path):
    save("sound.ttl", VALID)
    save(name, SAMPLES[sample])
    assert validate(tmp_path).verdict == "invalid"


def test_a_prefixed_name_that_was_taken_for_an_iri_is_warned_of():
    graph = rdflib.Graph().parse(data=VALID)
    graph.add((rdflib.URIRef(EX), rdflib.URIRef("prov:wasDerivedFrom"), rdflib.URIRef(EX)))
    assert [finding.rule.id for finding in validate(graph).findings] == ["wrong-namespace"]


def test_ontologies_do_not_share_blank_nodes(save):
    def ontology(name, inverse):
        axioms = f"ex:{name} <{rdflib.RDFS.subPropertyOf}> _:1 ."
        axioms += f" _:1 <{rdflib.OWL.inverseOf}> {inverse} ."
        return save(f"{name}.ttl", PREFIXES + axioms)

    both = [ontology("p", "prov:wasDerivedFrom"), ontology("q", "ex:other")]
    assert judged(save("a.ttl", VALID + "ex:a ex:q ex:a ."), ontologies=both) == ("valid", set())
    assert judged(save("b.ttl", VALID + "ex:a ex:p ex:a ."), ontologies=both) == CYCLE


def test_an_empty_ontology_is_refused(save):
    with pytest.raises(ConformanceError, match=r"empty\.ttl: the ontology holds no statements"):
        validate(save("a.ttl", VALID), ontologies=[save("empty.ttl", PREFIXES)])


@pytest.mark.parametrize("name", ["data/a.ttl", "checks/a.rq", "context.json"])
def test_a_report_never_replaces_an_input(name, save, tmp_path, monkeypatch):
    (
        save("data/a.ttl", VALID),
        save("checks/a.rq", "SELECT ?s { ?s ?p 1 }"),
        save("context.json", ""),
    )
    monkeypatch.chdir(tmp_path)
    before = (tmp_path / name).read_bytes()
    command = ["validate", "data", "--queries", "checks", "--context", EX, "context.json", "-o"]
    assert "would overwrite" in CliRunner().invoke(main, [*command, name]).output
    assert (tmp_path / name).read_bytes() == before
    for _ in range(2):
        assert CliRunner().invoke(main, [*command, "data/report.json"]).exit_code == 0


def test_a_report_never_replaces_a_file_that_the_configuration_names(save):
    ontology = save("ontology.ttl", VALID)
    config = save("a.toml", '[tool.semantica-conformance]\nontologies = ["ontology.ttl"]')
    command = ["validate", save("a.ttl", VALID), "--config", config, "-o", ontology]
    assert "would overwrite" in CliRunner().invoke(main, [*map(str, command)]).output
    assert ontology.read_text() == VALID


@pytest.mark.parametrize("example", ["audit-trail.ttl", "broken-trail.ttl"])
def test_a_checked_source_is_freed_without_waiting_for_the_collector(example):
    """Otherwise a folder of large files would need the memory of several at once."""
    source = load(bundled("fixtures", "examples", example))
    alive = weakref.ref(source)
    gc.disable()
    try:
        validate(source)
        del source
        assert alive() is None
    finally:
        gc.enable()


def test_the_private_names_that_readers_use_are_still_there():
    """Neither library has a public way, so pyproject.toml bounds their versions."""
    assert isinstance(rdflib.Graph("Oxigraph").store._inner, Store)
    with collect_warnings() as caught:
        ProvDocument.deserialize(content=prov_n("hadMember(ex:set, -)"), format="provn")
    [(message, _)] = caught
    assert "requires a value for prov:entity" in message


@pytest.mark.parametrize("command", ["gate", "suite"])
def test_no_command_writes_its_report_over_its_input(command, save):
    path = str(save("a.ttl", VALID))
    assert "would overwrite" in CliRunner().invoke(main, [command, path, "-o", path]).output
