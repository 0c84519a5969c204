"""What a source says of the nodes in its findings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pyoxigraph import BlankNode, NamedNode, Quad, Triple

from semantica_conformance.engines.base import Engine, NotAtHand
from semantica_conformance.rdf.naming import is_anonymous
from semantica_conformance.rdf.terms import Term


class Surroundings:
    def __init__(self, engine: Engine | None, beside: Iterable[Triple]) -> None:
        """`beside` has statements that the engine may not hold, or may not let us look up."""
        self._engine, self._beside = engine, beside
        self._others: dict[Term, list[Quad]] | None = None
        self._known: dict[Term, list[Quad]] = {}

    def fetch(self, nodes: Iterable[Term]) -> None:
        """Look these up together, with every anonymous node that they lead to."""
        known = self._known
        waiting = {n for n in nodes if isinstance(n, NamedNode | BlankNode) and n not in known}
        while waiting:
            fresh: dict[Term, list[Quad]] = {node: [] for node in waiting}
            for quad in self._held(waiting):
                for end in (quad.subject, quad.object):
                    if end in fresh:
                        fresh[end].append(quad)
            known |= {node: quads or self._other(node) for node, quads in fresh.items()}
            ends = (e for node in waiting for q in known[node] for e in (q.subject, q.object))
            waiting = {end for end in ends if is_anonymous(end) and end not in known}

    def knots(self) -> set[Quad]:
        """The statements of the anonymous nodes that have been fetched."""
        return {quad for node, quads in self._known.items() if is_anonymous(node) for quad in quads}

    def said_of(self, node: Term) -> Sequence[Quad]:
        return [quad for quad in self._around(node) if quad.subject == node]

    def naming(self, node: Term) -> Sequence[Quad]:
        return [quad for quad in self._around(node) if quad.object == node]

    def _around(self, node: Term) -> list[Quad]:
        if node not in self._known:
            self.fetch([node])
        return self._known.get(node, [])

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
