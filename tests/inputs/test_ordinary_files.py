"""Files as people save them give the clean file's result, or a message with the remedy."""

import bz2
import gzip
import re
from codecs import BOM_UTF8

import pytest

from semantica_conformance.errors import ConformanceError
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
    rdf_xml,
    refusal,
)

HARMLESS = {
    "bom": lambda text: BOM_UTF8 + text,
    "gzipped bom": lambda text: gzip.compress(BOM_UTF8 + text),
    "bzip2": bz2.compress,
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "no final newline": lambda text: text.rstrip(),
    "blank lines": lambda text: b"\n\n" + text + b"\n\n",
}
HTML = "<!DOCTYPE html>\n<html><head><title>404</title></head><body>Not found</body></html>\n"
LFS = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 512\n"
HARMFUL = {
    "utf-16": (lambda text: text.encode("utf-16"), "is UTF-16. Save it as UTF-8"),
    "unmarked utf-16": (lambda text: text.encode("utf-16-le"), "is UTF-16. Save it as UTF-8"),
    "latin-1": (lambda text: text.encode("latin-1"), "may be Latin-1. Save it as UTF-8"),
    "html": (lambda _: HTML, "an HTML page, such as an error or login page. Download"),
    "bare html": (lambda _: "<html><body>502</body></html>", "an HTML page"),
    "lfs": (lambda _: LFS, "Git LFS pointer, not the file that it stands for. Run `git lfs pull`"),
    "cut gzip": (lambda text: gzip.compress(text.encode())[:-9], "is truncated. Download"),
    "gzip checksum": (lambda text: gzip.compress(text.encode())[:-8] + bytes(8), "is damaged"),
    "zip": (lambda text: b"PK\x03\x04" + text.encode(), "an archive. Unpack it"),
}
SHAPES = f"""{PREFIXES}@prefix sh: <http://www.w3.org/ns/shacl#> .
ex:Résumé sh:targetSubjectsOf prov:wasDerivedFrom ; sh:class ex:Checked .
"""
ONTOLOGY = f"""{PREFIXES}
ex:résume <http://www.w3.org/2000/01/rdf-schema#subPropertyOf> prov:wasDerivedFrom .
"""
# Each makes this document invalid.
HELPERS = {"shapes": SHAPES, "ontologies": ONTOLOGY}
HELPED = VALID + "ex:report ex:résume ex:summary .\n"


@pytest.mark.parametrize("habit", HARMLESS)
def test_a_harmless_habit_changes_nothing(habit, extension, save):
    content = HARMLESS[habit](SAMPLES[extension].encode())
    assert quads_in(save(f"a.{extension}", content)) == QUADS
    assert quads_in(save("export.txt", content)) == QUADS


@pytest.mark.parametrize("stem", ["A", "données/履歴", "my exports/50% #1 (new)"])
def test_any_path_and_an_upper_case_extension_do(stem, extension, save, tmp_path):
    path = save(f"{stem}.{extension.upper()}", SAMPLES[extension])
    assert quads_in(path) == QUADS
    assert judged(tmp_path) == ("invalid", {"c42"})


@pytest.mark.parametrize("name", ["a.ttl", "a.trig", "a"])
def test_sparql_style_prefixes_are_read(name, save):
    assert quads_in(save(name, re.sub(r"@prefix (.*) \.", r"PREFIX \1", TURTLE))) == QUADS


@pytest.mark.parametrize("extension", ["ttl", "jsonld", "rdf"])
def test_relative_iris_resolve_against_the_file(extension, save):
    text = re.sub(r"ex:(résumé|report)", r"<#\1>", SAMPLES[extension])
    text = re.sub(f'"<(#\\w+)>"|"{EX}(r\\w+)"', lambda m: f'"{m[1] or "#" + m[2]}"', text)
    path = save(f"my données/a.{extension}", text)
    assert f"{path.as_uri()}#report" in {quad.subject.value for quad in quads_in(path)}
    assert judged(path) == ("invalid", {"c42"})


def test_an_xml_namespace_may_be_non_ascii(save):
    [quad] = quads_in(save("a.rdf", rdf_xml(f'<é:Fiche xmlns:é="{EX}données/"/>')))
    assert quad.object.value == f"{EX}données/Fiche"


@pytest.mark.parametrize(("hour", "verdict"), [(14, "valid"), (12, "invalid")])
def test_instants_in_different_zones_are_compared_by_value(hour, verdict, save):
    times = "2024-05-01T12:00:00Z", f"2024-05-01T{hour}:00:00+02:00"
    turtle = "".join(f'ex:a prov:startedAtTime "{time}"^^xsd:dateTime .' for time in times)
    notation = " ".join(f"activity(ex:a, {time}, -)" for time in times)
    assert judged(save("a.ttl", PREFIXES + turtle))[0] == verdict
    assert judged(save("a.provn", prov_n(notation)))[0] == verdict


