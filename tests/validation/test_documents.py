"""Which statements are judged together: merged sources, named graphs and imports."""

import pytest
import rdflib

from semantica_conformance import ConformanceError, certify, render, validate, verify
from tests.support import run_command
from tests.validation.support import PROLOGUE, errors, judged, written

THERE, BACK = ":a prov:wasDerivedFrom :b .", ":b prov:wasDerivedFrom :a ."
ACROSS = f":one {{ {THERE} }} :two {{ {BACK} }}"
COPYING = ":copiedFrom rdfs:subPropertyOf prov:wasDerivedFrom ."
COPIED = ":a a prov:Entity ; :copiedFrom :a ."
NP = "PREFIX np: <http://www.nanopub.org/nschema#>\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


def nanopublication(name, assertion, provenance=""):
    return f"""{NP} :{name}Head {{ :{name} np:hasAssertion :{name}A ; np:hasProvenance :{name}P }}
        :{name}A {{ {assertion} }} :{name}P {{ :{name}A a prov:Entity . {provenance} }}"""


def test_sources_are_judged_alone_unless_merged(folder, tmp_path):
    paths = written(folder, THERE, "1.ttl"), written(folder, BACK, "2.ttl")
    alone = validate(folder)
    assert alone and "--merge" in render(alone)
    for sources, options in (
        ([folder], {}),
        ([folder], {"store": tmp_path / "store"}),
        ([], {"store": tmp_path / "store"}),
        ([paths[0], rdflib.Graph().parse(paths[1])], {}),
    ):
        [result] = validate(*sources, merge=True, **options).results
        assert errors(result) == {"c42"}
    assert validate(folder, store=tmp_path / "apart")
    assert errors(validate(store=tmp_path / "apart", merge=True)) == {"c42"}
    piped = run_command("validate", "--merge", paths[0], "-", input=PROLOGUE + BACK)
    assert piped.returncode == 1


def test_each_merged_file_keeps_its_own_blank_nodes(folder):
    written(folder, "_:x a prov:Entity . _:x_2 a prov:Entity . _:g { :a a prov:Entity }", "1.trig")
    written(folder, "_:x a prov:Activity . _:g { :a a prov:Activity }", "2.trig")
    assert validate(folder, merge=True, bundles=True)


def test_a_merge_with_an_unreadable_part_is_an_error(folder):
    written(folder, THERE, "1.ttl"), written(folder, ":a :b", "2.ttl")
    [result] = validate(folder, merge=True).results
    assert result.verdict == "error" and "2.ttl" in result.reason


def test_a_certificate_says_whether_its_sources_were_merged(folder, tmp_path):
    written(folder, THERE, "1.ttl"), written(folder, BACK, "2.ttl")
    output = tmp_path / "certificate.ttl"
    said = run_command("certify", folder, "--union", "-o", output).stdout
    assert "each judged alone" in said and "judged as one" not in said
    with pytest.raises(ConformanceError, match="each judged alone"):
        verify(output, folder, merge=True)
    assert certify(folder, merge=True, output=output).verdict == "invalid"
    for options in ({}, {"merge": True}):
        again = verify(output, folder, **options)
        assert (again.agreement, again.exit_status) == ("verified", 1)


@pytest.mark.parametrize(
    "text",
    [
        ACROSS,
        f"{THERE} :two {{ {BACK} }}",
        f"_:one {{ {THERE} }} _:two {{ {BACK} }}",
        f"{ACROSS} :three a prov:Bundle . :three {{ :a a prov:Activity }}",
        f"{ACROSS} {nanopublication('pub', ':a a prov:Activity')}",
    ],
)
def test_graphs_that_are_valid_only_apart_are_inconclusive(tmp_path, text):
    result = judged(tmp_path, text)
    assert (result.verdict, result.findings) == ("inconclusive", ())
    assert [entry.rule.id for entry in result.not_checked] == ["c42"]
    whole = validate(tmp_path / "data.trig")
    for report in (render(whole), render(whole, "html"), render(whole, "json")):
        assert all(part in report for part in ("--union", "--bundles", "prov:wasDerivedFrom"))
    assert certify(tmp_path / "data.trig").verdict == "inconclusive"
    assert "c42" in errors(judged(tmp_path, text, union=True))
    assert judged(tmp_path, text, bundles=True).verdict == "valid"
    assert judged(tmp_path, text, ignore=["c42"]).verdict == "valid"


@pytest.mark.parametrize(
    "declared",
    [
        ":one a prov:Bundle . :two a prov:Bundle .",
        ":one { :one a prov:Bundle }",
        ":one a :Log . :Log rdfs:subClassOf prov:Bundle .",
        ":x prov:mentionOf :a ; prov:asInBundle :one .",
    ],
)
def test_a_declared_bundle_stands_alone(tmp_path, declared):
    assert judged(tmp_path, f"{ACROSS} {declared}").verdict == "valid"


