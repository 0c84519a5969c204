"""How an SQL:2011 table splits, ends and remembers periods."""

from semantica_conformance.tracks.gauntlet.histories import (
    SIDES,
    Mark,
    Moment,
    Probe,
    Restart,
    Step,
    Write,
)
from semantica_conformance.tracks.gauntlet.protocol import Feature
from semantica_conformance.tracks.gauntlet.scenarios.plans import (
    LOOKING_BACK,
    Scenario,
    after,
    at,
    delete,
    put,
    swept,
)

# The period of a second write, by its relation to a first one over [10, 40).
ALLEN = {
    "before": (-10, 0),
    "meets": (0, 10),
    "overlaps": (0, 20),
    "starts": (10, 20),
    "during": (20, 30),
    "finishes": (30, 40),
    "equals": (10, 40),
    "finished by": (0, 40),
    "contains": (0, 50),
    "started by": (10, 50),
    "overlapped by": (30, 50),
    "met by": (40, 50),
    "after": (50, 60),
}


def _asked_again(*writes: Write) -> list[Step]:
    """After each write, every question about each state so far."""
    steps: list[Step] = []
    for count, write in enumerate(writes, 1):
        steps.append(write)
        for state in range(count):
            steps += at(-5, 5, 15, 25, known=after(state))
    return steps


def _restarted(*writes: Write) -> list[Step]:
    """The same questions before a restart, after it, after one more write and after another."""
    *first, last = writes
    past = [p for state in range(len(first)) for p in at(-5, 5, 15, 25, known=after(state))]
    questions = [*past, *at(-5, 5, 15, 25)]
    return [*first, *questions, Restart(), *questions, last, *questions, Restart(), *questions]


def _on_each_write(*writes: Write) -> list[Step]:
    marks = [Mark(write, side) for write in range(len(writes)) for side in SIDES]
    return [*writes, *(Probe(valid, mark) for mark in marks for valid in (Moment(-5), None))]


def _timelines(*writes: Write) -> list[Step]:
    return [*writes, *(Probe(known=after(write)) for write in range(len(writes)))]


PERIODS = (
    Scenario(
        "allen-relations",
        lambda _: {f"B {name} A": swept(put(10, 40), put(*days)) for name, days in ALLEN.items()},
        LOOKING_BACK,
    ),
    Scenario(
        "valid-time-bounds",
        lambda _: {
            "a closed period": swept(put(-20, -10)),
            "an open period": swept(put(-20)),
            "a period of one tick": swept(Write(Moment(10), Moment(10, 1))),
            "a gap of one tick": swept(put(0, 10), Write(Moment(10, 1), None)),
        },
        LOOKING_BACK,
    ),
    Scenario(
        "transaction-time-bounds",
        lambda _: {"three versions": _on_each_write(put(-10), put(-10), put(-10))},
    ),
    Scenario(
        "remainder",
        lambda _: {
            "a bounded correction": [put(0), put(10, 20), *at(25, 15, 5)],
            "a change from some day on": swept(put(0), put(10)),
            "the edges of a correction": swept(put(0), put(10, 20)),
            "a correction of a correction": swept(put(0), put(10, 40), put(20, 30)),
            "an unrelated third write": swept(put(10), put(20, 30), put(-10, 0)),
            "a tick left each side": swept(put(0, 10), Write(Moment(0, 1), Moment(10, -1))),
        },
        LOOKING_BACK,
    ),
    Scenario(
        "timeline-as-of",
        lambda _: {
            "two periods": _timelines(put(0, 10), put(10)),
            "one covered by two": _timelines(put(0, 20), put(0, 10), put(10, 20)),
            "only the end is left": _timelines(put(0, 20), put(0, 10)),
            "only the middle is left": _timelines(put(0, 30), put(-10, 10), put(20)),
            "only a tick is left": _timelines(put(0, 10), Write(Moment(0), Moment(10, -1))),
        },
    ),
    Scenario(
        "stable-past",
        lambda _: {
            "old answers asked again": _asked_again(put(10, 20), put(0, 20), put(20), put(-10))
        },
    ),
)
DELETE = Scenario(
    "delete",
    lambda _: {
        "the only version": [*swept(put(0), delete()), Probe(known=after(1)), Probe()],
        "the second version": swept(put(0), put(0), delete()),
        "written again": swept(put(0), delete(), put(10, 20)),
        "past and future periods": swept(put(-30, -20), put(-10, 10), put(20), delete()),
        "the instant of a delete": _on_each_write(put(-10), delete()),
        "deleted twice": [*_timelines(put(0), delete(), delete()), *at(5, known=after(1))],
        "never written": swept(delete(), put(0)),
    },
    LOOKING_BACK | {Feature.RECALL},
)
DELETE_PORTION = Scenario(
    "delete-portion",
    lambda _: {
        **{f"a delete {name} A": swept(put(10, 40), delete(*days)) for name, days in ALLEN.items()},
        "from some day on": swept(put(0, 10), put(20), delete(5)),
        "only the end is left": _timelines(put(0, 20), delete(0, 10), delete(10, 20)),
        "the instant of a delete": _on_each_write(put(-10), delete(-10, 0)),
        "never written": swept(delete(0, 10), put(0, 20)),
    },
    LOOKING_BACK,
)
RESTART = Scenario(
    "restart",
    lambda _: {"old answers asked again": _restarted(put(0, 10), put(10), put(10), put(-10))},
    LOOKING_BACK,
)
