"""Nothing in PROV-N, PROV-XML or PROV-JSON is lost on the way to a verdict."""

import warnings
from io import StringIO

import pytest
from prov.model import ProvDocument
from pyoxigraph import RdfFormat, parse

from semantica_conformance.rdf.naming import made_up
from semantica_conformance.validation import validate
from tests.inputs.support import (
    EX,
    PREFIXES,
    QUADS,
    SAMPLES,
    judged,
    prov_json,
    prov_n,
    prov_xml,
    quads_in,
    refusal,
)
from tests.support import run_command

RICH = prov_n("""\
entity(ex:e, [prov:type='prov:Plan', prov:label="plan"@en, prov:location='ex:lab', prov:value=7,
  ex:ratio="0.5" %% xsd:double, ex:done="true" %% xsd:boolean, ex:sum="1.50" %% xsd:decimal])
used(ex:a, ex:e, 2024-05-01T14:00:00+02:00, [prov:role="input"])
wasAssociatedWith(ex:link; ex:a, -, ex:e)
hadMember(ex:m; ex:c, ex:e, [ex:rank=1])
bundle ex:b
  mentionOf(ex:f, ex:e, ex:other)
endBundle""")
RICH_AS_RDF = f"""{PREFIXES}
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
ex:e a prov:Entity, prov:Plan ; <http://www.w3.org/2000/01/rdf-schema#label> "plan"@en ;
  prov:atLocation ex:lab ; prov:value "7"^^xsd:int ;
  ex:ratio "0.5"^^xsd:double ; ex:done true ; ex:sum 1.50 .
ex:a prov:qualifiedUsage {made_up(1)} ; prov:qualifiedAssociation ex:link .
{made_up(1)} a prov:Usage ; prov:entity ex:e ; prov:hadRole "input" ;
  prov:atTime "2024-05-01T14:00:00+02:00"^^xsd:dateTime .
ex:link a prov:Association ; prov:hadPlan ex:e .
ex:c prov:hadMember ex:e .
ex:m rdf:subject ex:c ; rdf:predicate prov:hadMember ; rdf:object ex:e ; ex:rank "1"^^xsd:int .
ex:b {{ ex:f prov:mentionOf ex:e ; prov:asInBundle ex:other . }}
"""


@pytest.mark.parametrize("name", ["provn", "xml", "json"])
def test_each_format_becomes_the_same_prov_o(name, save):
    text = ProvDocument.deserialize(StringIO(RICH), format="provn").serialize(format=name)
    assert quads_in(save(f"rich.{name}", text)) == set(parse(RICH_AS_RDF, RdfFormat.TRIG))


@pytest.mark.parametrize(
    ("statements", "rule"),
    [
        ("wasAssociatedWith(ex:r; ex:a, ex:g, ex:p) wasAssociatedWith(ex:r; ex:a, ex:g, -)", "c23"),
        ("wasDerivedFrom(ex:r; ex:e, ex:f, ex:a, -, -) wasDerivedFrom(ex:r; ex:e, ex:f)", "c23"),
        ("used(ex:r; ex:a, ex:e, -) used(ex:r; -, ex:e, -)", "DM"),
        ("used(ex:r; ex:a, ex:e, -) wasInfluencedBy(ex:r; ex:a, -)", "DM"),
        ("hadMember(ex:c, -)", "DM"),
        ("specializationOf(-, ex:e)", "DM"),
        ("alternateOf(ex:e, -)", "DM"),
        ("mentionOf(-, ex:e, ex:b)", "DM"),
        ("mentionOf(ex:f, ex:e, -)", "DM"),
        ("wasAttributedTo(ex:e, -)", "DM"),
        ("wasGeneratedBy(-, ex:a, -)", "DM"),
        ("entity(ex:e) bundle ex:b hadMember(-, ex:e) endBundle", "DM"),
    ],
)
def test_a_fault_that_plain_rdf_would_lose_is_reported(statements, rule, save):
    with warnings.catch_warnings(action="ignore"):
        assert judged(save("a.provn", prov_n(statements))) == ("invalid", {rule})


def test_half_a_relation_is_reported_from_json_and_xml(save):
    in_json = prov_json('"hadMember": {"_:1": {"prov:collection": "ex:c"}}')
    in_xml = prov_xml('<prov:hadMember><prov:collection prov:ref="ex:c"/></prov:hadMember>')
    assert judged(save("a.json", in_json)) == judged(save("a.xml", in_xml)) == ("invalid", {"DM"})


def test_half_a_relation_is_located_and_fails_its_bundle(save):
    path = save("a.provn", prov_n("bundle ex:b entity(ex:e)\nhadMember(ex:e, -) endBundle"))
    [result] = validate(path, graphs=[f"{EX}b"]).results
    assert "line 4, column 1: hadMember requires a value" in result.findings[0].message


