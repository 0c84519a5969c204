"""Random ontologies with data. Set RANDOM_GRAPHS for a longer run."""

import os
from graphlib import CycleError, TopologicalSorter

import pytest
from pyoxigraph import NamedNode, Quad

from semantica_conformance import Verdict
from semantica_conformance.rdf.vocabulary import OWL, PROV, RDFS
from semantica_conformance.reasoning.rl.closure import Closure
from semantica_conformance.reasoning.rl.values import DATATYPES
from tests.endpoints.comparing import checked
from tests.reasoning import owlrl_oracle
from tests.reasoning.random_ontologies import HEAD, LITERALS, Maker, prov_document, triples

GRAPHS = int(os.environ.get("RANDOM_GRAPHS", "60"))
BATCHES = [range(start, min(start + 500, GRAPHS)) for start in range(0, GRAPHS, 500)]
VALUES = {triples(f":s :p {text} .")[0].object: value for text, (value, _) in LITERALS.items()}
PADDED = (OWL.hasKey, OWL.members, OWL.distinctMembers)
ORDERS = (RDFS.subClassOf, RDFS.subPropertyOf, OWL.equivalentClass, OWL.equivalentProperty)


def comparable(statements):
    """By value, and without what the oracle leaves out or pads, or what says nothing."""
    same = {(t.subject, t.object) for t in statements if t.predicate == OWL.sameAs}
    orders = {*ORDERS, *(alias for alias, order in same if order in ORDERS)}
    valued = {*VALUES, *(name for name, value in same if value in VALUES)}
    return {
        (s, p, VALUES.get(o, o))
        for s, p, o in statements
        if not (p in orders and (s == o or (s, o) in same)) and not (p == OWL.sameAs and s == o)
        if p not in PADDED and not {s, o} <= {OWL.Thing, OWL.Nothing, OWL.Class}
        if o not in (RDFS.Datatype, OWL.AnnotationProperty)
        and not (p == OWL.differentFrom and o in valued)
        if s not in DATATYPES and not (o in DATATYPES and s in valued)
    }


def ours(axioms, data):
    closure = Closure(axioms)
    both = closure.of_axioms, closure.of(data)
    return {t for part in both for t in part.statements}, [
        i for p in both for i in p.inconsistencies
    ]


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_the_closure_is_owlrls(seeds):
    inconsistent = 0
    for seed in seeds:
        texts = Maker(seed).document()
        axioms, data = map(triples, texts)
        expected, is_inconsistent = owlrl_oracle.closure(axioms + data)
        entailed, found = ours(axioms, data)
        shown = f"seed {seed}\n{''.join(texts)}"
        assert bool(found) == is_inconsistent, shown
        inconsistent += is_inconsistent
        if not found:
            assert comparable(entailed) == comparable(expected), shown
    assert 0 < inconsistent < len(seeds) / 2


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_a_witness_is_the_users_and_is_inconsistent_by_itself(seeds):
    for seed in range(seeds.start * 4, seeds.stop * 4):
        axioms, data = map(triples, Maker(seed).document())
        for found in ours(axioms, data)[1]:
            assert set(found.witness) <= {*axioms, *data}, seed
            assert ours([], found.witness)[1], seed


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_one_graph_leaves_nothing_behind_for_the_next(seeds):
    for seed in seeds:
        axioms, data = map(triples, Maker(seed).document())
        used = Closure(axioms)
        used.of(triples("".join(Maker(-1 - seed).document())))
        after, alone = used.of(data), Closure(axioms).of(data)
        assert bool(after.inconsistencies) == bool(alone.inconsistencies), seed
        assert comparable(after.statements) == comparable(alone.statements), seed


LINKS = (PROV.wasDerivedFrom, PROV.used)
PROV_AXIOMS = triples("""
    prov:Entity a owl:Class ; owl:disjointWith prov:Activity . prov:Activity a owl:Class .
    prov:wasDerivedFrom rdfs:domain prov:Entity ; rdfs:range prov:Entity .
    prov:used rdfs:domain prov:Activity ; rdfs:range prov:Entity .
""")


def expected_verdict(statements):
    """In these terms, the only faults are c55, a derivation cycle and a literal for a node."""
    entailed, is_inconsistent = owlrl_oracle.closure(PROV_AXIOMS + statements)
    if any(t.predicate == OWL.sameAs and t.object in VALUES for t in entailed):
        return None  # a node that is a literal, of which PROV says nothing
    links = [t for t in entailed if t.predicate in LINKS]
    order = TopologicalSorter()
    for link in links:
        order.add(link.subject, *[link.object] * (link.predicate == PROV.wasDerivedFrom))
    try:
        order.prepare()
    except CycleError:
        return Verdict.INVALID
    # The closure leaves out what has a literal as its subject, so inverses are looked at too.
    inverses = {t.subject for t in entailed if t.predicate == OWL.inverseOf and t.object in LINKS}
    links += (t for t in entailed if t.predicate in inverses)
    is_faulty = is_inconsistent or any(link.object in VALUES for link in links)
    return Verdict.INVALID if is_faulty else Verdict.VALID


def validated(seed, folder):
    """With the axioms beside the data, in a graph of their own, or in an ontology, by turns."""
    axioms, data = prov_document(seed)
    # These lines say something of things too, which holds only in the graph that says it.
    place = 0 if " :is " in axioms or ":z :f" in axioms else seed % 3
    if place == 2:
        (folder / "ontology.ttl").write_text(HEAD + axioms)
        return checked([Quad(*t) for t in triples(data)], ontologies=[folder / "ontology.ttl"])
    home = NamedNode("urn:axioms") if place else None
    quads = [*(Quad(*t, home) for t in triples(axioms)), *(Quad(*t) for t in triples(data))]
    return checked(quads, bundles=True)


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_the_verdict_is_that_of_owlrls_closure(seeds, tmp_path):
    verdicts = set()
    for seed in seeds:
        text = "".join(prov_document(seed))
        if expected := expected_verdict(triples(text)):
            assert validated(seed, tmp_path).verdict == expected, f"seed {seed}\n{text}"
            verdicts.add(expected)
    assert verdicts == {Verdict.VALID, Verdict.INVALID}
