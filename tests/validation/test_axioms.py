"""Our statement of the axioms says what the published ontologies say."""

import pytest
from rdflib import OWL, PROV, RDF, RDFS, TIME, BNode, Graph
from rdflib.collection import Collection

from semantica_conformance.resources import bundled
from tests.support import SHARED, needs_shared

pytestmark = needs_shared

LOGICAL = {
    *(RDFS.subClassOf, RDFS.subPropertyOf, RDFS.domain, RDFS.range),
    *(OWL.inverseOf, OWL.disjointWith, OWL.propertyDisjointWith, OWL.propertyChainAxiom),
    *(OWL.equivalentClass, OWL.equivalentProperty, OWL.unionOf),
}
CHARACTERISTICS = {OWL.TransitiveProperty, OWL.SymmetricProperty, OWL.FunctionalProperty}
SYMMETRIC = {OWL.inverseOf, OWL.disjointWith, OWL.propertyDisjointWith}
DECLARATIONS = {OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property}


def published(*names):
    graph = Graph()
    for name in names:
        graph.parse(SHARED / "prov" / "ontologies" / name)
    return graph


def ours(name):
    return Graph().parse(bundled("shapes", "axioms", name))


def spelt(graph, node, predicate=None):
    """A term, list or class expression as a value that does not depend on blank node labels."""
    if not isinstance(node, BNode):
        return node
    if (node, RDF.first, None) in graph:
        members = [spelt(graph, member) for member in Collection(graph, node)]
        return frozenset(members) if predicate == OWL.unionOf else tuple(members)
    described = graph.predicate_objects(node)
    return frozenset((p, spelt(graph, o, p)) for p, o in described if p != RDF.type)


def axioms(graph, subjects):
    return {
        (p, frozenset([s, o])) if p in SYMMETRIC else (s, p, spelt(graph, o, p))
        for s, p, o in graph
        if s in subjects and (p in LOGICAL or (p == RDF.type and o in CHARACTERISTICS))
    }


def terms(graph, namespace):
    return {s for s in graph.subjects() if str(s).startswith(str(namespace)) and s.fragment}


def declared(graph, namespace):
    return {s for s in terms(graph, namespace) if DECLARATIONS & set(graph.objects(s, RDF.type))}


def test_prov_o_axioms_are_the_published_ones():
    mine, theirs = ours("prov-o.ttl"), published("prov-o.ttl", "prov-o-inverses.ttl")
    subjects = terms(mine, PROV) | declared(theirs, PROV)
    assert len(axioms(theirs, subjects)) > 200
    assert axioms(mine, subjects) == axioms(theirs, subjects)


def test_owl_time_axioms_are_the_published_ones_but_for_restrictions():
    """tests/time/test_descriptions.py holds the checks to those."""
    mine, theirs = ours("owl-time.ttl"), published("time.ttl")
    for s, p, o in list(theirs):
        if isinstance(o, BNode) and p in (RDFS.subClassOf, RDFS.domain):
            theirs.remove((s, p, o))
    theirs.remove((TIME.hasTRS, RDF.type, OWL.FunctionalProperty))
    theirs.remove((TIME.DayOfWeek, RDFS.subClassOf, OWL.Thing))
    subjects = declared(theirs, TIME)
    assert len(subjects) > 70
    assert axioms(mine, subjects) == axioms(theirs, subjects)


@pytest.mark.parametrize(("name", "namespace"), [("prov.ttl", PROV), ("time.ttl", TIME)])
def test_no_published_term_is_called_undefined(name, namespace):
    mine = ours("prov-o.ttl") + ours("prov-notes.ttl") + ours("owl-time.ttl")
    assert declared(published(name), namespace) - declared(mine, namespace) == set()
