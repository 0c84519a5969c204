"""Reads the SPARQL of checks into trees, and raises `SyntaxError` on whatever no tree can hold.

That is SELECT without property paths, blank nodes, SERVICE or FROM. Prefixes must be declared.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import NoReturn, TypeVar

import pyoxigraph
from pyoxigraph import Literal, NamedNode, RdfFormat, Variable

from semantica_conformance.rdf.vocabulary import RDF, XSD
from semantica_conformance.sparql.lexer import WITNESS, spans, words
from semantica_conformance.sparql.tree import (
    Aggregate,
    Atom,
    Bind,
    Call,
    Exists,
    Expression,
    Filter,
    Graph,
    Group,
    Minus,
    Optional,
    Part,
    Select,
    Slot,
    Union,
    Values,
    Witness,
    call,
)

Item = TypeVar("Item")

_AGGREGATES = ("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE")
_BUILT_INS = frozenset(
    """STR LANG LANGMATCHES DATATYPE BOUND IRI ABS CEIL FLOOR ROUND CONCAT SUBSTR STRLEN REPLACE
    UCASE LCASE ENCODE_FOR_URI CONTAINS STRSTARTS STRENDS STRBEFORE STRAFTER YEAR MONTH DAY HOURS
    MINUTES SECONDS TIMEZONE TZ MD5 SHA1 SHA256 COALESCE IF STRLANG STRDT SAMETERM ISIRI ISBLANK
    ISLITERAL ISNUMERIC REGEX""".split()  # noqa: SIM905
)
_COMPARISON = 3
_PRECEDENCE = {"||": 1, "&&": 2, "+": 4, "-": 4, "*": 5, "/": 5} | dict.fromkeys(
    ("=", "!=", "<", "<=", ">", ">=", "IN", "NOT"), _COMPARISON
)


def parse(text: str, prefixes: Mapping[str, str] | None = None) -> Select:
    parser = _Parser(text, prefixes or {})
    return parser.whole(parser.select)


def parse_construct(text: str) -> tuple[Group, Group]:
    """The template and the WHERE clause."""
    parser = _Parser(text, {})
    return parser.whole(parser.construct)


class _Parser:
    def __init__(self, text: str, prefixes: Mapping[str, str]) -> None:
        self._text, self._prefixes = text, dict(prefixes)
        self._words = words(text)
        self._position = -1
        self._word = self._key = ""
        self._take()

    def whole(self, read: Callable[[], Item]) -> Item:
        while self._accept("PREFIX"):
            if not self._word.endswith(":"):
                self._fail("a prefix")
            prefix = self._take()[:-1]
            self._prefixes[prefix] = self._iri().value
        found = read()
        if self._word:
            self._fail("the end of the query")
        return found

    def construct(self) -> tuple[Group, Group]:
        self._expect("CONSTRUCT")
        template = self.group()
        self._accept("WHERE")
        return template, self.group()

    def select(self) -> Select:
        self._expect("SELECT")
        modifier = self._take().upper() if self._key in ("DISTINCT", "REDUCED") else ""
        columns: list[Variable | Bind] = []
        if not self._accept("*"):
            while not columns or self._key not in ("WHERE", "{"):
                columns.append(self._bind() if self._word == "(" else self._variable())
        self._accept("WHERE")
        where, group_by = self.group(), self._variables("GROUP")
        having = self._constraint() if self._accept("HAVING") else None
        order_by = self._variables("ORDER")
        cuts: dict[str, int] = {}
        while (clause := self._key) in ("LIMIT", "OFFSET") and clause not in cuts:
            self._take()
            cuts[clause] = int(self._take()) if self._word.isdecimal() else self._fail("a number")
        limit, offset = cuts.get("LIMIT"), cuts.get("OFFSET")
        return Select(tuple(columns), where, modifier, group_by, having, order_by, limit, offset)

    def group(self) -> Group:
        self._expect("{")
        parts: list[Part] = []
        if self._key == "SELECT":
            parts.append(self.select())
            self._expect("}")
            return Group(tuple(parts))
        while not self._accept("}"):
            if part := self._other_than_triples():
                parts.append(part)
                self._accept(".")
                continue
            parts += self._triples()
            ends = self._word[:1] in "{}#" or (self._key.isalpha() and self._word != "a")
            if not self._accept(".") and not ends:
                self._fail("'.'")
        return Group(tuple(parts))

    def _other_than_triples(self) -> Part | None:
        if self._word[:1] in "?$":
            return None
        if self._word == "{":
            branches = [self.group()]
            while self._accept("UNION"):
                branches.append(self.group())
            if len(branches) > 1:
                return Union(tuple(branches))
            parts = branches[0].parts
            return parts[0] if len(parts) == 1 and isinstance(parts[0], Select) else branches[0]
        if self._word.startswith(WITNESS):
            lines = []
            while self._word.startswith(WITNESS):
                lines.append(self._take().removeprefix(WITNESS))
            inner = _Parser("\n".join(["{", *lines, "}"]), self._prefixes)
            return Witness(inner.whole(inner.group))
        if self._accept("FILTER"):
            return Filter(self._constraint())
        if self._accept("BIND"):
            return self._bind()
        if self._accept("OPTIONAL"):
            return Optional(self.group())
        if self._accept("MINUS"):
            return Minus(self.group())
        if self._accept("GRAPH"):
            return Graph(self._name(), self.group())
        if self._accept("VALUES"):
            variable, terms = self._variable(), []
            self._expect("{")
            while not self._accept("}"):
                terms.append(self._constant())
            return Values(variable, tuple(terms))
        return None

    def _triples(self) -> Iterator[Atom]:
        subject = self._slot()
        while True:
            predicate = RDF.type if self._word == "a" and self._take() else self._name()
            yield Atom(subject, predicate, self._slot())
            while self._accept(","):
                yield Atom(subject, predicate, self._slot())
            if not self._accept(";") or self._word in (".", "}"):
                return

    def _bind(self) -> Bind:
        self._expect("(")
        expression = self._expression()
        self._expect("AS")
        variable = self._variable()
        self._expect(")")
        return Bind(expression, variable)

    def _constraint(self) -> Expression:
        is_bracketed = self._word == "("
        test = self._primary()
        return test if is_bracketed or isinstance(test, Call | Exists) else self._fail("a test")

    def _expression(self, above: int = 0) -> Expression:
        left, previous = self._primary(), ""
        while (precedence := _PRECEDENCE.get(self._key, 0)) > above:
            if precedence == _COMPARISON == _PRECEDENCE.get(previous):
                self._fail("brackets around a comparison")
            operator = self._take().upper()
            if operator == "NOT":
                self._expect("IN")
                left = call("NOT IN", left, *self._arguments())
            elif operator == "IN":
                left = call("IN", left, *self._arguments())
            elif operator == previous and precedence < _COMPARISON and isinstance(left, Call):
                left = call(operator, *left.arguments, self._expression(precedence))
            else:
                left = call(operator, left, self._expression(precedence))
            previous = operator
        return left

    def _primary(self) -> Expression:
        key = self._key
        if self._accept("("):
            inner = self._expression()
            self._expect(")")
            return inner
        if key in _BUILT_INS:
            self._take()
            return Call(key, self._arguments())
        if key in ("!", "-", "+"):
            return call(self._take(), self._primary())
        if key in ("EXISTS", "NOT"):
            is_negated = self._accept("NOT")
            self._expect("EXISTS")
            return call("!", Exists(self.group())) if is_negated else Exists(self.group())
        if key in _AGGREGATES:
            self._take()
            self._expect("(")
            distinct = self._accept("DISTINCT")
            argument = None if key == "COUNT" and self._accept("*") else self._expression()
            self._expect(")")
            return Aggregate(key, argument, distinct)
        slot = self._slot()
        is_call = self._word == "(" and isinstance(slot, NamedNode)
        return Call(slot, self._arguments()) if is_call else slot  # type: ignore[arg-type]

    def _arguments(self) -> tuple[Expression, ...]:
        self._expect("(")
        found: list[Expression] = []
        while not self._accept(")"):
            if found:
                self._expect(",")
            found.append(self._expression())
        return tuple(found)

    def _variables(self, clause: str) -> tuple[Variable, ...]:
        found: list[Variable] = []
        if self._accept(clause):
            self._expect("BY")
            while not found or self._word.startswith(("?", "$")):
                found.append(self._variable())
        return tuple(found)

    def _slot(self) -> Slot:
        return self._variable() if self._word.startswith(("?", "$")) else self._constant()

    def _name(self) -> Variable | NamedNode:
        return self._variable() if self._word.startswith(("?", "$")) else self._iri()

    def _variable(self) -> Variable:
        if len(self._word) < 2 or self._word[0] not in "?$":
            self._fail("a variable")
        return Variable(self._take()[1:])

    def _constant(self) -> NamedNode | Literal:
        word = self._word
        if len(word) > 1 and word[0] in "\"'":
            text = _string(self._take())
            if self._word.startswith("@"):
                return Literal(text, language=self._take()[1:])
            return Literal(text, datatype=self._iri() if self._accept("^^") else None)
        if self._key in ("TRUE", "FALSE"):
            return Literal(self._take().upper() == "TRUE")
        if word.lstrip(".")[:1].isdigit():
            kind = "double" if "E" in self._key else "decimal" if "." in word else "integer"
            return Literal(self._take(), datatype=XSD[kind])
        return self._iri()

    def _iri(self) -> NamedNode:
        prefix, colon, name = self._word.partition(":")
        if colon and prefix in self._prefixes:
            iri = self._prefixes[prefix] + name.replace("\\", "")
        elif colon and prefix.startswith("<"):
            iri = self._word[1:-1]
        else:
            self._fail("a declared prefix" if colon else "a term")
        self._take()
        return NamedNode(iri)

    def _take(self) -> str:
        taken = self._word
        self._position += 1
        self._word = self._words[self._position]
        self._key = self._word.upper()
        return taken

    def _accept(self, key: str) -> bool:
        if self._key != key:
            return False
        self._take()
        return True

    def _expect(self, key: str) -> None:
        if not self._accept(key):
            self._fail(f"'{key}'")

    def _fail(self, expected: str) -> NoReturn:
        start, _ = next(islice(spans(self._text), self._position, None))
        line = self._text.count("\n", 0, start) + 1
        found = repr(self._word) if self._word else "nothing"
        raise SyntaxError(f"line {line}: expected {expected}, but found {found}")


def _string(token: str) -> str:
    if "\\" not in token and token[1] != token[0]:
        return token[1:-1]
    [quad] = pyoxigraph.parse(f"<x:s> <x:p> {token} .", RdfFormat.TURTLE)  # the same escapes
    text: str = quad.object.value
    return text
