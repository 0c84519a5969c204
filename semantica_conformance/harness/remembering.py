"""Lets metrics that share a query pay for it once."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from copy import copy

from semantica_conformance.engines.base import Engine
from semantica_conformance.rdf.terms import GraphName, Row


def remembering(engine: Engine) -> Engine:
    """The same engine, but one whose `select` answers each query once."""
    answers: dict[object, list[Row]] = {}
    locks: dict[object, threading.Lock] = defaultdict(threading.Lock)

    def select(query: str, *, default_graphs: Sequence[GraphName] | None = None) -> list[Row]:
        key = query, None if default_graphs is None else tuple(default_graphs)
        with locks[key]:
            if key not in answers:
                answers[key] = engine.select(query, default_graphs=default_graphs)
            return answers[key]

    twin = copy(engine)
    twin.select = select  # type: ignore[method-assign]
    return twin
