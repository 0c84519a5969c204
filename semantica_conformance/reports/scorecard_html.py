"""A scorecard as one HTML page: gates against their thresholds, and a picture of each failure."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from semantica_conformance.reports import charts
from semantica_conformance.reports.pages import page
from semantica_conformance.reports.scorecard_text import caption, figure, remarks
from semantica_conformance.results.scorecards import GateResult, Measurement, Outcome, Scorecard
from semantica_conformance.results.timelines import Timeline

_REPORTED = "reported"
_TROUBLES = (Outcome.FAILED, Outcome.CANT_TELL)
_OUTCOMES = (*_TROUBLES, Outcome.PASSED, Outcome.UNTESTED, Outcome.INAPPLICABLE)


@dataclass(frozen=True)
class Row:
    number: int
    result: GateResult | Measurement
    name: str
    outcome: str
    threshold: str = ""
    guard: bool = False
    meter: charts.Meter | None = None
    known: bool = False
    repeat: str | None = None

    @property
    def counted(self) -> int:
        """How many faults there are, where the value says so."""
        value = self.result.value
        return value if isinstance(value, int) and self.threshold == "= 0" else 0

    @property
    def timelines(self) -> list[charts.TimelineChart]:
        return [charts.timeline_chart(e) for e in self.result.exhibits if isinstance(e, Timeline)]

    @property
    def planes(self) -> list[charts.PlaneChart]:
        exhibits = self.result.exhibits
        return [charts.plane_chart(e) for e in exhibits if isinstance(e, charts.Bitemporal)]

    @property
    def lines(self) -> list[str]:
        """The witnesses that are not drawn."""
        drawn = {
            str(e) for e in self.result.exhibits if isinstance(e, Timeline | charts.Bitemporal)
        }
        return [line for line in self.result.witness if line not in drawn]


def render(scorecard: Scorecard) -> str:
    results: list[GateResult | Measurement] = [*scorecard.gates, *scorecard.measurements]
    rows = [_row(number, result) for number, result in enumerate(results, 1)]
    tracks: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        tracks[row.result.track][caption(row.result)].append(row)
        is_toolkits = getattr(row.result, "self_check", False) and row.outcome == Outcome.PASSED
        tallies[row.result.track][_REPORTED if is_toolkits else row.outcome] += 1
    return page(
        "scorecard.html",
        ["scorecard.css"],
        ["elements.js", "scorecard.js"],
        scorecard=scorecard,
        noun="case" if any(gate.test for gate in scorecard.gates) else "gate",
        tracks=tracks,
        troubles=[row for outcome in _TROUBLES for row in rows if row.outcome == outcome],
        tallies={track: _in_order(counts) for track, counts in tallies.items()},
        counts=_in_order(sum(tallies.values(), Counter())),
        remarks=list(remarks(scorecard)),
        figure=figure,
    )


def _row(number: int, result: GateResult | Measurement) -> Row:
    if isinstance(result, Measurement):
        return Row(number, result, result.metric, _REPORTED)
    threshold = (result.threshold or "").replace(">=", "≥").replace("<=", "≤")
    meter = charts.meter(result)
    return Row(
        number,
        result,
        result.gate,
        result.outcome,
        threshold,
        result.guard,
        meter,
        result.known,
        result.repeat,
    )


def _in_order(counts: Counter[str]) -> dict[str, int]:
    return {outcome: counts[outcome] for outcome in (*_OUTCOMES, _REPORTED) if counts[outcome]}
