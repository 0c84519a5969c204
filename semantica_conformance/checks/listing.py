"""Keeps the findings of a large source within bounds: a check lists some, and counts the rest."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.wording import stable_order
from semantica_conformance.results.findings import Finding
from semantica_conformance.text import plural

MOST_LISTED = 10_000
LARGE = 1_000_000
"""Statements. A source with no more has all its findings listed."""


def noting_unlisted(finding: Finding) -> Finding:
    if not finding.unlisted:
        return finding
    more = plural(finding.unlisted, "more finding")
    return replace(
        finding, notes=(*finding.notes, f"Counted, but listed only with --all-findings: {more}.")
    )


def listed(faults: Iterable[Fault], most: int | None) -> list[Fault]:
    """The first of each check. It makes no difference if some have been through this already."""
    if most is None:
        return list(faults)
    by_check: dict[tuple[str, str], list[Fault]] = defaultdict(list)

    def cut(some: list[Fault]) -> None:
        some.sort(key=stable_order)
        unlisted = sum(fault.unlisted for fault in some) + len(some[most:])
        some[:] = (replace(fault, unlisted=0) if fault.unlisted else fault for fault in some[:most])
        some[-1] = replace(some[-1], unlisted=unlisted)

    for fault in faults:
        (some := by_check[fault.check.origin, fault.check.rule.id]).append(fault)
        if len(some) > 3 * most:
            cut(some)
    for some in by_check.values():
        cut(some)
    return [fault for some in by_check.values() for fault in some]
