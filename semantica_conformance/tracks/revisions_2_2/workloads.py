"""Contiguous histories: the generated corpus, the edge cases, and Wikidata's edits."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count, cycle, groupby, islice, pairwise, zip_longest
from operator import attrgetter, itemgetter
from random import Random

from semantica_conformance import datasets
from semantica_conformance.evidence.traits import FINEST_TICK, Traits
from semantica_conformance.tracks import variety
from semantica_conformance.tracks.fixtures import read_fixture
from semantica_conformance.tracks.model import Item, Settings
from semantica_conformance.tracks.revisions_2_2.protocol import Revision

Bounds = Iterable[datetime | None]

VALID = datetime(2021, 3, 27, 22, tzinfo=UTC)
RECORDED = datetime(2022, 10, 29, 23, tzinfo=UTC)
HOUR = timedelta(hours=1)
# More than a page of a thousand.
_LONGEST = 1010


def stress(settings: Settings) -> tuple[list[Revision], str]:
    fixture, digest = read_fixture("bitemporal_stress.json")
    histories = [list(rows) for _, rows in groupby(fixture["revisions"], itemgetter(0))]
    revisions = [
        Revision(entity, value, *(each and datetime.fromisoformat(each) for each in times))
        for entity, value, *times in _whole_histories(histories, settings)
    ]
    return _within(settings.traits, revisions), digest


def wikidata(copy: datasets.Copy, settings: Settings) -> list[Revision]:
    """An edit holds until the next. Wikidata logs only that one time, so it serves both axes."""
    entity = attrgetter("entity")
    edits = datasets.sample_groups(datasets.revisions(copy), entity, settings.sample, settings.seed)
    # Edits can share a second, so the revision id gives the order.
    ordered = sorted(set(edits), key=attrgetter("entity", "revid"))
    histories = []
    for name, group in groupby(ordered, entity):
        values, starts = zip(*((str(edit.revid), edit.timestamp) for edit in group), strict=True)
        histories.append(history(name, values, [*starts, None], [*starts, None]))
    return _within(settings.traits, _whole_histories(histories, settings))


def varied(traits: Traits) -> list[list[Revision]]:
    """The edge cases, as two loads. In the second, the entities' revisions are interleaved."""
    histories = [_within(traits, each) for each in _edge_cases(traits)]
    rows = zip_longest(*histories[1::2])
    return [
        [revision for each in histories[::2] for revision in each],
        [revision for row in rows for revision in row if revision],
    ]


def history(entity: str, values: Iterable[str], valid: Bounds, recorded: Bounds) -> list[Revision]:
    """On each axis, one bound more than there are values."""
    windows = zip(values, pairwise(valid), pairwise(recorded), strict=False)
    return [
        Revision(entity, value, start, end, known, superseded)
        for value, (start, end), (known, superseded) in windows
        if start and known
    ]


def steps(start: datetime, step: timedelta, length: int, *, closed: bool = False) -> Bounds:
    """The bounds of that many windows, each in another zone."""
    bounds = [variety.zoned(start + step * turn, turn) for turn in range(length + 1)]
    return bounds if closed else [*bounds[:-1], None]


def _edge_cases(traits: Traits) -> Iterator[list[Revision]]:
    def hourly(entity: str, values: Sequence[str]) -> list[Revision]:
        length = len(values)
        return history(entity, values, steps(VALID, HOUR, length), steps(RECORDED, HOUR, length))

    for number, key in enumerate(variety.KEYS):
        yield hourly(key, ["first", f"second of {number}"])
    yield hourly("texts", variety.TEXTS)
    yield hourly("single", ["only"])
    yield hourly("recurring", ["red", "green", "red", "red", "blue", "green", "red"])
    yield hourly("long", [f"grade {number}" for number in islice(cycle(range(400)), _LONGEST)])

    colours, tick = ("red", "green", "blue"), traits.tick
    yield history("ticks", colours, steps(VALID, tick, 3), steps(RECORDED, tick, 3))
    yield history("one instant", colours, steps(VALID, 0 * tick, 3), steps(RECORDED, HOUR, 3))
    yield history("one commit", colours, steps(VALID, HOUR, 3), steps(RECORDED, 0 * tick, 3))
    for name, length in (("ended", 3), ("ended at once", 1)):
        valid, recorded = steps(VALID, HOUR, length, closed=True), steps(RECORDED, HOUR, length)
        yield history(name, colours, valid, recorded)
    yield history(
        "withdrawn", colours, steps(VALID, HOUR, 3), steps(RECORDED, HOUR, 3, closed=True)
    )

    held = sorted({traits.floor(each) for each in variety.INSTANTS if traits.holds(each)})
    eras = [variety.zoned(instant, turn) for turn, instant in enumerate(held)]
    past = [each for each in eras if each.year < 2025]
    for name, valid, recorded in (
        ("eras", [*eras, None], steps(RECORDED, HOUR, len(eras))),
        ("eras, ended", eras, steps(RECORDED, HOUR, len(eras) - 1)),
        ("recorded long ago", steps(VALID, HOUR, len(past)), [*past, None]),
    ):
        yield history(name, (f"era {number}" for number in count()), valid, recorded)


def _within(traits: Traits, revisions: list[Revision]) -> list[Revision]:
    """On whole ticks, and without the histories that leave the subject's range."""
    if traits.tick != FINEST_TICK:
        revisions = [
            Revision(entity, value, *(time and traits.floor(time) for time in times))  # type: ignore[arg-type]
            for entity, value, *times in revisions
        ]
    if traits.earliest or traits.latest:
        outside = {each.entity for each in revisions if not traits.holds(*each[2:])}
        revisions = [each for each in revisions if each.entity not in outside]
    return revisions


def _whole_histories(histories: Sequence[Sequence[Item]], settings: Settings) -> list[Item]:
    """Random histories, up to the sample's number of revisions. Only the last may be cut short."""
    if settings.sample is not None:
        histories = Random(settings.seed).sample(histories, len(histories))
    return [revision for each in histories for revision in each][: settings.sample]
