"""A validation as JUnit XML: a suite for each source, and a case for each rule."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from semantica_conformance.rdf.naming import Namer
from semantica_conformance.reports.coverage import checked_line
from semantica_conformance.reports.disclosure import excused_lines, leniency, policy_lines
from semantica_conformance.reports.excerpts import excerpt, headline
from semantica_conformance.reports.grouping import by_remedy, examples, the_rest
from semantica_conformance.reports.junit import Case, Status, Suite, document
from semantica_conformance.results.findings import (
    Finding,
    Policy,
    Rule,
    Severity,
    SourceResult,
    ValidationResult,
    Verdict,
    count_of,
)
from semantica_conformance.text import plural

_EXAMPLES = 20


def render(result: ValidationResult) -> str:
    return document([_suite(one, result.policy) for one in result.results])


def _suite(result: SourceResult, policy: Policy) -> Suite:
    cases = list(_cases(result, policy))
    if result.verdict in (Verdict.ERROR, Verdict.INCONCLUSIVE):
        # No rule may show as passed where there may have been nothing to check.
        cases = [case for case in cases if case.status is not Status.PASSED or case.message]
        if not any(case.status is Status.ERROR for case in cases):
            reason = f"{result.verdict}: {result.reason}"
            cases.insert(0, Case(result.source, "source", Status.ERROR, result.verdict, reason))
    properties = {
        "verdict": result.verdict,
        "strict-verdict": result.strict_verdict,
        "policy": "; ".join(policy_lines(policy)),
        "excused": leniency(result),
        "coverage": checked_line(result),
    }
    return Suite(result.source, cases, properties, excused_lines(result))


def _cases(result: SourceResult, policy: Policy) -> Iterator[Case]:
    counted, ignored, baselined = map(_by_rule, (result.findings, result.ignored, result.baselined))
    undecided = {entry.rule: entry.reason for entry in reversed(result.not_checked)}
    shown = _by_rule(finding for entry in result.not_checked for finding in entry.shown)
    clouded = {rule: entry.reason for entry in result.not_checked for rule in entry.clouds}
    namer = Namer(result.prefixes)
    for rule in dict.fromkeys([*result.rules, *counted, *undecided]):
        case = partial(Case, result.source, f"{rule.id} ({rule.name})")
        findings, severity = counted[rule], policy.severity_of(rule)
        some = findings or ignored[rule] or baselined[rule] or shown[rule]
        lines = list(_described(rule, some, namer))
        is_downgraded = findings and severity is Severity.WARNING and rule.severity is not severity
        facts = {
            "ignored": severity is None
            and f"ignored: {plural(count_of(ignored[rule]), 'finding')}",
            "found": findings and plural(count_of(findings), findings[0].severity),
            "inconclusive": rule in undecided and f"not checked: {undecided[rule]}",
            "downgraded": is_downgraded and "downgraded from error",
            "baselined": baselined[rule] and f"{len(baselined[rule]):,} baselined",
        }
        stated = {kind: str(words) for kind, words in facts.items() if words}
        message = "; ".join(stated.values())
        stated.pop("found", None)
        if findings and policy.fails(findings[0]):
            yield case(Status.FAILURE, rule.id, f"{message}: {findings[0].message}", lines)
        elif rule in undecided and severity in (Severity.ERROR, policy.fail_on):
            yield case(Status.ERROR, Verdict.INCONCLUSIVE, message, lines)
        elif stated:
            yield case(Status.SKIPPED, next(iter(stated)), message, lines)
        elif rule in clouded and not findings:
            yield case(Status.SKIPPED, Verdict.INCONCLUSIVE, f"in part: {clouded[rule]}", lines)
        else:
            yield case(Status.PASSED, "", message, lines)


def _by_rule(findings: Iterable[Finding]) -> dict[Rule, list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.rule].append(finding)
    return groups


def _described(rule: Rule, findings: Sequence[Finding], namer: Namer) -> Iterator[str]:
    for remedy, alike in by_remedy(findings).items():
        shown = examples(alike, _EXAMPLES)
        for finding in shown:
            yield ""
            yield headline(finding, namer)
            yield from (f"  {line}" for line in (*excerpt(finding, namer), *finding.notes))
        if count_of(alike) > len(shown):
            yield f"\n{the_rest(alike, shown)}"
        if remedy:
            yield f"\nFix: {remedy}"
    if findings and rule.link:
        yield rule.link
