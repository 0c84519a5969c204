"""Tells which blank nodes of two readings of a document are the same.

A parser gives `[ ]` a new random label each time, so such a node is known only by its statements.
Two knots of them are paired only if they are isomorphic, so a pairing is never wrong.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count

from semantica_conformance.inputs.positions import Placed

_MOST_ROUNDS = 200
_MOST_STEPS = 4_000_000
_SMALL_KNOT = 50
Statement = tuple[str, str, str]
Knot = dict[Statement, set[str]]
"""Statements that nameless nodes join, each with its graphs."""


def paired(
    ours: Iterable[tuple[str, str]],
    theirs: Sequence[Placed],
    is_nameless: Callable[[str], bool],
) -> Iterator[tuple[str, Placed]]:
    """Each of our statements, given with its graph, and where the file has it."""
    places = defaultdict(list)
    for place in theirs:
        places[_split(place.statement)].append(place)
    candidates: dict[Hashable, list[dict[Statement, Statement]]] = defaultdict(list)
    for knot in _knots(((each.statement, each.graph) for each in theirs), is_nameless):
        if form := _canonical(knot, is_nameless):
            for key in _keys(form, knot, is_nameless):
                candidates[key].append(form)
    turns: dict[Hashable, Iterator[int]] = defaultdict(count)
    for knot in _knots(ours, is_nameless):
        form = _canonical(knot, is_nameless)
        for key in _keys(form, knot, is_nameless):
            if alike := candidates.get(key):
                # A file that two graphs import has been read twice.
                twin = alike[next(turns[key]) % len(alike)]
                for shape, statement in form.items():
                    yield from ((" ".join(statement), place) for place in places[twin[shape]])
                break


def _keys(
    form: dict[Statement, Statement], knot: Knot, is_nameless: Callable[[str], bool]
) -> tuple[Hashable, Hashable]:
    """With the graphs and, as an import moves to the graph that imports it, without."""
    graphs = {"" if is_nameless(graph) else graph for graph in set().union(*knot.values())}
    shapes = frozenset(form)
    return (shapes, frozenset(graphs)), shapes


def _split(statement: str) -> Statement:
    subject, predicate, value = statement.split(" ", 2)
    return subject, predicate, value


def _knots(quads: Iterable[tuple[str, str]], is_nameless: Callable[[str], bool]) -> Iterator[Knot]:
    graphs: Knot = defaultdict(set)
    for text, graph in quads:
        graphs[_split(text)].add(graph)
    around = defaultdict(list)
    for statement in graphs:
        for node in filter(is_nameless, statement[::2]):
            around[node].append(statement)
    for first in list(around):
        knot, waiting = {}, [first]
        while waiting:
            for statement in around.pop(waiting.pop(), ()):
                knot[statement] = graphs[statement]
                waiting += (end for end in statement[::2] if end in around)
        if knot:
            yield knot


def _canonical(knot: Knot, is_nameless: Callable[[str], bool]) -> dict[Statement, Statement]:
    """The statements, by their text under labels that only the knot's shape decides.

    Empty if that takes too long, as for a list of many hundreds of equal members.
    """
    colours = {end: 0 for statement in knot for end in statement[::2] if is_nameless(end)}
    for _ in range(min(_MOST_ROUNDS, _MOST_STEPS // len(knot)) + 1):
        sizes = Counter(colours.values())
        if len(sizes) == len(colours):
            labels = {node: f"_:?{colour}" for node, colour in colours.items()}
            return {(labels.get(s, s), p, labels.get(o, o)): (s, p, o) for s, p, o in knot}
        seen: dict[str, list[Hashable]] = {node: [] for node in colours}
        for subject, predicate, value in knot:
            if subject in seen:
                seen[subject].append((predicate, colours.get(value, value)))
            if value in seen:
                seen[value].append((colours.get(subject, subject), predicate, None))
        colours = {n: hash((colours[n], *sorted(map(hash, seen[n])))) for n in colours}
        if len(alike := Counter(colours.values())) == len(sizes):
            colours |= _told_apart(knot, colours, alike)
    return {}


def _told_apart(knot: Knot, colours: dict[str, int], sizes: Counter[int]) -> dict[str, int]:
    """New colours for some nodes that nothing tells apart, so that any choice will do."""
    owners: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for subject, predicate, value in knot if len(knot) > _SMALL_KNOT else ():
        if value in colours and sizes[colours[value]] > 1:
            owners[value].add((subject, predicate))
    # In a large knot, the equal children of each known owner are numbered in one go.
    numbers: dict[int, Iterator[int]] = defaultdict(count)
    fresh = {
        node: hash((colours[node], next(numbers[colours[node]])))
        for node, its_owners in owners.items()
        if all(owner not in colours or sizes[colours[owner]] == 1 for owner, _ in its_owners)
    }
    least = min(colour for colour, size in sizes.items() if size > 1)
    return fresh or {next(n for n, colour in colours.items() if colour == least): hash((least, 0))}
