"""Says what was ignored, downgraded or baselined, so that no report is a silent "valid"."""

from collections import Counter
from collections.abc import Sequence

from semantica_conformance.results.findings import (
    Finding,
    Policy,
    Severity,
    SourceResult,
    Verdict,
    count_of,
)
from semantica_conformance.text import plural


def excused(result: SourceResult) -> dict[str, Sequence[Finding]]:
    """The findings that the policy softened, by the way in which it did."""
    return {
        "ignored": result.ignored,
        "downgraded": result.downgraded,
        "baselined": result.baselined,
    }


def has_exceptions(result: SourceResult) -> bool:
    """Whether it is valid only with something set aside, if no more than a warning."""
    return result.verdict is Verdict.VALID and any((result.overruled, *excused(result).values()))


def leniency(result: SourceResult) -> str:
    """Such as "2 ignored, 1 baselined; invalid without the policy", or nothing."""
    counts = ", ".join(f"{count_of(some):,} {way}" for way, some in excused(result).items() if some)
    overruled = result.overruled and f"{result.overruled} without the policy"
    return "; ".join(filter(None, [counts, overruled]))


def excused_lines(result: SourceResult) -> list[str]:
    """Such as "ignored: c42 (2), c55 (1)"."""
    lines = []
    for way, findings in excused(result).items():
        counts: Counter[str] = Counter()
        for finding in findings:
            counts[finding.rule.id] += count_of([finding])
        if counts:
            lines.append(f"{way}: {', '.join(f'{rule} ({n:,})' for rule, n in counts.items())}")
    if result.fixed:
        gone = plural(result.fixed, "baselined finding")
        lines.append(f"no longer found: {gone}. Run --update-baseline to keep it so")
    return lines


def policy_lines(policy: Policy) -> list[str]:
    """The policy itself, whether or not a finding fell under it."""
    overrides = ", ".join(f"{rule} = {severity}" for rule, severity in policy.severity.items())
    settings = {
        "configuration": policy.configuration,
        "ignored rules": ", ".join(policy.ignore),
        "severity overrides": overrides,
        "baseline": policy.baseline,
        "fails on": "warnings too" if policy.fail_on is Severity.WARNING else None,
    }
    return [f"{name}: {value}" for name, value in settings.items() if value]
