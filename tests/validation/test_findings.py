"""What findings say, and the parts of the prov profile that the statement-level oracle lacks."""

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.validation import validate
from tests.validation.support import at, errors, judged, triples, warnings, written

CYCLE = ":a prov:wasDerivedFrom :b . :b prov:wasDerivedFrom :a ."


def test_the_witness_of_a_cycle_is_a_shortest_one(tmp_path):
    detour = ":b prov:wasDerivedFrom :c . :c prov:wasDerivedFrom :d . :d prov:wasDerivedFrom :a ."
    (finding,) = judged(tmp_path, f"{CYCLE} {detour}").findings
    assert set(finding.witness) == triples(CYCLE)


def test_a_fault_that_only_merging_reveals_is_shown_with_its_cause(tmp_path):
    text = """:run prov:qualifiedAssociation :as . :as prov:agent _:x, :y .
        _:x a prov:Entity . :y a prov:Activity ."""
    (finding,) = judged(tmp_path, text).findings
    assert finding.rule.id == "c55"
    assert triples(":as prov:agent _:x, :y . _:x a prov:Entity .") <= set(finding.witness)


def test_a_clash_of_types_names_the_property_that_was_meant(tmp_path):
    (finding,) = judged(tmp_path, ":e a prov:Entity ; prov:wasAssociatedWith :agent .").findings
    assert finding.notes == ("The subject of prov:wasAssociatedWith is always a prov:Activity.",)
    assert finding.remedy == "Write prov:wasAttributedTo in place of prov:wasAssociatedWith."


def test_one_node_reused_for_every_relation_is_reported_alone(tmp_path):
    text = "".join(
        f":e{n} prov:qualifiedGeneration :g . :g prov:activity :a{n} ." for n in range(150)
    )
    result = judged(tmp_path, f"{text} :t time:inXSDDate 1 .")
    assert errors(result) == {"c23", "ill-typed-instant"}
    assert "c42" in {entry.rule.id for entry in result.not_checked}


def test_graphs_are_checked_apart_unless_united(tmp_path):
    text = ":g { :a prov:wasDerivedFrom :b } :h { :b prov:wasDerivedFrom :a }"
    assert judged(tmp_path, text, bundles=True).verdict == "valid"
    assert errors(judged(tmp_path, text, union=True)) == {"c42"}


def test_only_the_chosen_graphs_are_checked(tmp_path):
    text = f":good {{ :a a prov:Entity }} :bad {{ {CYCLE} }}"
    assert judged(tmp_path, text, graphs=["http://example.org/good"]).verdict == "valid"
    (finding,) = judged(tmp_path, text, graphs=["http://example.org/bad"]).findings
    assert finding.graph.value == "http://example.org/bad"


def test_a_graph_that_does_not_exist_is_an_error(tmp_path):
    path = written(tmp_path, f":g {{ {CYCLE} }}")
    (result,) = validate(path, graphs=["http://example.org/typo"]).results
    assert result.verdict == "error"
    assert "http://example.org/g" in result.reason


@pytest.mark.parametrize(
    ("axioms", "data", "rule"),
    [
        (":p rdfs:subPropertyOf prov:wasDerivedFrom .", ":a :p :a .", "c42"),
        (":p owl:equivalentProperty prov:specializationOf .", ":a :p :a .", "c52"),
        (":p owl:inverseOf prov:wasDerivedFrom .", ":a :p :b ; prov:wasDerivedFrom :b .", "c42"),
        (":C rdfs:subClassOf prov:Plan .", ":a a :C, prov:Activity .", "c55"),
        ("prov:Entity owl:equivalentClass :C .", ":a a :C, prov:Activity .", "c55"),
        (":p rdfs:domain prov:Entity ; rdfs:range prov:Activity .", ":a :p :a .", "c55"),
        (":is rdfs:subPropertyOf rdf:type .", ":a :is prov:Entity ; a prov:Activity .", "c55"),
    ],
)
def test_users_axioms_apply_from_the_data_another_graph_or_a_file(tmp_path, axioms, data, rule):
    ontology = written(tmp_path, axioms, "ontology.ttl")
    assert errors(judged(tmp_path, data)) == set()
    assert errors(judged(tmp_path, axioms + data)) == {rule}
    assert errors(judged(tmp_path, f":o {{ {axioms} }} :d {{ {data} }}")) == {rule}
    assert errors(judged(tmp_path, data, ontologies=[ontology])) == {rule}


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        (f":a prov:startedAtTime {at(2)} ; prov:endedAtTime {at(1)} .", "timestamp-order", "c30"),
        (':a prov:startedAtTime "2024-05-01"^^xsd:date .', "date-for-datetime", "2024-05-01"),
        (':a prov:endedAtTime "2024-05-01T00:00:00Z"^^xsd:datetime .', "misspelt-datatype", ":a"),
        (":a a prov:Entity ; prov:wasDerivedfrom :b .", "undefined-term", "prov:wasDerivedFrom"),
        (":a a time:Instant, time:Intervall .", "undefined-term", "time:Interval?"),
        (":a a prov:Entity, <https://www.w3.org/ns/prov#Entity> .", "wrong-namespace", "https:"),
        (":a a prov:Agent ; prov:hadRole :editor .", "misplaced-property", "prov:hadRole"),
    ],
)
def test_warnings_fail_only_when_asked_to(tmp_path, text, rule, words):
    result = judged(tmp_path, text)
    assert (result.verdict, warnings(result)) == ("valid", {rule})
    assert words in result.findings[0].message
    assert judged(tmp_path, text, fail_on="warning").verdict == "invalid"


