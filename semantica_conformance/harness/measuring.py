"""Asks a metric's queries of one run."""

import math
from collections.abc import Mapping
from decimal import Decimal
from string import Template

from pyoxigraph import Literal, NamedNode

from semantica_conformance.engines.base import Row, Source, Term
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.evidence.recorder import shown
from semantica_conformance.evidence.runs import Run
from semantica_conformance.rdf.vocabulary import SC, XSD
from semantica_conformance.resources import bundled
from semantica_conformance.results.scorecards import Exhibit
from semantica_conformance.tracks.model import Metric, Reading, Track

_Z_95 = 1.959963984540054
# Engines keep different numbers of digits in a quotient; all of them keep this many.
_PLACES = 12


def measure(source: Source, run: Run, track: Track, metric: Metric) -> Reading:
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


def witnesses(source: Source, run: Run, track: Track, metric: Metric) -> list[str | Exhibit]:
    if (wording := metric.witness) is None:
        return []
    rows = ask(source, run, track.slug, f"{metric.query or metric.name}.witness", metric.parameters)
    texts = [{name: shown(term) for name, term in row.items()} for row in rows]
    return [wording(text) if callable(wording) else wording.format_map(text) for text in texts]


def ask(
    source: Source, run: Run, slug: str, stem: str, parameters: Mapping[str, str] | None = None
) -> list[Row]:
    """The answer to `queries/<slug>/<stem>.rq` on one run."""
    query = bundled("queries", slug, f"{stem}.rq").resolve().read_text(encoding="utf-8")
    values = dict(parameters or {})
    if "$export" not in query:
        return run.select(source, Template(query).safe_substitute(values))
    if run.graph is None:
        query = query.replace("GRAPH $run", "")
    elif not isinstance(run.graph, NamedNode):
        raise IncompleteAnswer("a run with an export must be in a graph that an IRI names")
    values |= {"run": str(run.graph), "export": str(run.export or SC.absent)}
    return source.select(Template(query).safe_substitute(values))


def number(term: Term | None) -> int | Decimal | None:
    if not isinstance(term, Literal):
        return None
    if term.datatype in (XSD.decimal, XSD.double, XSD.float):
        value = Decimal(term.value)
        return Decimal(f"{value:.{_PLACES}f}") if value.is_finite() else None
    return int(term.value)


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