@pytest.mark.parametrize("mishap", HARMFUL)
def test_a_mishap_gets_its_cause_and_remedy(mishap, extension, save):
    spoil, message = HARMFUL[mishap]
    path = save(f"a.{extension}", spoil(SAMPLES[extension]))
    if mishap == "utf-16" and extension in ("rdf", "provx"):  # XML is told by its byte order mark
        assert quads_in(path) == QUADS
    else:
        assert message in refusal(path)


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1", "windows-1252"])
@pytest.mark.parametrize(("name", "sample"), [("a.rdf", "rdf"), ("a.xml", "provx"), ("a", "rdf")])
def test_xml_is_read_in_the_encoding_that_it_declares(encoding, name, sample, save):
    text = f'<?xml version="1.0" encoding="{encoding}"?>{SAMPLES[sample]}'
    assert quads_in(save(name, text.encode(encoding))) == QUADS


def test_xml_that_declares_another_encoding_than_its_own_says_so(save):
    path = save("a.rdf", f'<?xml version="1.0" encoding="UTF-16"?>{SAMPLES["rdf"]}')
    assert "declares UTF-16, but is not" in refusal(path)


@pytest.mark.parametrize("extension", [each for each in SAMPLES if each not in ("nt", "nq")])
def test_an_undeclared_prefix_is_named(extension, save):
    prefix = "prov" if extension in ("rdf", "jsonld") else "ex"
    text = re.sub(rf"(prefix |xmlns:|\"){prefix}(:? <|=|\": )", r"\1other\2", SAMPLES[extension])
    message = refusal(save(f"a.{extension}", text))
    assert re.search(rf"prefix '?{prefix}\b.* (not|not been) (declared|defined)", message)
    assert re.search(r"\. (Add|Declare) ", message)


def test_an_iri_with_a_space_is_named(extension, save):
    text = SAMPLES[extension].replace(EX, f"{EX}my files/")
    assert "space. Write it as %20" in refusal(save(f"a.{extension}", text))


@pytest.mark.parametrize("extension", ["trig", "jsonld", "rdf", "provn", "provx", "json"])
def test_a_document_cut_at_any_line_is_refused(extension, save):
    lines = SAMPLES[extension].splitlines(keepends=True)
    for end in range(4 if extension == "trig" else 1, len(lines)):
        assert refusal(save(f"a.{extension}", "".join(lines[:end])))


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("a.ttl", SAMPLES["rdf"], "read as turtle, but looks like XML"),
        ("a.ttl", SAMPLES["jsonld"], "looks like JSON"),
        ("a.ttl", SAMPLES["provn"], "looks like PROV-N"),
        ("a.rdf", TURTLE, "looks like Turtle"),
        ("a.rdf", SAMPLES["provx"], "PROV-XML, not RDF/XML"),
        ("a.nt", TURTLE, "pass --input-format turtle"),
        ("a.ttl", PREFIXES + "ex:g { ex:a ex:b ex:c }", "--input-format trig"),
        ("a.nt", f"<a> <{PROV}used> <b> .", "write the IRI in full"),
        ("a.json", "// mine\n" + SAMPLES["json"], "JSON has no comments"),
        ("a.xml", "<project/>", "not PROV-XML's prov:document or RDF/XML's rdf:RDF"),
    ],
)
def test_a_file_in_another_syntax_than_its_name_says_so(name, content, remedy, save):
    assert remedy in refusal(save(name, content))


@pytest.mark.parametrize("option", HELPERS)
@pytest.mark.parametrize("habit", HARMLESS)
def test_shapes_and_ontologies_may_have_the_same_habits(option, habit, save):
    data = save("data.ttl", HELPED)
    helper = save("my données/HELP.TTL", HARMLESS[habit](HELPERS[option].encode()))
    assert (judged(data)[0], judged(data, **{option: [helper]})[0]) == ("valid", "invalid")


@pytest.mark.parametrize("option", HELPERS)
@pytest.mark.parametrize("mishap", HARMFUL)
def test_shapes_and_ontologies_get_the_same_messages(option, mishap, save):
    spoil, message = HARMFUL[mishap]
    helper = save("help.ttl", spoil(HELPERS[option]))
    with pytest.raises(ConformanceError, match=rf"help\.ttl.*{re.escape(message)}"):
        validate(save("data.ttl", HELPED), **{option: [helper]})
