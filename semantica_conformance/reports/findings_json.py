"""A validation, for programs."""

import json
from dataclasses import asdict

from semantica_conformance import __version__
from semantica_conformance.rdf.naming import Labeller
from semantica_conformance.results.coverage import Coverage
from semantica_conformance.results.findings import Finding, SourceResult, ValidationResult, count_of

FORMAT_VERSION = 1


def render(result: ValidationResult) -> str:
    found = [finding for one in result.results for finding in one.everything_found]
    rules = {
        rule.id: {
            "name": rule.name,
            "severity": rule.severity,
            "problem": rule.problem,
            "remedy": rule.remedy,
            "link": rule.link,
        }
        for rule in dict.fromkeys(finding.rule for finding in found)
    }
    report = {
        "format": FORMAT_VERSION,
        "version": __version__,
        "verdict": result.verdict,
        "strict_verdict": result.strict_verdict,
        "policy": asdict(result.policy),
        "results": list(map(_source, result.results)),
        "passed_over": [{"file": name, "why": why} for name, why in result.passed_over.items()],
        "rules": rules,
    }
    # Indenting takes Python's slow encoder, and nobody reads a large report by eye.
    return json.dumps(report, indent=2 if len(found) < 1000 else None) + "\n"


def _source(result: SourceResult) -> dict[str, object]:
    namer = Labeller(result.prefixes)
    kinds = {"findings": result.findings, "ignored": result.ignored, "baselined": result.baselined}
    listed = {kind: [_finding(one, namer) for one in found] for kind, found in kinds.items()}
    return {
        "source": result.source,
        "verdict": result.verdict,
        "strict_verdict": result.strict_verdict,
        "reason": result.reason,
        **listed,
        "downgraded": count_of(result.downgraded),
        "fixed": result.fixed,
        "not_checked": [
            {
                "rule": entry.rule.id,
                "severity": entry.rule.severity,
                "reason": entry.reason,
                "shown": [_finding(one, namer) for one in entry.shown],
            }
            for entry in result.not_checked
        ],
        "coverage": result.coverage and _coverage(result.coverage),
        "merged": result.merged,
        "unlocated": [{"file": name, "why": why} for name, why in result.unlocated.items()],
        "prefixes": namer.prefixes if any(kinds.values()) or result.not_checked else {},
    }


def _coverage(coverage: Coverage) -> dict[str, object]:
    stated = {key: value for key, value in asdict(coverage).items() if key != "of_store"}
    return stated | {"left_out": [entry._asdict() for entry in coverage.left_out]}


def _finding(finding: Finding, namer: Labeller) -> dict[str, object]:
    return {
        "rule": finding.rule.id,
        "severity": finding.severity,
        "focus": namer.identifier(finding.focus),
        "graph": namer.identifier(finding.graph) if finding.graph else None,
        "message": finding.message,
        "witness": list(map(namer.statement, finding.witness)),
        "unshown": finding.unshown,
        "unlisted": finding.unlisted,
        "locations": [
            {"file": at.file, "line": at.line, "column": at.column} for at in finding.locations
        ],
        "notes": finding.notes,
        "remedy": finding.remedy or finding.rule.remedy,
        "cause": finding.cause,
    }
