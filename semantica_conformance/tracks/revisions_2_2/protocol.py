"""What track 2.2 asks of a subject."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol


class Revision(NamedTuple):
    """One value of an entity. Windows are half-open, times have a zone, and None is still open."""

    entity: str
    value: str
    valid_from: datetime
    valid_until: datetime | None
    recorded_at: datetime
    superseded_at: datetime | None


class Fault(NamedTuple):
    entity: str
    kind: str
    """`gap` or `overlap`, on either time axis."""


class RevisionStore(Protocol):
    def load_revisions(self, revisions: Sequence[Revision]) -> None:
        """Store whole histories of new entities. Each entity's revisions come oldest first.

        The transaction times are kept, or the store stamps its own.
        """

    def revise(self, entity: str, value: str) -> None:
        """Give an entity a new value from now on. Called from many threads at once."""

    def revisions(self, entity: str) -> Iterable[Revision]:
        """The entity's history as stored, oldest first. It may raise for an unknown entity."""

    def check_consistency(self, revisions: Sequence[Revision]) -> Iterable[Fault]:
        """Optional. What the system's own consistency check finds in these histories."""
