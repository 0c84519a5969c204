"""Keeps the blank nodes of different documents apart, though they may use the same labels."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pyoxigraph import BlankNode, Quad, Triple

_MAY_HOLD_ONE = (BlankNode, Triple)


def apart(quads: Iterable[Quad]) -> Iterator[Quad]:
    """The quads, with labels that nothing else has."""
    fresh: dict[BlankNode, BlankNode] = defaultdict(BlankNode)
    return relabelled(quads, fresh.__getitem__)


def relabelled(quads: Iterable[Quad], label: Callable[[BlankNode], BlankNode]) -> Iterator[Quad]:
    def term(old: Any) -> Any:
        if type(old) is Triple:
            return Triple(*map(term, old))
        return label(old) if type(old) is BlankNode else old

    for quad in quads:
        ends = quad.subject, quad.object, quad.graph_name
        yield Quad(*map(term, quad)) if any(type(e) in _MAY_HOLD_ONE for e in ends) else quad
