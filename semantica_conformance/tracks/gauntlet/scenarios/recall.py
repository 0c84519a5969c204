"""Recall among many keys. Words are sought whole and as written, so any tokenizer will do."""

from semantica_conformance.tracks.gauntlet.histories import SIDES, Moment, Probe, Step, Write
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key
from semantica_conformance.tracks.gauntlet.scenarios.plans import (
    ANY_FEATURE,
    OFFSETS,
    Scenario,
    around_a_restart,
    delete,
    put,
)
from semantica_conformance.tracks.variety import FOREIGN_WORDS, LONG_WORDS, long_text

_MATCHES = 130  # past a page of 10, 20, 50, 100 or 128
_ADA, _BEN, _EVE = Key("people", "Ada"), Key("people", "Ben"), Key("staff", "Ada")


def _after_each(*writes: Write) -> list[Step]:
    return [step for write in writes for step in (write, Probe())]


def _among_keys(group: str, *periods: tuple[int, int | None]) -> list[Write]:
    categories = ("people", "places")
    return [
        put(*period, key=Key(categories[n % 2], f"{group}{n}")) for n, period in enumerate(periods)
    ]


def _by_words() -> list[Step]:
    values = (
        "copper bicycle",
        "silver bicycle",
        "copper teapot from Lisbon",
        "fox",
        "catalogue 1984",
        long_text("adjourned", 5_000),
        *(f"visit {word} soon" for word in (*FOREIGN_WORDS, *LONG_WORDS)),
    )
    sought = (
        *("copper", "bicycle", "teapot", "Lisbon", "fox", "1984", "adjourned"),
        *("silver teapot", "copper bicycle", "penguin silver", "silver penguin"),
        "penguin walrus ostrich lobster badger teapot",
        "penguin",
        "warehouse",  # in keys only
        *FOREIGN_WORDS,
        *LONG_WORDS,
    )
    keys = [Key("warehouse", f"warehouse-{n}") for n in range(len(values))]
    return [
        *(put(-10, value=value, key=key) for key, value in zip(keys, values, strict=True)),
        *around_a_restart([Probe(words=words) for words in sought]),
        put(-10, value="wooden sledge", key=keys[0]),
        *(Probe(words=words) for words in ("copper", "bicycle", "sledge")),
    ]


def _as_time_passes() -> list[Step]:
    """Nothing is written while one fact ends and another begins."""
    moments = [Moment(day, side) for day in (10, 20) for side in SIDES]
    zones = (0, *OFFSETS[:2], *OFFSETS[:2], 0)
    recalls = [Probe(not_before=now, zone=zone) for now, zone in zip(moments, zones, strict=True)]
    return [put(-10, 10), put(10, 20), put(20, key=Key("people", "Kim")), Probe(), *recalls]


RECALL = Scenario(
    "recall-among-keys",
    lambda _: {
        "expired": _after_each(put(-20, -10)),
        "not yet valid": _after_each(put(10)),
        "past, present and future": [
            *_among_keys("tenant", (-20, -10), (-10, None), (-10, 10), (10, 20), (-30, None)),
            *around_a_restart([Probe()]),
        ],
        "the last write is not the live one": _after_each(put(-10, 10), put(10), put(-30, -10)),
        "the rest of a corrected fact": _after_each(put(-30), put(-20, -10), put(10, 20)),
        "cut": _after_each(put(-30), delete(-20, -10), delete(10), delete(-5, 5), put(-5)),
        "one value under three keys": [
            *(put(-10, repeats=0, key=key) for key in (_ADA, _BEN, _EVE)),
            *_after_each(put(-10, key=_ADA), delete(key=_BEN), delete(key=_EVE)),
        ],
        "any of the words": _by_words(),
        f"{_MATCHES} matches": [*_among_keys("member", *[(-10, None)] * _MATCHES), Probe()],
        "a live fact among expired ones": [
            *_among_keys("lease", *[(-20, -10)] * 12, (-10, None), *[(-20, -10)] * 12),
            Probe(),
        ],
        "as time passes": _as_time_passes(),
    },
    ANY_FEATURE - {Feature.RECALL},
)
