"""Pipelines that lose or invent one link, at the seventh document, or mishandle a failure."""

from semantica_conformance.subjects.reference.continuity import Pipeline, embedding
from semantica_conformance.tracks.continuity_3_3.protocol import Document


class _FaultyOnce(Pipeline):
    def __init__(self) -> None:
        super().__init__()
        self._documents = 0

    def process(self, document: Document) -> None:
        self._documents += 1
        super().process(document)

    @property
    def faulty(self) -> bool:
        return self._documents == 7


class UnlinkedEmbedding(_FaultyOnce):
    fails = ("chain-continuity", "orphan-rate")

    def log(self, stage: str, about: str, parents: tuple[str, ...], output: str) -> str:
        unlinked = self.faulty and stage == "embedding"
        return super().log(stage, about, () if unlinked else parents, output)


class UnlinkedNode(_FaultyOnce):
    fails = ("chain-continuity", "orphan-rate")

    def log(self, stage: str, about: str, parents: tuple[str, ...], output: str) -> str:
        unlinked = self.faulty and stage == "graph"
        return super().log(stage, about, () if unlinked else parents, output)


class UnloggedEmbedding(_FaultyOnce):
    """Links the nodes straight to the ingest, so that none is an orphan."""

    fails = ("chain-continuity", "audit-log-completeness")

    def log(self, stage: str, about: str, parents: tuple[str, ...], output: str) -> str:
        if self.faulty and stage == "embedding":
            return parents[0]
        return super().log(stage, about, parents, output)


class MislabelledEmbedding(_FaultyOnce):
    """The links resolve, but the embedding on the way is logged as another document's."""

    fails = ("chain-continuity", "audit-log-completeness", "false-links", "invented-entries")

    def log(self, stage: str, about: str, parents: tuple[str, ...], output: str) -> str:
        mislabelled = self.faulty and stage == "embedding"
        return super().log(stage, "another" if mislabelled else about, parents, output)


class DroppedNode(_FaultyOnce):
    fails = ("chain-continuity", "false-completions")

    def add_node(self, entity: str) -> None:
        if not self.faulty:
            super().add_node(entity)


class StrayNode(_FaultyOnce):
    fails = ("orphan-rate",)

    def add_node(self, entity: str) -> None:
        super().add_node(entity)
        if self.faulty:
            super().add_node("stray")


class BorrowedSource(_FaultyOnce):
    """Also credits the embedding of the document before."""

    fails = ("false-sources", "false-links")

    def __init__(self) -> None:
        super().__init__()
        self._embeddings: list[str] = []

    def log(self, stage: str, about: str, parents: tuple[str, ...], output: str) -> str:
        if self.faulty and stage == "graph":
            parents = (*parents, self._embeddings[-2])
        entry = super().log(stage, about, parents, output)
        if stage == "embedding":
            self._embeddings.append(entry)
        return entry


class IngestsTwice(_FaultyOnce):
    fails = ("invented-entries",)

    def log(self, stage: str, about: str, parents: tuple[str, ...], output: str) -> str:
        if self.faulty and stage == "ingest":
            super().log(stage, about, parents, output)
        return super().log(stage, about, parents, output)


class LogsAhead(Pipeline):
    """Logs every stage before it does the work, so a failed embedding leaves a complete log."""

    fails = ("false-completions",)

    def process(self, document: Document) -> None:
        ingested = self.log("ingest", document.id, (), document.text)
        embedded = self.log("embedding", document.id, (ingested,), "pending")
        for entity in document.entities:
            self.log("graph", entity, (embedded,), entity)
        embedding(document.text)
        for entity in document.entities:
            self.add_node(entity)
