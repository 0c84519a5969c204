"""A validation, for people at a terminal."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import click

from semantica_conformance.rdf.naming import Namer
from semantica_conformance.reports.coverage import checked_line, scope_lines
from semantica_conformance.reports.disclosure import (
    excused_lines,
    has_exceptions,
    leniency,
    policy_lines,
)
from semantica_conformance.reports.grouping import by_remedy, by_rule, examples, tally, the_rest
from semantica_conformance.reports.timelines import timeline_lines
from semantica_conformance.results.findings import (
    Finding,
    NotChecked,
    Rule,
    Severity,
    SourceResult,
    ValidationResult,
    Verdict,
    count_of,
)
from semantica_conformance.text import plural, printable

Paint = Callable[[str, str], str]

_EXAMPLES = 3
_WIDTH = 100
_MARKS = re.compile(r" +\| [ -]*\^[ ^-]*")
_COLOURS = {
    "valid": "green",
    "invalid": "red",
    "error": "red",
    "inconclusive": "yellow",
    "undecided": "yellow",
    "warning": "yellow",
    "witness": "cyan",
}


def render(result: ValidationResult, *, colour: bool = False) -> str:
    def paint(text: str, role: str) -> str:
        text = printable(text)
        if not colour:
            return text
        is_heading = role not in ("witness", "aside", "plain")
        return click.style(
            text, _COLOURS.get(role), bold=is_heading or None, dim=role == "aside" or None
        )

    lines = [line for one in result.results for line in _source(one, paint)]
    if len(result.results) > 1:
        lines += _summary(result, paint)
    lines += (paint(line, "plain") for line in scope_lines(result))
    report = "\n".join(lines).rstrip("\n") + "\n"
    if policy := policy_lines(result.policy):
        settings = "\n".join(_wrapped(line, "  ") for line in policy)
        report += f"\n{paint('Policy', 'name')}\n{paint(settings, 'plain')}\n"
    return report


def _source(result: SourceResult, paint: Paint) -> Iterator[str]:
    is_excused = has_exceptions(result)
    verdict = paint(result.verdict, "warning" if is_excused else result.verdict)
    if result.verdict is Verdict.ERROR and (result.reason or "").startswith(result.source):
        yield f"{verdict}: {paint(result.reason or '', 'plain')}"
        return
    counted = "; ".join(filter(None, [tally(result), leniency(result)]))
    counts = f" ({counted})" if counted else ""
    reason = paint(f": {result.reason}", "plain") if result.reason else ""
    yield f"{paint(result.source, 'name')}: {verdict}{counts}{reason}"
    yield from (paint(_wrapped(line, "  "), "plain") for line in excused_lines(result))
    if checked := checked_line(result):
        yield paint(f"  {checked}", "aside")
    namer = Namer(result.prefixes)
    for (rule, severity), findings in by_rule(result.findings).items():
        yield ""
        yield from _group(rule, severity, findings, namer, paint)
    skipped: dict[str, list[str]] = defaultdict(list)
    doubts: dict[Rule, list[NotChecked]] = defaultdict(list)
    for entry in result.not_checked:
        if entry.shown:
            doubts[entry.rule].append(entry)
        else:
            skipped[entry.reason].append(entry.rule.id)
    for rule, entries in doubts.items():
        yield ""
        yield from _group(rule, None, [f for entry in entries for f in entry.shown], namer, paint)
        # A gap's own findings give its reason.
        for reason in dict.fromkeys(entry.reason for entry in entries if not entry.clouds):
            if reason != result.reason:
                yield paint(_wrapped(f"Undecided: {reason}.", "  "), "plain")
    for file, why in result.unlocated.items():
        yield paint(f"\nNo lines of {file} are shown: {why}.", "aside")
    for reason, rules in skipped.items():
        yield ""
        yield paint(_wrapped(f"not checked: {', '.join(rules)}: {reason}", "  "), "plain")
    if result.findings or result.not_checked:
        yield ""


def _group(
    rule: Rule, severity: Severity | None, findings: Sequence[Finding], namer: Namer, paint: Paint
) -> Iterator[str]:
    """With no severity, the findings show why the rule is undecided."""
    from semantica_conformance.reports.excerpts import excerpt, headline

    count = f", {count_of(findings):,} times" if len(findings) > 1 else ""
    regraded = f", changed from {rule.severity}" if severity not in (None, rule.severity) else ""
    about = paint(f"({rule.name}){count}{regraded}", "plain")
    standing = severity or "undecided"
    yield f"{paint(f'{standing} {rule.id}', standing)} {about}"
    for remedy, alike in by_remedy(findings).items():
        shown = examples(alike, _EXAMPLES)
        for finding in shown:
            yield paint(headline(finding, namer), "plain")
            drawn = timeline_lines(finding.timeline) if finding.timeline else ()
            yield from (paint(f"    {row}", "plain") for row in drawn)
            for line in excerpt(finding, namer):
                yield paint(f"    {line}", standing if _MARKS.fullmatch(line) else "witness")
        if count_of(alike) > len(shown):
            yield paint(_wrapped(the_rest(alike, shown), "  "), "aside")
        if notes := dict.fromkeys(note for finding in shown for note in finding.notes):
            yield paint(_wrapped(f"Why: {' '.join(notes)}", "  "), "plain")
        if remedy:
            yield paint(_wrapped(f"Fix: {remedy}", "  "), "plain")
    if rule.link:
        yield paint(f"  See: {rule.link}", "aside")


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + "     ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _summary(result: ValidationResult, paint: Paint) -> Iterator[str]:
    counts = Counter(one.verdict for one in result.results)
    labels = {Verdict.ERROR: "unreadable"}
    parts = (paint(f"{counts[v]:,} {labels.get(v, v)}", v) for v in Verdict if counts[v])
    yield ""
    excused = sum(one.verdict is Verdict.VALID and bool(one.overruled) for one in result.results)
    aside = f" ({excused:,} valid only under the policy)" if excused else ""
    yield f"{plural(len(result.results), 'source')}: {', '.join(parts)}{aside}"
    for one in result.results:
        if one.verdict is not Verdict.VALID:
            worst = min((finding.severity for finding in one.findings), default=None)
            rules = dict.fromkeys(f.rule.id for f in one.findings if f.severity is worst)
            if one.verdict is not Verdict.INVALID:
                rules = dict.fromkeys(entry.rule.id for entry in one.not_checked if entry.shown)
            why = f": {', '.join(rules)}" if rules else ""
            label = f"{labels.get(one.verdict, one.verdict):<12}"
            yield f"  {paint(label, one.verdict)} {paint(one.source + why, 'plain')}"
