"""Random ontologies with data. Set RANDOM_GRAPHS for a longer run."""

import os

import pytest

from semantica_conformance.rdf.vocabulary import OWL, RDFS
from semantica_conformance.reasoning.rl.closure import Closure
from semantica_conformance.reasoning.rl.values import DATATYPES
from tests.reasoning import owlrl_oracle
from tests.reasoning.random_ontologies import LITERALS, Maker, triples

GRAPHS = int(os.environ.get("RANDOM_GRAPHS", "60"))
BATCHES = [range(start, min(start + 500, GRAPHS)) for start in range(0, GRAPHS, 500)]
VALUES = {triples(f":s :p {text} .")[0].object: value for text, (value, _) in LITERALS.items()}
PADDED = (OWL.hasKey, OWL.members, OWL.distinctMembers)
ORDERS = (RDFS.subClassOf, RDFS.subPropertyOf, OWL.equivalentClass, OWL.equivalentProperty)


def comparable(statements):
    """By value, and without what the oracle leaves out or pads, or what says nothing."""
    same = {(t.subject, t.object) for t in statements if t.predicate == OWL.sameAs}
    orders = {*ORDERS, *(alias for alias, order in same if order in ORDERS)}
    return {
        (s, p, VALUES.get(o, o))
        for s, p, o in statements
        if not (p in orders and (s == o or (s, o) in same)) and not (p == OWL.sameAs and s == o)
        if p not in PADDED and not {s, o} <= {OWL.Thing, OWL.Nothing, OWL.Class}
        if o not in (RDFS.Datatype, OWL.AnnotationProperty)
        and not (p == OWL.differentFrom and o in VALUES)
        if s not in DATATYPES and not (o in DATATYPES and any((s, v) in same for v in VALUES))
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
