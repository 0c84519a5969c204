"""Timestamps that contradict the order of PROV's events, through any number of undated ones."""

from collections.abc import Iterator, Sequence

from semantica_conformance.checks.faults import Fault, worded
from semantica_conformance.checks.ordering import (
    Claim,
    Find,
    Order,
    Overrun,
    claims_of,
    statements_of,
)
from semantica_conformance.rdf.terms import Term

ASSUMED = (("start", "end", "c30"), ("generation", "invalidation", "c36"))
_HAPPENS = {
    "generation": "is generated",
    "invalidation": "is invalidated",
    "start": "starts",
    "end": "ends",
    "usage": "uses something",
}
# Starts, or ends, at different times are an error of their own (c28, c29).
_SIMULTANEOUS = {"generation": "c39", "invalidation": "c40"}
_AT_TWO_TIMES = "{focus} {happens} at different times ({by})."
_OWN_EVENTS = "{focus} {happens} {order} it {other_happens} ({by})."
_FAR_APART = "{focus} {happens} {order} {other} {other_happens}, but cannot come first ({by})."


def events_against_time(claims: Sequence[Claim], _: Find) -> Iterator[Fault]:
    order, reported = Order(claims), set()
    for assumed in ASSUMED:
        order.assume(*assumed)
    for overrun in order.overruns():
        if fault := _fault(order, overrun):
            key = (fault.check, fault.graph, fault.focus, *fault.values.values())
            if key not in reported:
                reported.add(key)
                yield fault


def _fault(order: Order, overrun: Overrun) -> Fault | None:
    start, edges, finish, _ = overrun
    late, early = (
        (bound.claim.row["focus"], order.names[bound.point][2]) for bound in (start, finish)
    )
    links = claims_of(edges)
    by = ", ".join(dict.fromkeys(rule for edge in edges for rule in edge.by.split(", ")))
    check, word = worded(finish.claim.check, _FAR_APART), "before"
    if not edges:
        check, by = worded(check, _AT_TWO_TIMES), _SIMULTANEOUS.get(early[1], "")
    elif len(edges) == 1 and not links:
        check = worded(check, _OWN_EVENTS)
    elif len(edges) == 1 and links[0].check.message:
        check = links[0].check
        if check.header["implies"].find(f"focus.{late[1]} <=") >= 0 and (
            order.names[start.point][1] == links[0].row["focus"]
        ):
            early, late, word = late, early, "after"
    values: dict[str, Term | str] = {
        "happens": _HAPPENS[early[1]],
        "order": word,
        "other": late[0],
        "other_happens": _HAPPENS[late[1]],
        "by": by,
    }
    witness = statements_of([*links, start.claim, finish.claim])
    fault = Fault(check, start.claim.graph, early[0], witness, values, notes=overrun.notes)
    return fault if by else None
