"""Finds statements in Turtle and TriG. Oxigraph's parser tells no positions."""

import re
from collections.abc import Iterator
from itertools import count
from typing import TextIO

from semantica_conformance.inputs.positions import Placed, Text, Wanted
from semantica_conformance.inputs.turtle.terms import (
    GAP,
    IRI,
    LITERAL,
    NAME,
    PREFIX,
    STRING,
    TOKEN,
    Terms,
)
from semantica_conformance.rdf.vocabulary import RDF

_BLOCK = 1 << 20
_FIRST, _REST, _NIL, _REIFIES = (str(RDF[name]) for name in ("first", "rest", "nil", "reifies"))
_DIRECTIVE = re.compile(
    rf"(?si){GAP}(?!{PREFIX}){GAP}@?"
    rf"(?:(?:prefix{GAP}({PREFIX})|base){GAP}({IRI})|version{GAP}(?:{STRING}))|"
    rf"{GAP}@prefix({PREFIX}){GAP}({IRI})"
)
# A subject and all that is said of it, if a glance shows where that ends.
_PARAGRAPH = re.compile(
    rf"""(?s){GAP}(?!(?i:prefix|base|version|graph)[ \t\r\n#<])({IRI}|{NAME})"""
    rf"""(?:[^.<"'#\\{{}}]++|{IRI}|{STRING}|#[^\r\n]*+|\\.)*+\.(?=[ \t\r\n])"""
)
_MAY_BE_LABELLED = re.compile(r"~|_:")
# A separator, perhaps a predicate, and an object that is one token.
_TERM = rf"{IRI}|{NAME}|{LITERAL}"
_PLAIN = re.compile(rf"(?s){GAP}(?:,|(?:;{GAP})*+({IRI}|{NAME}|a\b)){GAP}({_TERM})(?={GAP}[,;.])")
_END = re.compile(rf"(?:{GAP};)*+{GAP}\.")
_ENDS_A_LIST = {".", "]", "}", "|}"}


class _CutShort(Exception):
    """The text that has been read ends within a statement."""


def turtle_positions(name: str, stream: TextIO, base: str, wanted: Wanted) -> Iterator[Placed]:
    scanner, rest, position = _Scanner(base, wanted), "", (1, 1)
    # Reading as much again keeps one long statement from being scanned over and over.
    while block := stream.read(max(_BLOCK, len(rest))) + stream.readline():
        source = rest + block + ("" if block[-1] in "\r\n" else "\n")
        text = Text(name, source, *position)
        used, found = scanner.scan(source)
        for statement, graph, subject, start, end in found:
            yield Placed(statement, graph, text.location(start, end, subject))
        rest, position = source[used:], text.position(used)


