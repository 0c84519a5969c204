"""A validation as one HTML page. Findings travel as data, and a script shows a few at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from semantica_conformance.checks.catalogue import rule_order
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.reports import findings_text
from semantica_conformance.reports.coverage import checked_line, scope_lines
from semantica_conformance.reports.disclosure import excused_lines, leniency, policy_lines
from semantica_conformance.reports.grouping import examples, tally, witness_lines
from semantica_conformance.reports.packing import Packer
from semantica_conformance.reports.pages import page
from semantica_conformance.reports.timelines import timeline_lines
from semantica_conformance.results.findings import (
    Finding,
    Rule,
    SourceResult,
    ValidationResult,
    Verdict,
)

_STANDINGS = ("error", "warning", "baselined", "ignored")
_VERDICTS = (Verdict.ERROR, Verdict.INVALID, Verdict.INCONCLUSIVE, Verdict.VALID)
_EXAMPLES = 3
_WEB = ("https://", "http://")


@dataclass(frozen=True)
class Group:
    standing: str
    rule: Rule

    @property
    def link(self) -> str | None:
        """A user's query may give any text as its link."""
        return self.rule.link if self.rule.link.startswith(_WEB) else None


def render(result: ValidationResult) -> str:
    packer = Packer()
    found: dict[Group, list[object]] = defaultdict(list)
    for number, one in enumerate(result.results):
        pack = packer.for_source(number, one.prefixes)
        for standing, finding in _standings(one):
            found[Group(standing, finding.rule)].append(pack(finding))
    groups = sorted(found, key=lambda g: (_STANDINGS.index(g.standing), rule_order(g.rule)))
    counts: Counter[str] = Counter()
    for group in groups:
        counts[group.standing] += len(found[group])
    verdicts = Counter(one.verdict for one in result.results)
    judged = [one for one in result.results if one.verdict in (Verdict.VALID, Verdict.INVALID)]
    return page(
        "findings.html",
        ["findings.css"],
        ["elements.js", "layout.js", "witness.js", "timeline.js", "findings.js"],
        result=result,
        sources=sorted(result.results, key=lambda one: _VERDICTS.index(one.verdict)),
        verdicts={verdict: verdicts[verdict] for verdict in _VERDICTS if verdicts[verdict]},
        groups={group: len(found[group]) for group in groups},
        counts=counts,
        downgraded=sum(len(one.downgraded) for one in result.results),
        rules=sorted({rule for one in judged for rule in one.rules}, key=rule_order),
        policy=policy_lines(result.policy),
        unchecked=_unchecked(result),
        data={"groups": [found[group] for group in groups], **packer.tables()},
        plain=findings_text.render(result) if groups else "",
        scope=list(scope_lines(result)),
        checked_line=checked_line,
        tally=tally,
        leniency=leniency,
        excused_lines=excused_lines,
    )


def _standings(result: SourceResult) -> Iterator[tuple[str, Finding]]:
    yield from ((finding.severity, finding) for finding in result.findings)
    yield from (("baselined", finding) for finding in result.baselined)
    yield from (("ignored", finding) for finding in result.ignored)


@dataclass
class Undecided:
    rules: list[Rule] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    """A few of the faults and statements that the doubt is about."""
    remedy: str = ""


def _unchecked(result: ValidationResult) -> dict[tuple[str, str], Undecided]:
    """The rules that were not decided, by source and reason."""
    found: dict[tuple[str, str], Undecided] = defaultdict(Undecided)
    for one in result.results:
        for entry in one.not_checked:
            undecided = found[one.source, entry.reason]
            undecided.rules.append(entry.rule)
            undecided.remedy = entry.rule.remedy if entry.clouds else ""
            for shown in examples(entry.shown, _EXAMPLES):
                statements = timeline_lines(shown.timeline) if shown.timeline else []
                statements += witness_lines(shown, Namer(one.prefixes))
                undecided.lines += [shown.message, *(f"  {line}" for line in statements)]
    return found
