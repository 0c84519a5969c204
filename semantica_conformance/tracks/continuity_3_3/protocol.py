"""What track 3.3 asks of a subject."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol


class Document(NamedTuple):
    id: str
    text: str
    entities: tuple[str, ...]
    """The graph nodes to make from it. Extraction is not under test."""


class LogEntry(NamedTuple):
    id: str
    stage: str
    """`ingest`, `embedding` or `graph`. Another stage can only link a node to a source."""
    about: str
    """The document's id, or for the `graph` stage the node's."""
    parents: tuple[str, ...] = ()
    """The ids of the entries that it derives from."""


class DocumentPipeline(Protocol):
    def process(self, document: Document) -> None:
        """Ingest the document, embed it, and add its entities to the graph.

        It may raise for an empty or undecodable text or name. The pipeline must then carry on.
        """

    def graph_nodes(self) -> Iterable[str]:
        """The id of every node now in the graph."""

    def audit_log(self) -> Iterable[LogEntry]:
        """The exported audit log."""
