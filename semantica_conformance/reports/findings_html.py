"""A validation as one HTML page. Findings travel as data, and a script shows a few at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from semantica_conformance.checks.catalogue import rule_order
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.reports import findings_text
from semantica_conformance.reports.coverage import checked_line, scope_lines
from semantica_conformance.reports.disclosure import (
    excused_lines,
    has_exceptions,
    leniency,
    policy_lines,
)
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
    count_of,
)
from semantica_conformance.text import printable

_STANDINGS = ("error", "warning", "baselined", "ignored")
_STATUSES = ("unreadable", "invalid", "inconclusive", "excused", "valid")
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


@dataclass(frozen=True)
class Source:
    number: int
    result: SourceResult
    status: str

    @property
    def has_findings(self) -> bool:
        return any(_standings(self.result))

    @property
    def is_clean(self) -> bool:
        """Only such a source is ever folded away."""
        return self.status == Verdict.VALID and not self.has_findings


def render(result: ValidationResult) -> str:
    packer = Packer()
    found: dict[Group, list[object]] = defaultdict(list)
    sizes: Counter[Group] = Counter()
    effects: set[Group] = set()
    for one in result.results:
        pack = packer.next_source(one)
        for standing, finding in _standings(one):
            group = Group(standing, finding.rule)
            found[group].append(pack(finding))
            sizes[group] += count_of([finding])
            if finding.cause:
                effects.add(group)
    groups = sorted(
        found, key=lambda g: (_STANDINGS.index(g.standing), g in effects, rule_order(g.rule))
    )
    counts: Counter[str] = Counter()
    for group in groups:
        counts[group.standing] += sizes[group]
    sources = sorted(
        (Source(number, one, _status(one)) for number, one in enumerate(result.results)),
        key=lambda source: (_STATUSES.index(source.status), source.is_clean),
    )
    judged = [one for one in result.results if one.verdict in (Verdict.VALID, Verdict.INVALID)]
    rules = sorted({rule for one in judged for rule in one.rules}, key=rule_order)
    ids = list(dict.fromkeys(printable(rule.id) for rule in (*(g.rule for g in groups), *rules)))
    return page(
        "findings.html",
        ["findings.css"],
        [
            "elements.js",
            "layout.js",
            "witness.js",
            "timeline.js",
            "evidence.js",
            "query.js",
            "findings.js",
        ],
        result=result,
        status=sources[0].status if sources else result.verdict,
        sources=sources,
        statuses=Counter(source.status for source in sources),
        groups={group: sizes[group] for group in groups},
        unlisted={group: sizes[group] - len(found[group]) for group in groups},
        counts=counts,
        downgraded=sum(count_of(one.downgraded) for one in result.results),
        rules=rules,
        policy=policy_lines(result.policy),
        unchecked=_unchecked(result),
        data={"groups": [found[group] for group in groups], "rules": ids, **packer.tables()},
        plain=findings_text.render(result) if groups else "",
        scope=list(scope_lines(result)),
        checked_line=checked_line,
        tally=tally,
        leniency=leniency,
        excused_lines=excused_lines,
    )


def _status(result: SourceResult) -> str:
    if result.verdict is Verdict.ERROR:
        return "unreadable"
    return "excused" if has_exceptions(result) else result.verdict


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
