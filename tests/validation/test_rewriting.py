"""A pattern, rewritten as checks are, matches what it would match in owlrl's closure."""

import random

import owlrl
import pytest
from pyoxigraph import NamedNode, Quad, Triple
from rdflib import OWL, PROV, RDF, RDFS, Graph, Namespace, URIRef

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.census import take_census
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.scope import Scope
from semantica_conformance.reasoning.asking import Asker
from semantica_conformance.reasoning.axioms import (
    axioms_in,
    checking_entailment,
    standard_views,
)
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.resources import bundled
from semantica_conformance.sparql.parser import parse

EX = Namespace("http://example.org/")
PROV_O = Graph().parse(bundled("shapes", "axioms", "prov-o.ttl"))
CLASSES = sorted(PROV_O.subjects(RDF.type, OWL.Class))
PROPERTIES = sorted(
    name for name in PROV_O.subjects(RDF.type, RDF.Property) if not name.endswith("Time")
)
CHAIN_LINKS = sorted(name for name in PROPERTIES if name.fragment.startswith("qualified"))
WORLDS = 12
"""Unconnected graphs share one closure, as closing PROV-O itself is most of its cost."""


def world(choose, n):
    """Random statements, and random axioms that tie a user's terms to PROV's."""
    classes = [EX[f"Class{n}-{k}"] for k in range(3)]
    properties = [EX[f"property{n}-{k}"] for k in range(3)]
    nodes = [EX[f"node{n}-{k}"] for k in range(6)]
    kinds = {
        RDFS.subClassOf: (classes, CLASSES),
        OWL.equivalentClass: (classes, CLASSES),
        RDFS.subPropertyOf: (properties, PROPERTIES),
        OWL.equivalentProperty: (properties, PROPERTIES),
        OWL.inverseOf: (properties, PROPERTIES),
        RDFS.domain: (properties, CLASSES),
        RDFS.range: (properties, CLASSES),
    }
    axioms = []
    for k, own in enumerate([*classes, *properties]):
        kind = choose([kind for kind, (subjects, _) in kinds.items() if own in subjects])
        earlier = classes if kinds[kind][1] is CLASSES else properties[: k - 3]
        axioms.append((own, kind, choose(choose([kinds[kind][1], earlier or kinds[kind][1]]))))
    data = [(choose(nodes), RDF.type, choose(choose([classes, CLASSES]))) for _ in range(2)]
    data += [
        (choose(nodes), choose(choose([properties, PROPERTIES])), choose(nodes)) for _ in "1234"
    ]
    subject, relation, value = (choose(nodes) for _ in range(3))
    data.append((subject, choose(CHAIN_LINKS), relation))
    data.append((relation, choose([PROV.entity, PROV.activity, PROV.agent]), value))
    return axioms, data


def converted(statement):
    return Triple(*(NamedNode(str(term)) for term in statement))


def closed(graph):
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics, datatype_axioms=False).expand(graph)
    return graph


def closed_for_checks(statements):
    """owlrl's closure, but for the two things that checks take from PROV-CONSTRAINTS."""
    own = Graph()
    for statement in statements:
        own.add(statement)
    closure = PROV_O + closed(own)
    closure.remove((PROV.hadRole, RDFS.domain, None))  # a role is an attribute
    while True:
        closed(closure)
        # On a typed relation, the general property stands for the specific one (i15, c23).
        specific = {
            (s, name, o)
            for general, side in (
                (PROV.qualifiedInfluence, RDFS.range),
                (PROV.influencer, RDFS.domain),
            )
            for name in PROV_O.subjects(RDFS.subPropertyOf, general)
            for kind in PROV_O.objects(name, side)
            for s, o in own.subject_objects(general)
            if (o if side == RDFS.range else s, RDF.type, kind) in closure
            if (s, name, o) not in closure
        }
        if not specific:
            return closure
        for statement in specific:
            closure.add(statement)


@pytest.mark.parametrize("seed", range(3))
def test_rewriting_equals_the_owlrl_closure(seed):
    choose = random.Random(seed).choice
    worlds = [world(choose, n) for n in range(WORLDS)]
    axioms = [axiom for its_axioms, _ in worlds for axiom in its_axioms]
    data = [statement for _, its_data in worlds for statement in its_data]

    closure = closed_for_checks([*axioms, *data])

    source, scope = EmbeddedSource(as_written=True), Scope(default=True)
    source.add(Quad(*converted(statement)) for statement in (*axioms, *data))
    census = take_census(source, scope)
    entailment = checking_entailment(axioms_in(source, scope, census.properties, census.classes))
    views = (*standard_views(), *catalogue.views())
    asker = Asker(source, scope, Rewriter(entailment, census, views))

    def found(pattern):
        rows = asker.ask(parse(f"SELECT DISTINCT ?s ?o WHERE {{ {pattern} . }}")).rows
        return {tuple(URIRef(term.value) for term in row.values()) for row in rows}

    entailed = 0
    for kind in CLASSES:
        expected = {(s,) for s in closure.subjects(RDF.type, kind) if s.startswith(EX + "node")}
        assert found(f"?s a <{kind}>") == expected, kind
        entailed += len(expected)
    for name in PROPERTIES:
        expected = set(closure.subject_objects(name))
        assert found(f"?s <{name}> ?o") == expected, name
        entailed += len(expected)
    assert entailed > 3 * len(data)
