"""Turns an sh:sparql constraint, which is written for one focus node, into a query about all."""

import re
from dataclasses import dataclass
from itertools import pairwise

from pyoxigraph import Literal, NamedNode

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, SH
from semantica_conformance.shacl.graph import ShapesGraph, Unsupported
from semantica_conformance.shacl.guard import Refused, require_reading, selected, uses
from semantica_conformance.shacl.parameters import Parameter
from semantica_conformance.shacl.paths import read_path
from semantica_conformance.sparql.lexer import WITNESS, spans

_PREFIX = re.compile(r"([^\W\d_]([\w.-]*[\w-])?)?")
_THIS = "?this"


@dataclass(frozen=True)
class Prebound:
    """The author's query, cut wherever the focus nodes must be joined in."""

    pieces: tuple[str, ...]

    def about(self, focus_nodes: str) -> str:
        """The whole query. `focus_nodes` is a SELECT of ?this."""
        return f" {{ {focus_nodes} }} ".join(self.pieces)


def check_queries(shapes: ShapesGraph) -> None:
    """Refuse the shapes if any query in them, used or not, could do more than read the data."""
    for node in shapes.nodes():
        for declaration in shapes.values(node, SH.declare):
            _declaration(shapes, declaration)
        for predicate, form in ((SH.select, "SELECT"), (SH.ask, "ASK")):
            if shapes.values(node, predicate):
                try:
                    require_reading(prefixed_query(shapes, node, predicate), form)
                except Refused as why:
                    raise shapes.ill_formed(node, f"the query {why}") from why


def prebound(shapes: ShapesGraph, parameter: Parameter) -> Prebound:
    """Pre-binding joins $this to every group. Joining all its values at once does the same."""
    shape, node = parameter.shape, parameter.argument
    query = prefixed_query(shapes, node, SH.select)
    tokens = [(s, end) for s, end in spans(query) if s < end and not query.startswith(WITNESS, s)]
    words = [_normal(query[start:end]) for start, end in tokens]
    for keyword in ("MINUS", "VALUES"):
        if keyword in words:
            raise shapes.ill_formed(shape, f"sh:sparql uses {keyword}, which SHACL forbids there")
    if ("AS", _THIS) in pairwise(words):
        raise shapes.ill_formed(shape, "sh:sparql assigns to $this")
    if "?shapesGraph" in words or uses(query, "graph"):
        raise Unsupported("sh:sparql reads a graph other than the data", pyshacl_can=False)
    path = read_path(shapes, shape).sparql
    if "?PATH" in words and not path:
        raise shapes.ill_formed(shape, "sh:sparql uses $PATH, but the shape has no sh:path")
    try:
        cuts = _groups_that_need_this(words)
    except ValueError as error:
        raise shapes.ill_formed(shape, str(error)) from error
    pieces, position = [""], 0
    for index, (start, end) in enumerate(tokens):
        pieces[-1] += (
            query[position:start] + path if words[index] == "?PATH" else query[position:end]
        )
        position = end
        if index in cuts:
            pieces.append("")
    result = Prebound(tuple(pieces))
    whole = result.about(f"SELECT {_THIS} {{}}")
    try:
        require_reading(whole)
    except Refused as why:
        raise shapes.ill_formed(shape, f"with $this and $PATH bound, the query {why}") from why
    if "this" not in selected(whole):
        raise shapes.ill_formed(shape, "sh:sparql must select $this")
    for word in ("LIMIT", "OFFSET", "?currentShape"):
        if word in words:
            raise Unsupported(f"sh:sparql uses {word}, so must be asked of one node at a time")
    return result


def _normal(token: str) -> str:
    if token[0] in "?$":
        return f"?{token[1:]}"
    return token.upper() if token.isalpha() else token


def _groups_that_need_this(words: list[str]) -> set[int]:
    """The opening braces after which the focus nodes are joined in."""
    ends, opened = {}, []
    for index, word in enumerate(words):
        if word == "{":
            opened.append(index)
        elif word == "}" and opened:
            ends[opened.pop()] = index
    cuts: set[int] = set()
    substituted_until = 0
    for start, end in sorted(ends.items()):
        inside = words[start + 1 : end]
        starts_with_this = inside[:1] == [_THIS]
        if inside[:1] == ["SELECT"]:
            head = inside[: inside.index("{")]
            selects_all = "*" in head[:3] and inside[len(head) + 1] == _THIS
            if _THIS not in head and not selects_all:
                raise ValueError("a subquery of sh:sparql must select $this")
            if start < substituted_until:
                raise Unsupported("sh:sparql has a subquery inside EXISTS")
            body = _body(words, ends, start + 1)
            if words[body + 1] not in (_THIS, "SELECT"):
                cuts.add(body)
        elif words[start - 1] == "EXISTS":
            # The engine itself puts the values of the enclosing group into this one.
            substituted_until = max(substituted_until, end)
        elif start > substituted_until and _THIS in inside and not starts_with_this:
            cuts.add(start)
    body = _body(words, ends, 0)
    while words[body + 1] == "SELECT":
        body = _body(words, ends, body + 1)
    return cuts | {body}


def _body(words: list[str], ends: dict[int, int], select: int) -> int:
    """The brace that opens the WHERE clause of a SELECT."""
    brace = words.index("{", select)
    while words[brace - 1] == "EXISTS":
        brace = words.index("{", ends[brace])
    return brace


def prefixed_query(shapes: ShapesGraph, node: Term, predicate: NamedNode) -> str:
    """The query with its prefixes: those that SHACL declares, and then those of the file."""
    text = shapes.value(node, predicate)
    if not isinstance(text, Literal):
        raise shapes.ill_formed(node, f"{shapes.show(predicate)} is missing, or is not a string")
    prefixes = shapes.prefixes | _declared_prefixes(shapes, node)
    own = re.findall(r"PREFIX\s*([^\s:]*):", text.value, flags=re.IGNORECASE)
    # On the query's first line, so that a syntax error keeps its line number.
    prologue = "".join(
        f"PREFIX {prefix}: <{namespace}> "
        for prefix, namespace in prefixes.items()
        if f"{prefix}:" in text.value and prefix not in own
    )
    return prologue + text.value


def _declared_prefixes(shapes: ShapesGraph, node: Term) -> dict[str, str]:
    holders = list(shapes.values(node, SH.prefixes))
    declared: dict[str, str] = {}
    for holder in holders:
        holders.extend(each for each in shapes.values(holder, OWL.imports) if each not in holders)
        for declaration in shapes.values(holder, SH.declare):
            prefix, namespace = _declaration(shapes, declaration)
            if declared.setdefault(prefix, namespace) != namespace:
                raise shapes.ill_formed(node, f"the prefix {prefix}: has two namespaces")
    return declared


def _declaration(shapes: ShapesGraph, node: Term) -> tuple[str, str]:
    prefix, namespace = shapes.value(node, SH.prefix), shapes.value(node, SH.namespace)
    if not isinstance(prefix, Literal) or not _PREFIX.fullmatch(prefix.value):
        raise shapes.ill_formed(node, "sh:declare needs an sh:prefix that is a name")
    try:
        iri = namespace.value if isinstance(namespace, Literal | NamedNode) else ""
        return prefix.value, NamedNode(iri).value
    except ValueError as error:
        raise shapes.ill_formed(node, "sh:declare needs an sh:namespace that is an IRI") from error
