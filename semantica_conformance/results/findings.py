"""What a validation found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from pyoxigraph import Literal, NamedNode, Triple

from semantica_conformance.rdf.terms import Term
from semantica_conformance.results.coverage import Coverage
from semantica_conformance.results.displaying import Displayed
from semantica_conformance.results.locations import Location
from semantica_conformance.results.timelines import Timeline

if TYPE_CHECKING:
    from semantica_conformance.rdf.rdflib_terms import RdflibTerms


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Verdict(StrEnum):
    VALID = "valid"
    INVALID = "invalid"
    ERROR = "error"
    INCONCLUSIVE = "inconclusive"

    @property
    def exit_status(self) -> int:
        return list(Verdict).index(self)

    @staticmethod
    def worst(verdicts: Iterable["Verdict"]) -> "Verdict":
        order = [Verdict.ERROR, Verdict.INVALID, Verdict.INCONCLUSIVE, Verdict.VALID]
        return min(verdicts, key=order.index, default=Verdict.INCONCLUSIVE)


@dataclass(frozen=True)
class Rule:
    id: str
    name: str
    severity: Severity
    profile: str
    problem: str
    remedy: str
    link: str


@dataclass(frozen=True, slots=True)
class ShaclDetail:
    """What a SHACL validation report says of a finding that came from a user's shape."""

    shape: Term
    component: NamedNode
    severity: NamedNode
    path: Term | None = None
    path_triples: tuple[Triple, ...] = ()
    value: Term | None = None
    constraint: Term | None = None
    """The value of sh:sparql."""
    messages: tuple[Literal, ...] = ()
    """The author's own, in each language."""


@dataclass(frozen=True, slots=True)
class Extent:
    """What a baseline knows a finding by, with the source's own blank nodes."""

    focus: Term
    statements: tuple[Triple, ...]
    """The witness and, if it is a cycle, every cycle that joins it."""
    others: tuple[Triple, ...] = ()
    """What else shows the same fault, in no order."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: Rule
    severity: Severity
    focus: Term
    message: str
    witness: tuple[Triple, ...]
    """The source statements that show the fault, as the user wrote them."""
    graph: Term | None = None
    notes: tuple[str, ...] = ()
    """Why the witness shows the fault, where that takes an inference."""
    shacl: ShaclDetail | None = None
    extent: Extent | None = field(default=None, compare=False, repr=False)
    timeline: Timeline | None = None
    locations: tuple[Location, ...] = field(default=(), compare=False)
    """Of each statement of the witness that a file has, the one at fault first."""
    unshown: int = 0
    """Where the witness is a sample, how many more statements show the same."""
    remedy: str | None = None
    """How to mend this one, where more is known than the rule's remedy says."""
    cause: str | None = None
    """The id of a rule that is broken at the same node, by what may be the same mistake."""
    unlisted: int = 0
    """How many more findings of its check were counted, and not listed."""

    def to_rdflib(self) -> "RdflibTerms":
        """The focus, witness and graph as rdflib's terms, with literals as they were written."""
        from semantica_conformance.rdf.rdflib_terms import RdflibTerms, rdflib_triple, to_rdflib

        witness = tuple(map(rdflib_triple, self.witness))
        graph = None if self.graph is None else to_rdflib(self.graph)
        return RdflibTerms(to_rdflib(self.focus), witness, graph)


def count_of(findings: Iterable[Finding]) -> int:
    """With those that are not listed."""
    return sum(1 + finding.unlisted for finding in findings)


@dataclass(frozen=True)
class NotChecked:
    """A rule that could not be decided. If its findings would count, that is inconclusive."""

    rule: Rule
    reason: str
    shown: tuple[Finding, ...] = ()
    """What the doubt is about, such as a fault that holds under one reading of the data."""
    clouds: tuple[Rule, ...] = ()
    """The other rules whose faults it could hide. They have not passed."""


@dataclass(frozen=True)
class Policy:
    """Which findings count. False if no rule is ignored or overridden and there is no baseline."""

    ignore: tuple[str, ...] = ()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    baseline: str | None = None
    configuration: str | None = None
    """The file that was read, if one was."""
    fail_on: Severity = Severity.ERROR

    def __bool__(self) -> bool:
        return bool(self.ignore or self.severity or self.baseline)

    def fails(self, finding: Finding) -> bool:
        return finding.severity in (Severity.ERROR, self.fail_on)

    def severity_of(self, rule: Rule) -> Severity | None:
        """None if the rule is ignored."""
        return None if rule.id in self.ignore else self.severity.get(rule.id, rule.severity)


@dataclass(frozen=True)
class SourceResult:
    source: str
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    """Those that count: neither ignored nor baselined."""
    not_checked: tuple[NotChecked, ...] = ()
    reason: str | None = None
    """Why the verdict is `error` or `inconclusive`."""
    rules: tuple[Rule, ...] = ()
    """Every rule that was applied."""
    prefixes: Mapping[str, str] = field(default_factory=dict)
    ignored: tuple[Finding, ...] = ()
    baselined: tuple[Finding, ...] = ()
    fixed: int = 0
    """How many of the baseline's findings no longer occur."""
    overruled: Verdict | None = None
    """The verdict with no policy, where that is another."""
    coverage: Coverage | None = None
    """None if the source could not be read."""
    merged: tuple[str, ...] = ()
    """The sources that were merged into this one."""
    unlocated: Mapping[str, str] = field(default_factory=dict)
    """The files that could not be read again for locations, each with the reason."""

    @property
    def everything_found(self) -> list[Finding]:
        """The findings, with those that are excused or undecided."""
        shown = (finding for entry in self.not_checked for finding in entry.shown)
        return [*self.findings, *self.ignored, *self.baselined, *shown]

    @property
    def downgraded(self) -> tuple[Finding, ...]:
        """The findings that the policy turned from errors into warnings."""
        return tuple(
            finding
            for finding in self.findings
            if finding.severity is Severity.WARNING and finding.rule.severity is Severity.ERROR
        )

    @property
    def strict_verdict(self) -> Verdict:
        """The verdict with no rule ignored, no severity overridden and no baseline."""
        return self.overruled or self.verdict


@dataclass(frozen=True)
class ValidationResult(Displayed):
    results: tuple[SourceResult, ...]
    policy: Policy = field(default_factory=Policy)
    passed_over: Mapping[str, str] = field(default_factory=dict)
    """The files in the folders that were not read, each with the reason."""

    @property
    def verdict(self) -> Verdict:
        return Verdict.worst(result.verdict for result in self.results)

    @property
    def strict_verdict(self) -> Verdict:
        return Verdict.worst(result.strict_verdict for result in self.results)

    @property
    def valid(self) -> bool:
        return self.verdict is Verdict.VALID

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for result in self.results for finding in result.findings)

    @property
    def exit_status(self) -> int:
        return self.verdict.exit_status

    def __bool__(self) -> bool:
        """True only when valid, so that `assert validate(...)` cannot pass by accident."""
        return self.valid
