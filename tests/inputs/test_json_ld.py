"""Remote contexts come from files, and JSON-LD skips no statement unannounced."""

import json

import pytest

from semantica_conformance.certificates import certify, verify
from semantica_conformance.validation import validate
from tests.inputs.support import EX, PREFIXES, PROV, QUADS, SAMPLES, judged, quads_in, refusal
from tests.support import run_command

URL = "https://contexts.invalid/v1/prov.jsonld?a=b"
TERMS = json.loads(SAMPLES["jsonld"])["@context"]


def with_context(context):
    return json.dumps(json.loads(SAMPLES["jsonld"]) | {"@context": context})


def context_file(save, name, context):
    return save(name, json.dumps({"@context": context}))


@pytest.mark.parametrize("context", [URL, [{"ex": "urn:old:"}, URL], {"@import": URL}])
def test_a_remote_context_is_asked_for_and_then_read_from_its_file(context, save):
    path = save("a.jsonld", with_context(context))
    assert f"pass --context {URL} FILE" in refusal(path)
    assert quads_in(path, contexts={URL: context_file(save, "c.json", TERMS)}) == QUADS


def test_the_command_takes_contexts(save):
    path, context = save("a.jsonld", with_context(URL)), context_file(save, "c.json", TERMS)
    run = run_command("validate", path, "--context", URL, context)
    assert run.returncode == 1
    assert "c42" in run.stdout


def test_a_context_may_name_another_by_a_relative_url(save):
    path, inner = save("a.jsonld", with_context(URL)), "https://contexts.invalid/v1/inner"
    contexts = {URL: context_file(save, "outer.json", ["inner"])}
    assert f"--context {inner} FILE" in refusal(path, contexts=contexts)
    contexts[inner] = context_file(save, "inner.json", TERMS)
    assert quads_in(path, contexts=contexts) == QUADS


def test_a_scoped_context_is_supplied_too(save):
    document = {"@context": {"p": {"@id": f"{EX}p", "@context": URL}}, "p": {"@id": "ex:b"}}
    contexts = {URL: context_file(save, "c.json", TERMS)}
    [quad] = quads_in(save("a.jsonld", json.dumps(document)), contexts=contexts)
    assert quad.object.value == f"{EX}b"


def test_a_documents_own_terms_win_over_imported_ones(save):
    path = save("a.jsonld", with_context({"@import": URL, "ex": EX}))
    contexts = {URL: context_file(save, "c.json", TERMS | {"ex": "urn:old:"})}
    assert quads_in(path, contexts=contexts) == QUADS


def test_the_base_of_a_remote_context_is_ignored(save):
    path = save("a.jsonld", json.dumps({"@context": URL, "@id": "#a", "@type": f"{PROV}Entity"}))
    [quad] = quads_in(path, contexts={URL: context_file(save, "c.json", {"@base": EX})})
    assert quad.subject.value == f"{path.as_uri()}#a"


@pytest.mark.parametrize(
    ("option", "statement"),
    [
        ("ontologies", {"@id": "ex:p", "rdfs:subPropertyOf": {"@id": "prov:wasDerivedFrom"}}),
        ("shapes", {"sh:targetNode": {"@id": "ex:a"}, "sh:class": {"@id": "ex:Checked"}}),
    ],
)
def test_contexts_serve_ontologies_and_shapes(option, statement, save):
    terms = {"rdfs": "http://www.w3.org/2000/01/rdf-schema#", "sh": "http://www.w3.org/ns/shacl#"}
    options = {
        option: [save("help.jsonld", json.dumps({"@context": URL} | statement))],
        "contexts": {URL: context_file(save, "c.json", TERMS | terms)},
    }
    data = save("a.ttl", PREFIXES + "ex:a a prov:Entity ; ex:p ex:a .")
    assert judged(data, **options)[0] == "invalid"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps({"@context": URL}), "includes itself"),
        (json.dumps(TERMS), "c.json has no @context"),
        ("{\n!", "c.json:2:1: "),
        ("<!DOCTYPE html>", "c.json: this is an HTML page"),
    ],
)
def test_a_bad_context_file_is_named(content, cause, save):
    path = save("a.jsonld", with_context(URL))
    assert cause in refusal(path, contexts={URL: save("c.json", content)})


