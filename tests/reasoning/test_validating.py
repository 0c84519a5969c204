"""`validate` under OWL 2 RL: witnesses, graphs, limits, and what it leaves alone."""

import pytest
import rdflib
from pyoxigraph import Quad

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.reasoning.rl import theory
from tests.endpoints.comparing import checked, rules, rules_by_graph
from tests.reasoning.random_ontologies import HEAD, triples
from tests.support import SHARED, needs_shared

ENTITY = ":z a prov:Entity . "


@pytest.fixture
def judged(tmp_path):
    def judge(text, ontology=None, **options):
        (tmp_path / "data.trig").write_text(HEAD + text)
        if ontology:
            (tmp_path / "ontology.ttl").write_text(HEAD + ontology)
            options["ontologies"] = [tmp_path / "ontology.ttl"]
        return checked(tmp_path / "data.trig", **options)

    return judge


@pytest.fixture
def copied(monkeypatch):
    """The statements that are taken out of the source."""
    taken, copy = [], EmbeddedSource.copy

    def noting(self, *selections):
        answers = copy(self, *selections)
        taken.extend(quad.triple for quads in answers for quad in quads)
        return answers

    monkeypatch.setattr(EmbeddedSource, "copy", noting)
    return taken


@pytest.mark.parametrize(
    ("statements", "last_rule", "message"),
    [
        (
            ":a owl:sameAs :b . :b owl:differentFrom :a .",
            "eq-diff1",
            ":b is said to differ from :a",
        ),
        (":p a owl:IrreflexiveProperty . :a :p :b . :a owl:sameAs :b .", "prp-irp", "by :p"),
        (":p a owl:AsymmetricProperty . :a :p :b . :b :p :a .", "prp-asyp", "both ways by :p"),
        (":A owl:complementOf :B . :a a :A, :B .", "cls-com", ":a is in both :A and :B"),
        (":a a :A . :A rdfs:subClassOf owl:Nothing .", "cls-nothing2", ":a is an owl:Nothing"),
        (':p a owl:FunctionalProperty . :a :p "x", "x"@en .', "dt-diff", "the same value"),
        (":p a owl:FunctionalProperty . :a :p 1, 1e0 .", "dt-diff", "the same value"),
        (":p a owl:FunctionalProperty . :a :p 0e0, -0e0 .", "dt-diff", "the same value"),
        (":a owl:sameAs 1, :b . :b owl:sameAs 2 .", "dt-diff", "the same value"),
        (":p rdfs:range xsd:byte . :a :p 128 .", "dt-not-type", "a value of xsd:byte"),
        (':p rdfs:range xsd:int . :a :p "ten"^^xsd:int .', "dt-not-type", '"ten"'),
        (':p rdfs:range xsd:string . :a :p "ten"@en .', "dt-not-type", '"ten"@en'),
        (':p rdfs:range xsd:NCName . :a :p "a:b" .', "dt-not-type", "xsd:NCName"),
        (":p rdfs:range xsd:int, xsd:string . :a :p :b .", "dt-not-type", ":b would have"),
        (
            ':p rdfs:range xsd:dateTimeStamp . :a :p "2020-01-01T00:00:00"^^xsd:dateTime .',
            "dt-not-type",
            "xsd:dateTimeStamp",
        ),
        (
            ":R owl:onProperty :p ; owl:maxQualifiedCardinality 0 ; owl:onDataRange xsd:byte . "
            ":a a :R ; :p 5 .",
            "cls-maxqc1",
            "may have none in xsd:byte",
        ),
    ],
)
def test_a_contradiction_shows_exactly_its_statements(judged, statements, last_rule, message):
    [finding] = judged(ENTITY + statements).findings
    assert finding.rule.id == "owl-inconsistent"
    assert set(finding.witness) == set(triples(statements))
    assert message in finding.message
    assert finding.notes[-1].endswith(f"{last_rule}.")


@pytest.mark.parametrize(
    "statements",
    [
        ':p a owl:FunctionalProperty . :a :p 1, 1.0, "+01"^^xsd:byte .',
        ':p a owl:FunctionalProperty . :a :p true, "1"^^xsd:boolean .',
        ':p a owl:FunctionalProperty . :a :p "2020-01-01T01:00:00+01:00"^^xsd:dateTime, '
        '"2020-01-01T00:00:00Z"^^xsd:dateTimeStamp .',
        ':p rdfs:range xsd:unsignedByte, xsd:decimal . :a :p 255.0, "7"^^xsd:long .',
        ':p rdfs:range rdfs:Literal, rdf:PlainLiteral . :a :p "x", "x"@en .',
        ":l rdf:first :A ; rdf:rest :l . :C owl:intersectionOf :l . :a a :C .",
    ],
)
def test_what_only_looks_contradictory_is_valid(judged, statements):
    assert judged(ENTITY + statements).verdict == "valid"


