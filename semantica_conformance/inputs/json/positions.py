"""Finds the object that holds each statement of JSON-LD or PROV-JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pyoxigraph import NamedNode, Quad

from semantica_conformance.inputs.declarations import Declarations, Record
from semantica_conformance.inputs.json.contexts import Contexts
from semantica_conformance.inputs.json.documents import is_prov_json, json_quads
from semantica_conformance.inputs.json.values import listed, objects_in
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.positions import Placed, Span, Text, Wanted, placed
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF

_BRACE = re.compile(r'(?s)(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+([{}])')
# With "//", no context can take these for prefixed names.
_OPENS, _CLOSES = NamedNode("position://opens"), NamedNode("position://closes")
_MAPS = {"@language", "@index", "@id", "@type"}


def json_positions(origin: Origin, content: bytes, wanted: Wanted) -> Iterator[Placed]:
    source = content.decode()
    closed: list[dict[str, Any]] = []

    def kept(members: dict[str, Any]) -> dict[str, Any]:
        closed.append(members)
        return members

    document = json.loads(source, object_hook=kept)
    spans = dict(zip(map(id, closed), _spans(source), strict=True))
    find = _prov_quads if is_prov_json(document, origin.syntax) else _linked_quads
    return placed(find(document, spans, origin), Text(origin.name, source), wanted)


def _spans(source: str) -> Iterator[Span]:
    """Of each object, in the order in which they close."""
    opened, at = [], 0
    while brace := _BRACE.match(source, at):
        at = brace.end()
        if brace[1] == "{":
            opened.append(at - 1)
        else:
            yield opened.pop(), at


def _prov_quads(document: Any, spans: Mapping[int, Span], _: Origin) -> Iterator[tuple[Quad, Span]]:
    from semantica_conformance.inputs.json.prov_json import prov_json_quads
    from semantica_conformance.inputs.prov.positions import Written, aligned

    def written(keyword: str, statement: dict[str, Any]) -> Written:
        arguments = [key.rpartition(":")[2] for key in statement for _ in listed(statement[key])]
        return Written.of(keyword, arguments, spans[id(statement)])

    bundles = document.get("bundle", {})
    records: list[Record] = []
    # Reading regroups the statements in place, and leaves nothing else in their containers.
    for _quad in prov_json_quads(document, Declarations(records=records)):
        pass
    statements = [
        written(keyword, statement)
        for container in [document, *bundles.values()]
        for keyword, group in container.items()
        for same_name in group.values()
        for statement in listed(same_name)
    ]
    return aligned([statements], records, statements)


def _linked_quads(
    document: Any, spans: Mapping[int, Span], origin: Origin
) -> Iterator[tuple[Quad, Span]]:
    """Each node object gets a first and a last property, between which its statements come."""
    Contexts(origin.contexts).write_into(document, origin.base)
    nodes = list(_Keys(document).nodes_in(document))
    for number, node in enumerate(nodes):
        members = {_OPENS.value: str(number), **node, _CLOSES.value: str(number)}
        node.clear()
        node.update(members)
    marked = json.dumps(document).encode()
    quads = json_quads(marked, "json-ld", origin.base, Declarations(), origin.contexts)
    return ((quad, spans[id(nodes[number])]) for quad, number in _holders(quads))


def _holders(quads: Iterable[Quad]) -> Iterator[tuple[Quad, int]]:
    within: list[tuple[Term, int]] = []
    # Oxigraph gives an object's types before its first property.
    types: list[Quad] = []

    def held(quad: Quad) -> Iterator[tuple[Quad, int]]:
        for end in (quad.subject, quad.object):
            for node, number in reversed(within):
                if node == end:
                    yield quad, number
                    return

    for quad in quads:
        predicate = quad.predicate
        if predicate == RDF.type:
            types.append(quad)
            continue
        if predicate == _OPENS:
            within.append((quad.subject, int(quad.object.value)))  # type: ignore[union-attr]
        yield from (each for typing in types for each in held(typing))
        types.clear()
        if predicate == _CLOSES:
            within.pop()
        elif predicate != _OPENS:
            yield from held(quad)


class _Keys:
    """What the document's contexts make of its keys, taken together."""

    def __init__(self, document: Any) -> None:
        self._keywords: dict[str, str] = {}
        self._maps, self._opaque = {"@reverse"}, {"@context", "@value"}
        contexts = [each["@context"] for each in objects_in(document) if "@context" in each]
        for term, definition in (item for each in objects_in(contexts) for item in each.items()):
            if term.startswith("@"):  # part of a term's definition
                continue
            details = definition if isinstance(definition, dict) else {"@id": definition}
            if isinstance(alias := details.get("@id"), str) and alias.startswith("@"):
                self._keywords[term] = alias
            if any(str(kind) in _MAPS for kind in listed(details.get("@container"))):
                self._maps.add(term)
            if details.get("@type") == "@json":
                self._opaque.add(term)

    def nodes_in(self, value: Any, *, is_map: bool = False) -> Iterator[dict[str, Any]]:
        if isinstance(value, list):
            yield from (node for member in value for node in self.nodes_in(member))
        if not isinstance(value, dict):
            return
        keys = {self._keywords.get(key, key): key for key in value}
        # A reference says nothing, and a bare @graph is no node.
        says_something = keys.keys() - {"@context", "@graph", "@id", "@index"}
        if says_something and not is_map and keys.keys().isdisjoint({"@value", "@list", "@set"}):
            yield value
        for key, member in value.items():
            meant = self._keywords.get(key, key)
            if meant not in self._opaque:
                yield from self.nodes_in(member, is_map=meant in self._maps or meant == "@nest")
