"""Reads JSON-LD and PROV-JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from semantica_conformance.files import shown
from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.json import prov_json_ld
from semantica_conformance.inputs.json.contexts import Contexts
from semantica_conformance.inputs.json.keys import UndefinedKeys
from semantica_conformance.inputs.json.values import loaded, objects_in, refuse_deep_bulk
from semantica_conformance.inputs.mending import Mendings
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.rdf.vocabulary import PREFIXES

_PROV_JSON_KEYS = {
    *("prefix", "bundle", "entity", "activity", "agent", "used", "actedOnBehalfOf", "hadMember"),
    *("wasGeneratedBy", "wasInvalidatedBy", "wasStartedBy", "wasEndedBy", "wasInformedBy"),
    *("wasDerivedFrom", "wasAttributedTo", "wasAssociatedWith", "wasInfluencedBy"),
    *("alternateOf", "specializationOf", "mentionOf"),
}


def json_quads(
    content: bytes,
    syntax: str | None,
    base: str,
    declared: Declarations,
    context_files: Mapping[str, str | Path],
) -> Iterator[Quad]:
    document = loaded(content)
    if is_prov_json(document, syntax):
        from semantica_conformance.inputs.json.prov_json import prov_json_quads

        yield from prov_json_quads(document, declared)
        return
    if _is_rdf_json(document):
        raise ReadError("this is RDF/JSON, which is not read. Export it as JSON-LD or Turtle")
    refuse_deep_bulk(document)
    contexts = Contexts(context_files)
    contexts.write_into(document, base)
    if contexts.supplied:
        content = json.dumps(document).encode()
    is_prov = prov_json_ld.NAMESPACE in content
    has_absences = is_prov and prov_json_ld.write_absences(document)
    if (b'"@language"' in content and _mend_tags(document, declared.mendings)) or has_absences:
        content = json.dumps(document).encode()
    has_bundles = is_prov and prov_json_ld.has_bundles(document)
    del document
    try:
        lenient = partial(parse, content, RdfFormat.JSON_LD, base_iri=base, lenient=True)
        keys = UndefinedKeys(lenient)
        _refuse_what_would_be_skipped(keys.without_them())
        parser = parse(content, RdfFormat.JSON_LD, base_iri=base)
        yield from prov_json_ld.noting_bundles(parser, declared) if has_bundles else parser
        yield from keys.traces()
    except SyntaxError as error:
        if "remote context" in error.msg and contexts.missing:
            url = contexts.missing[0]
            url = shown(url) if "@" in url else url
            cause = (
                "is remote, and reading makes no network request. Download it and pass"
                if url.startswith(("http:", "https:"))
                else "is another file, which is read only if you name it. Pass"
            )
            raise ReadError(f"the JSON-LD context {url} {cause} --context {url} FILE") from error
        raise
    declared.prefixes.update(parser.prefixes)


def _mend_tags(document: Any, mendings: Mendings) -> bool:
    is_changed = False
    for holder in objects_in(document):
        if isinstance(tag := holder.get("@language"), str):
            holder["@language"] = mendings.tag(tag)
            is_changed |= holder["@language"] != tag
    return is_changed


def is_prov_json(document: Any, syntax: str | None) -> bool:
    if syntax:
        return syntax == "prov-json"
    keys = document if isinstance(document, dict) else ()
    return not _PROV_JSON_KEYS.isdisjoint(keys) and not any(key.startswith("@") for key in keys)


def _is_rdf_json(document: Any) -> bool:
    """It is well-formed JSON-LD too, but as that it says something else."""
    if not isinstance(document, dict) or any(key.startswith("@") for key in document):
        return False
    subject, properties = next(iter(document.items()), ("", None))
    match next(iter(properties.values()), None) if isinstance(properties, dict) else None:
        case [{"type": "uri" | "literal" | "bnode", "value": _}, *_]:
            return ":" in subject
    return False


def _refuse_what_would_be_skipped(quads: Iterable[Quad]) -> None:
    """JSON-LD leaves out a statement with an ill-formed term, and with it any fault it shows."""
    terms = dict.fromkeys(chain.from_iterable(quads))
    for term in terms:
        try:
            if isinstance(term, BlankNode):
                BlankNode(term.value)
            elif isinstance(term, Literal) and term.language:
                Literal("", language=term.language)
            elif isinstance(term, Literal | NamedNode):
                iri = NamedNode((term.datatype if isinstance(term, Literal) else term).value)
                if (prefix := iri.value.partition(":")[0]) in PREFIXES:
                    raise ValueError(f"its prefix '{prefix}' is not declared")
        except ValueError as error:
            raise ReadError(f"{term}: {error}") from error
