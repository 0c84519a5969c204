"""The SHA-256 of an RDF dataset, whatever its syntax, order or blank-node labels.

What is hashed always spells the whole dataset out, under labels that keep its blank nodes apart,
so datasets that are not isomorphic differ. Structure decides only which label a node gets.

RDFC-1.0 would serve, but it is far worse than linear on chains of like blank nodes and cannot be
interrupted. Changing what is hashed here changes the certificate format.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from hashlib import sha256
from typing import NamedTuple

from pyoxigraph import BlankNode, DefaultGraph, Quad, Triple

from semantica_conformance.certificates.refinement import HOLE, Statement, colours
from semantica_conformance.engines.base import Term
from semantica_conformance.errors import ConformanceError

SEARCH_LIMIT = 100_000
SEARCH_LIMIT_PER_STATEMENT = 10
"""How many statements may be gone over again to break ties: so many, and so many more for each
statement that has a blank node. The count is the same for isomorphic datasets."""


class Digest(NamedTuple):
    sha256: str
    statements: int


class Digester:
    def __init__(self, name: str) -> None:
        self._name = name
        self._ground: set[str] = set()
        self._blank: set[Statement] = set()
        self._work_left = 0

    def add(self, quad: Quad) -> str:
        """Returns the statement in N-Quads."""
        line = f"{quad} ."
        if "_:" in line and (statement := _with_holes(quad)).nodes:
            self._blank.add(statement)
        else:
            self._ground.add(line)
        return line

    def digest(self) -> Digest:
        self._work_left = SEARCH_LIMIT + SEARCH_LIMIT_PER_STATEMENT * len(self._blank)
        try:
            value = self._hash(self._ground, self._blank, depth=0)
        except RecursionError as error:
            raise self._refusal() from error
        return Digest(value, len(self._ground) + len(self._blank))

    def _hash(self, ground: Iterable[str], blank: Collection[Statement], depth: int) -> str:
        """Groups that share no blank node are hashed apart, so their order need not be chosen."""
        groups = (f"# {self._group_hash(group, depth)}" for group in _connected(blank))
        return hash_of_lines([*ground, *groups])

    def _group_hash(self, group: list[Statement], depth: int) -> str:
        nodes = {node for statement in group for node in statement.nodes}
        if len(nodes) == 1:
            return self._labelled(group, dict.fromkeys(nodes, 0), depth)
        cells = colours(group, nodes)
        if alone := _alone(cells):
            return self._labelled(group, alone, depth)
        # No node stands out, so each of the smallest set of like nodes is singled out in turn.
        tied = min(cells, key=len)
        self._work_left -= len(tied) * len(group)
        if self._work_left < 0:
            raise self._refusal()
        return min(self._labelled(group, _alone(colours(group, nodes, n)), depth) for n in tied)

    def _labelled(self, group: list[Statement], numbers: Mapping[str, int], depth: int) -> str:
        labels = {node: f"_:d{depth}n{number}" for node, number in numbers.items()}
        ground, blank = [], []
        for template, nodes in group:
            first, *rest = template.split(HOLE)
            for node, piece in zip(nodes, rest, strict=True):
                first += labels.get(node, HOLE) + piece
            if HOLE in first:
                blank.append(Statement(first, tuple(n for n in nodes if n not in labels)))
            else:
                ground.append(first)
        return self._hash(ground, blank, depth + 1)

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


def _with_holes(quad: Quad) -> Statement:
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
