"""Runs the whole validator on the subject's own export, as it stands in the evidence."""

from collections import defaultdict
from dataclasses import dataclass

from semantica_conformance.engines.base import Source
from semantica_conformance.evidence.runs import Run
from semantica_conformance.results.findings import Finding, Severity, Verdict
from semantica_conformance.text import plural
from semantica_conformance.tracks.model import Reading


@dataclass(frozen=True)
class Violation:
    """A broken rule, with the first of its findings."""

    rule: str
    findings: int
    message: str
    statements: tuple[str, ...]
    """The finding's witness, in N-Triples."""

    def __str__(self) -> str:
        headline = f"{self.rule} ({plural(self.findings, 'finding')}): {self.message}"
        return "\n  ".join([headline, *self.statements])


def prov_violations(source: Source, run: Run) -> Reading:
    """As the specification counts them: the integrity constraints that find something."""
    # Imported here because each subject process imports this track, and needs no validator.
    from semantica_conformance.validation import validate

    if run.export is None:
        return Reading(None, 0, detail="the run names no sc:export graph")
    (result,) = validate(source, graphs=[run.export.value]).results
    broken: dict[str, list[Finding]] = defaultdict(list)
    for finding in result.findings:
        if finding.severity is Severity.ERROR:
            broken[finding.rule.id].append(finding)
    if not broken and result.verdict is not Verdict.VALID:
        return Reading(None, 0, detail=result.reason or "the export could not be checked in full")
    rules = sum(rule.severity is Severity.ERROR for rule in result.rules)
    witnesses = tuple(_violation(rule, findings) for rule, findings in sorted(broken.items()))
    return Reading(len(broken), rules, witnesses=witnesses)


def _violation(rule: str, findings: list[Finding]) -> Violation:
    first = min(findings, key=lambda finding: str(finding.focus))
    statements = tuple(f"{triple} ." for triple in first.witness)
    return Violation(rule, len(findings), first.message, statements)