def test_the_bundles_of_prov_n_stand_alone(tmp_path):
    path = tmp_path / "a.provn"
    path.write_text("""document prefix ex <http://example.org/>
        bundle ex:one entity(ex:x) endBundle bundle ex:two activity(ex:x) endBundle endDocument""")
    other = written(tmp_path, THERE)
    assert validate(path) and validate(path, store=tmp_path / "store") and certify(path)
    assert validate(path, other, merge=True) and certify(path, other, merge=True)


def test_a_baselined_fault_in_one_graph_does_not_hide_one_across_graphs(tmp_path):
    old, baseline = ":one { :z prov:wasDerivedFrom :z }", tmp_path / "baseline.json"
    judged(tmp_path, f"{old} :two {{ {BACK} }}", baseline=baseline, update_baseline=True)
    assert judged(tmp_path, f"{old} :two {{ {BACK} }}", baseline=baseline).verdict == "valid"
    assert judged(tmp_path, f"{old} {ACROSS}", baseline=baseline).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("old", "one", "two"),
    [
        (THERE + BACK, ":b prov:wasDerivedFrom :c .", ":c prov:wasDerivedFrom :b ."),
        (f"{THERE} :b prov:wasDerivedFrom :c . :c prov:wasDerivedFrom :a .", "", BACK),
        ("[] a prov:Entity, prov:Activity .", "_:b a prov:Entity .", "_:b a prov:Activity ."),
    ],
)
def test_nor_does_it_hide_one_that_looks_like_it(tmp_path, old, one, two):
    baseline, before = tmp_path / "baseline.json", f":one {{ {old} }} :two {{ :e a prov:Entity }}"
    judged(tmp_path, before, baseline=baseline, update_baseline=True)
    assert judged(tmp_path, before, baseline=baseline).verdict == "valid"
    after = f"{before} :one {{ {one} }} :two {{ {two} }}"
    assert judged(tmp_path, after, baseline=baseline).verdict == "inconclusive"


def test_users_shapes_are_tried_on_the_graphs_together_too(tmp_path):
    shapes = written(
        tmp_path,
        """PREFIX sh: <http://www.w3.org/ns/shacl#>
        :S sh:targetSubjectsOf :p ; sh:property [ sh:path :p ; sh:maxCount 1 ] .""",
        "shapes.ttl",
    )
    text = ":one { :a :p 1 } :two { :a :p 2 }"
    assert judged(tmp_path, text, shapes=[shapes]).verdict == "inconclusive"
    assert judged(tmp_path, text, shapes=[shapes], bundles=True).verdict == "valid"


def test_a_nanopublication_is_one_document(tmp_path):
    [finding] = judged(tmp_path, nanopublication("pub", THERE, BACK)).findings
    assert (finding.rule.id, finding.graph.value) == ("c42", "http://example.org/pub")
    halves = nanopublication("pub", ":e prov:qualifiedAttribution :x", ":x prov:agent :me")
    assert judged(tmp_path, halves).verdict == "valid"
    two = judged(tmp_path, nanopublication("one", THERE) + nanopublication("two", BACK))
    assert (two.verdict, two.coverage.graphs) == ("valid", {"as nanopublications": 6})


def test_union_and_bundles_exclude_each_other(tmp_path):
    with pytest.raises(ConformanceError, match="--union or --bundles"):
        judged(tmp_path, ACROSS, union=True, bundles=True)


@pytest.mark.parametrize(
    "imported", [COPYING, ":a a prov:Activity .", "<> owl:imports <../c.ttl> ."]
)
def test_an_import_by_path_counts_with_its_data_and_its_own_imports(folder, tmp_path, imported):
    (folder / "in").mkdir()
    written(folder, imported, "in/b b.ttl")
    written(folder, f"{COPYING} <> owl:imports <data.trig> .", "c.ttl")
    text = f"<> owl:imports <in/b%20b.ttl> . {COPIED}"
    for options in ({}, {"store": tmp_path / "store"}):
        result = judged(folder, text, **options)
        assert result.verdict == "invalid" and "in/b b.ttl" in result.coverage.imports
    assert certify(folder / "data.trig").verdict == "invalid"


@pytest.mark.parametrize("declaration", [":terms a owl:Ontology .", ":v owl:versionIRI :terms ."])
def test_an_import_by_iri_comes_from_an_ontology_or_another_source(folder, declaration):
    terms = written(folder, f"{declaration} :a a prov:Activity .", "terms.ttl")
    data = written(folder, f"<> owl:imports :terms . {COPIED}")
    graph = rdflib.Graph().parse(data, format="turtle")
    for sources, options in (
        ([data], {"ontologies": [terms]}),
        ([graph], {"ontologies": [terms]}),
        ([data, terms], {}),
        ([data, terms], {"merge": True}),
    ):
        [result, *_] = validate(*sources, **options).results
        assert (errors(result), result.not_checked) == ({"c55"}, ())
    assert len(graph) == 3
    assert run_command("validate", data, "-", input=terms.read_text()).stdout.count(": valid") == 1


