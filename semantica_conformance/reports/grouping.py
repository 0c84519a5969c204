"""What every report of findings shares: groups of repeats, and long witnesses cut short."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from itertools import groupby

from pyoxigraph import Triple

from semantica_conformance.rdf.naming import Namer
from semantica_conformance.results.findings import Finding, Rule, Severity, SourceResult, count_of
from semantica_conformance.text import plural

_LONGEST_WITNESS = 12
_HEAD, _TAIL = 5, 3
_MOST_PLACES = 20


def by_rule(findings: Iterable[Finding]) -> dict[tuple[Rule, Severity], list[Finding]]:
    groups: dict[tuple[Rule, Severity], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.rule, finding.severity].append(finding)
    return groups


def by_remedy(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    """In the order of the file."""
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda one: one.locations[0][:3] if one.locations else ()):
        groups[finding.remedy or finding.rule.remedy].append(finding)
    return groups


def the_rest(findings: Sequence[Finding], shown: Sequence[Finding]) -> str:
    """Such as "... and 2 more, at a.ttl:7:5, 9:5"."""
    seen = set(map(id, shown))
    rest = [finding for finding in findings if id(finding) not in seen]
    places = nsmallest(_MOST_PLACES, (each.locations[0][:3] for each in rest if each.locations))
    listed = ", ".join(
        f"{file}:" + ", ".join(f"{line}:{column}" for _, line, column in some)
        for file, some in groupby(places, lambda place: place[0])
    )
    more = " (--format json lists all)" * (len(rest) > len(places))
    if (size := count_of(findings) - len(shown)) > len(rest):
        more = " (--all-findings --format json lists all)"
    return f"... and {size:,} more{f', at {listed}' * bool(listed)}{more}"


def examples(findings: Sequence[Finding], most: int) -> list[Finding]:
    """A few findings that differ in their witnesses' properties, as far as any do."""
    kinds: dict[object, Finding] = {}
    for finding in findings:
        kinds.setdefault(frozenset(triple.predicate for triple in finding.witness[:4]), finding)
        if len(kinds) == most:
            break
    chosen = {id(finding): finding for finding in (*kinds.values(), *findings[:most])}
    return list(chosen.values())[:most]


def shortened(witness: Sequence[Triple]) -> tuple[Sequence[Triple], int, Sequence[Triple]]:
    """The first statements, how many are left out after them, and the last."""
    if len(witness) <= _LONGEST_WITNESS:
        return witness, 0, ()
    return witness[:_HEAD], len(witness) - _HEAD - _TAIL, witness[-_TAIL:]


def witness_lines(finding: Finding, namer: Namer) -> list[str]:
    # An sh:message need not name the node, and sh:sparql gives no statement that would.
    if finding.shacl and not finding.witness:
        focus = namer.term(finding.focus)
        return [] if focus in finding.message else [f"# at {focus}"]
    head, left_out, tail = shortened(finding.witness)
    gap = [f"# ... {plural(left_out, 'more statement')} ..."] if left_out else []
    rest = [f"# ... and {finding.unshown:,} more like these"] if finding.unshown else []
    return [*map(namer.statement, head), *gap, *map(namer.statement, tail), *rest]


def tally(result: SourceResult) -> str:
    """Such as "2 errors, 1 warning"."""
    counts = {way: count_of(f for f in result.findings if f.severity is way) for way in Severity}
    return ", ".join(
        plural(counts[severity], severity) for severity in Severity if counts[severity]
    )
