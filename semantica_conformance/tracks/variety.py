"""The words and times that real data has and tame workloads lack."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta, timezone

MICROSECOND = timedelta(microseconds=1)

FOREIGN_WORDS = ("Zürich", "Kraków", "Ελλάδα", "Москва", "القاهرة", "東京", "서울", "𠮷野家")
"""One word each. They stay apart when case and accents are folded. The last needs four bytes."""

LONG_WORDS = (
    "antidisestablishmentarianism",
    "Donaudampfschifffahrtsgesellschaft",
    "pneumonoultramicroscopicsilicovolcanoconiosis",
)

NEAR_TWINS = (
    ("Polish", "polish"),
    ("Turkey", "turkey"),
    ("résumé", "resume"),
    ("Maße", "Masse"),
    ("大阪", "京都"),
    ("007", "7"),
    ("New York", "New_York"),
)
"""Pairs that a careless collation, encoding or cast merges. For exact lookups, not for recall."""

PUNCTUATED = ("O'Brien", 'the "Rock"', "Paris, Texas", "AC/DC", "100% wool", "C# & F#", "C:\\temp")
"""Text that breaks careless quoting in SQL, CSV, JSON or an IRI."""

ZONES = tuple(timezone(timedelta(minutes=minutes)) for minutes in (330, -480, 0, 840, -210, 345))

BEFORE_1970 = datetime(1912, 4, 15, 5, 18, tzinfo=UTC)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
"""Zero, which careless code takes for no time at all."""
LEAP_DAY = datetime(2024, 2, 29, 23, 59, 59, tzinfo=UTC)
AFTER_2038 = datetime(2106, 2, 8, 12, tzinfo=UTC)
"""Past 32-bit seconds, signed or not."""

INSTANTS = (
    BEFORE_1970,
    EPOCH - timedelta(milliseconds=500),
    EPOCH,
    datetime(2001, 9, 9, 1, 46, 40, 123456, tzinfo=UTC),
    LEAP_DAY,
    LEAP_DAY + timedelta(microseconds=999999),
    datetime(2038, 1, 19, 3, 14, 8, tzinfo=UTC),
    AFTER_2038,
)
"""In order. Some are sub-second."""


def long_text(ending: str, length: int = 300) -> str:
    """At least `length` characters before `ending`, so that a cut makes two such texts one."""
    filler = "minutes of the annual general meeting "
    return filler * -(-length // len(filler)) + ending


def zoned(instant: datetime, turn: int) -> datetime:
    """The same instant, spelled in each of the zones in turn."""
    return instant.astimezone(ZONES[turn % len(ZONES)])


def worded(template: str) -> Callable[[Mapping[str, str]], str]:
    """A witness's wording, in which a long text keeps only its two ends."""

    def abridged(text: str) -> str:
        return text if len(text) <= 120 else f"{text[:40]}...{text[-40:]}"

    return lambda row: template.format_map({name: abridged(text) for name, text in row.items()})


KEYS = (
    *(word for twins in NEAR_TWINS for word in twins),
    *FOREIGN_WORDS,
    *PUNCTUATED,
    *map(long_text, ("1998", "1999")),
    *("Paris", "Paris ", "Caf\u00e9", "Cafe\u0301", "100 wool", "null"),
)
"""Distinct ids, for exact lookups. Some differ only by an ending, a space or a normal form."""

TEXTS = (*KEYS, "", " two\nlines\t", "0", "1.50", *(long_text(end, 4200) for end in "ab"))
"""Distinct values, which must come back as they went in."""