@pytest.mark.parametrize(
    ("imports", "why"),
    [
        (":elsewhere", "never fetched"),
        (":stub . :stub a owl:Ontology", "never fetched"),
        ("<http://www.w3.org/ns/prov-extras>", "never fetched"),
        ("<absent.ttl>", "no such file"),
        ("<../outside.ttl>", "outside"),
        ("<link.ttl>", "outside"),
        ("<empty.ttl>", "empty"),
        ("[]", "never fetched"),
    ],
)
def test_an_import_that_is_not_at_hand_is_inconclusive(folder, tmp_path, imports, why):
    (folder / "link.ttl").symlink_to(written(tmp_path, COPYING, "outside.ttl"))
    (folder / "empty.ttl").touch()
    text = f"{COPIED} <> owl:imports {imports} ."
    result = judged(folder, text)
    [entry] = result.not_checked
    assert (result.verdict, entry.rule.id) == ("inconclusive", "unresolved-import")
    assert why in entry.shown[0].message
    assert judged(folder, text, ignore=["unresolved-import"]).verdict == "valid"
    assert certify(folder / "data.trig", ignore=["unresolved-import"]).verdict == "inconclusive"


def test_an_ontologys_imports_are_followed_too(folder):
    ontology = written(folder, "<> owl:imports <terms.ttl> .", "ontology.ttl")
    assert judged(folder, COPIED, ontologies=[ontology]).verdict == "inconclusive"
    written(folder, COPYING, "terms.ttl")
    assert errors(judged(folder, COPIED, ontologies=[ontology])) == {"c42"}


def test_a_dataset_may_hold_its_import_as_a_graph(tmp_path):
    assert errors(judged(tmp_path, f"<> owl:imports :terms . {COPIED} :terms {{ {COPYING} }}"))


@pytest.mark.parametrize("options", [{}, {"bundles": True}, {"graphs": ["http://example.org/g"]}])
@pytest.mark.parametrize(
    "held",
    [
        f":terms {{ {BACK} }}",
        f":h {{ :terms a owl:Ontology . {BACK} }}",
        f":terms a owl:Ontology . {BACK}",
        f":terms {{ :terms owl:imports :more }} :more {{ :more owl:imports :g . {BACK} }}",
    ],
)
def test_the_data_of_a_held_import_joins_the_graph_that_imports_it(tmp_path, held, options):
    text = f":g {{ :g owl:imports :terms . {THERE} }} {held}"
    assert errors(judged(tmp_path, text, **options)) == {"c42"}


def test_a_merged_file_joins_the_bundle_that_imports_it(folder):
    written(folder, f":g {{ :g owl:imports :terms . {THERE} }}", "1.trig")
    written(folder, BACK, "2.ttl"), written(folder, ":terms a owl:Ontology .", "terms.ttl")
    assert validate(folder, merge=True, bundles=True)
    written(folder, f":terms a owl:Ontology . {BACK}", "terms.ttl")
    assert errors(*validate(folder, merge=True, bundles=True).results) == {"c42"}


def test_a_relative_import_is_looked_for_beside_the_file_that_states_it(folder, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    ontology = written(shared, ":terms a owl:Ontology ; owl:imports <more.ttl> .", "terms.ttl")
    written(shared, BACK, "more.ttl")
    result = judged(folder, f"<> owl:imports :terms . {THERE}", ontologies=[ontology])
    assert (errors(result), result.not_checked) == ({"c42"}, ())
    (shared / "link.ttl").symlink_to(written(folder, f"<> owl:imports <more.ttl> . {THERE}"))
    assert errors(*validate(shared / "link.ttl").results) == {"c42"}


@pytest.mark.parametrize("where", ["data", "import"])
@pytest.mark.parametrize(
    ("axiom", "imported"),
    [
        ("rdfs:seeAlso rdfs:subPropertyOf prov:wasDerivedFrom .", ":b rdfs:seeAlso :a ."),
        ("prov:Activity owl:equivalentClass owl:Ontology .", ":a a owl:Ontology ."),
    ],
)
def test_an_axiom_may_make_data_of_an_import_in_any_source(
    folder, tmp_path, axiom, imported, where
):
    data = written(folder, f"<> owl:imports <terms.ttl> . {THERE}" + axiom * (where == "data"))
    written(folder, imported + axiom * (where == "import"), "terms.ttl")
    assert validate(data).exit_status == 1
    assert validate(data, store=tmp_path / "store").exit_status == certify(data).exit_status == 1


def test_a_certificate_covers_the_files_that_were_imported(folder, tmp_path):
    data = written(folder, f"<> owl:imports <terms.ttl> . {THERE}")
    written(folder, COPYING, "terms.ttl")
    assert certify(data, output=tmp_path / "certificate.ttl")
    moved = folder.rename(tmp_path / "moved")
    assert verify(tmp_path / "certificate.ttl", moved / data.name).agreement == "verified"
    written(moved, COPYING + ":c a prov:Entity .", "terms.ttl")
    [difference] = verify(tmp_path / "certificate.ttl", moved / data.name).differences
    assert difference.part == "imports"
