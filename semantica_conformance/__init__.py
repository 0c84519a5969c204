"""Conformance checks for W3C PROV, OWL-Time and bitemporal systems."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "validate": "validation",
    "entail": "entailing",
    "run": "harness.running",
    "gate": "harness.judging",
    "gauntlet": "harness.gauntlet",
    "run_suite": "suite",
    "certify": "certificates.certifying",
    "verify": "certificates.verifying",
    "render": "reports",
    "Endpoint": "engines.endpoint.settings",
    "ConformanceError": "errors",
    "ValidationResult": "results.findings",
    "SourceResult": "results.findings",
    "Finding": "results.findings",
    "Severity": "results.findings",
    "Verdict": "results.findings",
    "Scorecard": "results.scorecards",
    "GateResult": "results.scorecards",
    "Outcome": "results.scorecards",
}
__all__ = [
    "ConformanceError",
    "Endpoint",
    "Finding",
    "GateResult",
    "Outcome",
    "Scorecard",
    "Severity",
    "SourceResult",
    "ValidationResult",
    "Verdict",
    "certify",
    "entail",
    "gate",
    "gauntlet",
    "render",
    "run",
    "run_suite",
    "validate",
    "verify",
]

if TYPE_CHECKING:
    from semantica_conformance.certificates.certifying import certify
    from semantica_conformance.certificates.verifying import verify
    from semantica_conformance.engines.endpoint.settings import Endpoint
    from semantica_conformance.entailing import entail
    from semantica_conformance.errors import ConformanceError
    from semantica_conformance.harness.gauntlet import gauntlet
    from semantica_conformance.harness.judging import gate
    from semantica_conformance.harness.running import run
    from semantica_conformance.reports import render
    from semantica_conformance.results.findings import (
        Finding,
        Severity,
        SourceResult,
        ValidationResult,
        Verdict,
    )
    from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard
    from semantica_conformance.suite import run_suite
    from semantica_conformance.validation import validate
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
