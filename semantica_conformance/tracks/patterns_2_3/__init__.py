"""Track 2.3: does the subject find spikes, drifts and cycles in events, and find them quickly?"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from semantica_conformance import datasets
from semantica_conformance.progress import doing
from semantica_conformance.tracks.fixtures import digest_of, read_fixture
from semantica_conformance.tracks.model import Kind, Metric, Settings, Track, Trial, Untested
from semantica_conformance.tracks.patterns_2_3 import backgrounds, edges, fixture, scans
from semantica_conformance.tracks.patterns_2_3.protocol import PatternDetector, PatternKind


def _describe_scan(row: Mapping[str, str]) -> str:
    took = f"{row['label']} took {float(row['seconds']):.3f} s"
    return took if "counted" in row else f"{took}, and does not count: it did not find its patterns"


_RECALL = Metric(
    name="pattern-recall",
    description="The share of planted patterns that a detection matches",
    query="agreement",
    parameters={"misses": "1", "alarms": "0"},
    interval="wilson",
    witness="{fault}: {pattern}",
)
_PRECISION = replace(
    _RECALL,
    name="pattern-precision",
    description="The share of detections that match a planted pattern of their own",
    parameters={"misses": "0", "alarms": "1"},
)
_F1 = replace(
    _RECALL,
    name="anomaly-f1",
    description="The harmonic mean of recall and precision, on patterns injected into a background",
    parameters={"misses": "1", "alarms": "1"},
)
_PLAIN = (
    replace(_RECALL, name="plain-recall", description="Recall, where every pattern is plain"),
    replace(_PRECISION, name="plain-precision", description="Precision on the same windows"),
    Metric(
        name="inexact-patterns",
        description="Plain spikes reported with other steps, and plain cycles with another period",
        witness="{planted} was reported as {detected}",
    ),
)
_BACKGROUND_ALARMS = Metric(
    name="background-alarm-rate",
    description="The share of steps that raise an alarm before anything is injected",
    interval="wilson",
    witness="on untouched data: {pattern}",
)
_KNOWN_EVENTS = Metric(
    name="known-event-recall",
    description="The share of dated real events with a spike reported in their week",
    interval="wilson",
    gated=False,
    witness="no spike for {event}",
)
_LATENCY = Metric(
    name="detection-latency-p95",
    description="The 95th percentile of the seconds taken on a window of a million events",
    query="timed-scans",
    parameters={"measured": "?p95"},
    witness=_describe_scan,
)
_COUNTED_SCANS = Metric(
    name="counted-scans",
    description="The timed scans of a million events that found the patterns planted in them",
    query="timed-scans",
    parameters={"measured": "?counted"},
    witness=_describe_scan,
)

# No multiple of seven, so that an injected cycle is not mistaken for the working week.
_DAILY_PERIODS = (5, 9, 13, 30)
_YEARLY_PERIODS = (4, 5, 10)


def _trials(settings: Settings) -> Iterator[Trial | Untested]:
    seed = settings.seed % 2**32
    content, digest = read_fixture("temporal_patterns.json")
    planted = fixture.as_planted(content)
    whole = partial(iter, [(planted.window, planted.gold)])
    yield _windows_trial("patterns", "temporal-patterns", whole, digest, len(planted.from_pattern))
    background = backgrounds.generated(seed)
    injection = background, tuple(PatternKind), _DAILY_PERIODS, seed
    yield Trial(
        kind="anomalies",
        dataset="synthetic-events",
        drive=partial(scans.scan_injected, *injection),
        given=partial(scans.given_injected, *injection),
        digest=digest_of(repr(background.counts.tolist())),
        size=int(background.counts.sum()),
        synthetic=True,
    )
    yield Trial(
        kind="latency",
        dataset="synthetic-million",
        drive=partial(scans.scan_timed, seed),
        given=partial(scans.given_timed, seed),
        digest=digest_of(f"{scans.TIMED_EVENTS} events, seed {seed}"),
        size=scans.TIMED_EVENTS,
        synthetic=True,
    )
    plain = list(edges.windows())
    size = sum(len(window.event_steps) for window, _ in plain)
    digest = digest_of(repr([(len(window.event_steps), gold) for window, gold in plain]))
    yield _windows_trial("plain-patterns", "edge-windows", edges.windows, digest, size)
    yield from _real_trials("icews14", "anomalies", settings, seed)
    yield from _real_trials("icews", "anomalies", settings, seed)
    yield from _real_trials("tkgl-wikidata", "yearly-patterns", settings, seed)


def _windows_trial(kind: str, name: str, windows: scans.Windows, digest: str, size: int) -> Trial:
    drive, given = partial(scans.scan_windows, windows), partial(scans.given_windows, windows)
    return Trial(kind, name, drive, digest, size, synthetic=True, given=given)


def _real_trials(name: str, kind: str, settings: Settings, seed: int) -> Iterator[Trial | Untested]:
    copy = datasets.find(name, settings.data_dir)
    if copy is None:
        yield Untested(kind=kind, dataset=name, reason=datasets.how_to_get(name))
        return
    doing(f"Reading {copy.name}")
    daily = kind == "anomalies"
    tabulate = backgrounds.by_place_and_day if daily else backgrounds.by_object_and_year
    try:
        background = tabulate(copy, settings)
    except backgrounds.TooLittleData as shortfall:
        yield Untested(kind=kind, dataset=copy.name, reason=str(shortfall))
        return
    kinds = tuple(PatternKind) if daily else (PatternKind.DRIFT, PatternKind.PERIODICITY)
    periods = _DAILY_PERIODS if daily else _YEARLY_PERIODS
    trial = Trial(
        kind=kind,
        dataset=copy.name,
        drive=partial(scans.scan_injected, background, kinds, periods, seed),
        given=partial(scans.given_injected, background, kinds, periods, seed),
        digest=copy.digest,
        size=int(background.counts.sum()),
        note="; ".join(copy.omissions) or None,
    )
    yield trial
    if any(day in background.steps for _, day, _ in backgrounds.KNOWN_EVENTS):
        yield replace(
            trial,
            kind="known-events",
            drive=partial(scans.scan_untouched, background),
            given=partial(scans.given_known_events, background),
        )


TRACK = Track(
    id="2.3",
    slug="patterns",
    title="Temporal pattern detection",
    protocol=PatternDetector,
    kinds=(
        Kind("patterns", (_RECALL, _PRECISION)),
        Kind("anomalies", (_F1, _BACKGROUND_ALARMS)),
        Kind("yearly-patterns", (_RECALL, _PRECISION, _BACKGROUND_ALARMS), required=False),
        Kind("known-events", (_KNOWN_EVENTS,), required=False),
        Kind("latency", (_LATENCY, _COUNTED_SCANS), steady=False, timed=True),
        Kind("plain-patterns", _PLAIN, since=2),
    ),
    trials=_trials,
)
