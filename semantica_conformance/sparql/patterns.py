"""The dialect in which checks are written: SPARQL whose triple patterns are all whole.

Each pattern is `S P O .`, with no `;`, `,` or path, so a query can be taken apart into
patterns and groups without parsing its expressions.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from semantica_conformance.engines.base import Term
from semantica_conformance.rdf.vocabulary import PREFIXES, PROV, RDF, SC
from semantica_conformance.reasoning.entailment import Step

STATED = SC.iri + "stated:"
"""`stated:Usage` matches a stated type; domains and ranges do not count."""
ONLY = SC.iri + "only:"
"""`only:influencer` matches that PROV property, but none of PROV's subproperties of it.
`only:Influence` matches by statements that do not also say which kind of relation it is."""

IRI = r'<[^<>"{}|^`\\\x00-\x20]*>'
STRING = r'"(?:[^"\\\n]|\\.)*"'
_VARIABLE = r"\?\w+"
_NAME = r"[a-z]+:[\w-]+"
_NODE = rf"(?:{_VARIABLE}|{IRI}|{_NAME}|{STRING}(?:\^\^(?:{IRI}|{_NAME})|@[\w-]+)?)"
_TOKENS = re.compile(
    rf"(?P<s>{_NODE}) +(?P<p>a|{_VARIABLE}|{IRI}|{_NAME}) +(?P<o>{_NODE}) +\."
    rf"|(?P<skipped>#(?!>)[^\n]*|\bPREFIX +\w*: *{IRI})"
    r"|#>(?P<witness>[^\n]*(?:\n *#>[^\n]*)*)"
    r"|(?P<role>\b(?:UNION|MINUS|OPTIONAL|EXISTS))?\s*(?P<open>\{)|(?P<close>\})"
    rf"|{STRING}|{IRI}"
)
_VARIABLES = re.compile(rf"(?P<variable>{_VARIABLE})|{STRING}|{IRI}")
_NAMESPACES = PREFIXES | {"stated": STATED, "only": ONLY}

Slot: TypeAlias = str | Term
"""A variable's name, with its question mark, or a constant."""


class Atom(NamedTuple):
    subject: Slot
    predicate: Slot
    object: Slot


class Role(Enum):
    REQUIRED = ""
    MINUS = "MINUS"
    OPTIONAL = "OPTIONAL"
    EXISTS = "EXISTS"
    WITNESS = "OPTIONAL "
    """Lines that start with `#>`: more statements to show, asked for only if there is a fault."""


class Block(NamedTuple):
    """A group in braces, or a UNION of several."""

    role: Role
    branches: tuple["Group", ...]


class Group(NamedTuple):
    parts: tuple[str | Atom | Block, ...]

    def atoms(self) -> Iterator[Atom]:
        for part in self.parts:
            if isinstance(part, Atom):
                yield part
            elif isinstance(part, Block):
                for branch in part.branches:
                    yield from branch.atoms()

    def variables(self) -> set[str]:
        found = set()
        for part in self.parts:
            if isinstance(part, str):
                found |= {m["variable"] for m in _VARIABLES.finditer(part) if m["variable"]}
            elif isinstance(part, Atom):
                found |= {slot for slot in part if isinstance(slot, str)}
            else:
                found = found.union(*(branch.variables() for branch in part.branches))
        return found


@lru_cache(maxsize=4096)
def parsed(query: str) -> Group:
    """The query's structure, without comments and PREFIX lines: prefixes are fixed."""
    stack: list[tuple[str | None, list[str | Atom | Block]]] = [(None, [])]
    text, position = "", 0
    for token in _TOKENS.finditer(query):
        text += query[position : token.start()]
        position = token.end()
        if token.lastgroup is None:
            text += token[0]
        if token.lastgroup in (None, "skipped"):
            continue
        parts = stack[-1][1]
        if text.strip():
            parts.append(text.strip())
        text = ""
        if token["s"]:
            parts.append(Atom(_slot(token["s"]), _slot(token["p"]), _slot(token["o"])))
        elif token["witness"]:
            parts.append(Block(Role.WITNESS, (parsed(token["witness"].replace("#>", "")),)))
        elif token["open"]:
            stack.append((token["role"], []))
        else:
            keyword, inner = stack.pop()
            _attach(Group(tuple(inner)), keyword, stack[-1][1])
    rest = (text + query[position:]).strip()
    return Group((*stack[0][1], rest) if rest else tuple(stack[0][1]))


def _attach(group: Group, keyword: str | None, parts: list[str | Atom | Block]) -> None:
    if keyword == "UNION":
        previous = parts.pop()
        assert isinstance(previous, Block)
        parts.append(Block(previous.role, (*previous.branches, group)))
    else:
        parts.append(Block(Role(keyword or ""), (group,)))


def _slot(text: str) -> Slot:
    if text.startswith("?"):
        return text
    if text == "a":
        return RDF.type
    if text.startswith("<"):
        return NamedNode(text[1:-1])
    if text.startswith('"'):
        declared = "".join(f"PREFIX {name}: <{iri}> " for name, iri in PREFIXES.items())
        quad: Quad = next(parse(f"{declared} <x:s> <x:p> {text} .", RdfFormat.TURTLE))
        return quad.object
    return expanded(text)


def expanded(prefixed_name: str) -> NamedNode:
    prefix, _, name = prefixed_name.partition(":")
    return NamedNode(_NAMESPACES[prefix] + name)


@dataclass(frozen=True)
class View:
    """A rule that derives `?s property ?o` from a graph pattern over ?s and ?o."""

    property: NamedNode
    body: str

    def applied(self, subject: Slot, value: Slot, fresh: str) -> Group:
        """The body about these two nodes, with its other variables made unique by `fresh`."""
        ends = {"?s": str(subject), "?o": str(value)}

        def renamed(match: re.Match[str]) -> str:
            variable = match["variable"]
            return ends.get(variable, f"{fresh}_{variable[1:]}") if variable else match[0]

        return parsed(_VARIABLES.sub(renamed, self.body))

    def restates(self, steps: Container[Step], *, inverse: bool) -> bool:
        """Whether the body already links ?s to ?o by one of the steps."""
        return any(
            (atom.subject, atom.object) == ("?s", "?o") and Step(predicate, inverse) in steps
            for atom, predicate in self._premises()
        )

    def already_types(self, node: str, classes: Container[Slot], steps: Container[Step]) -> bool:
        """Whether the body already gives the node one of the classes, or starts such a step."""
        return any(
            (atom.subject == node and predicate == RDF.type and atom.object in classes)
            or (atom.subject == node and Step(predicate) in steps)
            or (atom.object == node and Step(predicate, inverse=True) in steps)
            for atom, predicate in self._premises()
        )

    def _premises(self) -> Iterator[tuple[Atom, NamedNode]]:
        for atom in parsed(self.body).parts:
            if isinstance(atom, Atom) and isinstance(atom.predicate, NamedNode):
                yield atom, NamedNode(atom.predicate.value.replace(ONLY, PROV.iri))
