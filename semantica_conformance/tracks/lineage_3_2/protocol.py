"""What track 3.2 asks of a subject."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from semantica_conformance.tracks.revisions_2_2.protocol import Revision


class Record(NamedTuple):
    id: str
    type: str
    parents: tuple[str, ...] = ()
    """The records that it derives from. They are always tracked before it."""
    source: str = "workload"
    quote: str = ""
    agent: str = "harness"


class Entry(NamedTuple):
    """A record as the subject stores it."""

    id: str
    fields: Mapping[str, str]
    """At least the hashed fields, each as the text that goes into the hash.

    They hold the record's type, parents, source, quote and agent: as written, as JSON or a Python
    literal, percent-encoded, or as a SHA-256. A field with one of those names holds just that.
    """
    checksum: str


class Recipe(NamedTuple):
    """A checksum is the lower-case hex SHA-256 of these fields' UTF-8, joined by the separator."""

    fields: tuple[str, ...]
    separator: str = ""


class ProvenanceStore(Protocol):
    def track(self, record: Record) -> None:
        """Store a record, or a new version of it. Also called from many threads at once."""

    def ancestors(self, record: str, hops: int) -> Iterable[str]:
        """The records that it derives from, in at most that many steps."""

    def entries(self) -> Iterable[Entry]:
        """Everything stored."""

    def checksum_recipe(self) -> Recipe: ...

    def export_prov(self) -> str:
        """At least every record and its derivations, as PROV-O in Turtle."""

    def exported_iri(self, record: str) -> str:
        """The IRI that the export gives to a record."""

    def versions(self, record: str) -> Iterable[Revision]:
        """The record's history, oldest first. Each revision's value is its agent."""

    def stored_fields(self) -> Iterable[str]:
        """The name of every field of an entry, hashed or not. Optional, with the next two."""

    def tamper(self, record: str, field: str | None) -> None:
        """Change one stored field behind the system's back; with None, delete the entry."""

    def verify(self) -> bool:
        """Whether the system's own integrity check finds the store intact."""
