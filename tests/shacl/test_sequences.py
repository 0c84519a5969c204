"""A sequence path through a hub is decided without listing its walks."""

import pytest

from tests.shacl.support import check, focus_nodes, pyshacl_results, quads, results

DATA = """:a :p :hub . :b :p :hub . :c :p :side . :d :p :end . :org a :Org .
    :hub :q :d1, :d2, :d3 . :d1 :r :org . :d2 :r :org . :d3 :r :org .
    :side :q :d3, :d4 . :d4 :r :stranger . :unreached :q :d5 . :d5 :r :x, :y ."""


def shapes(constraint):
    return f":S sh:targetSubjectsOf :p ; sh:property :P . :P sh:path (:p :q :r) ; {constraint} ."


@pytest.mark.parametrize(
    ("constraint", "at_fault"),
    [
        ("sh:maxCount 1", ["c"]),
        ("sh:minCount 1", ["d"]),
        ("sh:minCount 2", ["a", "b", "d"]),
        ("sh:class :Org", ["c"]),
        ("sh:hasValue :stranger", ["a", "b", "d"]),
        ("sh:qualifiedValueShape [ sh:class :Org ] ; sh:qualifiedMinCount 1", ["d"]),
    ],
)
def test_each_kind_of_constraint(constraint, at_fault):
    outcome = check(shapes(constraint), DATA)
    assert focus_nodes(outcome) == at_fault
    assert results(outcome.findings) == pyshacl_results(shapes(constraint), DATA)


def test_the_witness_is_the_walk():
    [finding] = check(shapes("sh:class :Org"), DATA).findings
    walk = quads(":c :p :side . :side :q :d4 . :d4 :r :stranger .")
    assert list(finding.witness) == [quad.triple for quad in walk]
