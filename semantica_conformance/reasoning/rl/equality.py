"""Which terms are one thing, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from semantica_conformance.reasoning.rl.terms import Fact


@dataclass
class Equality:
    """Union-find, beside a forest whose edges are the facts that caused each union."""

    parents: dict[int, int] = field(default_factory=dict)
    classes: dict[int, list[int]] = field(default_factory=dict)
    """The members of each class of two or more, by its root."""
    edges: dict[int, tuple[int, Fact]] = field(default_factory=dict)

    def copy(self) -> "Equality":
        classes = {root: list(members) for root, members in self.classes.items()}
        return Equality(dict(self.parents), classes, dict(self.edges))

    def find(self, term: int) -> int:
        parents = self.parents
        while (parent := parents.get(term)) is not None:
            above = parents[term] = parents.get(parent, parent)
            term = above
        return term

    def members(self, term: int) -> Sequence[int]:
        return self.classes.get(self.find(term), (term,))

    def is_shared(self, term: int) -> bool:
        return term in self.parents or term in self.classes

    def unite(self, one: int, other: int, cause: Fact, root: int) -> None:
        """Join the classes of two terms under `root`, which is the root of either."""
        if len(self.members(one)) > len(self.members(other)):
            one, other = other, one
        roots = self.find(one), self.find(other)
        few, many = (self.classes.pop(each, [each]) for each in roots)
        many += few
        self.classes[root] = many
        self.parents[roots[roots[0] == root]] = root
        # The smaller tree is turned over, to hang from the new edge.
        edge: tuple[int, Fact] | None = (other, cause)
        while edge:
            above = self.edges.get(one)
            self.edges[one] = edge
            edge, one = ((one, above[1]), above[0]) if above else (None, one)

    def causes(self, one: int, other: int) -> Iterator[Fact]:
        """The facts that lead from one name of a thing to another."""
        climbs = [one], [other]
        reached = {one}, {other}
        meeting = one if one == other else None
        while meeting is None:
            assert climbs[0][-1] in self.edges or climbs[1][-1] in self.edges
            for side, climb in enumerate(climbs):
                if meeting is None and (edge := self.edges.get(climb[-1])):
                    climb.append(edge[0])
                    reached[side].add(edge[0])
                    meeting = edge[0] if edge[0] in reached[1 - side] else None
        for climb in climbs:
            for term in climb[: climb.index(meeting)]:
                yield self.edges[term][1]
