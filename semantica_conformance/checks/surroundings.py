"""What a source says of the nodes in its findings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pyoxigraph import BlankNode, NamedNode, Quad, Triple

from semantica_conformance.engines.base import Engine, NotAtHand
from semantica_conformance.rdf.naming import is_anonymous
from semantica_conformance.rdf.terms import Term


class Surroundings:
    def __init__(self, engine: Engine | None, beside: Iterable[Triple]) -> None:
        """`beside` has statements that the engine may not hold, or may not let us look up."""
        self._engine, self._beside = engine, beside
        self._others: dict[Term, list[Quad]] | None = None
        self._known: dict[Term, tuple[list[Quad], list[Quad]]] = {}

    def fetch(self, nodes: Iterable[Term]) -> None:
        """Look these up together, which some engines do far faster than one by one."""
        known = self._known
        waiting = {n for n in nodes if isinstance(n, NamedNode | BlankNode) and n not in known}
        if not waiting:
            return
        fresh: dict[Term, tuple[list[Quad], list[Quad]]] = {node: ([], []) for node in waiting}
        _share(self._held(waiting), fresh)
        unheld = {node: ends for node, ends in fresh.items() if not (ends[0] or ends[1])}
        _share({quad: None for node in unheld for quad in self._other(node)}, unheld)
        known |= fresh

    def knots(self, nodes: Iterable[BlankNode]) -> set[Quad]:
        """The statements of these anonymous nodes, and of all such that they lead to."""
        found: set[Quad] = set()
        seen = set(waiting := set(nodes))
        while waiting:
            self.fetch(waiting)
            ends: list[Term] = []
            for own, others in map(self._known.__getitem__, waiting):
                found.update(own, others)
                ends += [quad.object for quad in own] + [quad.subject for quad in others]
            waiting = set(filter(is_anonymous, ends)) - seen
            seen |= waiting
        return found

    def said_of(self, node: Term) -> Sequence[Quad]:
        return self._around(node)[0]

    def naming(self, node: Term) -> Sequence[Quad]:
        return self._around(node)[1]

    def _around(self, node: Term) -> tuple[list[Quad], list[Quad]]:
        if (known := self._known.get(node)) is None:
            self.fetch([node])
        return known or self._known.get(node, ([], []))

    def _held(self, nodes: set[NamedNode | BlankNode]) -> list[Quad]:
        try:
            return list(self._engine.around(nodes)) if self._engine else []
        except NotAtHand:
            self._engine = None
            return []

    def _other(self, node: Term) -> list[Quad]:
        if self._others is None:
            self._others = defaultdict(list)
            for triple in self._beside:
                for end in {triple.subject, triple.object}:
                    if type(end) is BlankNode:
                        self._others[end].append(Quad(*triple))
        return self._others.get(node, [])


def _share(quads: Iterable[Quad], among: Mapping[Term, tuple[list[Quad], list[Quad]]]) -> None:
    for quad in quads:
        if ends := among.get(quad.subject):
            ends[0].append(quad)
        if ends := among.get(quad.object):
            ends[1].append(quad)
