"""Puts documents through a pipeline, and records its graph and its audit log."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.tracks.continuity_3_3.protocol import Document, DocumentPipeline
from semantica_conformance.tracks.continuity_3_3.workloads import DOUBTFUL


def submitted(documents: Sequence[Document]) -> Iterator[str]:
    submissions = Counter(document.id for document in documents)
    for document in documents:
        said = "a sc:Document" + (", sc:DoubtfulDocument" if document in DOUBTFUL else "")
        said += "".join(f" ; sc:mentions {node('node', entity)}" for entity in document.entities)
        said += f" ; sc:submissions {submissions[document.id]}"
        yield f"{node('document', document.id)} {said} ."


def process(
    documents: Sequence[Document], open_pipeline: Callable[[], DocumentPipeline], evidence: Recorder
) -> None:
    pipeline = open_pipeline()
    for done, document in enumerate(documents, 1):
        evidence.add(f'{node("document", document.id)} sc:outcome "{_tried(pipeline, document)}" .')
        if done in (1, len(documents) // 2):  # a read must neither freeze nor drain what it reads
            list(pipeline.graph_nodes())
            list(pipeline.audit_log())
    for name in pipeline.graph_nodes():
        evidence.add(f"{node('node', name)} a sc:GraphNode .")
    copies = Counter[str]()
    for entry in pipeline.audit_log():
        name = node("entry", entry.id)
        about = node("node" if entry.stage == "graph" else "document", entry.about)
        parents = "".join(f" ; prov:wasDerivedFrom {node('entry', each)}" for each in entry.parents)
        copies[name] += 1
        evidence.add(
            f"{name} a sc:LogEntry ; sc:stage {literal(entry.stage)} ; sc:about {about}{parents} ."
        )
    for name, count in copies.items():
        if count > 1:
            evidence.add(f"{name} sc:copies {count} .")


def _tried(pipeline: DocumentPipeline, document: Document) -> str:
    try:
        pipeline.process(document)
    except Exception:
        if document not in DOUBTFUL:
            raise
        return "raised"
    return "returned"
