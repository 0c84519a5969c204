"""PROV-JSONLD gets the verdicts of the same statements in PROV-N."""

import json
import warnings

import pytest
from prov.model import ProvDocument
from pyoxigraph import NamedNode

from semantica_conformance.inputs.reading import Document
from tests.corpus import cases
from tests.inputs.support import EX, judged, prov_json, prov_n, prov_xml
from tests.support import needs_shared

CONTEXT = [{"ex": EX}, "https://openprovenance.org/prov-jsonld/context.jsonld"]
# `prov` drops a statement that lacks an argument as it reads the PROV-N.
LOST_IN_CONVERSION = {
    *("unification-membership-f1-FAIL-DM", "unification-membership-f2-FAIL-DM", "membership-fail1"),
    *("mention-fail1", "mention-fail2", "specialization-fail1", "specialization-fail2"),
}
# PROV-JSONLD has no mentionOf, and the first is not PROV-N.
NOT_CONVERTED = {
    *("bundle-fail1", "mention-fail3", "mention-fail4", "mention-success1", "mention-success2")
}
FORMS = {
    "Specialization": ("specificEntity", "generalEntity"),
    "Alternate": ("alternate1", "alternate2"),
    "Membership": ("collection", "entity"),
}
each_form = pytest.mark.parametrize("kind", FORMS)


def prov_json_ld(*statements):
    return json.dumps({"@context": CONTEXT, "@graph": statements})


def relation(kind, *arguments):
    return {"@type": kind} | {k: v for k, v in zip(FORMS[kind], arguments, strict=True) if v}


@needs_shared
def test_the_converted_corpus_keeps_its_verdicts(save):
    verdicts = {}
    for case in cases(rdf=False):
        if case.path.suffix == ".provn" and case.path.stem not in NOT_CONVERTED:
            with warnings.catch_warnings(action="ignore"):
                document = ProvDocument.deserialize(str(case.path), format="provn")
                path = save("a.jsonld", document.serialize(format="jsonld"))
            verdicts[case] = judged(path, profiles=["prov"])[0]
    assert len(verdicts) > 180
    differing = {case.path.stem for case, verdict in verdicts.items() if verdict != case.verdict}
    assert differing == LOST_IN_CONVERSION


@each_form
def test_a_whole_relation_is_valid(kind, save):
    assert judged(save("a.jsonld", prov_json_ld(relation(kind, "ex:a", "ex:b")))) == (
        "valid",
        set(),
    )


@each_form
@pytest.mark.parametrize("end", ["ex:a", "ex:b"])
def test_both_ends_are_entities(kind, end, save):
    text = prov_json_ld(relation(kind, "ex:a", "ex:b"), {"@type": "Activity", "@id": end})
    assert judged(save("a.jsonld", text)) == ("invalid", {"c55"})


@each_form
@pytest.mark.parametrize("arguments", [("ex:a", None), (None, "ex:b"), (None, None)])
def test_both_ends_are_mandatory(kind, arguments, save):
    text = prov_json_ld(relation(kind, *arguments), {"@type": "Entity", "@id": "ex:a"})
    assert judged(save("a.jsonld", text)) == ("invalid", {"DM"})


@each_form
def test_an_end_is_no_literal(kind, save):
    text = prov_json_ld(relation(kind, "ex:a", {"@value": "b"}))
    assert judged(save("a.jsonld", text)) == ("invalid", {"literal-argument"})


def test_a_cycle_may_mix_the_two_forms(save):
    plain = {"@id": "ex:b", "prov:specializationOf": {"@id": "ex:a"}}
    text = prov_json_ld(relation("Specialization", "ex:a", "ex:b"), plain)
    assert judged(save("a.jsonld", text)) == ("invalid", {"c52"})


def test_an_empty_collection_has_no_member(save):
    empty = {"@type": "Entity", "@id": "ex:a", "type": ["prov:EmptyCollection"]}
    text = prov_json_ld(empty, relation("Membership", "ex:a", "ex:b"))
    assert judged(save("a.jsonld", text)) == ("invalid", {"c56"})


ENTITY = {"@type": "Entity", "@id": "ex:e"}
BUNDLED = {
    "a.provn": prov_n("bundle ex:b entity(ex:e) endBundle"),
    "a.json": prov_json('"bundle": {"ex:b": {"entity": {"ex:e": {}}}}'),
    "a.provx": prov_xml(
        '<prov:bundleContent prov:id="ex:b"><prov:entity prov:id="ex:e"/></prov:bundleContent>'
    ),
    "a.jsonld": prov_json_ld(
        {"@type": "Bundle", "@id": "ex:b", "@graph": [ENTITY]}, {"@id": "ex:g", "@graph": [ENTITY]}
    ),
}


@pytest.mark.parametrize("name", BUNDLED)
def test_a_document_knows_its_bundles_though_nothing_types_them(name, save):
    document = Document(save(name, BUNDLED[name]))
    assert not any(str(quad.object).endswith("prov#Bundle>") for quad in document.quads())
    assert document.bundles == {NamedNode(f"{EX}b")}
