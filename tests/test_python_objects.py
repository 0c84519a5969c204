"""The Python API takes what its callers hold, and tells them what it cannot take."""

import gzip
import io
import pickle
import zipfile
from pathlib import Path

import pyoxigraph
import pytest
import rdflib
from prov.model import ProvDocument

import semantica_conformance as api
from semantica_conformance import ConformanceError, Verdict, certify, entail, validate, verify
from tests.reports.support import CYCLE, EX, PREFIXES, SOUND, turtle

TEXT = PREFIXES + ':a :label "é" .\n' + CYCLE
SHAPES = (
    PREFIXES + ":S sh:targetClass prov:Entity ; sh:property [ sh:path :name ; sh:minCount 1 ] ."
)
AXIOM = f"{PREFIXES}:from <{rdflib.RDFS.subPropertyOf}> prov:wasDerivedFrom ."


class Pipe:
    """Like a download: it can only be read, and once."""

    def __init__(self, content):
        self.read = io.BytesIO(content).read


def zipped(content):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
        writer.writestr("inner.ttl", content)
    return zipfile.ZipFile(archive).open("inner.ttl")


def store(content):
    (filled := pyoxigraph.Store()).load(content, pyoxigraph.RdfFormat.TURTLE)
    return filled


WRITTEN = {
    "bytes": bytes,
    "bytearray": bytearray,
    "compressed": gzip.compress,
    "BytesIO": io.BytesIO,
    "StringIO": lambda content: io.StringIO(content.decode()),
    "gzip.open": lambda content: gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(content))),
    "zip member": zipped,
    "pipe": Pipe,
}
PARSED = {
    "Graph": lambda content: rdflib.Graph().parse(data=content, format="turtle"),
    "Store": store,
    "Dataset": lambda content: pyoxigraph.Dataset(store(content)),
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rules(result):
    return [finding.rule.id for finding in result.findings]


@pytest.mark.parametrize("kind", WRITTEN)
def test_bytes_and_open_files_are_judged_and_located_as_a_file_is(kind):
    Path("a.ttl").write_text(TEXT, "utf-8")
    [expected], [found] = (validate(s).findings for s in ("a.ttl", WRITTEN[kind](TEXT.encode())))
    assert found == expected
    assert [at[1:] for at in found.locations] == [at[1:] for at in expected.locations] != []


@pytest.mark.parametrize("kind", PARSED)
def test_graphs_and_stores_are_judged_and_left_as_they_were(kind):
    graph = PARSED[kind](TEXT.encode())
    assert rules(validate(graph, ontologies=AXIOM.encode())) == ["c42"]
    assert len(graph) == 3


@pytest.mark.parametrize("kind", ["Graph", "Store", "bytes", "StringIO"])
def test_shapes_and_ontologies_may_be_held_too(kind):
    make, data = (WRITTEN | PARSED)[kind], turtle(Path("a.ttl"), SOUND, ":a :from :a .")
    assert validate(data)
    assert rules(validate(data, ontologies=make(AXIOM.encode()))) == ["c42"]
    assert rules(validate(data, ontologies=[make(AXIOM.encode())])) == ["c42"]
    [found] = validate(data, shapes=make(SHAPES.encode())).findings
    assert found.rule.id.endswith("/minCount")
    assert len(entail(data, ontologies=make(AXIOM.encode())).quads) > len(entail(data).quads)


def test_empty_shapes_and_ontologies_are_refused():
    for option, words in (("shapes", "no shape has a target"), ("ontologies", "no statements")):
        with pytest.raises(ConformanceError, match=words):
            validate(TEXT.encode(), **{option: rdflib.Graph()})


def test_a_prov_document_is_judged_as_its_file_is():
    document = ProvDocument()
    document.add_namespace("ex", EX)
    document.activity("ex:job", "2024-01-01T00:00:00Z", other_attributes={"ex:tries": 3})
    document.wasDerivedFrom("ex:a", "ex:b")
    # Bundles are judged apart.
    (bundle := document.bundle("ex:bundle")).wasDerivedFrom("ex:b", "ex:a")
    assert validate(document)
    bundle.wasDerivedFrom("ex:a", "ex:b")
    document.serialize("a.json")
    [found], [expected] = validate(document).findings, validate("a.json").findings
    assert (found.message, found.graph.value) == (expected.message, EX + "bundle")


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_an_open_file_keeps_its_name_and_its_neighbours(mode):
    turtle(Path("data/other.ttl"), ":b prov:wasDerivedFrom :a .")
    statements = f"<> <{rdflib.OWL.imports}> <other.ttl> . :a prov:wasDerivedFrom :b ."
    with turtle(Path("data/a.ttl"), statements).open(mode) as file:
        [result] = validate(file).results
        assert not file.closed
    assert (result.source, result.verdict) == ("data/a.ttl", Verdict.INVALID)
    assert result.findings[0].locations[0].file == "data/a.ttl"


def test_xml_that_was_decoded_is_not_decoded_again():
    text = (
        f'<?xml version="1.0" encoding="ISO-8859-1"?><rdf:RDF xmlns:rdf="{rdflib.RDF}" '
        f'xmlns:prov="{rdflib.PROV}"><prov:Entity rdf:about="{EX}é">'
        f'<prov:wasDerivedFrom rdf:resource="{EX}é"/></prov:Entity></rdf:RDF>'
    )
    for given in (io.StringIO(text), text.encode("latin-1")):
        assert validate(given).findings[0].focus.value == EX + "é"


def test_a_file_that_cannot_be_read_whole_is_refused():
    path = turtle(Path("a.ttl"), CYCLE, ':a :label "é" .')
    with path.open("rb") as begun, path.open() as iterated, path.open("a") as appending:
        begun.readline(), next(iterated)
        for file in (begun, iterated):
            with pytest.raises(ConformanceError, match="not at its start"):
                validate(file)
        with pytest.raises(ConformanceError, match="Open it for reading"):
            validate(appending)
    with pytest.raises(ConformanceError, match="closed file"):
        validate(begun)
    with path.open(encoding="ascii") as file, pytest.raises(ConformanceError, match="binary mode"):
        validate(file)
    cut = gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(TEXT.encode())[:-12]))
    assert validate(cut).verdict is Verdict.ERROR