def test_an_absent_plan_contradicts_nothing_in_another_bundle(save):
    statements = """wasAssociatedWith(ex:r; ex:a, ex:g, ex:p)
        bundle ex:b wasAssociatedWith(ex:r; ex:a, ex:g, -) endBundle"""
    assert judged(save("a.provn", prov_n(statements))) == ("valid", set())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.provn", prov_n("prov:derivedByInsertionFrom(ex:e, ex:e)"), "derivedByInsertionFrom"),
        ("a.provn", prov_n("entity(ex:e)").removesuffix("endDocument\n"), "'endDocument'"),
        ("a.provn", prov_n("activity(ex:a, 2024-02-30T00:00:00, -)"), ":3:16: invalid xsd:dateT"),
        ("a.provn", prov_n("bundle ex:b endBundle bundle ex:b endBundle"), "already exists"),
        (
            "a.provn",
            prov_n("wasDerivedFrom(ex:e, ex:f, -, ex:g, -, [prov:hadActivity='ex:a'])"),
            "wasDerivedFrom has prov:hadActivity, but takes prov:generatedEntity",
        ),
        ("a.json", prov_json('"used": {"_:1": {"prov:agent": "ex:g"}}'), "used has prov:agent"),
        ("a.json", prov_json('"entity": {"ex:e": {}}, "entity": {}'), "key 'entity' twice"),
        ("a.json", prov_json('"entities": {"ex:e": {}}'), "'entities' is not a recognised"),
        ("a.xml", prov_xml('<prov:used id="ex:u"/>'), ":2: <prov:used> has the XML attribute id"),
        ("a.json", prov_json('"bundle": {"ex:b": {"bundle": {"ex:c": {}}}}'), "contain a bundle"),
        ("a.xml", prov_xml("<prov:used>ex:a</prov:used>"), "holds loose text"),
        ("a.xml", prov_xml("<ex:note/>"), "<note> is no PROV statement"),
        (
            "a.xml",
            prov_xml('<prov:used><prov:activity prov:ref="ex:a" ex:by="me"/></prov:used>'),
            "no verdict is given",
        ),
        (
            "a.xml",
            prov_xml('<prov:entity prov:id="ex:e"><prov:type><ex:t/></prov:type></prov:entity>'),
            "<prov:type> holds elements",
        ),
    ],
)
def test_what_cannot_be_kept_is_refused(name, content, cause, save):
    assert cause in refusal(save(name, content))


def test_foreign_xml_is_kept_as_text(save):
    statements = """<prov:other><ex:note>one</ex:note></prov:other>
        <prov:entity prov:id="ex:e"><ex:size><ex:width>two</ex:width></ex:size></prov:entity>"""
    path = save("a.xml", prov_xml(statements))
    texts = " ".join(quad.object.value for quad in quads_in(path))
    assert ">one</ex:note>" in texts
    assert ">two</ex:width>" in texts
    assert judged(path) == ("valid", set())


def test_comments_change_nothing_in_prov_xml(save):
    commented = "<!-- top -->" + SAMPLES["provx"].replace("T12:", "T<!-- noon -->12:<?x y?>")
    assert quads_in(save("a.xml", commented)) == QUADS


def test_a_member_may_be_nested_as_provtoolbox_writes_it(save):
    statements = """<prov:hadMember><prov:collection prov:ref="ex:c"/>
        <prov:entity><prov:entity prov:ref="ex:e"/></prov:entity></prov:hadMember>"""
    [quad] = quads_in(save("a.xml", prov_xml(statements)))
    assert quad.object.value == f"{EX}e"


@pytest.mark.parametrize("extension", ["provn", "provx", "json", "rdf", "jsonld"])
def test_findings_use_the_documents_prefixes(extension, save):
    [result] = validate(save(f"a.{extension}", SAMPLES[extension])).results
    assert "ex:report" in result.findings[0].message


@pytest.mark.parametrize(
    ("name", "extension"),
    [("a.xml", "provx"), ("a.xml", "rdf"), ("a.json", "json"), ("a.json", "jsonld")],
)
def test_xml_and_json_are_told_by_content(name, extension, save):
    assert quads_in(save(name, SAMPLES[extension])) == QUADS


def test_the_input_format_overrides_name_and_content(save):
    assert "not PROV-XML" in refusal(save("a.xml", SAMPLES["rdf"]), input_format="prov-xml")
    assert "not RDF/XML" in refusal(save("b.xml", SAMPLES["provx"]), input_format="rdf-xml")
    assert "'@context'" in refusal(save("a.json", SAMPLES["jsonld"]), input_format="prov-json")
    run = run_command("validate", "--input-format", "prov-n", save("a.ttl", SAMPLES["provn"]))
    assert (run.returncode, run.stderr) == (1, "")


@pytest.mark.parametrize("extension", ["provn", "provx", "json"])
@pytest.mark.parametrize("decimals", [".1234567Z", ".123456789+02:00", ".0000000"])
def test_a_time_keeps_all_its_decimals(extension, decimals, save):
    text = SAMPLES[extension].replace(":00Z", f":00{decimals}")
    expected = set(parse(SAMPLES["ttl"].replace(":00Z", f":00{decimals}"), RdfFormat.TURTLE))
    assert quads_in(save(f"a.{extension}", text)) == expected


@pytest.mark.parametrize(("other", "rules"), [(".123456782", {"c22"}), (".1234567810", set())])
def test_times_are_compared_to_the_last_decimal(other, rules, save):
    starts = (f"activity(ex:a,2024-05-01T12:00:00{each}Z,-)" for each in (".123456781", other))
    assert judged(save("a.provn", prov_n(" ".join(starts))))[1] == rules


def test_a_long_time_is_left_alone_in_text_and_names(save):
    time = "2024-05-01T12:00:00.1234567Z"
    statements = f'''// it's "open
        entity(ex:a//b, [ex:note="\\", {time}, ", ex:more="""" {time} """]) used(ex:u,-,{time})'''
    values = {quad.object.value for quad in quads_in(save("a.provn", prov_n(statements)))}
    assert {f'", {time}, ', f'" {time} ', time} <= values


def test_xsd_may_be_declared_without_its_hash(save):
    declared = "document\nprefix xsd <http://www.w3.org/2001/XMLSchema>"
    assert quads_in(save("a.provn", SAMPLES["provn"].replace("document", declared))) == QUADS