@pytest.mark.parametrize(
    ("statements", "construct"),
    [
        (
            ":A rdfs:subClassOf [ owl:onProperty :p ; owl:cardinality 0 ] . :a a :A ; :p :b .",
            "owl:cardinality",
        ),
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:maxCardinality 2 ] .", "owl:maxCardinality"),
        (":A owl:equivalentClass [ owl:unionOf ( :B :C ) ] .", "owl:unionOf"),
        (":a a [ owl:onProperty :p ; owl:someValuesFrom :B ] .", "owl:someValuesFrom"),
        (":p a owl:ReflexiveProperty .", "owl:ReflexiveProperty"),
        (":A owl:hasKey :p .", "owl:hasKey"),
        (":p rdfs:range xsd:date . :a :p 1 .", "xsd:date"),
        (':p a owl:FunctionalProperty . :a :p "2020"^^xsd:gYear, "2021"^^xsd:gYear .', "xsd:gYear"),
    ],
)
def test_what_is_outside_the_profile_is_listed_and_decides_nothing(judged, statements, construct):
    result = judged(ENTITY + statements)
    assert result.verdict == "valid"
    assert [entry.what for entry in result.coverage.left_out] == [construct]


def test_a_witness_has_only_the_equalities_that_it_needs(judged):
    links = "".join(f":n{n} owl:sameAs :n{n + 1} . " for n in range(50))
    needed = ":n20 a prov:Entity . :n22 a prov:Activity . "
    [finding] = judged(links + needed).findings
    between = ":n20 owl:sameAs :n21 . :n21 owl:sameAs :n22 ."
    assert set(finding.witness) == set(triples(needed + between))
    assert finding.focus.value.endswith(("n20", "n22"))


@pytest.mark.parametrize(
    "axioms",
    [
        ":Step owl:sameAs prov:Activity .",
        ":Step owl:sameAs :Task . :Task owl:sameAs :Job . :Job rdfs:subClassOf prov:Activity .",
        ":k rdfs:subPropertyOf rdfs:subClassOf . :Step :k prov:Activity .",
        ":k owl:sameAs owl:disjointWith . :Step :k prov:Entity .",
        "[ owl:unionOf ( :Step :Task ) ] rdfs:subClassOf prov:Activity .",
        ":K rdfs:subClassOf owl:IrreflexiveProperty . :p a :K .",
    ],
)
def test_axioms_hold_in_every_graph(judged, axioms):
    graphs = ":one { :a a prov:Entity, :Step ; :p :a } :two { :a a prov:Entity }"
    for result in (
        judged(f":terms {{ {axioms} }} {graphs}", bundles=True),
        judged(graphs, axioms, bundles=True),
        judged(f"{axioms} {graphs}", graphs=["http://example.org/one"]),
    ):
        assert rules_by_graph(result).keys() == {"http://example.org/one"}


@pytest.mark.parametrize(
    ("one", "two"),
    [
        (":a owl:sameAs :b", ":a a prov:Entity . :b a prov:Activity"),
        (":p a owl:FunctionalProperty . :a :p 1", ":a a prov:Entity ; :p 2"),
        ("[] a owl:AllDifferent ; owl:members ( :a :b )", ":a a prov:Entity ; owl:sameAs :b"),
    ],
)
def test_what_a_bundle_says_of_things_stays_in_it(judged, one, two):
    dataset = f":one {{ {one} }} :two {{ {two} }}"
    assert judged(dataset, bundles=True).verdict == "valid"
    assert judged(dataset, union=True).verdict == "invalid"
    assert judged(dataset).verdict == "inconclusive"


def test_an_ontology_may_identify_things_and_say_what_they_are(judged):
    assert rules(judged(":a a prov:Entity .", ":a owl:sameAs :b . :b a prov:Activity .")) == {"c55"}


def test_what_the_ontology_states_still_follows_from_the_data(judged):
    ontology = ":b a prov:Activity . :Log owl:onProperty :p ; owl:allValuesFrom prov:Activity ."
    assert rules(judged(":x a :Log ; :p :b . :b a prov:Entity .", ontology)) == {"c55"}


