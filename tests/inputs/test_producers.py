"""What real producers write is checked, with a warning where it is ill-formed but plain."""

import json

import pytest
from pyoxigraph import Literal

from semantica_conformance.validation import validate
from tests.inputs.support import (
    EX,
    PREFIXES,
    VALID,
    judged,
    prov_json,
    prov_n,
    prov_xml,
    quads_in,
    rdf_xml,
    refusal,
)

CYCLE = ("invalid", {"c42"})


def warned(path):
    result = validate(path)
    assert result.verdict == "valid"
    return [finding.rule.id for finding in result.findings]


def derivation_xml(one, other):
    ends = f'<prov:generatedEntity prov:ref="{one}"/><prov:usedEntity prov:ref="{other}"/>'
    return "a.provx", prov_xml(f"<prov:wasDerivedFrom>{ends}</prov:wasDerivedFrom>")


def derivation_json(one, other):
    ends = json.dumps({"prov:generatedEntity": one, "prov:usedEntity": other})
    return "a.json", prov_json(f'"wasDerivedFrom": {{"_:1": {ends}}}')


@pytest.mark.parametrize("written", [derivation_xml, derivation_json])
@pytest.mark.parametrize("name", ["ex:Team, North", "ex:a|b^c", "ex:5% of 2°", "bare", "bare too"])
def test_an_ill_formed_name_is_warned_of_and_keeps_its_identity(written, name, save):
    assert set(warned(save(*written(name, "ex:other")))) == {"ill-formed-name"}
    assert judged(save(*written(name, name))) == CYCLE


def test_a_name_in_a_bundle_or_an_attribute_is_mended_too(save):
    entity = '{"ex:e f": {"ex:long name": {"$": "ex:v w", "type": "xsd:QName"}, "version": "1"}}'
    path = save("a.json", prov_json(f'"bundle": {{"ex:b c": {{"entity": {entity}}}}}'))
    assert warned(path) == ["ill-formed-name"] * 5
    assert f"<{EX}e%20f> <{EX}long%20name> <{EX}v%20w> <{EX}b%20c>" in map(str, quads_in(path))


@pytest.mark.parametrize("key", ["entity", "time", "type"])
def test_an_argument_that_lacks_its_prefix_is_not_taken_for_an_attribute(key, save):
    path = save(
        "a.json", prov_json(f'"used": {{"_:1": {{"prov:activity": "ex:a", "{key}": "x"}}}}')
    )
    assert f"Write prov:{key}" in refusal(path)


def test_a_blank_identifier_names_its_own_kind_of_relation(save):
    def document(used):
        return prov_json(f"""
"used": {{"_:1": {{"prov:activity": "ex:run", "prov:entity": "{used}"}}}},
"wasGeneratedBy": {{"_:1": {{"prov:activity": "ex:run", "prov:entity": "ex:out"}}}},
"entity": {{"_:in": {{}}}},
"wasDerivedFrom": {{"_:1": {{"prov:generatedEntity": "ex:out", "prov:usedEntity": "ex:in",
  "prov:activity": "ex:run", "prov:generation": "_:1", "prov:usage": "_:1"}}}}""")

    assert warned(save("a.json", document("ex:in"))) == []
    assert judged(save("a.json", document("ex:other"))) == ("invalid", {"c23"})
    assert judged(save(*derivation_json("_:e", "_:e"))) == CYCLE


TAGGED = {
    "a.ttl": VALID + 'ex:report ex:title "x"@TAG.',
    "a.nt": f'<{EX}a> <http://www.w3.org/ns/prov#value> "x"@TAG .',
    "a.rdf": rdf_xml('<prov:Entity><ex:title xml:lang="TAG">x</ex:title></prov:Entity>'),
    "a.provn": prov_n('entity(ex:a, [ex:title="x"@TAG])'),
    "a.provx": prov_xml('<prov:entity prov:id="ex:a"><ex:t xml:lang="TAG">x</ex:t></prov:entity>'),
    "a.json": prov_json('"entity": {"ex:a": {"ex:title": {"$": "x", "lang": "TAG"}}}'),
    "a.jsonld": '{"http://www.w3.org/ns/prov#value": {"@value": "x", "@language": "TAG"}}',
}