def test_a_missing_context_file_is_named(save, tmp_path):
    path = save("a.jsonld", with_context(URL))
    assert "c.json: No such file" in refusal(path, contexts={URL: tmp_path / "c.json"})


def test_a_json_literal_is_left_as_it_is(save):
    value = {"@type": "@json", "@value": {"@context": URL}}
    [quad] = quads_in(save("a.jsonld", json.dumps({f"{EX}p": value})))
    assert json.loads(quad.object.value) == {"@context": URL}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ('"ex:p": {"@id": "ex:a b"}', f"<{EX}a b>"),
        ('"ex:p q": 1', f"<{EX}p q>"),
        ('"ex:p": {"@id": "_:a/b"}', "_:a/b"),
        (
            '"ex:q": {"@context": {"l": "@language"}, "ex:p": {"@value": "a", "l": "en_US"}}',
            "en_US",
        ),
        ('"ex:p": 1, "ex:p": 2', "key 'ex:p' twice"),
    ],
)
def test_a_statement_that_json_ld_would_skip_is_refused(members, cause, save):
    text = f'{{"@context": {json.dumps(TERMS)}, "@type": "prov:Entity", {members}}}'
    assert cause in refusal(save("a.jsonld", text))


def test_a_key_that_the_context_leaves_out_is_no_statement(save):
    path = save("a.jsonld", json.dumps({"@type": f"{PROV}Entity", "my note": "a"}))
    assert judged(path) == ("valid", set())


def warnings_of(members, save, **terms):
    document = {"@context": TERMS | terms, "@type": "prov:Entity"} | members
    result = validate(save("a.jsonld", json.dumps(document)))
    return [(finding.rule.id, finding.focus.value) for finding in result.findings]


@pytest.mark.parametrize(
    "members",
    [
        {"wasDerivedFrom": {"@id": "ex:a"}},
        {"hasBeginning": "ex:a"},
        {"type": "prov:Activity"},
        {"id": "ex:a"},
        {"items": [{"@id": "ex:b", "prov:wasDerivedFrom": {"@id": "ex:b"}}]},
    ],
)
def test_an_undefined_key_that_may_hide_a_fault_is_warned_of(members, save):
    [key] = members
    assert warnings_of(members, save) == [("undefined-key", key)]
    assert warnings_of(members, save, **{key: None}) == []


def test_a_reference_that_lacks_its_at_sign_is_warned_of(save):
    members = {"@id": "ex:a", "prov:wasDerivedFrom": {"id": "ex:a"}}
    assert warnings_of(members, save) == [("undefined-key", "id")]


def test_other_undefined_keys_give_no_warning(save):
    assert warnings_of({"@id": "ex:a", "id": 7, "type": "csv", "note": {"by": "me"}}, save) == []


def test_undefined_keys_explain_an_inconclusive_file(save):
    result = validate(save("a.jsonld", '{"@id": "urn:a", "wasDerivedFrom": "urn:a"}'))
    assert result.verdict == "inconclusive"
    assert '"wasDerivedFrom"' in result.findings[0].message


def test_rdf_json_is_not_taken_for_json_ld(save):
    document = {f"{EX}a": {f"{PROV}wasDerivedFrom": [{"type": "uri", "value": f"{EX}a"}]}}
    assert "this is RDF/JSON" in refusal(save("a.json", json.dumps(document)))


def test_json_lines_are_named(save):
    assert "one document on each line" in refusal(save("a.jsonld", "{}\n{}\n"))


def test_an_undefined_key_shows_in_its_graph_in_a_store_and_to_verify(save, tmp_path):
    node = {"@id": "ex:a", "@type": "prov:Entity"}
    path = save("a.jsonld", json.dumps({"@context": TERMS, "@id": "ex:g", "@graph": [node]}))
    certify(path, output=tmp_path / "c.ttl")
    path.write_text(path.read_text().replace('"@type"', '"wasDerivedFrom": "ex:a", "@type"'))
    [finding] = validate(path, store=tmp_path / "store").findings
    assert (finding.rule.id, finding.graph.value) == ("undefined-key", f"{EX}g")
    assert not verify(tmp_path / "c.ttl", path)