def test_an_inconsistent_ontology_is_reported_once(judged):
    graphs = f"{ENTITY} :one {{ {ENTITY} }} :two {{ {ENTITY} }}"
    assert len(judged(graphs, ":a a owl:Nothing .").findings) == 1


def test_only_the_statements_that_axioms_touch_are_read(judged, copied):
    touched = ":p a owl:FunctionalProperty . :a :p :b, <urn:elsewhere> . :b owl:sameAs <urn:far> ."
    assert judged(f"{touched} :b prov:wasDerivedFrom :c ; :q :d .").verdict == "valid"
    assert set(copied) == set(triples(touched))


def test_a_graph_with_only_simple_axioms_needs_no_reasoner(judged, monkeypatch):
    monkeypatch.setattr(theory, "Reasoner", None)
    simple = ":A a owl:Class ; rdfs:subClassOf prov:Entity . :p rdfs:range rdfs:Literal ."
    assert judged(f"{simple} :a a :A ; :p 1 .").verdict == "valid"


def test_the_source_is_not_written_to():
    source = EmbeddedSource(as_written=True)
    source.add(Quad(*t) for t in triples(":a owl:sameAs :b ; a prov:Entity . :b a prov:Activity ."))
    before = set(source.statements())
    assert rules(checked(source)) == {"c55"}
    assert set(source.statements()) == before


def chain(link, length=300):
    return "".join(f":n{n} {link} :n{n + 1} . " for n in range(length))


def test_past_the_limit_the_verdict_is_inconclusive(judged, monkeypatch):
    monkeypatch.setattr(theory, "MOST_DERIVED", 100)
    axioms = ":p a owl:TransitiveProperty . :q owl:propertyDisjointWith :p . :a :q :b . "
    two_names = ":e prov:qualifiedGeneration :g, :h . :g prov:activity :x . :h prov:activity :x . "
    text = f"{axioms} {two_names} :g owl:sameAs :h . {chain(':p')}"
    assert judged(text, ignore=["axiom-not-applied"]).verdict == "inconclusive"
    result = judged(text, ignore=["owl-inconsistent"])
    assert (result.verdict, result.findings) == ("inconclusive", ())
    assert "limit of 100" in result.reason


@pytest.mark.parametrize("link", ["prov:wasDerivedFrom", "time:after", ":unchecked"])
def test_paths_that_the_checks_follow_are_not_derived(judged, monkeypatch, link):
    monkeypatch.setattr(theory, "MOST_DERIVED", 100)
    assert judged(f"{ENTITY} {link} a owl:TransitiveProperty . {chain(link)}").verdict == "valid"


def test_a_strict_order_is_checked_without_deriving_its_paths(judged, monkeypatch):
    monkeypatch.setattr(theory, "MOST_DERIVED", 100)
    order = ":p a owl:TransitiveProperty, owl:IrreflexiveProperty, owl:AsymmetricProperty . "
    assert judged(ENTITY + order + chain(":p")).verdict == "valid"
    assert judged(ENTITY + order + chain(":p") + ":n300 :p :n0 .").verdict == "invalid"


def test_a_store_and_an_rdflib_graph_are_reasoned_over_too(judged, tmp_path):
    text = ":p a owl:FunctionalProperty . :x :p :a, [ a prov:Activity ] . :a a prov:Entity ."
    assert rules(judged(text, store=tmp_path / "store")) == {"c55"}
    assert rules(checked(rdflib.Graph().parse(data=HEAD + text))) == {"c55"}


@needs_shared
@pytest.mark.parametrize("name", ["prov-o.ttl", "prov.ttl", "time.ttl"])
def test_a_published_ontology_changes_nothing(judged, copied, name):
    data = """
        :e prov:qualifiedGeneration [ prov:activity :a ; prov:hadActivity :b ] ;
            prov:generatedAtTime "2020-01-01"^^xsd:date ;
            prov:qualifiedRevision [ prov:entity :d ] .
        :ann a prov:Agent ; prov:hadRole :editor .
        :i time:before :j ; time:inXSDDateTimeStamp "2020-01-01T00:00:00"^^xsd:dateTime .
        :j a time:Instant ; time:before :k .
    """
    alone = judged(data)
    together = judged(data, ontologies=[SHARED / "prov" / "ontologies" / name])
    assert [f.message for f in together.findings] == [f.message for f in alone.findings]
    assert not copied
