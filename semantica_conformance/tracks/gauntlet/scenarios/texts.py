"""Keys and values as real data has them: repeated, nearly alike, long and foreign."""

from collections.abc import Sequence
from unicodedata import normalize

from semantica_conformance.tracks.gauntlet.histories import AFTER, Mark, Moment, Probe, Step, Write
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key
from semantica_conformance.tracks.gauntlet.scenarios.plans import (
    ANY_FEATURE,
    LOOKING_BACK,
    MINUTE_MS,
    Scenario,
    after,
    around_a_restart,
    at,
    delete,
    every_way,
    put,
    sweep,
)
from semantica_conformance.tracks.variety import FOREIGN_WORDS, NEAR_TWINS, PUNCTUATED, long_text

_TWINS = (
    *NEAR_TWINS,
    ("Zürich", normalize("NFD", "Zürich")),
    ("Oslo", "Oslo "),
    (" Lima", "Lima"),
    ("San José", "San  José"),
    ("1.0", "1"),
    ("🙂", "🙁"),
    ("listen", "silent"),
)
_VALUES = (
    *_TWINS,
    *((long_text("agreed", size), long_text("refused", size)) for size in (300, 70_000)),
    ("null", ""),
    ("None", "0"),
    ("true", "NaN"),
    ("first line\nsecond line", "first line\r\nsecond line\n"),
    ("name\tage", '{"name": "Ada"}'),
    ("<b>R&amp;D</b>", "a+b %20 ? %s | {0}; --"),
    *zip(PUNCTUATED, FOREIGN_WORDS[-len(PUNCTUATED) :], strict=True),
)
_NAMES = (
    *_TWINS,
    (long_text("agreed", 150), long_text("refused", 150)),
    ("sales", "s%"),
    ("Turin", "T*"),
    *zip(PUNCTUATED, FOREIGN_WORDS[-len(PUNCTUATED) :], strict=True),
)
_SEPARATORS = ("", " ", "/", ":", "::", "|", ".", ",", "-", "_", "#")


def _again(start: int, end: int | None = None, key: Key | None = None) -> Write:
    return put(start, end, repeats=0, key=key)


def _recounted(*writes: Write) -> list[Step]:
    """Every edge, and then every state."""
    states = [after(write) for write in range(len(writes))]
    past = [Probe(valid, state) for state in states for valid in (None, Moment(5), Moment(15))]
    return [*writes, *sweep(writes), *past]


def _shared() -> list[Step]:
    other = Key("gauntlet", "twin")
    questions = [*every_way(5, 1), *every_way(5, 1, other)]
    return [put(0), _again(0, key=other), *questions, put(0, key=other), *questions]


def _as_versions(pairs: Sequence[tuple[str, str]]) -> list[Step]:
    """The second of each pair replaces the first, which a store may take for no change."""
    steps: list[Step] = []
    questions: list[Probe] = []
    for place, pair in enumerate(pairs):
        key = Key("values", f"pair{place:02}")
        steps += [put(-10, value=value, key=key) for value in pair]
        questions += [*every_way(5, 2 * place, key), Probe(known=after(2 * place + 1), key=key)]
    return [*steps, *around_a_restart(questions)]


def _beside(other: Key) -> list[Step]:
    """The same questions of both keys after the other is written, cut and deleted."""
    known = Mark(0, AFTER, MINUTE_MS)
    times = [(Moment(-15), None), (Moment(-5), None), (Moment(-5), known), (None, known)]
    questions = [Probe(*time) for time in times]
    steps: list[Step] = [put(-10), *(Probe(*time, key=other) for time in times)]
    for write in (put(-30, key=other), delete(-10, 0, key=other), delete(key=other)):
        steps += [write, *questions]
    return steps


def _kept_apart(pairs: Sequence[tuple[Key, Key]]) -> list[Step]:
    keys = [key for pair in pairs for key in pair]
    questions = [probe for key in keys for probe in every_way(5, len(keys) - 1, key)]
    return [
        *(put(-10, key=key) for key in keys),
        *around_a_restart(questions),
        *(delete(key=second) for _, second in pairs),
        *(probe for first, _ in pairs for probe in at(5, key=first)),
    ]


def _similar_keys() -> list[tuple[Key, Key]]:
    return [
        *((Key("names", one), Key("names", other)) for one, other in _NAMES),
        *((Key(one, "category"), Key(other, "category")) for one, other in _NAMES),
        *(
            (Key(f"rail{mark}way", f"line{n}"), Key("rail", f"way{mark}line{n}"))
            for n, mark in enumerate(_SEPARATORS)
        ),
        (Key("north", "west"), Key("west", "north")),
        (Key("long", long_text("agreed", 600)), Key("long", long_text("refused", 600))),
    ]


VALUES = (
    Scenario(
        "recurring-values",
        lambda _: {
            "corrected and restored": _recounted(put(0), put(0), _again(0)),
            "there and back": _recounted(put(0, 10), put(10, 20), _again(20, 30)),
            "after a gap": _recounted(put(0, 10), _again(20, 30)),
            "before a gap": _recounted(put(20), _again(0, 10)),
            "after one tick": _recounted(put(0, 10), Write(Moment(10, 1), None, repeats=0)),
            "continued": _recounted(put(0, 10), _again(10, 20)),
            "extended": _recounted(put(0, 10), _again(0, 20)),
            "backdated": _recounted(put(10), _again(0)),
            "restated in part": _recounted(put(0, 30), _again(10, 20)),
            "written twice": _recounted(put(0), _again(0)),
            "one of two replaced": _recounted(put(0, 10), _again(20, 30), put(0, 10)),
            "deleted and restored": _recounted(put(0), delete(), _again(0)),
            "a delete that recurs": _recounted(put(0), delete(), put(0), delete()),
            "cut, restored and cut": _recounted(put(0), delete(10, 20), _again(0), delete(10, 20)),
            "under two keys": _shared(),
        },
        ANY_FEATURE,
    ),
    Scenario("exact-values", lambda _: {"pairs of texts": _as_versions(_VALUES)}, ANY_FEATURE),
)
OTHER_KEYS = Scenario(
    "other-keys",
    # Each begins with the history's own, to catch a store that matches keys by prefix.
    lambda _: {
        "one category": _beside(Key("gauntlet", "fact0000001x")),
        "one name": _beside(Key("gauntletx", "fact0000002")),
    },
    LOOKING_BACK | {Feature.DELETE, Feature.DELETE_PORTION},
)
SIMILAR_KEYS = Scenario(
    "similar-keys", lambda _: {"pairs of keys": _kept_apart(_similar_keys())}, ANY_FEATURE
)
