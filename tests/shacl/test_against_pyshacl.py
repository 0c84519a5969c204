"""The compiled queries find what pySHACL finds."""

from random import Random

import pytest
from pyoxigraph import BlankNode, NamedNode, Quad, parse

from semantica_conformance.rdf.vocabulary import RDF, SH
from semantica_conformance.resources import bundled
from semantica_conformance.shacl import ShapesGraph, compile_shapes
from tests.shacl.generate import Generator
from tests.shacl.support import EX, check, pyshacl_results, quads, results, shapes_of
from tests.support import ROOT


def compared(shapes, data):
    """The results. They must be pySHACL's and, bar one rare case, not come from the fallback."""
    shapes = quads(shapes)
    uncompiled = compile_shapes(shapes_of(shapes), as_written=True).uncompiled
    assert all("sh:uniqueLang is on a path" in each.reason for each in uncompiled)
    outcome = check(shapes, data)
    assert {entry.rule.id for entry in outcome.not_checked} <= {"shapes/targets"}
    assert results(outcome.findings) == pyshacl_results(shapes, data)
    return results(outcome.findings)


def test_random_shapes_on_random_graphs():
    broken = set()
    for seed in range(400):
        generator = Generator(seed)
        shapes = generator.shapes(depth=seed % 4)
        data = quads(generator.data() + generator.hierarchy())
        try:
            broken |= {component for _, _, component, _ in compared(shapes, data)}
        except AssertionError as error:
            error.add_note(f"seed {seed}:\n{shapes}")
            raise
    # Core has 29 components, and sh:property reports through its own constraints.
    assert len(broken) == 28


LITERALS = """
    "2020-02-29"^^xsd:date, "2021-02-29"^^xsd:date, "2020-02"^^xsd:gYearMonth, "2020"^^xsd:gYear,
    "P1D"^^xsd:duration, "PT1H"^^xsd:dayTimeDuration, "P1Y"^^xsd:yearMonthDuration,
    "one day"^^xsd:duration, "2020-01-01", 2020
"""


@pytest.mark.parametrize(
    "path",
    [
        bundled("shapes", "prov.ttl"),
        bundled("shapes", "time.ttl"),
        ROOT / "benchmarks/speed/eight-shapes.ttl",
    ],
    ids=lambda path: path.name,
)
def test_the_toolkits_own_shapes(path):
    """On graphs made of the terms that the shapes name, until every constraint has failed."""
    shapes = list(parse(path=path, rename_blank_nodes=True))
    graph = ShapesGraph(shapes)

    def named(*predicates):
        found = (quad.object for quad in shapes if quad.predicate in predicates)
        return sorted({term for term in found if isinstance(term, NamedNode)}, key=str)

    classes = named(SH.targetClass, SH["class"])
    properties = named(SH.path, SH.inversePath, SH.targetSubjectsOf, SH.disjoint)
    nodes = [EX.a, EX.b, EX.c, BlankNode("d")]
    values = [*nodes * 3, *(quad.object for quad in quads(f":s :p {LITERALS} ."))]
    # pySHACL raises an error for values that it cannot order, so these are always times.
    ordered = {q.object for q in shapes if q.predicate == SH.lessThan}
    ordered |= {graph.value(q.subject, SH.path) for q in shapes if q.predicate == SH.lessThan}
    times = [quads(f':s :p "200{n}-01-01T00:00:00Z"^^xsd:dateTime .')[0].object for n in range(3)]
    properties = sorted({*properties, *ordered}, key=str)

    broken = set()
    for seed in range(40):
        pick = Random(seed).choice
        data = [Quad(pick(nodes), RDF.type, pick(classes)) for _ in classes * 2]
        for predicate in (pick(properties) for _ in properties * 3):
            data += [Quad(pick(nodes), predicate, pick(times if predicate in ordered else values))]
        broken |= {(shape, component) for _, shape, component, _ in compared(shapes, data)}
    declared = compile_shapes(graph, as_written=True).constraints
    assert broken == {(constraint.shape, constraint.component) for constraint in declared}


GRAPH = """
    :a a :A ; :p :b, :c ; :n 1 .  :b a :B ; :p :c ; :n 5 .  :c a :A ; :q :a .  :d a :A ; :n 9 .
    :B rdfs:subClassOf :A .
"""


@pytest.mark.parametrize(
    "query",
    [
        "SELECT $this ?value { $this :p ?value }",
        "SELECT $this { FILTER NOT EXISTS { $this :p ?any } }",
        "SELECT $this { OPTIONAL { $this :n ?n } FILTER (!BOUND(?n)) }",
        "SELECT $this { { FILTER ($this = :d) } UNION { ?other :q $this } }",
        "SELECT $this ?value { BIND ($this AS ?me) ?value :p ?me }",
        "SELECT $this { $this :p ?x } GROUP BY $this HAVING (COUNT(?x) > 1)",
        "SELECT $this ?value { $this :p+ ?value . ?value :q $this }",
        "SELECT $this { { SELECT $this (MAX(?n) AS ?most) { $this :n ?n } GROUP BY $this } "
        "FILTER (?most > 2) }",
        "SELECT $this { # { LIMIT\n $this :n ?n FILTER (STR(?n) != '} LIMIT' && ?n < 6) }",
    ],
)
def test_sparql_constraints_are_asked_of_all_focus_nodes_at_once(query):
    shapes = f'''
        :S sh:targetClass :A ; sh:sparql [ sh:select """PREFIX : <{EX.iri}> {query}""" ] .'''
    assert compared(shapes, quads(GRAPH))


@pytest.mark.parametrize(
    "constraints",
    [
        "sh:property [ sh:path rdf:type ; sh:hasValue :A ]",
        "sh:property [ sh:path rdf:type ; sh:in (:A) ]",
        "sh:property [ sh:path (rdf:type rdfs:subClassOf) ; sh:minCount 1 ]",
        "sh:property [ sh:path (rdf:type [ sh:inversePath rdf:type ]) ; sh:maxCount 1 ]",
        "sh:class owl:Thing",
        "sh:in ()",
    ],
)
def test_only_classes_and_targets_follow_subclasses(constraints):
    assert compared(f":S sh:targetClass :A ; {constraints} .", quads(GRAPH))


def test_a_class_that_is_a_shape_targets_its_instances():
    shapes = ":A a rdfs:Class, sh:NodeShape ; sh:property [ sh:path :n ; sh:maxInclusive 4 ] ."
    assert {focus for focus, *_ in compared(shapes, quads(GRAPH))} == {EX.b, EX.d}
