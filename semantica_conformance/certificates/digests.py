"""The SHA-256 of an RDF dataset, whatever its syntax, order or blank-node labels.

What is hashed always spells the whole dataset out, under labels that keep its blank nodes apart,
so datasets that are not isomorphic differ. Structure decides only which label a node gets.

RDFC-1.0 would serve, but it is far worse than linear on chains of like blank nodes and cannot be
interrupted. Changing what is hashed here changes the certificate format.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from random import Random
from typing import NamedTuple, TypeAlias

from pyoxigraph import BlankNode, DefaultGraph, Quad, Triple

from semantica_conformance.certificates.refinement import HOLE, Statement, colours
from semantica_conformance.certificates.sorting import SortedLines
from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.terms import Term
from semantica_conformance.reasoning.entailment import reachable

SEARCH_LIMIT = 400_000
SEARCH_LIMIT_PER_STATEMENT = 40
"""How many statements may be gone over again to break ties: so many, and so many more for each
statement that has a blank node."""


_Order: TypeAlias = list[str] | None
"""With a list, ties are broken at random, and the list gets the nodes in the order of their labels.
Such a hash is not canonical, but two that are equal show a symmetry."""


class Digest(NamedTuple):
    sha256: str
    statements: int


class Digester:
    def __init__(self, name: str, patience: int = 1) -> None:
        """`patience` multiplies the work limit."""
        self._name, self._patience = name, patience
        self._random = Random(0)
        self._ground, self._blank = SortedLines(), SortedLines()
        self._linked: dict[str, str] = {}
        """Union-find over the blank nodes that share a statement with another."""
        self._work_left = 0

    def add(self, quad: Quad) -> str:
        """Returns the statement in N-Quads."""
        line = f"{quad} ."
        if "_:" in line and (statement := with_holes(quad)).nodes:
            first, *others = statement.nodes
            for other in others:
                if (one := self._root(other)) != (root := self._root(first)):
                    self._linked[one] = root
            self._blank.add(f"{' '.join(statement.nodes)}\t{statement.template}\n".encode())
        else:
            self._ground.add(f"{line}\n".encode())
        return line

    def digest(self) -> Digest:
        """As `_hash` would give it, but with one group of blank nodes in memory at a time."""
        grouped, hashes, size = SortedLines(), SortedLines(), 0
        for line, _ in groupby(self._blank):
            first = line.split(None, 1)[0].decode()
            grouped.add(f"{self._root(first)}\t".encode() + line)
            size += 1
        self._work_left = (SEARCH_LIMIT + SEARCH_LIMIT_PER_STATEMENT * size) * self._patience
        fields = (line.decode()[:-1].split("\t", 2) for line in grouped)
        for _, rows in groupby(fields, key=itemgetter(0)):
            group = [Statement(template, tuple(nodes.split())) for _, nodes, template in rows]
            try:
                hashes.add(f"# {self._group_hash(group, 0, None)}\n".encode())
            except RecursionError as error:
                raise self._refusal() from error
        total = sha256()
        for line in hashes:  # which sort before any IRI
            total.update(line)
        for line, _ in groupby(self._ground):
            total.update(line)
            size += 1
        return Digest(total.hexdigest(), size)

    def _root(self, node: str) -> str:
        linked = self._linked
        while (parent := linked.get(node)) is not None:
            linked[node] = node = linked.get(parent, parent)
        return node

    def _hash(
        self, ground: Iterable[str], blank: Collection[Statement], depth: int, order: _Order = None
    ) -> str:
        """Groups that share no blank node are hashed apart, so their order need not be chosen."""
        if order is None:
            hashes = [self._group_hash(group, depth, None) for group in _connected(blank)]
        else:
            orders: list[tuple[str, list[str]]] = []
            for group in _connected(blank):
                inner: list[str] = []
                orders.append((self._group_hash(group, depth, inner), inner))
            hashes = [value for value, _ in orders]
            order += (node for _, inner in sorted(orders) for node in inner)
        return hash_of_lines([*ground, *(f"# {value}" for value in hashes)])

    def _group_hash(self, group: list[Statement], depth: int, order: _Order) -> str:
        nodes = {node for statement in group for node in statement.nodes}
        if len(nodes) == 1:
            return self._labelled(group, dict.fromkeys(nodes, 0), depth, order)
        cells = colours(group, nodes)
        if alone := _alone(cells):
            return self._labelled(group, alone, depth, order)

        def singling_out(node: str, order: _Order) -> str:
            self._work_left -= len(group)
            if self._work_left < 0:
                raise self._refusal()
            return self._labelled(group, _alone(colours(group, nodes, node)), depth, order)

        # No node stands out, so each of the smallest set of like nodes is singled out in turn.
        smallest = min(cells, key=len)
        tied = sorted(smallest)
        self._random.shuffle(tied)
        if order is not None:
            return singling_out(tied[0], order)
        return min(singling_out(node, None) for node in _unlike(tied, singling_out))

    def _labelled(
        self, group: list[Statement], numbers: Mapping[str, int], depth: int, order: _Order
    ) -> str:
        labels = {node: f"_:d{depth}n{number}" for node, number in numbers.items()}
        if order is not None:
            order += sorted(numbers, key=numbers.__getitem__)
        ground, blank = [], []
        for template, nodes in group:
            first, *rest = template.split(HOLE)
            for node, piece in zip(nodes, rest, strict=True):
                first += labels.get(node, HOLE) + piece
            if HOLE in first:
                blank.append(Statement(first, tuple(n for n in nodes if n not in labels)))
            else:
                ground.append(first)
        return self._hash(ground, blank, depth + 1, order)

    def _refusal(self) -> ConformanceError:
        return ConformanceError(
            f"{self._name} cannot be digested: it has a ring or mesh of blank nodes that nothing "
            "tells apart, and ordering them is past the work limit. Give some of them IRIs"
        )


def digest_of(quads: Iterable[Quad], name: str) -> Digest:
    digester = Digester(name)
    for quad in quads:
        digester.add(quad)
    return digester.digest()


def hash_of_lines(lines: Iterable[str]) -> str:
    """As `LC_ALL=C sort | sha256sum` would give it."""
    total = sha256()
    for line in sorted(lines):
        total.update(f"{line}\n".encode())
    return total.hexdigest()


def with_holes(quad: Quad) -> Statement:
    nodes: list[str] = []

    def written(term: Term) -> str:
        if isinstance(term, BlankNode):
            nodes.append(term.value)
            return HOLE
        if isinstance(term, Triple):
            return f"<<( {written(term.subject)} {term.predicate} {written(term.object)} )>>"
        return str(term)

    line, graph = (
        f"{written(quad.subject)} {quad.predicate} {written(quad.object)}",
        quad.graph_name,
    )
    line += " ." if isinstance(graph, DefaultGraph) else f" {written(graph)} ."
    return Statement(line, tuple(nodes))


def _unlike(tied: Sequence[str], trial: Callable[[str, _Order], str]) -> Iterator[str]:
    """The nodes, without those that a symmetry maps to an earlier one: they would hash the same."""
    symmetries: list[dict[str, str]] = []
    orders: dict[str, list[str]] = {}
    covered: frozenset[str] = frozenset()
    for node in tied:
        if node not in covered:
            order: list[str] = []
            if (first := orders.setdefault(trial(node, order), order)) is order:
                yield node
            else:
                symmetries.append(dict(zip(first, order, strict=True)))
            covered = reachable([*covered, node], lambda n: (one[n] for one in symmetries))


def _alone(cells: list[set[str]]) -> dict[str, int]:
    return {node: colour for colour, cell in enumerate(cells) if len(cell) == 1 for node in cell}


def _connected(statements: Collection[Statement]) -> Iterator[list[Statement]]:
    """The statements, in groups that blank nodes hold together."""
    unseen: dict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        for node in statement.nodes:
            unseen[node].append(statement)
    while unseen:
        waiting, group = unseen.popitem()[1], set()
        while waiting:
            if (statement := waiting.pop()) not in group:
                group.add(statement)
                for node in statement.nodes:
                    waiting += unseen.pop(node, ())
        yield list(group)
