"""The JSON report of Perseus Vault's benchmark, with its signature and a stronger one."""

import hashlib
import json
import platform
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from semantica_conformance.evidence.runs import Run
from semantica_conformance.results.scorecards import Outcome, Scorecard
from semantica_conformance.subjects import built_in_names
from semantica_conformance.tracks.gauntlet.datasets import SCENARIOS, UPDATES, Dataset
from semantica_conformance.tracks.gauntlet.histories import Probe
from semantica_conformance.tracks.gauntlet.levels import LEVEL_GATE
from semantica_conformance.tracks.gauntlet.measuring import Verdict

REPORT_VERSION = 1

_OWN = "semantica-conformance-gauntlet"
_BENCHMARKS = {UPDATES: "perseus_vault-bi-temporal", SCENARIOS: "perseus-vault-bitemporal-gauntlet"}

Report = dict[str, Any]


def dataset_report(
    dataset: Dataset, verdicts: Sequence[Verdict], scorecard: Scorecard, binary: Path | None
) -> Report:
    """A check that was never put, because the subject failed first, counts as missed."""
    cause = f"not run: {scorecard.gates[0].detail}"
    unanswered = [
        Verdict(history.name, step.check.name, False, cause)
        for history in dataset.histories
        for step in history.steps
        if isinstance(step, Probe) and step.check
    ]
    verdicts = [*verdicts, *unanswered[len(verdicts) :]]
    heading = _BENCHMARKS[dataset.format], dataset.name, len(dataset.histories)
    tally = "by_check" if dataset.format == UPDATES else "by_axis"
    report = _report(*heading, tally, verdicts, dataset.digest, scorecard, binary)
    if dataset.format == UPDATES:
        for result in report["results"]:
            del result["detail"]
    return report


def default_report(runs: Sequence[Run], scorecard: Scorecard, binary: Path | None) -> Report:
    """One check for each scenario that applies, named for its level."""
    scenarios = [gate for gate in scorecard.gates if gate.gate != LEVEL_GATE]
    verdicts = [
        Verdict(gate.gate, gate.dataset, ok, "" if ok else "\n".join(gate.witness) or cause)
        for gate in scenarios
        if gate.outcome is not Outcome.INAPPLICABLE
        for ok, cause in [(gate.outcome is Outcome.PASSED, gate.detail or "")]
    ]
    digest = _sha256([run.digest for run in runs])
    report = _report(_OWN, _OWN, len(verdicts), "by_level", verdicts, digest, scorecard, binary)
    # Or a store that declares nearly everything unsupported would show only a full score.
    left_out = [gate.gate for gate in scenarios if gate.outcome is Outcome.INAPPLICABLE]
    levels = {g.dataset: g.outcome is Outcome.PASSED for g in scorecard.gates if g not in scenarios}
    return report | {"inapplicable": left_out, "levels": levels}


def _report(
    benchmark: str,
    dataset: str,
    scenarios: int,
    tally_name: str,
    verdicts: Sequence[Verdict],
    digest: str,
    scorecard: Scorecard,
    binary: Path | None,
) -> Report:
    tally: dict[str, dict[str, int]] = {}
    for verdict in verdicts:
        counts = tally.setdefault(verdict.check.partition("[")[0], {"pass": 0, "total": 0})
        counts["pass"] += verdict.ok
        counts["total"] += 1
    passed = sum(verdict.ok for verdict in verdicts)
    checks = [{"s": verdict.scenario, "c": verdict.check, "ok": verdict.ok} for verdict in verdicts]
    bound = {
        "report_version": REPORT_VERSION,
        "signature_sha256": _sha256({"dataset": dataset, "checks": checks}),
        "dataset_sha256": digest,
        "subject": {
            "name": scorecard.subject,
            "version": scorecard.version,
            "binary_sha256": _file_sha256(binary) if binary else None,
        },
    }
    return {
        "benchmark": benchmark,
        "dataset": dataset,
        "n_scenarios": scenarios,
        "checks_total": len(verdicts),
        "checks_passed": passed,
        "accuracy": round(passed / len(verdicts), 4) if verdicts else 0.0,
        tally_name: tally,
        "binary": binary.name if binary else scorecard.subject,
        "platform": platform.platform(),
        "offline": scorecard.subject in built_in_names() or None,  # not known of a user's own
        **bound,
        "bound_signature_sha256": _sha256(bound),
        "results": [vars(verdict).copy() for verdict in verdicts],
    }


def _sha256(document: object) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()


def _file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
