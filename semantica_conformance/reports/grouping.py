"""What every report of findings shares: groups of repeats, and long witnesses cut short."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pyoxigraph import Triple

from semantica_conformance.rdf.naming import Namer
from semantica_conformance.results.findings import Finding, Rule, Severity, SourceResult
from semantica_conformance.text import plural

_LONGEST_WITNESS = 12
_HEAD, _TAIL = 5, 3


def by_rule(findings: Iterable[Finding]) -> dict[tuple[Rule, Severity], list[Finding]]:
    groups: dict[tuple[Rule, Severity], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.rule, finding.severity].append(finding)
    return groups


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
    return [*map(namer.statement, head), *gap, *map(namer.statement, tail)]


def tally(result: SourceResult) -> str:
    """Such as "2 errors, 1 warning"."""
    counts = Counter(finding.severity for finding in result.findings)
    return ", ".join(
        plural(counts[severity], severity) for severity in Severity if counts[severity]
    )
