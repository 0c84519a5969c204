"""Asks a metric's queries of one run."""

import math
from decimal import Decimal

from semantica_conformance.engines.base import Engine
from semantica_conformance.evidence.recorder import shown
from semantica_conformance.evidence.runs import Run
from semantica_conformance.results.scorecards import Exhibit
from semantica_conformance.tracks.model import Metric, Reading, Track
from semantica_conformance.tracks.queries import ask, number

_Z_95 = 1.959963984540054


def measure(source: Engine, run: Run, track: Track, metric: Metric) -> Reading:
    if metric.measure:
        return metric.measure(source, run)
    row = next(
        iter(ask(source, run, track.slug, metric.query or metric.name, metric.parameters)), {}
    )
    mean_square = number(row.get("meanSquare"))
    return Reading(
        number(row.get(metric.variable)),
        int(number(row.get("n")) or 0),
        None if mean_square is None else Decimal(mean_square),
        int(number(row.get("undecided")) or 0),
    )


def witnesses(source: Engine, run: Run, track: Track, metric: Metric) -> list[str | Exhibit]:
    if (wording := metric.witness) is None:
        return []
    rows = ask(source, run, track.slug, f"{metric.query or metric.name}.witness", metric.parameters)
    texts = [{name: shown(term) for name, term in row.items()} for row in rows]
    return [wording(text) if callable(wording) else wording.format_map(text) for text in texts]


def confidence_interval(metric: Metric, reading: Reading) -> tuple[float, float] | None:
    """The 95% interval, from the graph's sums. SPARQL 1.1 has no square root."""
    if reading.value is None or reading.n == 0:
        return None
    value, n = float(reading.value), reading.n
    if metric.interval == "wilson" and 0 <= value <= 1:
        shrink = 1 + _Z_95**2 / n
        centre = (value + _Z_95**2 / (2 * n)) / shrink
        margin = _Z_95 * math.sqrt(value * (1 - value) / n + _Z_95**2 / (4 * n * n)) / shrink
    elif metric.interval == "normal" and reading.mean_square is not None and n > 1:
        variance = max(0.0, float(reading.mean_square) - value**2) * n / (n - 1)
        centre, margin = value, _Z_95 * math.sqrt(variance / n)
    else:
        return None
    low, high = centre - margin, centre + margin
    if 0 <= value <= 1:
        low, high = max(0.0, low), min(1.0, high)
    return round(low, 6), round(high, 6)