@pytest.mark.parametrize("name", TAGGED)
def test_an_ill_formed_language_tag_is_warned_of(name, save):
    assert warned(save(name, TAGGED[name].replace("TAG", "fr"))) == []
    path = save(name, TAGGED[name].replace("TAG", "fr-a"))
    assert warned(path) == ["ill-formed-name"]
    assert Literal("x", language="x-fr-a") in {quad.object for quad in quads_in(path)}


def test_text_that_only_looks_like_a_tag_is_kept(save):
    text = "@averylonghandle said 'hi'@fr-a ."
    path = save("a.ttl", f'{PREFIXES}<{EX}it\'@fr-a> prov:value "{text}"@en .')
    [quad] = quads_in(path)
    assert (quad.subject.value, quad.object) == (f"{EX}it'@fr-a", Literal(text, language="en"))


def test_an_xml_attribute_on_a_users_element_is_kept(save):
    mass = '<ex:mass ex:unit="kg" xsi:type="xsd:int">4</ex:mass>'
    path = save("a.provx", prov_xml(f'<prov:entity prov:id="ex:a">{mass}</prov:entity>'))
    values = [quad.object.value for quad in quads_in(path)]
    assert (warned(path), "4" in values) == ([], True)
    assert any('ex:unit="kg"' in value for value in values)


@pytest.mark.parametrize("term", ["specializationOf", "wasRevisionOf"])
def test_a_literal_is_only_suspect_on_the_two_annotation_properties(term, save):
    annotated = f'{PREFIXES}ex:a prov:{term} "b" .'
    assert warned(save("a.ttl", annotated)) == ["literal-annotation"]
    path = save("a.ttl", annotated + ' ex:a prov:wasDerivedFrom "b" .')
    assert judged(path) == ("invalid", {"literal-argument"})


@pytest.mark.parametrize(
    ("statement", "rules"),
    [
        ("entity(ex:a, [prov:value=1, prov:value=2])", ["several-values"]),
        ("entity(ex:a, [prov:value=1]) entity(ex:a, [prov:value=1])", []),
        *((f"{name}(ex:a, -, -)", ["bare-relation"]) for name in ("used", "wasGeneratedBy")),
        *((f"{name}(ex:a, -, -, -)", ["bare-relation"]) for name in ("wasStartedBy", "wasEndedBy")),
        ("wasInvalidatedBy(ex:a, -, -)", ["bare-relation"]),
        ("wasAssociatedWith(ex:a, -, -)", ["bare-relation"]),
        ("wasGeneratedBy(ex:g; ex:a, -, -)", []),
        ("wasGeneratedBy(ex:a, -, 2024-05-01T12:00:00Z)", []),
        ("wasGeneratedBy(ex:a, -, -, [prov:type='ex:Print'])", []),
    ],
)
def test_what_prov_dm_advises_against_is_a_warning(statement, rules, save):
    assert warned(save("a.provn", prov_n(statement))) == rules


TIMED = {
    "a.provn": prov_n("activity(ex:a, {0}, {1})"),
    "a.provx": prov_xml(
        '<prov:activity prov:id="ex:a"><prov:startTime>{0}</prov:startTime>'
        "<prov:endTime>{1}</prov:endTime></prov:activity>"
    ),
    "a.json": prov_json('"activity": {"ex:a": {"prov:startTime": "{0}", "prov:endTime": "{1}"}}'),
}


@pytest.mark.parametrize("name", TIMED)
@pytest.mark.parametrize(
    "time",
    ["-0044-03-15T12:00:00Z", "0000-01-01T00:00:00", "12024-05-01T12:00:00.5+01:00"],
)
def test_a_time_outside_the_years_1_to_9999_is_read(name, time, save):
    text = TIMED[name].replace("{0}", time).replace("{1}", "9999-12-31T24:00:00Z")
    values = {quad.object.value for quad in quads_in(save(name, text))}
    assert {time, "9999-12-31T24:00:00Z"} <= values
