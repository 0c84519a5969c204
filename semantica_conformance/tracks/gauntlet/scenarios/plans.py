"""What scenarios are written with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from semantica_conformance.evidence.traits import Traits
from semantica_conformance.tracks.gauntlet.histories import (
    AFTER,
    SIDES,
    History,
    Mark,
    Moment,
    Probe,
    Restart,
    Step,
    Write,
    worded,
)
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key
from semantica_conformance.tracks.model import Settings
from semantica_conformance.tracks.variety import ZONES

MINUTE_MS = 60_000
OFFSETS = tuple(zone.utcoffset(None) // timedelta(minutes=1) for zone in ZONES)

LOOKING_BACK = frozenset({Feature.AS_OF, Feature.BITEMPORAL})
ANY_FEATURE = frozenset(Feature)

# One for the values of each history, since recall searches what earlier histories left.
# None holds another, or shares its stem.
WORDS = """
    lantern harbour meadow violin glacier pepper saddle compass orchid tunnel walnut falcon
    kettle marble canyon biscuit helmet jungle magnet oyster pillow quartz ribbon squirrel
    trumpet umbrella volcano whistle yogurt zebra bamboo cactus dolphin emerald fossil giraffe
""".split()  # noqa: SIM905


class Plan(NamedTuple):
    steps: Sequence[Step]
    origin: datetime | None = None
    requires: str | None = None


@dataclass(frozen=True)
class Scenario:
    name: str
    plans: Callable[[Settings], Mapping[str, Plan | list[Step]]]
    """Each history, by its name."""
    dispensable: frozenset[Feature] = frozenset()
    """What it can do without and still test what it is named for."""

    def histories(self, settings: Settings) -> list[History]:
        found = []
        for place, (name, plan) in enumerate(self.plans(settings).items(), 1):
            steps, origin, requires = plan if isinstance(plan, Plan) else Plan(plan)
            key = Key("gauntlet", f"fact{place:07}")
            word = WORDS[place - 1] if place <= len(WORDS) else key.name
            content = tuple(worded(steps, word))
            part = f"{self.name}/{place}"
            found.append(History(self.name, name, content, key, origin, requires, place, part))
        return found


def cut_down(
    histories: Sequence[History],
    dispensable: frozenset[Feature],
    lacking: frozenset[str],
    traits: Traits,
) -> list[History]:
    """What is left of one scenario for a store that lacks some of what it asks for."""
    if not lacking & ANY_FEATURE <= dispensable:
        return []
    played = (_within(each, traits) for each in histories if each.requires not in lacking)
    return [history.without(lacking) for history in played if history]


def _within(history: History, traits: Traits) -> History | None:
    """Without the probes outside the store's range, or nothing if a write is."""
    if (origin := history.origin) is None:
        return history

    def held(step: Step) -> bool:
        moments = [each for each in vars(step).values() if isinstance(each, Moment)]
        days = [moment.days + margin for moment in moments for margin in (-1, 1)]
        return traits.holds(*(origin + timedelta(days=day) for day in days))

    if not all(held(step) for step in history.steps if isinstance(step, Write)):
        return None
    return history.keeping(n for n, step in enumerate(history.steps) if held(step))


def _day(day: int | None) -> Moment | None:
    return None if day is None else Moment(day)


def put(start: int | None, end: int | None = None, **more: Any) -> Write:
    return Write(_day(start), _day(end), **more)


def delete(start: int | None = None, end: int | None = None, **more: Any) -> Write:
    return put(start, end, deletes=True, **more)


def at(*days: int, known: Mark | Moment | None = None, key: Key | None = None) -> list[Probe]:
    return [Probe(Moment(day), known, key=key) for day in days]


def after(write: int) -> Mark:
    return Mark(write, AFTER)


def edges(writes: Iterable[Write]) -> list[Moment]:
    """Each endpoint, one tick either side of it, and a day well inside each neighbour."""
    ends = {end for write in writes for end in (write.start, write.end) if end}
    near = {Moment(end.days, end.ticks + side) for end in ends for side in SIDES}
    return sorted(near | {Moment(end.days + offset) for end in ends for offset in (-5, 5)})


def sweep(writes: Sequence[Write], known: Mark | None = None) -> list[Probe]:
    return [Probe(moment, known) for moment in edges(writes)]


def swept(*writes: Write) -> list[Step]:
    """The writes, then every edge by present knowledge and as known before the last write."""
    earlier = sweep(writes, after(len(writes) - 2)) if len(writes) > 1 else []
    return [*writes, *sweep(writes), *earlier]


def every_way(day: int, write: int, key: Key | None = None) -> list[Probe]:
    """One question for each method that takes a key, of what was known after that write."""
    known = after(write)
    return [*at(day, key=key), *at(day, known=known, key=key), Probe(known=known, key=key)]


def around_a_restart(questions: Sequence[Probe]) -> list[Step]:
    return [*questions, Restart(), *questions]


def in_zone(steps: Iterable[Step], zone: int) -> list[Step]:
    return [step if isinstance(step, Restart) else replace(step, zone=zone) for step in steps]
