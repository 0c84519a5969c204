"""Tells which blank nodes of two readings of a document are the same.

A parser gives `[ ]` a new random label each time, so such a node is known only by its statements.
Two knots of them are paired only if they are isomorphic, so a pairing is never wrong.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Iterable, Iterator, Sequence
from itertools import chain, count, cycle
from typing import TypeVar

from semantica_conformance.inputs.positions import Placed
from semantica_conformance.rdf.naming import is_made_up

_MOST_ROUNDS = 200
_MOST_STEPS = 4_000_000
_SMALL_KNOT = 50
Statement = tuple[str, str, str]
Detail = TypeVar("Detail")
Knot = dict[Statement, list[Detail]]
"""Statements that nameless nodes join, each with a detail of every time that it is stated."""
Form = dict[Statement, Statement]
"""A knot's statements, by their text under labels that only its shape decides."""
_ANY = frozenset[str]()


def is_nameless(term: str) -> bool:
    """The position finders write `_:?` before the labels that they make up."""
    return term[0] == "_" and (term[2] == "?" or is_made_up(term, 2) is not None)


def paired(
    ours: Iterable[tuple[str, str]], theirs: Sequence[Placed], wanted: Container[str]
) -> Iterator[tuple[str, Placed]]:
    """The wanted ones of our statements, given with their graphs, and where the file has each."""
    own = [(_canonical(knot, nodes), knot) for knot, nodes in _knots(ours)]
    sizes = {len(form) for form, _ in own}
    candidates: dict[Hashable, list[tuple[Form, Knot[Placed]]]] = defaultdict(list)
    for knot, nodes in _knots((place.statement, place) for place in theirs):
        if len(knot) in sizes and (form := _canonical(knot, nodes)):
            candidates[frozenset(form)].append((form, knot))
    queues: dict[Hashable, dict[frozenset[str], Iterator[tuple[Form, Knot[Placed]]]]] = {}
    for form, graphs in own:
        if not (alike := candidates.get(key := frozenset(form))):
            continue
        twin, places = alike[0]
        if len(alike) > 1:
            if key not in queues:
                queues[key] = _by_graphs(alike)
            # An import moves to the graph that imports it, and two graphs may import one file.
            twin, places = next(
                queues[key].get(_names(chain(*graphs.values()))) or queues[key][_ANY]
            )
        for shape, statement in form.items():
            if (text := " ".join(statement)) in wanted:
                yield from ((text, place) for place in places[twin[shape]])


def _by_graphs(
    alike: Sequence[tuple[Form, Knot[Placed]]],
) -> dict[frozenset[str], Iterator[tuple[Form, Knot[Placed]]]]:
    groups = defaultdict(list, {_ANY: list(alike)})
    for form, knot in alike:
        groups[_names(place.graph for place in chain(*knot.values()))].append((form, knot))
    return {graphs: cycle(group) for graphs, group in groups.items()}


def _names(graphs: Iterable[str]) -> frozenset[str]:
    return frozenset("" if graph and is_nameless(graph) else graph for graph in graphs)


def _knots(statements: Iterable[tuple[str, Detail]]) -> Iterator[tuple[Knot[Detail], list[str]]]:
    """Each with its nameless nodes."""
    around: dict[str, list[tuple[Statement, Detail]]] = defaultdict(list)
    for text, detail in statements:
        subject, predicate, value = text.split(" ", 2)
        entry = (subject, predicate, value), detail
        for end in (subject,) if subject == value else (subject, value):
            if end[0] == "_" and (end in around or is_nameless(end)):
                around[end].append(entry)
    seen = set()
    for first in around:
        if first in seen:
            continue
        knot: Knot[Detail] = {}
        seen.add(first)
        for node in (nodes := [first]):
            for statement, detail in around[node]:
                subject, _, value = statement
                if (other := value if subject == node else subject) in around and other not in seen:
                    seen.add(other)
                    nodes.append(other)
                if subject == node or subject not in around:
                    knot.setdefault(statement, []).append(detail)
        yield knot, nodes


def _canonical(knot: Collection[Statement], nodes: Sequence[str]) -> Form:
    """Empty if it takes too long, as for a list of many hundreds of equal members."""
    if len(nodes) == 1:
        node = nodes[0]
        return {("" if s == node else s, p, "" if o == node else o): (s, p, o) for s, p, o in knot}
    colours = dict.fromkeys(nodes, 0)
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


def _told_apart(
    knot: Collection[Statement], colours: dict[str, int], sizes: Counter[int]
) -> dict[str, int]:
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
