"""Runs the whole validator on the subject's own export, as it stands in the evidence."""

from collections import defaultdict
from dataclasses import dataclass

from pyoxigraph import BlankNode, Quad

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.evidence.runs import Run
from semantica_conformance.rdf.vocabulary import RDF, SC
from semantica_conformance.resources import bundled
from semantica_conformance.results.findings import Finding, Severity, Verdict
from semantica_conformance.results.graph import described
from semantica_conformance.text import plural
from semantica_conformance.tracks.model import Reading
from semantica_conformance.tracks.queries import number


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


def prov_violations(source: Engine, run: Run) -> Reading:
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
    rules = {rule.id: rule for rule in (*result.rules, *(each.rule for each in result.findings))}
    basis = tuple(
        triple
        for name, rule in rules.items()
        for triple in described(
            BlankNode(),
            (RDF.type, SC.RuleCheck),
            (SC.export, run.export),
            (SC.rule, name),
            (SC.severity, rule.severity.value),
            (SC.errors, len(broken.get(name, ()))),
        )
    )
    checks = EmbeddedSource()
    checks.add(Quad(*triple) for triple in basis)
    (row,) = checks.select(bundled("queries", "lineage", "prov-violations.rq").read_text("utf-8"))
    witnesses = tuple(_violation(rule, findings) for rule, findings in sorted(broken.items()))
    n = int(number(row["n"]) or 0)
    return Reading(number(row["value"]), n, witnesses=witnesses, basis=basis)


def _violation(rule: str, findings: list[Finding]) -> Violation:
    first = min(findings, key=lambda finding: str(finding.focus))
    statements = tuple(f"{triple} ." for triple in first.witness)
    return Violation(rule, len(findings), first.message, statements)