def test_a_file_wholly_in_a_wrong_namespace_is_inconclusive_and_says_why(tmp_path):
    result = judged(tmp_path, ":a a <https://www.w3.org/ns/prov#Entity> .")
    assert (result.verdict, warnings(result)) == ("inconclusive", {"wrong-namespace"})


EARLY, LATE = at(1), at(2)
USE = ":a prov:qualifiedUsage :u . :u prov:entity :e . "
TIMESTAMP_ORDERS = {
    "c30": ":a prov:startedAtTime {0} ; prov:endedAtTime {1} .",
    "c33 start": ":a prov:startedAtTime {0} ; prov:qualifiedUsage [ prov:atTime {1} ] .",
    "c33 end": ":a prov:qualifiedUsage [ prov:atTime {0} ] ; prov:endedAtTime {1} .",
    "c34 start": ":a prov:startedAtTime {0} ; prov:generated [ prov:generatedAtTime {1} ] .",
    "c34 end": ":a prov:generated [ prov:generatedAtTime {0} ] ; prov:endedAtTime {1} .",
    "c35": ":a prov:wasInformedBy [ prov:startedAtTime {0} ] ; prov:endedAtTime {1} .",
    "c36": ":e prov:generatedAtTime {0} ; prov:invalidatedAtTime {1} .",
    "c37": USE + ":e prov:generatedAtTime {0} . :u prov:atTime {1} .",
    "c38": USE + ":u prov:atTime {0} . :e prov:invalidatedAtTime {1} .",
    "c42": ":e prov:wasDerivedFrom [ prov:generatedAtTime {0} ] ; prov:generatedAtTime {1} .",
    "c43 born": ":a prov:wasStartedBy [ prov:generatedAtTime {0} ] ; prov:startedAtTime {1} .",
    "c43 gone": ":a prov:startedAtTime {0} ; prov:wasStartedBy [ prov:invalidatedAtTime {1} ] .",
    "c44 born": ":a prov:wasEndedBy [ prov:generatedAtTime {0} ] ; prov:endedAtTime {1} .",
    "c44 gone": ":a prov:endedAtTime {0} ; prov:wasEndedBy [ prov:invalidatedAtTime {1} ] .",
    "c45": ":e prov:specializationOf [ prov:generatedAtTime {0} ] ; prov:generatedAtTime {1} .",
    "c46": ":e prov:invalidatedAtTime {0} ; prov:specializationOf [ prov:invalidatedAtTime {1} ] .",
    "c47 born": ":a prov:wasAssociatedWith [ prov:generatedAtTime {0} ] ; prov:endedAtTime {1} .",
    "c47 gone": ":a prov:startedAtTime {0} ; prov:wasAssociatedWith [ prov:endedAtTime {1} ] .",
    "c48": ":e prov:wasAttributedTo [ prov:generatedAtTime {0} ] ; prov:generatedAtTime {1} .",
    "c49": ":g prov:actedOnBehalfOf [ prov:generatedAtTime {0} ] ; prov:invalidatedAtTime {1} .",
}


@pytest.mark.parametrize("name", TIMESTAMP_ORDERS)
def test_timestamps_are_held_to_each_ordering_constraint(tmp_path, name):
    text = TIMESTAMP_ORDERS[name]
    assert judged(tmp_path, text.format(EARLY, LATE)).findings == ()
    (finding,) = judged(tmp_path, text.format(LATE, EARLY)).findings
    assert finding.rule.id == "timestamp-order"
    assert f"({name[:3]})" in finding.message


@pytest.mark.parametrize(("event", "rule"), [("generated", "c39"), ("invalidated", "c40")])
def test_events_that_must_be_simultaneous_warn_of_different_times(tmp_path, event, rule):
    (finding,) = judged(tmp_path, f":e prov:{event}AtTime {EARLY}, {LATE} .").findings
    assert (finding.severity, f"({rule})" in finding.message) == ("warning", True)


@pytest.mark.parametrize("options", [{"profiles": ["porv"]}, {"profiles": []}, {"fail_on": "x"}])
def test_wrong_arguments_raise(tmp_path, options):
    with pytest.raises(ConformanceError):
        validate(written(tmp_path, CYCLE), **options)


def test_a_result_is_true_only_when_valid(tmp_path):
    assert validate(written(tmp_path, ":a a prov:Entity ."))
    assert not validate(written(tmp_path, CYCLE))
    assert not validate(written(tmp_path, ":a :p :b ."))
