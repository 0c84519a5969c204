"""Cases where pySHACL is no guide, with the answers that the SHACL Recommendation gives."""

import pytest

from tests.shacl.support import EX, check, embedded, focus_nodes


def failing(constraint, **values):
    """The names of the values that break a constraint."""
    data = "".join(f":{name} :p {value} .\n" for name, value in values.items())
    return focus_nodes(check(f":S sh:targetSubjectsOf :p ; sh:path :p ; {constraint} .", data))


@pytest.mark.parametrize(
    ("datatype", "good", "bad"),
    [
        ("dateTime", "2020-01-01T24:00:00", "2020-01-01"),
        ("dateTimeStamp", "2020-01-01T00:00:00Z", "2020-01-01T00:00:00"),
        ("date", "2000-02-29", "1900-02-29"),
        ("byte", "-128", "128"),
        ("unsignedLong", "18446744073709551615", "18446744073709551616"),
        ("boolean", "1", "True"),
        ("gYear", "-0044", "44"),
        ("gYearMonth", "2020-12", "2020-13"),
        ("dayTimeDuration", "PT1H", "P1Y"),
        ("integer", "+07", "7\\n"),
    ],
)
def test_an_ill_typed_literal_does_not_have_its_datatype(datatype, good, bad):
    values = {"good": f'"{good}"^^xsd:{datatype}', "bad": f'"{bad}"^^xsd:{datatype}'}
    assert failing(f"sh:datatype xsd:{datatype}", **values) == ["bad"]


def test_terms_are_compared_as_written():
    assert failing("sh:in (1)", one="1", padded="01", narrow='"1"^^xsd:int') == ["narrow", "padded"]
    assert failing("sh:maxCount 1", two="1, 01") == ["two"]


def test_what_cannot_be_compared_is_a_violation():
    values = {"text": '"9"', "iri": ":nine", "blank": "[]", "nan": '"NaN"^^xsd:double', "ok": "9e0"}
    assert failing("sh:minInclusive 5", **values) == ["blank", "iri", "nan", "text"]


def test_nothing_conforms_to_one_of_no_shapes():
    assert failing("sh:or ()", any="1") == failing("sh:xone ()", any="1") == ["any"]
    assert failing("sh:and ()", any="1") == []


def test_stamps_are_ordered_by_instant():
    bound = 'sh:maxExclusive "2020-01-01T01:00:00Z"^^xsd:dateTime'
    early, late = "2020-01-01T02:00:00+02:00", "2020-01-01T00:00:00-02:00"
    stamp = '"{}"^^xsd:dateTimeStamp'.format
    assert failing(bound, early=stamp(early), late=stamp(late)) == ["late"]


@pytest.mark.parametrize(
    "text", ['" } #', "\\\\", "a\\nb", "#> ?a ?b ?c .", "sc:instant(?x)", "?x :p ?y .", "\\\\u0022"]
)
def test_text_in_a_shape_stays_text(text):
    literal = '"{}"'.format(text.replace('"', '\\"'))
    for constraint in (f"sh:in ({literal})", f'sh:pattern {literal} ; sh:flags "q"'):
        assert failing(constraint, same=literal, other='"other"') == ["other"]


def test_each_graph_is_a_data_graph_of_its_own():
    shapes = ":S sh:targetClass :A ; sh:property [ sh:path :p ; sh:minCount 1 ] ."
    data = ":one { :a a :A } :two { :a a :A ; :p 1 }"
    assert [finding.graph for finding in check(shapes, data).findings] == [EX.one]
    assert focus_nodes(check(shapes, data, graphs=[EX.two.value])) == []
    assert focus_nodes(check(shapes, data, union=True)) == []


def test_subclasses_come_from_the_data_and_the_ontology_but_not_the_shapes():
    shapes, axiom = ":S sh:targetNode :a ; sh:class :A .", ":B rdfs:subClassOf :A ."
    assert focus_nodes(check(shapes, ":a a :B ." + axiom)) == []
    assert focus_nodes(check(shapes, ":a a :B .", axioms=axiom)) == []
    assert focus_nodes(check(shapes + axiom, ":a a :B .")) == ["a"]


def test_a_store_that_rewrites_literals_leaves_the_answer_open():
    shapes = ":S sh:targetSubjectsOf :p ; sh:path :p ; sh:datatype xsd:int ."
    outcome = check(shapes, embedded(':a :p "7"^^xsd:int . :b :p "seven" .', as_written=False))
    assert [finding.focus for finding in outcome.findings] == [EX.b]
    [entry] = outcome.not_checked
    assert "how a literal was written" in entry.reason


@pytest.mark.parametrize(
    "kind",
    ["IRI", "BlankNode", "Literal", "BlankNodeOrIRI", "BlankNodeOrLiteral", "IRIOrLiteral"],
)
def test_a_triple_term_is_of_no_node_kind(kind):
    assert failing(f"sh:nodeKind sh:{kind}", triple="<<( :a :b :c )>>") == ["triple"]
