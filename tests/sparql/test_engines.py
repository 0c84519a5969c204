"""A tree means the same however it was spelt, and in whatever graphs it is asked."""

import pytest

from semantica_conformance.checks.census import take_census
from semantica_conformance.engines.scope import Scope
from semantica_conformance.errors import ConformanceError
from semantica_conformance.reasoning.asking import Asker
from semantica_conformance.reasoning.axioms import checking_entailment, standard_views
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.shacl import shipped_constraints
from semantica_conformance.sparql.parser import parse
from tests.shacl.support import EX, NAMESPACES, NOT_COMPILED, embedded, shapes_of

DEFAULT = Scope(default=True)


def answers(query, data, scope=DEFAULT):
    engine = embedded(data)
    rewriter = Rewriter(checking_entailment(), take_census(engine, scope), standard_views())
    rows = Asker(engine, scope, rewriter).ask(parse(query, NAMESPACES)).rows
    return sorted(tuple(term.value.removeprefix(EX.iri) for term in row.values()) for row in rows)


@pytest.mark.parametrize(
    "pattern",
    [
        "?x a prov:Entity . ?x a prov:Agent . ?x prov:wasGeneratedBy ?a .",
        "?x a prov:Entity, prov:Agent ; prov:wasGeneratedBy ?a",
        "$x\ta prov:Entity,prov:Agent;\nprov:wasGeneratedBy ?a;",
    ],
)
def test_every_spelling_of_a_check_sees_what_is_entailed(pattern):
    data = ":run prov:generated :bot, :report . :bot a prov:SoftwareAgent ."
    assert answers(f"select distinct ?x {{ {pattern} }}", data) == [("bot",)]


def test_a_count_of_a_term_that_the_graph_lacks_is_zero():
    assert answers("SELECT (COUNT(*) AS ?n) { ?x prov:used ?y }", ":a :p :b .") == [("0",)]


@pytest.mark.parametrize(
    ("scope", "counts"),
    [
        (DEFAULT, [("1",)]),
        (Scope(each=True), [("g", "2"), ("h", "1")]),
        (Scope(listed=(EX.g,)), [("2",)]),
        (Scope(default=True, all_named=True), [("4",)]),
    ],
)
def test_a_query_is_asked_of_its_scope(scope, counts):
    data = ":a :p 0 . :g { :a :p 1, 2 } :h { :a :p 3 }"
    assert answers("SELECT (COUNT(*) AS ?n) { ?x :p ?y }", data, scope) == counts


@pytest.mark.parametrize(
    "pattern",
    [
        '?x :p "01"^^xsd:int',
        '?x :p ?v VALUES ?v { "01"^^xsd:int }',
        '?x :p ?v FILTER sameTerm(?v, "01"^^xsd:int)',
        "?x :p ?v FILTER(xsd:int = DATATYPE(?v))",
    ],
)
def test_a_tree_sees_literals_as_they_were_written(pattern):
    assert answers(f"SELECT ?x {{ {pattern} }}", ':a :p "01"^^xsd:int . :b :p 1 .') == [("a",)]


@pytest.mark.parametrize(
    "shapes",
    [
        ':S sh:targetNode :a ; sh:sparql [ sh:select "SELECT $this { }" ] .',
        *(shapes for shapes, _ in NOT_COMPILED.values()),
    ],
)
def test_a_shipped_shape_that_is_no_tree_is_refused_and_not_dropped(shapes):
    with pytest.raises(ConformanceError, match="is no query tree"):
        shipped_constraints(shapes_of(shapes), as_written=True)
