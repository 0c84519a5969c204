"""What Perseus Vault's benchmark asks. No boundary is probed."""

from semantica_conformance.tracks.gauntlet.histories import AFTER, BEFORE, Mark, Probe
from semantica_conformance.tracks.gauntlet.protocol import Key
from semantica_conformance.tracks.gauntlet.scenarios.plans import (
    MINUTE_MS,
    Scenario,
    after,
    at,
    put,
)

_UPDATE = put(-10), put(-10)
_RETURN = *_UPDATE, put(-10, repeats=0)

FACT_UPDATE = Scenario(
    "fact-update",
    lambda _: {
        "one update": [
            *_UPDATE,
            Probe(known=after(0)),
            Probe(known=Mark(1, AFTER, MINUTE_MS)),
            Probe(known=Mark(0, BEFORE, MINUTE_MS)),
        ],
        "a value that returns": [*_RETURN, *(Probe(known=after(write)) for write in range(3))],
    },
)
LIVE_RECALL = Scenario(
    "live-recall",
    lambda _: {
        "one update": [*_UPDATE, Probe()],
        "a value that returns": [*_RETURN, Probe()],
        "two keys": [put(-10), put(-10, key=Key("people", "Ada")), Probe(), put(-10), Probe()],
    },
)
TWO_AXES = (
    Scenario(
        "retroactive-correction",
        lambda _: {
            "it began earlier": [put(-30), put(-90), *at(-95, -55, -15)],
            "two periods": [put(-90, -30), put(-30), *at(-95, -55, -15)],
        },
    ),
    Scenario(
        "future-dated", lambda _: {"a change to come": [put(-40, 20), put(20), *at(-45, 5, 25)]}
    ),
    Scenario(
        "belief-against-truth",
        lambda _: {
            "wrong all along": [
                *_UPDATE,
                Probe(known=after(0)),
                *at(-5),
                *at(-5, known=after(0)),
                *at(-5, known=after(1)),
            ]
        },
    ),
    Scenario(
        "out-of-order",
        lambda _: {"the older fact last": [put(-10), put(-60, -10), *at(-65, -35, -5)]},
    ),
    Scenario("closed-period", lambda _: {"no successor": [put(-60, -20), *at(-65, -45, -15)]}),
)
