"""Two datasets have one digest exactly when they are isomorphic."""

from hashlib import sha256
from itertools import combinations, permutations, product
from random import Random

import pytest
from pyoxigraph import BlankNode, CanonicalizationAlgorithm, Dataset, NamedNode, Quad, Triple

from semantica_conformance.certificates import digests, refinement, sorting
from semantica_conformance.errors import ConformanceError
from tests.certificates.support import VALID, quads, scrambled

P, Q = NamedNode("urn:p"), NamedNode("urn:q")


def digest(statements):
    return digests.digest_of(statements, "data.ttl").sha256


def graph(edges, predicate=P):
    return [Quad(BlankNode(f"n{a}"), predicate, BlankNode(f"n{b}")) for a, b in edges]


def undirected(edges):
    return graph([edge for a, b in edges for edge in ((a, b), (b, a))])


def ring(size, start=0):
    return [(start + n, start + (n + 1) % size) for n in range(size)]


def test_the_digest_counts_the_graphs_on_four_nodes():
    """There are 218 directed graphs on four unlabelled nodes (OEIS A000273)."""
    pairs = list(permutations(range(4), 2))
    nodes = [Quad(BlankNode(f"n{n}"), Q, Q) for n in range(4)]
    every = (edges for size in range(13) for edges in combinations(pairs, size))
    assert len({digest(graph(edges) + nodes) for edges in every}) == 218


def test_it_parts_random_datasets_as_rdfc_does():
    ours, theirs = {}, {}
    for seed in range(1500):
        pick = Random(seed).choice
        nodes = [BlankNode(f"n{n}") for n in range(3)] + [Q]
        statements = [
            Quad(pick(nodes), P, pick(nodes), pick([None, None, pick(nodes)]))
            for _ in range(pick([2, 3]))
        ]
        canonical = Dataset(statements)
        canonical.canonicalize(CanonicalizationAlgorithm.RDFC_1_0)
        form, value = frozenset(map(str, canonical)), digest(statements)
        assert (ours.setdefault(form, value), theirs.setdefault(value, form)) == (value, form), seed
    assert 100 < len(ours) < 1400


HUB = graph([("hub", n) for n in range(6)], Q)
LOOK_ALIKE = {
    "a hexagon and two triangles": (graph(ring(6)), graph(ring(3) + ring(3, 3))),
    "the same around a hub": (graph(ring(6)) + HUB, graph(ring(3) + ring(3, 3)) + HUB),
    "a prism and K3,3": (
        undirected([*ring(3), *ring(3, 3), (0, 3), (1, 4), (2, 5)]),
        undirected(product(range(3), range(3, 6))),
    ),
    "one twin and two": (quads(":a :p [ :q 1 ] ."), quads(":a :p [ :q 1 ], [ :q 1 ] .")),
    "a label and text": (quads(":a :p _:d0n0 ."), quads(':a :p "_:d0n0" .')),
    "a hole and text": (quads('[] :p "\\u0000" .'), quads('[] :p "_:d0n0" .')),
    "spellings of a number": (quads(":a :p 1 ."), quads(":a :p 01 .")),
    "graphs": (quads(":a :p 1 ."), quads(":g { :a :p 1 }")),
    "a node shared by graphs": (
        quads(":g { _:a :p 1 } :h { _:a :p 1 }"),
        quads(":g { _:a :p 1 } :h { _:b :p 1 }"),
    ),
    "a node in a triple term": tuple(
        [Quad(BlankNode("a"), P, Triple(BlankNode(label), P, P))] for label in "ab"
    ),
}


@pytest.mark.parametrize("pair", LOOK_ALIKE.values(), ids=LOOK_ALIKE)
def test_datasets_that_look_alike_differ(pair):
    first, second = ({digest(scrambled(each, seed)) for seed in range(3)} for each in pair)
    assert len(first) == len(second) == 1
    assert first != second


def test_labels_and_order_do_not_matter_in_symmetric_graphs():
    for seed in range(60):
        random = Random(seed)
        size = random.randrange(4, 12)
        # Every node has the same degrees, so that only the search can tell nodes apart.
        statements = [
            quad
            for p in (P, P, Q)[: seed % 3 + 1]
            for quad in graph(enumerate(random.sample(range(size), size)), p)
        ]
        assert digest(statements) == digest(scrambled(statements * 2, seed)), seed


def test_without_blank_nodes_it_is_the_hash_of_sorted_n_quads():
    text = '<urn:a> <urn:p> "x\\n\\u0001é"@en <urn:g> .\n<urn:b> <urn:p> <urn:a> .\n'
    statements = quads('<urn:b> <urn:p> <urn:a> . <urn:g> { <urn:a> <urn:p> "x\\n\\u0001é"@EN }')
    assert digest(statements) == sha256(text.encode()).hexdigest()


