"""The checks that need graph search. Each reads the rows of the queries that name it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence

from semantica_conformance.checks.faults import Doubt, Fault
from semantica_conformance.checks.ordering import Claim, Edge, Find, Order, claims_of, statements_of
from semantica_conformance.checks.time.events import events_against_time
from semantica_conformance.checks.unification import Node
from semantica_conformance.text import plural

Search = Callable[[Sequence[Claim], Find], Iterator[Fault | Doubt]]


def _has_message(edge: Edge) -> bool:
    return bool(edge.claim and edge.claim.check.message)


def _cycles(claims: Sequence[Claim], find: Find) -> Iterator[Fault]:
    for edges, tied in Order(claims, find).strict_cycles(_has_message):
        cycle, knot = claims_of(edges), claims_of(tied)
        closing = cycle[0]
        named = {claim.check.header.get("by", "") for claim in cycle}
        rules = sorted({rule for names in named for rule in names.split(", ") if rule})
        words = f"a cycle of {plural(len(cycle), 'link')}"
        words += f" ({', '.join(rules)})" if len(rules) > 1 else ""
        focus, witness, values = closing.row["focus"], statements_of(cycle), {"cycle": words}
        whole = statements_of(knot) if len(knot) > len(cycle) else ()
        yield Fault(closing.check, closing.graph, focus, witness, values, whole)


def _temporal_contradictions(claims: Sequence[Claim], find: Find) -> Iterator[Fault | Doubt]:
    if claims:  # most data has none, and need not wait for the import
        from semantica_conformance.checks.time.contradictions import contradictions

        yield from contradictions(claims, find)


def _inherited_emptiness(claims: Sequence[Claim], find: Find) -> Iterator[Fault]:
    def node(claim: Claim, variable: str) -> Node:
        return claim.graph, find(claim.graph, claim.row[variable])

    roles: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        roles[claim.check.header["role"]].append(claim)
    steps: dict[Node, list[Claim]] = defaultdict(list)
    for claim in roles["step"]:
        steps[node(claim, "general")].append(claim)
    targets = {node(claim, "focus"): claim for claim in roles["target"]}
    arrived = {node(claim, "focus"): claim for claim in roles["source"]}
    frontier = deque(arrived)
    while frontier:
        for step in steps.get(frontier.popleft(), ()):
            if (special := node(step, "focus")) in arrived:
                continue
            arrived[special] = step
            if (target := targets.get(special)) is None:
                frontier.append(special)
                continue
            path = [target, step]
            while "general" in path[-1].row:
                path.append(arrived[node(path[-1], "general")])
            values = {"empty": path[-1].row["focus"]}
            yield Fault(target.check, target.graph, special[1], statements_of(path), values)


SEARCHES: dict[str, Search] = {
    "events": _cycles,
    "specializations": _cycles,
    "emptiness": _inherited_emptiness,
    "timestamps": events_against_time,
    "time": _temporal_contradictions,
}
SCREENED = ("events", "specializations", "timestamps")
"""The searches that need only the rows which `screening` picks."""
AS_STATED = ("timestamps", "time")
"""The searches that do not look at merged nodes."""
