"""Where one mistake breaks several rules at one node, puts the cause first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from semantica_conformance.rdf.terms import Term
from semantica_conformance.results.findings import Finding, Rule

_KEYS = ("c22", "c23", "c28", "c29", "links")
_EFFECTS = {
    "wrong-namespace": ("DM", "c51", "bare-relation"),
    "undefined-term": ("DM", "c51", "bare-relation", "misplaced-property"),
    "literal-argument": ("DM", *_KEYS),
    "ill-typed-time": _KEYS,
    "c55": ("c53", "DM", "event-disjoint"),
    "c54": ("c53", "c23", "DM", "influence-disjoint"),
    "c53": ("c23", "DM", "influence-disjoint", "misplaced-property"),
    "influence-disjoint": ("c23", "DM"),
    "ill-typed-instant": ("time-conflict",),
}
"""The rules that a breach of each may also break."""


def causes_first(findings: Sequence[Finding]) -> list[Finding]:
    """Each rule's findings stay together, and otherwise in their order."""
    by_rule: dict[Rule, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_rule[finding.rule].append(finding)
    built_in = {rule.id: rule for rule in by_rule if rule.profile not in ("shapes", "queries")}
    causes: dict[Rule, list[Rule]] = defaultdict(list)
    for name, effects in _EFFECTS.items():
        if (cause := built_in.get(name)) and (present := built_in.keys() & effects):
            places = {place for finding in by_rule[cause] for place in _places(finding)}
            for effect in (built_in[each] for each in present):
                for index, finding in enumerate(group := by_rule[effect]):
                    if not finding.cause and not places.isdisjoint(_nodes(finding)):
                        group[index] = _following(finding, cause)
                        causes[effect] += [cause] * (cause not in causes[effect])
    ordered: dict[Rule, None] = {}

    def add(rule: Rule) -> None:
        for cause in causes.pop(rule, ()):
            add(cause)
        ordered[rule] = None

    for rule in by_rule:
        add(rule)
    return [finding for rule in ordered for finding in by_rule[rule]]


def _places(finding: Finding) -> set[tuple[Term | None, Term]]:
    """A finding about a term is in no graph, and at each node that uses the term."""
    if finding.rule.profile == "vocabulary":
        return {(None, statement.subject) for statement in finding.witness}
    return {(finding.graph, finding.focus)}


def _nodes(finding: Finding) -> list[tuple[Term | None, Term]]:
    return [(finding.graph, finding.focus), (None, finding.focus)]


def _following(finding: Finding, cause: Rule) -> Finding:
    remedy = finding.remedy or finding.rule.remedy
    advice = (
        f"Mend {cause.id} at this node first, as it may be the cause. If this remains: {remedy}"
    )
    return replace(finding, remedy=advice, cause=cause.id)
