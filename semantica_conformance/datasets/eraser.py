"""Reads ERASER's instances with their documents."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from unicodedata import normalize

from semantica_conformance.datasets.copies import Copy
from semantica_conformance.datasets.lines import field, json_lines, lines, shown, typed
from semantica_conformance.datasets.records import Document, Rationale, Span
from semantica_conformance.errors import ConformanceError

ERASER_TASKS = (
    "eraser-fever",
    "eraser-multirc",
    "eraser-movies",
    "eraser-boolq",
    "eraser-cose",
    "eraser-esnli",
    "eraser-evidence-inference",
)
_UNPLACED = (-1, -1)  # ERASER's mark for evidence that has no token offsets


def splits(copy: Copy) -> list[str]:
    """Those of train, val and test that the copy has."""
    copy.expect(*ERASER_TASKS)
    return [path.stem.lower() for path in copy.files]


def rationales(copy: Copy, split: str = "val") -> Iterator[Rationale]:
    """The instances of a split that have a rationale and all of their documents."""
    files = dict(zip(splits(copy), copy.files, strict=True))
    if split not in files:
        raise ConformanceError(f"{copy.folder} has no {split}.jsonl, only {', '.join(files)}")
    document = _documents(copy)
    return copy.usable(json_lines(files[split], lambda record: _instance(record, document)))


def _documents(copy: Copy) -> Callable[[str], Document | None]:
    """A look-up by id. Ids are matched to a listing, so none can lead out of the folder."""
    if listed := copy.beside("docs.jsonl"):
        texts = dict(
            json_lines(listed[0], lambda it: (field(it, "docid", str), field(it, "document", str)))
        )
        return lru_cache(maxsize=4096)(
            lambda docid: _document(texts[docid].split("\n")) if docid in texts else None
        )
    if not (copy.folder / "docs").is_dir():
        raise ConformanceError(f"{copy.dataset} also needs {copy.folder / 'docs'} or docs.jsonl")
    # File systems differ in how they spell accents, and some drop a final dot.
    paths = {normalize("NFC", path.name): path for path in (copy.folder / "docs").iterdir()}

    @lru_cache(maxsize=4096)
    def read(docid: str) -> Document | None:
        name = normalize("NFC", docid)
        path = paths.get(name) or paths.get(name.rstrip("."))
        return _document([line for _, line in lines(path)]) if path else None

    return read


def _document(sentences: list[str]) -> Document:
    # Only a plain space separates tokens: some hold a no-break space.
    split = (tuple(filter(None, sentence.strip().split(" "))) for sentence in sentences)
    return Document(tuple(filter(None, split)))


def _instance(record: object, document: Callable[[str], Document | None]) -> Rationale | str:
    spans = tuple(
        Span(field(it, "docid", str), field(it, "start_token", int), field(it, "end_token", int))
        for group in field(record, "evidences", list)
        for it in typed(group, list, "a group of evidence")
    )
    identifier, query = field(record, "annotation_id", str), field(record, "query", str)
    classification = field(record, "classification", str)
    listed = typed(typed(record, dict, "the record").get("docids") or [], list, "'docids'")
    # e-SNLI lists none, and its evidence may leave out the premise or the hypothesis.
    pair = [f"{identifier}_premise", f"{identifier}_hypothesis"]
    listed = listed or [docid for docid in pair if document(docid)]
    docids = [*(typed(docid, str, "a docid") for docid in listed), *(span.docid for span in spans)]
    documents = {docid: found for docid in docids if (found := document(docid))}
    if documents.keys() != set(docids):
        return "a document is missing"
    spans = tuple(span for span in spans if (span.start, span.end) != _UNPLACED)
    for span in spans:
        length = sum(map(len, documents[span.docid].sentences))
        if not 0 <= span.start <= span.end <= length:
            raise ValueError(
                f"tokens {span.start} to {span.end} are not among "
                f"the {length} of {shown(span.docid)}"
            )
    if all(span.start == span.end for span in spans):
        return "no token is marked"
    return Rationale(identifier, query, classification, documents, spans)
