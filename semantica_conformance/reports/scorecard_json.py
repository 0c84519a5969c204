"""A scorecard as JSON."""

import json
from dataclasses import asdict, fields, is_dataclass

from semantica_conformance.results.scorecards import Exhibit, GateResult, Measurement, Scorecard

FORMAT_VERSION = 1


def render(scorecard: Scorecard) -> str:
    report = {
        "format": FORMAT_VERSION,
        "subject": scorecard.subject,
        "version": scorecard.version,
        "outcome": scorecard.outcome,
        "changes": scorecard.changes and asdict(scorecard.changes),
        "gates": [_entry(gate) for gate in scorecard.gates],
        "measurements": [_entry(measurement) for measurement in scorecard.measurements],
    }
    return json.dumps(report, indent=2, default=str) + "\n"


def _entry(result: GateResult | Measurement) -> dict[str, object]:
    entry = {field.name: getattr(result, field.name) for field in fields(result)}
    entry["workload"] = result.workload and asdict(result.workload)
    return entry | {"exhibits": [_exhibit(exhibit) for exhibit in result.exhibits]}


def _exhibit(exhibit: Exhibit) -> dict[str, object]:
    assert is_dataclass(exhibit) and not isinstance(exhibit, type)
    return {"type": type(exhibit).__name__, **asdict(exhibit)}
