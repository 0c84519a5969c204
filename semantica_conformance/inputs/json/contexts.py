"""Writes remote JSON-LD contexts into a document, from the files that the user supplies."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from semantica_conformance.inputs.json import prov_json_ld
from semantica_conformance.inputs.json.values import loaded, objects_in
from semantica_conformance.inputs.read_errors import ReadError, explained
from semantica_conformance.inputs.streams import opened

MOST_TERM_DEPTH = 100


class Contexts:
    def __init__(self, files: Mapping[str, str | Path]) -> None:
        self._files = files
        self._in_progress: set[str] = set()
        self.supplied: dict[str, list[Any]] = {}
        self.missing: list[str] = []
        """Left for the parser to refuse, as one inside a JSON literal is no context."""

    def write_into(self, document: Any, base: str) -> None:
        for holder in [each for each in objects_in(document) if "@context" in each]:
            holder["@context"] = list(self._resolved(holder["@context"], base))

    def _resolved(self, contexts: Any, base: str) -> Iterator[Any]:
        for context in contexts if isinstance(contexts, list) else [contexts]:
            if isinstance(context, str):
                remote = self._remote(context, base)
                yield from [context] if remote is None else remote
            elif isinstance(context, dict):
                self._import_into(context, base)
                _refuse_long_definitions(context)
                yield context
            else:
                yield context

    def _import_into(self, context: dict[str, Any], base: str) -> None:
        reference = context.get("@import")
        remote = self._remote(reference, base) if isinstance(reference, str) else None
        if remote is None:
            return
        if len(remote) != 1 or not isinstance(remote[0], dict):
            raise ReadError(f"{reference} is imported, so its @context must be a single object")
        del context["@import"]
        context.update(remote[0] | context)

    def _remote(self, reference: str, base: str) -> list[Any] | None:
        try:
            url = reference if reference in self._files else urljoin(base, reference)
        except ValueError as error:
            raise ReadError(f"the JSON-LD context {reference} is no URL: {error}") from error
        if url not in self._files and url == prov_json_ld.CONTEXT_URL:
            return self.supplied.setdefault(url, [prov_json_ld.shipped_context()])
        if url not in self._files:
            # As written, a neighbouring file has the same name wherever the document lies.
            self.missing.append(url if url.startswith(("http:", "https:")) else reference)
            return None
        if url in self._in_progress:
            raise ReadError(f"the JSON-LD context {url} includes itself")
        if url not in self.supplied:
            self._in_progress.add(url)
            document = {"@context": _context_in(Path(self._files[url]))}
            self.write_into(document, url)
            self._in_progress.remove(url)
            self.supplied[url] = list(map(_without_base, document["@context"]))
        return self.supplied[url]


def _context_in(path: Path) -> Any:
    head = b""
    try:
        with opened(path) as (head, stream):
            document = loaded(stream.read())
    except OSError as error:
        raise ReadError(f"the context file {path}: {error.strerror}") from error
    except ReadError as error:
        raise ReadError(explained(error, f"the context file {path}", head, None)) from error
    if not isinstance(document, dict) or "@context" not in document:
        raise ReadError(f"the context file {path} has no @context at its top")
    return document["@context"]


def _without_base(context: Any) -> Any:
    """JSON-LD ignores the @base of a remote context."""
    if not isinstance(context, dict):
        return context
    return {key: value for key, value in context.items() if key != "@base"}


def _refuse_long_definitions(context: dict[str, Any]) -> None:
    """Oxigraph recurses into a term that is defined by another, and would crash on a long chain."""
    waiting = {term: _terms_used(term, context[term]) for term in context if term[:1] != "@"}
    for _ in range(MOST_TERM_DEPTH):
        waiting = {term: used for term, used in waiting.items() if waiting.keys() & used}
        if not waiting:
            return
    raise ReadError(
        f"the context defines '{next(iter(waiting))}' by itself, or through more than "
        f"{MOST_TERM_DEPTH} other terms, which is the limit. Define it by an IRI"
    )


def _terms_used(term: str, definition: Any) -> set[str]:
    keys = ("@id", "@type", "@reverse", "@index")
    values = map(definition.get, keys) if isinstance(definition, dict) else [definition]
    names = {term, *(value for value in values if isinstance(value, str))}
    prefixes = {name.partition(":")[0] for name in names if name.partition(":")[2][:2] != "//"}
    return (names | prefixes) - {term}
