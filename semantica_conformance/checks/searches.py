"""The checks that need graph search. Each reads the rows of the queries that name it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence

from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.ordering import Claim, Edge, Order, statements_of
from semantica_conformance.checks.unification import Node
from semantica_conformance.rdf.terms import Term
from semantica_conformance.text import plural

Find = Callable[[Term | None, Term], Term]
Search = Callable[[Sequence[Claim], Find], Iterator[Fault]]


def _has_message(edge: Edge) -> bool:
    return bool(edge.claim.check.message)


def _cycles(claims: Sequence[Claim], find: Find) -> Iterator[Fault]:
    for cycle, knot in Order(claims, find).strict_cycles(_has_message):
        closing = cycle[0]
        named = {claim.check.header.get("by", "") for claim in cycle}
        rules = sorted({rule for names in named for rule in names.split(", ") if rule})
        words = f"a cycle of {plural(len(cycle), 'link')}"
        words += f" ({', '.join(rules)})" if len(rules) > 1 else ""
        focus, witness, values = closing.row["focus"], statements_of(cycle), {"cycle": words}
        yield Fault(closing.check, closing.graph, focus, witness, values, statements_of(knot))


def _temporal_contradictions(claims: Sequence[Claim], find: Find) -> Iterator[Fault]:
    order, reported = Order(claims, find), set()
    for cause, paths in (
        ("the timestamps", ((path, path) for path in order.paths_against_time())),
        ("other stated relations", order.strict_cycles(_has_message)),
    ):
        for path, knot in paths:
            # A path with no stated relation is a fault of one interval, which a query reports.
            if relation := next((claim for claim in path if claim.check.message), None):
                row = relation.row
                if (
                    key := (relation.graph, frozenset([row["focus"], row["other"]]))
                ) not in reported:
                    reported.add(key)
                    values = {**row, "cause": cause}
                    witness, whole = statements_of([relation, *path]), statements_of(knot)
                    yield Fault(
                        relation.check, relation.graph, row["focus"], witness, values, whole
                    )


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
    "time": _temporal_contradictions,
}
