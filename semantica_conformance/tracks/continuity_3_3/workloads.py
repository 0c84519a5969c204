"""Documents: the generated thousand, the edge cases, and some that a stage may fail on."""

from collections.abc import Iterator

from semantica_conformance.tracks import variety
from semantica_conformance.tracks.continuity_3_3.protocol import Document
from semantica_conformance.tracks.fixtures import read_fixture
from semantica_conformance.tracks.model import Settings

# What Python makes of a Latin-1 file or file name that it reads as UTF-8.
_UNDECODABLE = "Caf\udce9"

DOUBTFUL = (
    Document("undecodable text", f"{_UNDECODABLE} Royal reopens.", ("Royal",)),
    Document("empty text", "", ("Acorn",)),
    Document("blank text", " \n", ("Birch",)),
    Document("binary text", "\x00\x01\x02", ("Cedar",)),
    Document("undecodable first name", "It bought Dahlia.", (f"{_UNDECODABLE} Nord", "Dahlia")),
    Document("undecodable last name", "Elm bought it.", ("Elm", f"{_UNDECODABLE} Sud")),
    Document("empty name", "Fir bought something.", ("Fir", "")),
)
"""A pipeline may take these or refuse them. Its log must say which it did."""


def generated(settings: Settings) -> tuple[list[Document], str]:
    fixture, digest = read_fixture("e2e_provenance.json")
    documents = [
        Document(each["id"], each["text"], tuple(each["trace"]["graph"]))
        for each in settings.sampled(fixture["documents"])
    ]
    return documents, digest


def varied() -> Iterator[Document]:
    for number, key in enumerate(variety.KEYS):
        yield Document(key, f"{key} pays Bank of Lisbon.", (f"Firm {number}", "Bank of Lisbon"))
        yield Document(f"memo-{number}", f"A memo on {key}.", (key,))
    # The same text and the same entities, as a forwarded letter has.
    for name in ("letter", "letter, forwarded"):
        yield Document(name, "Oak hires Pine.", ("Oak", "Pine"))
    yield Document("circular", "Oak hires Pine.", ("Pine", "Quince"))
    yield Document("echo", "Rowan sues Rowan and Spruce.", ("Rowan", "Rowan", "Spruce"))
    yield Document("weather", "It rained.", ())
    yield Document("short", "Teak", ("Teak",))
    members = tuple(f"Member {number}" for number in range(110))
    yield Document("register", variety.long_text(", ".join(members), 70_000), members)
    yield Document("draft", "Walnut merges.", ("Walnut",))
    yield Document("draft", "Walnut merges with Yew.", ("Walnut", "Yew"))
    yield Document("last", "Yew pays Bank of Lisbon.", ("Yew", "Bank of Lisbon"))


def failing() -> Iterator[Document]:
    """A sound document on either side of each doubtful one shows what a failure leaves behind."""
    yield Document("notice-0", "Firm 0 opens.", ("Firm 0",))
    for number, doubtful in enumerate(DOUBTFUL, 1):
        yield doubtful
        yield Document(f"notice-{number}", f"Firm {number} opens.", (f"Firm {number}",))