def test_format_1_does_not_drift():
    """A change to this value voids every certificate, and so needs a new format version."""
    assert digest(quads(VALID) + graph(ring(4)) + graph([(n, n + 1) for n in range(9, 14)])) == (
        "a57d5bcadaf2720e0c155287208450601c3a71b440a6f900b700565e62413e2c"
    )


ORDINARY = {
    "qualified nodes": lambda n: quads(":a prov:qualifiedUsage [ prov:entity :e ] ." * n),
    "a chain": lambda n: graph((i, i + 1) for i in range(n)),
    "a list": lambda n: quads(f":a :p ({'0 ' * n}) ."),
    "a tree": lambda n: graph((i // 2, i) for i in range(2, n)),
    "a hub": lambda n: graph(("hub", i) for i in range(n)),
    "pairs": lambda n: undirected((2 * i, 2 * i + 1) for i in range(n)),
}


@pytest.mark.parametrize("make", ORDINARY.values(), ids=ORDINARY)
def test_work_on_ordinary_blank_nodes_is_near_linear(make, monkeypatch):
    """Counted in statements read, not in time."""
    reads = 0

    class Counted(refinement.Statement):
        def __iter__(self):
            nonlocal reads
            reads += 1
            return super().__iter__()

    monkeypatch.setattr(digests, "Statement", Counted)
    monkeypatch.setattr(digests, "SEARCH_LIMIT", 0)
    digest(make(250))
    small, reads = reads, 0
    digest(make(2000))
    assert 0 < reads < 8 * 2 * small


def cells(size):
    return list(product(range(size), repeat=2))


SYMMETRIC = {
    "folds": lambda n: graph((f"train{a}", f"fold{b}") for a, b in permutations(range(n), 2)),
    "a table": lambda n: graph(
        (f"{a}-{b}", line) for a, b in cells(n) for line in (f"row{a}", f"column{b}")
    ),
    "a torus": lambda n: undirected(
        (f"{a}-{b}", end)
        for a, b in cells(n)
        for end in (f"{(a + 1) % n}-{b}", f"{a}-{(b + 1) % n}")
    ),
    "all pairs": lambda n: graph((f"a{a}", f"b{b}") for a, b in cells(n)),
    "a ring": lambda n: graph(ring(n * 100)),
}


@pytest.mark.parametrize("make", SYMMETRIC.values(), ids=SYMMETRIC)
def test_ordinary_symmetric_data_is_digested(make):
    assert digest(make(10)) == digest(scrambled(make(10)))


def test_symmetries_spare_work_and_change_no_digest(monkeypatch):
    shapes = [make(3) for name, make in SYMMETRIC.items() if name != "a ring"]
    shapes.append(SYMMETRIC["folds"](5))
    shapes += [each for pair in LOOK_ALIKE.values() for each in pair]
    for seed in range(40):
        random = Random(seed)
        shapes.append(undirected(e for _ in "ab" for e in enumerate(random.sample(range(8), 8))))
    pruned = list(map(digest, shapes))
    monkeypatch.setattr(digests, "_unlike", lambda tied, _: tied)
    assert list(map(digest, shapes)) == pruned


def test_past_the_work_limit_it_refuses(monkeypatch):
    monkeypatch.setattr(digests, "SEARCH_LIMIT", 1000)
    with pytest.raises(ConformanceError, match=r"data\.ttl cannot be digested.*work limit"):
        digest(graph(permutations(range(25), 2)))


def test_a_digest_is_the_same_beyond_memory(monkeypatch):
    chance = Random(0)
    nodes = [
        *(BlankNode(f"b{n}") for n in range(150)),
        *(NamedNode(f"urn:{n}é") for n in range(99)),
    ]
    statements = [Quad(chance.choice(nodes), P, chance.choice(nodes)) for _ in range(150)]
    statements += graph([(1, 2), (3, 4), (5, 6)])
    blank = {each for each in map(digests.with_holes, statements) if each.nodes}
    ground = {f"{quad} ." for quad in statements if "_:" not in str(quad)}
    at_once = digests.Digester("data.ttl")._hash(ground, blank, depth=0)
    monkeypatch.setattr(sorting, "MOST_BYTES_HELD", 300)
    monkeypatch.setattr(sorting, "_MOST_OPEN", 4)
    assert digests.digest_of(statements * 2, "data.ttl") == (at_once, len(set(statements)))
