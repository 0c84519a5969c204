"""A document pipeline that keeps its graph and its audit log in Oxigraph."""

import zlib
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode, Quad, Store

from semantica_conformance.rdf.vocabulary import PROV, RDF, SC
from semantica_conformance.subjects import Api
from semantica_conformance.tracks.continuity_3_3.protocol import Document, LogEntry

_NODE, _ENTRY = SC.iri + "reference/node/", SC.iri + "reference/entry/"
_DIMENSIONS = 64


class Pipeline:
    def __init__(self) -> None:
        self._store = Store()
        self._entries = 0

    def process(self, document: Document) -> None:
        ingested = self.log("ingest", document.id, (), document.text)
        embedded = self.log("embedding", document.id, (ingested,), embedding(document.text))
        for entity in document.entities:
            self.add_node(entity)
            self.log("graph", entity, (embedded,), entity)

    def add_node(self, entity: str) -> None:
        self._store.add(Quad(NamedNode(_NODE + quote(entity)), RDF.type, SC.GraphNode))

    def log(self, stage: str, about: str, parents: tuple[str, ...], output: str) -> str:
        """Record one step's output, and return the id of its entry."""
        entry = NamedNode(f"{_ENTRY}{self._entries + 1}")
        self._store.extend(
            [
                Quad(entry, SC.stage, Literal(stage)),
                Quad(entry, SC.about, Literal(about)),
                Quad(entry, PROV.value, Literal(output)),
                *(Quad(entry, PROV.wasDerivedFrom, NamedNode(parent)) for parent in parents),
            ]
        )
        self._entries += 1
        return entry.value

    def graph_nodes(self) -> Iterator[str]:
        for quad in self._store.quads_for_pattern(None, RDF.type, SC.GraphNode):
            assert isinstance(quad.subject, NamedNode)
            yield unquote(quad.subject.value.removeprefix(_NODE))

    def audit_log(self) -> Iterator[LogEntry]:
        for number in range(1, self._entries + 1):
            entry = NamedNode(f"{_ENTRY}{number}")
            (stage,), (about,) = self._values(entry, SC.stage), self._values(entry, SC.about)
            yield LogEntry(entry.value, stage, about, self._values(entry, PROV.wasDerivedFrom))

    def _values(self, entry: NamedNode, predicate: NamedNode) -> tuple[str, ...]:
        objects = (quad.object for quad in self._store.quads_for_pattern(entry, predicate, None))
        return tuple(each.value for each in objects if isinstance(each, Literal | NamedNode))


def embedding(text: str) -> str:
    """A hashed bag of words."""
    counts = Counter(zlib.crc32(word.encode()) % _DIMENSIONS for word in text.lower().split())
    if not counts:
        raise ValueError("the text has no words to embed")
    return " ".join(str(counts[dimension]) for dimension in range(_DIMENSIONS))


APIS = (Api(Pipeline),)