class _Scanner:
    def __init__(self, base: str, wanted: Wanted) -> None:
        self._terms, self._wanted = Terms(base), wanted
        self._anonymous = map("_:?{}".format, count())
        self._found: list[tuple[str, str, int, int, int]] = []
        self._source = self._graph = self._token = ""
        self._start = self._end = self._previous_end = self._subject_start = 0

    def scan(self, source: str) -> tuple[int, list[tuple[str, str, int, int, int]]]:
        """How much of the source is whole statements, and those of them that are wanted."""
        self._source, self._found = source, []
        terms, subjects, blanks = self._terms, self._wanted.subjects, self._wanted.blanks
        at = 0
        while True:
            if paragraph := _PARAGRAPH.match(source, at):
                end = paragraph.end()
                if terms[paragraph[1]] not in subjects and not (
                    blanks and _MAY_BE_LABELLED.search(source, at, end)
                ):
                    at = end
                    continue
                if self._is_plain(paragraph):
                    at = end
                    continue
            elif directive := _DIRECTIVE.match(source, at):
                if iri := directive[2] or directive[4]:
                    terms.declare(directive[1] or directive[3], iri)
                at = directive.end()
                continue
            before, self._end = len(self._found), at
            try:
                at = self._statement()
            except _CutShort:
                return at, self._found[:before]

    def _is_plain(self, paragraph: re.Match[str]) -> bool:
        """Reads it if it has no nesting, with one match for each statement."""
        source, terms, wanted, found = self._source, self._terms, self._wanted, []
        heading, at = paragraph.span(1)
        subject, statements, verb = terms[paragraph[1]], wanted.statements, ""
        while part := _PLAIN.match(source, at):
            if part[1]:
                start, is_first, verb = part.start(1), not verb, terms[part[1]]
                start = heading if is_first and _is_one_line(source[heading:start]) else start
            else:
                start = part.start(2)
            statement, at = f"{subject} {verb} {terms[part[2]]}", part.end()
            if statement in statements or (wanted.blanks and "_:" in statement):
                found.append((statement, self._graph, heading, start, at))
        if is_plain := _END.fullmatch(source, at, paragraph.end()) is not None:
            self._found += found
        return is_plain

    def _advance(self) -> str:
        """Gives the present token, and moves to the next."""
        if not (following := TOKEN.match(self._source, self._end)):
            raise _CutShort
        token, self._previous_end = self._token, self._end
        self._token = following[1]
        self._start, self._end = following.span(1)
        return token

    def _statement(self) -> int:
        """Reads triples, or one end of a graph, and gives the offset after them."""
        self._advance()
        if self._token.upper() in ("PREFIX", "BASE", "VERSION"):
            raise _CutShort
        if self._token.upper() == "GRAPH":
            self._advance()
        self._subject_start, subject = self._start, ""
        if self._token not in ("{", "}", "."):
            is_named = self._token not in ("[", "(", "<<")
            subject = self._node()
            gap = self._source[self._subject_start : self._start]
            if self._token != "{":
                is_beside = is_named and _is_one_line(gap)
                self._properties(subject, self._subject_start if is_beside else None)
        if self._token != ".":
            self._graph = subject if self._token == "{" else ""
        return self._end

    def _properties(self, subject: str, start: int | None = None) -> None:
        while self._token not in _ENDS_A_LIST:
            if self._token == ";":
                self._advance()
                continue
            start = self._start if start is None else start
            verb = self._terms[self._advance()]
            self._object(subject, verb, start)
            while self._token == ",":
                self._advance()
                self._object(subject, verb, self._start)
            start = None

    def _object(self, subject: str, verb: str, start: int) -> None:
        bracket_end = self._end if self._token in ("[", "(") else None
        statement = f"{subject} {verb} {self._node()}"
        self._note(statement, start, bracket_end or self._previous_end)
        reifier = None
        while self._token in ("~", "{|"):
            start, end = self._start, self._end
            if self._advance() == "~":
                reifier = self._reifier(statement, start, end)
                continue
            if reifier is None:
                reifier = next(self._anonymous)
                self._note(f"{reifier} {_REIFIES} <<( {statement} )>>", start, end)
            self._properties(reifier)
            self._advance()
            reifier = None

    def _reifier(self, statement: str, start: int, end: int, *, may_be_named: bool = True) -> str:
        is_given = may_be_named and self._token not in (*_ENDS_A_LIST, ",", ";", "~", "{|", ">>")
        reifier = self._node() if is_given else next(self._anonymous)
        self._note(f"{reifier} {_REIFIES} <<( {statement} )>>", start, end)
        return reifier

    def _node(self) -> str:
        start, end = self._start, self._end
        token = self._advance()
        if token == "[":
            node = next(self._anonymous)
            self._properties(node)
        elif token == "(":
            node = self._collection()
        elif token in ("<<", "<<("):
            triple = f"{self._node()} {self._node()} {self._node()}"
            node = f"<<( {triple} )>>"
            if token == "<<":
                if has_tilde := self._token == "~":
                    self._advance()
                node = self._reifier(triple, start, end, may_be_named=has_tilde)
        else:
            return self._terms[token]
        self._advance()
        return node

    def _collection(self) -> str:
        head = cell = _NIL if self._token == ")" else next(self._anonymous)
        while cell != _NIL:
            start = self._start
            self._object(cell, _FIRST, start)
            following = _NIL if self._token == ")" else next(self._anonymous)
            self._note(f"{cell} {_REST} {following}", start, self._previous_end)
            cell = following
        return head

    def _note(self, statement: str, start: int, end: int) -> None:
        if statement in self._wanted:
            self._found.append((statement, self._graph, self._subject_start, start, end))


def _is_one_line(text: str) -> bool:
    return "\n" not in text and "\r" not in text