def test_an_open_file_is_not_overwritten():
    with turtle(Path("a.ttl"), SOUND).open("rb") as file:
        for call in (
            lambda: entail(file, output="a.ttl"),
            lambda: entail(TEXT.encode(), ontologies=file, output="a.ttl"),
        ):
            with pytest.raises(ConformanceError, match="overwrite"):
                call()


def test_lists_count_as_their_members_and_each_has_a_name():
    paths = [turtle(Path(name), SOUND) for name in ("a.ttl", "b.ttl")]
    for given in (paths, set(paths), iter(paths), {1: paths[0], 2: paths[1]}.values()):
        assert [one.source for one in validate(given).results] == ["a.ttl", "b.ttl"]
    halves = [f"{PREFIXES}{half} .".encode() for half in CYCLE.split(" .")[:2]]
    assert [one.source for one in validate(halves).results] == ["<bytes>", "<bytes 2>"]
    [found] = validate(halves, merge=True).findings
    assert {at.file for at in found.locations} == {"<bytes>", "<bytes 2>"}
    with pytest.raises(ConformanceError, match="a list of sources is empty"):
        validate(paths, Path().glob("*.nt"))


def test_a_string_of_turtle_is_not_taken_for_a_missing_file():
    [result] = validate(TEXT).results
    assert (result.source, result.verdict) == ("<text>", Verdict.ERROR)
    assert "text.encode()" in result.reason


def test_what_is_held_can_be_certified_and_verified():
    data = turtle(Path("a.ttl"), SOUND, ':fine :name "x" .')
    shapes = PARSED["Graph"](SHAPES.encode())
    assert certify(data.read_bytes(), shapes=shapes, output="certificate.ttl")
    assert verify("certificate.ttl", data, shapes=shapes)
    assert not verify("certificate.ttl", TEXT.encode(), shapes=shapes)
    with pytest.raises(ConformanceError, match="name them with --shapes"):
        verify("certificate.ttl", data)
    shapes.set((rdflib.URIRef(EX + "S"), rdflib.SH.targetClass, rdflib.PROV.Agent))
    assert not verify("certificate.ttl", data, shapes=shapes)


@pytest.mark.parametrize("label", ["b1", "no label, this"])
def test_a_finding_has_the_terms_of_the_graph_that_was_given(label):
    dataset, node = rdflib.Dataset(), rdflib.BNode(label)
    graph = dataset.graph(rdflib.URIRef(EX + "g"))
    for time in ("2024-01-01T00:00:00Z", "2025-01-01T00:00:00.0Z"):
        stamp = rdflib.Literal(time, datatype=rdflib.XSD.dateTime, normalize=False)
        graph.add((node, rdflib.PROV.startedAtTime, stamp))
    focus, witness, name = validate(dataset).findings[0].to_rdflib()
    assert (focus, set(witness), name) == (node, set(graph), graph.identifier)


@pytest.mark.parametrize(
    ("function", "arguments", "keywords", "words"),
    [
        ("validate", [None], {}, "type NoneType"),
        ("validate", [{"@id": "a"}], {}, "json.dumps"),
        ("validate", [b""], {"shape": "s.ttl"}, "Did you mean 'shapes'"),
        ("validate", [b""], {"shapes": 3}, "type int"),
        ("validate", [b""], {"shapes": {"a": 1}}, "type dict"),
        ("validate", [b""], {"union": "no"}, "union must be True or False, not str"),
        ("validate", [b""], {"ignore": [42]}, "not a list of int"),
        ("validate", [b""], {"profiles": None}, "not None"),
        ("validate", [b""], {"severity": ["c42"]}, "severity must be a dict"),
        ("validate", [b""], {"contexts": {"u": 1}}, "contexts must be a dict"),
        ("validate", [b""], {"queries": [b"ASK {}"]}, "a string or a path"),
        ("validate", [], {"endpoint": 80}, "Endpoint"),
        ("entail", [b""], {"output": 1}, "output must be"),
        ("certify", [b""], {"key": b"secret"}, "key must be"),
        ("verify", [], {}, "certificate"),
        ("run", [2.2], {}, "tracks must be a string"),
        ("run", ["2.2"], {"sample": "5"}, "a whole number"),
        ("run", ["2.2"], {"subject": object()}, "a class"),
        ("gate", [1], {}, "evidence must be"),
        ("gauntlet", [], {"timeout": "1"}, "a number"),
        ("run_suite", [1], {}, "cases must be"),
        ("render", ["report"], {}, "ValidationResult"),
        ("Endpoint", ["http://127.0.0.1/"], {"password": b"secret"}, "password must be"),
    ],
)
def test_a_wrong_argument_is_named(function, arguments, keywords, words):
    with pytest.raises(ConformanceError, match=words) as raised:
        getattr(api, function)(*arguments, **keywords)
    assert "secret" not in str(raised.value)


def test_a_function_can_still_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(validate)) is validate
