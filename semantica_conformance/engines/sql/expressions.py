"""SPARQL's expressions as SQL. NULL stands for an error: the two logics have the same tables.

A stored literal is as it was written, so it has a text and a datatype but no value. A query that
wants one says so, with `sc:instant` or STRDT.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Protocol, cast

from pyoxigraph import Literal, NamedNode, Variable

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.spelling import LEXICAL_TESTS
from semantica_conformance.engines.sql import instants
from semantica_conformance.engines.sql.comparisons import compared
from semantica_conformance.engines.sql.dialect import Dialect
from semantica_conformance.engines.sql.layout import Kind
from semantica_conformance.engines.sql.regexes import portable
from semantica_conformance.engines.sql.values import (
    Sort,
    Untranslatable,
    Value,
    common_sort,
    either,
    nothing,
    quoted,
    truth,
)
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import SC, XSD
from semantica_conformance.sparql.printer import printed
from semantica_conformance.sparql.tree import (
    Aggregate,
    Bind,
    Call,
    Exists,
    Expression,
    Group,
    Select,
    Values,
)

_KINDS = {"ISIRI": Kind.IRI, "ISBLANK": Kind.BLANK, "ISLITERAL": Kind.LITERAL}
_ON_TEXTS = {
    "STRSTARTS": (Sort.TRUTH, "starts_with({0}, {1})"),
    "STRENDS": (Sort.TRUTH, "(right({0}, length({1})) = {1})"),
    "CONTAINS": (Sort.TRUTH, "contains({0}, {1})"),
    "STRLEN": (Sort.INTEGER, "CAST(length({0}) AS BIGINT)"),
    "STRBEFORE": (
        Sort.TEXT,
        "CASE strpos({0}, {1}) WHEN 0 THEN '' ELSE substring({0}, 1, strpos({0}, {1}) - 1) END",
    ),
    "STRAFTER": (
        Sort.TEXT,
        "CASE strpos({0}, {1}) WHEN 0 THEN '' "
        "ELSE substring({0}, strpos({0}, {1}) + length({1})) END",
    ),
}
_ON_ASCII = {
    "LCASE": (Sort.TEXT, "lower({0})"),
    "UCASE": (Sort.TEXT, "upper({0})"),
    "LANGMATCHES": (
        Sort.TRUTH,
        "CASE {1} WHEN '*' THEN {0} <> '' "
        "ELSE starts_with(lower({0}) || '-', lower({1}) || '-') END",
    ),
}
_TEST_OF_FORM = {Literal(form): test for test, form in LEXICAL_TESTS.items()}
_NEVER = frozenset([Literal(False)])
_MOST_DIGITS = 9
"""Of an integer in a query. Sums of these and of counts cannot overflow unnoticed."""


class Context(Protocol):
    """The solutions on which an expression is evaluated."""

    dialect: Dialect
    datatypes: frozenset[Term]
    """Of every literal that a solution can hold."""
    has_blank_nodes: bool

    def value_of(self, variable: Variable) -> Value | None: ...

    def number(self, term: Term) -> str:
        """The number of a constant, which a solution may then hold."""

    def looked_up(self, table: str, value: Value) -> str:
        """The name of the row of `terms` or `literals` for a stored term."""

    def exists(self, pattern: Group) -> str: ...

    def aggregated(self, aggregate: Aggregate) -> Value: ...


class Expressions:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._dialect = context.dialect

    def test(self, node: Expression) -> str:
        """The effective boolean value."""
        return self._truth(self.value(node))

    def _truth(self, value: Value) -> str:
        if value.sort is Sort.TRUTH:
            return value.sql
        if value.sort in (Sort.INTEGER, Sort.TEXT):
            return f"({value.sql} <> {0 if value.sort is Sort.INTEGER else quoted('')})"
        return self._refused(value, Sort.TRUTH).sql

    def value(self, node: Expression) -> Value:
        match node:
            case Variable():
                return self._context.value_of(node) or nothing(Sort.STORED)
            case NamedNode():
                return self.stored(node)
            case Literal():
                return self._literal(node)
            case Exists():
                return truth(self._context.exists(node.group), certain=True)
            case Aggregate():
                return self._context.aggregated(node)
            case Call():
                return self._call(node.function, node.arguments)
        raise Untranslatable(f"an expression holds {node}")

    def stored(self, term: Term) -> Value:
        return Value(Sort.STORED, (self._context.number(term),), True, frozenset([term]))

    def _literal(self, literal: Literal) -> Value:
        text, datatype = literal.value, literal.datatype
        if datatype == XSD.string:
            return Value(Sort.TEXT, (quoted(text),), True)
        if datatype == XSD.boolean and text in ("true", "false"):
            return Value(Sort.TRUTH, (text.upper(),), True)
        digits = text.removeprefix("-")
        if datatype == XSD.integer and digits.isascii() and digits.isdecimal():
            if len(digits) <= _MOST_DIGITS:
                return Value(Sort.INTEGER, (f"CAST({int(text)} AS BIGINT)",), True)
        elif not datatype.value.startswith(XSD.iri):
            return self.stored(literal)
        return Value(
            Sort.TYPED, (quoted(text), quoted(datatype.value)), True, frozenset([datatype])
        )

    def _call(self, function: str | NamedNode, arguments: Sequence[Expression]) -> Value:
        match function, arguments:
            case (("&&" | "||"), _):
                operator = " AND " if function == "&&" else " OR "
                return truth(operator.join(map(self.test, arguments)))
            case "!", [operand]:
                return truth(f"NOT {self.test(operand)}")
            case "BOUND", [Variable() as variable]:
                return truth(f"{self.value(variable).sql} IS NOT NULL", certain=True)
            case "IF", [condition, then, otherwise]:
                return self._choice(condition, then, otherwise)
            case "COALESCE", [_, *_]:
                return coalesced(self._alike(arguments))
            case (("=" | "IN"), [left, _, *_]):
                return self._among(left, arguments[1:])
            case (("!=" | "NOT IN"), [left, _, *_]):
                return truth(f"NOT {self._among(left, arguments[1:]).sql}")
            case ("<" | "<=" | ">" | ">=") as operator, [left, right]:
                times = [_read_as_time(left), _read_as_time(right)]
                one, other = map(self.value, filter(None, times) if all(times) else (left, right))
                return truth(compared(one, operator, other, self._dialect))
            case "SAMETERM", [left, right]:
                return self._same(left, right)
            case ("ISIRI" | "ISBLANK" | "ISLITERAL") as name, [operand]:
                return self._is_of_kind(self.value(operand), _KINDS[str(name)])
            case "STR", [operand]:
                return self._str(operand)
            case (("DATATYPE" | "LANG"), [operand]):
                row = self._context.looked_up("literals", self._of_sort(operand, Sort.STORED))
                if function == "LANG":
                    return Value(Sort.TEXT, (f"{row}.language",))
                return Value(Sort.IRI, (f"{row}.datatype",), False, self._context.datatypes)
            case "STRDT", [text, datatype]:
                return self._typed(self._text(text), self._iri(self.value(datatype)))
            case "TZ", [operand]:
                return Value(Sort.TEXT, (instants.zone_text(self._of_sort(operand, Sort.INSTANT)),))
            case ("+" | "-" | "*") as operator, [_] | [_, _] if operator != "*" or arguments[1:]:
                operands = [self._of_sort(each, Sort.INTEGER).sql for each in arguments]
                return Value(Sort.INTEGER, (f"({f' {operator} '.join(['0', *operands][-2:])})",))
            case NamedNode(), [operand]:
                return self._extension(function, operand)
            case str(), _:
                return self._on_texts(function, arguments)
        raise Untranslatable(f"the function {function}")

    def _extension(self, function: object, operand: Expression) -> Value:
        match operand:
            case Call("STR", [inner]) if function == XSD.dateTime:
                function, operand = SC.instant, inner
        if function != SC.instant and function not in LEXICAL_TESTS:
            raise Untranslatable(f"the function {function}")
        value = self.value(operand)
        if function != SC.instant:
            if value.sort is not Sort.STORED:
                return self._matches(self._str(operand).sql, LEXICAL_TESTS[function], "")
            # No IRI spells a time, so its text need not be looked up.
            row = self._context.looked_up("literals", value)
            test = self._matches(f"{row}.text", LEXICAL_TESTS[function], "").sql
            if function in (SC.isDateTime, SC.isDateTimeStamp):
                test = instants.is_spelt(f"{row}.zone", test, zoned=function != SC.isDateTime)
            return truth(
                f"CASE WHEN {value.sql} < {Kind.BLANK} THEN FALSE "
                f"WHEN {row}.id IS NOT NULL THEN {test} END"
            )
        if value.sort is Sort.INSTANT:
            return value
        if value.sort is Sort.STORED:
            row = self._context.looked_up("literals", value)
            return instants.instant(f"{row}.seconds", f"{row}.zone", self._dialect)
        text = self._str(operand).sql
        zone = instants.zone_of(text)
        return instants.instant(instants.seconds_of(text, zone), zone, self._dialect)

    def _on_texts(self, function: str, arguments: Sequence[Expression]) -> Value:
        match function, arguments:
            case "CONCAT", _:
                return Value(
                    Sort.TEXT, (f"({' || '.join([quoted(''), *map(self._text, arguments)])})",)
                )
            case "REGEX", [Call("STR", [term]), Literal() as form] if form in _TEST_OF_FORM:
                return self._extension(_TEST_OF_FORM[form], term)
            case "REGEX", [Call("STR", [Call("DATATYPE") as datatype]), *rest] if len(rest) < 3:
                # There are few datatypes, and many rows.
                given = tuple(Literal(_constant(each)) for each in rest)
                if matching := sorted(_matching(self._context.datatypes, given), key=str):
                    return self._among(datatype, matching)
                return truth(f"CASE WHEN {self.value(datatype).sql} IS NOT NULL THEN FALSE END")
            case "REGEX", [text, pattern, *flags] if len(flags) < 2:
                return self._matches(
                    self._text(text), _constant(pattern), "".join(map(_constant, flags))
                )
            case "REPLACE", [text, pattern, new, *flags] if len(flags) < 2:
                regex = portable(_constant(pattern), "".join(map(_constant, flags)))
                if regex.may_match_nothing or {"$", "\\"} & set(_constant(new)):
                    raise Untranslatable("engines may differ on a REPLACE")
                old = self._text(text)
                sql = (
                    f"regexp_replace({old}, {quoted(regex.pattern)}, {quoted(_constant(new))}, 'g')"
                )
                return self._on_ascii([old] * regex.only_on_ascii, Value(Sort.TEXT, (sql,)))
            case "SUBSTR", [text, _, *length] if len(length) < 2:
                start, *most = (self._of_sort(each, Sort.INTEGER).sql for each in arguments[1:])
                is_odd = " OR ".join([f"{start} < 1", *(f"{each} < 0" for each in most)])
                sql = f"substring({', '.join([self._text(text), start, *most])})"
                return self._unless(is_odd, Value(Sort.TEXT, (sql,)))
        sort, template = (_ON_TEXTS | _ON_ASCII).get(function, (None, ""))
        if sort is None or len(arguments) != 1 + ("{1}" in template):
            raise Untranslatable(f"the function {function}")
        texts = list(map(self._text, arguments))
        value = Value(sort, (template.format(*texts),))
        return self._on_ascii(texts * (function in _ON_ASCII), value)

    def _matches(self, text: str, pattern: str, flags: str) -> Value:
        regex = portable(pattern, flags)
        test = truth(f"regexp_matches({text}, {quoted(regex.pattern)})")
        return self._on_ascii([text] * regex.only_on_ascii, test)

    def _on_ascii(self, texts: Sequence[str], value: Value) -> Value:
        tests = [rf"regexp_matches({text}, '[^\x00-\x7F]')" for text in texts]
        return self._unless(" OR ".join(tests), value) if tests else value

    def _unless(self, is_odd: str, value: Value) -> Value:
        """The value, but a row that is odd is refused."""
        refusal = self._dialect.refusal(value.sort.types[0])
        sql = f"CASE WHEN {is_odd} THEN {refusal} ELSE {value.sql} END"
        return value._replace(parts=(sql, *value.parts[1:]))

    def _refused(self, cause: Value, sort: Sort) -> Value:
        return self._unless(f"{cause.sql} IS NOT NULL", nothing(sort))

    def _choice(self, condition: Expression, then: Expression, otherwise: Expression) -> Value:
        test = self._truth(chosen := self.value(condition))
        if chosen.options == _NEVER:  # as most cases are, where a shape has one for each datatype
            other = self.value(otherwise)
            sql = f"CASE WHEN NOT {test} THEN {other.sql} END"
            return other._replace(parts=(sql, *other.parts[1:]), certain=False)
        one, other = self._alike([then, otherwise])
        parts = (
            f"CASE {test} WHEN TRUE THEN {a} WHEN FALSE THEN {b} END"
            if a != b
            else f"CASE WHEN {test} IS NOT NULL THEN {a} END"
            for a, b in zip(one.parts, other.parts, strict=True)
        )
        return Value(one.sort, tuple(parts), False, either([one, other]))

    def _alike(self, branches: Sequence[Expression]) -> list[Value]:
        """Values of one sort. A branch that has no translation refuses the rows that take it."""
        values: list[Value | Untranslatable] = []
        for branch in branches:
            try:
                values.append(self.value(branch))
            except Untranslatable as error:
                values.append(error)
        known = [value for value in values if isinstance(value, Value)]
        if not known:
            raise next(error for error in values if isinstance(error, Untranslatable))
        sort = common_sort(known)
        refusal = nothing(sort)._replace(parts=tuple(map(self._dialect.refusal, sort.types)))
        return [value if isinstance(value, Value) else refusal for value in values]

    def _among(self, node: Expression, others: Sequence[Expression]) -> Value:
        left = self.value(node)
        iris = [other for other in others if isinstance(other, NamedNode)]
        if len(iris) == len(others) and left.sort in (Sort.IRI, Sort.STORED):
            if left.options is not None and left.options.isdisjoint(iris):
                never = f"CASE WHEN {left.sql} IS NOT NULL THEN FALSE END"
                return Value(Sort.TRUTH, (never,), left.certain, _NEVER)
            spell: Callable[[NamedNode], str] = self._context.number
            if left.sort is Sort.IRI:
                spell = lambda iri: quoted(iri.value)  # noqa: E731
            return truth(f"{left.sql} IN ({', '.join(map(spell, iris))})")
        return truth(" OR ".join(f"({self._equal(left, self.value(each))})" for each in others))

    def _equal(self, left: Value, right: Value) -> str:
        if left.sort is not Sort.STORED or right.sort is not Sort.STORED:
            return compared(left, "=", right, self._dialect)
        # Two literals that differ may still have one value.
        one, other = left.sql, right.sql
        is_odd = f"{one} <> {other} AND {one} >= {Kind.TRIPLE} AND {other} >= {Kind.TRIPLE}"
        return self._unless(is_odd, truth(f"{one} = {other}")).sql

    def _same(self, *sides: Expression) -> Value:
        one, other = (
            self.stored(side) if isinstance(side, Literal) else self._of_sort(side, Sort.STORED)
            for side in sides
        )
        return truth(f"{one.sql} = {other.sql}")

    def _is_of_kind(self, value: Value, kind: Kind) -> Value:
        if value.sort is Sort.STORED:
            if kind is Kind.BLANK and value.certain and not self._context.has_blank_nodes:
                return truth("FALSE", certain=True)
            return truth(f"{value.sql} BETWEEN {kind} AND {kind + Kind.BLANK - 1}")
        holds = kind is (Kind.IRI if value.sort is Sort.IRI else Kind.LITERAL)
        return truth(f"CASE WHEN {value.sql} IS NOT NULL THEN {str(holds).upper()} END")

    def _str(self, node: Expression) -> Value:
        if isinstance(node, NamedNode):
            return Value(Sort.TEXT, (quoted(node.value),), True)
        value = self.value(node)
        if value.sort is Sort.STORED:
            literal = self._context.looked_up("literals", value)
            return Value(Sort.TEXT, (f"COALESCE({literal}.text, {self._iri(value).sql})",))
        if value.sort in (Sort.INSTANT, Sort.TYPED):
            raise Untranslatable("STR of a computed value")
        return Value(Sort.TEXT, (f"CAST({value.sql} AS VARCHAR)",))

    def _iri(self, value: Value) -> Value:
        if value.sort is Sort.IRI:
            return value._replace(options=None)
        if value.sort is not Sort.STORED:
            raise Untranslatable(f"{value.sort.value[0]} stands for an IRI")
        if value.options and all(isinstance(each, NamedNode) for each in value.options):
            cases = sorted(
                f"WHEN {self._context.number(iri)} THEN {quoted(str(iri)[1:-1])}"
                for iri in value.options
            )
            return Value(
                Sort.IRI, (f"CASE {value.sql} {' '.join(cases)} END",), False, value.options
            )
        term = f"{self._context.looked_up('terms', value)}.term"
        bare = f"substring({term}, 2, length({term}) - 2)"
        return Value(Sort.IRI, (f"CASE WHEN {value.sql} < {Kind.BLANK} THEN {bare} END",))

    def _typed(self, text: str, datatype: Value) -> Value:
        parts = (f"CASE WHEN {datatype.sql} IS NOT NULL THEN {text} END", datatype.sql)
        if not datatype.options or not all(
            str(d).startswith(f"<{XSD.iri}") for d in datatype.options
        ):
            raise Untranslatable("STRDT makes a literal of an unknown datatype")
        return Value(Sort.TYPED, parts, False, datatype.options)

    def _text(self, node: Expression) -> str:
        """An argument that must be a string. One with a language tag is refused."""
        value = self.value(node)
        if value.sort is not Sort.STORED:
            return self._of_sort(node, Sort.TEXT).sql
        row = self._context.looked_up("literals", value)
        text = f"CASE WHEN {row}.datatype = '{XSD.string.value}' THEN {row}.text END"
        return self._unless(f"{row}.language <> ''", Value(Sort.TEXT, (text,))).sql

    def _of_sort(self, node: Expression, sort: Sort) -> Value:
        if (value := self.value(node)).sort is not sort:
            raise Untranslatable(f"{value.sort.value[0]} stands for {sort.value[0]}")
        return value


def coalesced(values: Sequence[Value]) -> Value:
    """The first that is bound."""
    sort = common_sort(values)
    first = f"COALESCE({', '.join(value.sql for value in values)})"
    others = (
        f"CASE {' '.join(f'WHEN {v.sql} IS NOT NULL THEN {v.parts[n]}' for v in values)} END"
        for n in range(1, len(sort.types))
    )
    return Value(sort, (first, *others), any(value.certain for value in values), either(values))


@lru_cache(maxsize=256)
def _matching(iris: frozenset[Term], regex: tuple[Literal, ...]) -> list[NamedNode]:
    """The IRIs that match a pattern with its flags, as Oxigraph says."""
    iri, matches = Variable("iri"), Variable("matches")
    test = Bind(Call("REGEX", (Call("STR", (iri,)), *regex)), matches)
    rows = EmbeddedSource().select(printed(Select((iri, test), Group((Values(iri, tuple(iris)),)))))
    if any(matches.value not in row for row in rows):
        raise Untranslatable("a regular expression is ill-formed")
    return [cast(NamedNode, row[iri.value]) for row in rows if row[matches.value] == Literal(True)]


def _read_as_time(node: Expression) -> Expression | None:
    """In an order, a text that is given the datatype xsd:dateTime is its `sc:instant`."""
    match node:
        case Call("STRDT", [Call("STR", [term]) | (Literal() as term), datatype]):
            is_text = not isinstance(term, Literal) or term.datatype == XSD.string
            return Call(SC.instant, (term,)) if is_text and datatype == XSD.dateTime else None
    return None


def _constant(node: Expression) -> str:
    if isinstance(node, Literal) and node.datatype == XSD.string:
        return node.value
    raise Untranslatable("a regular expression is computed")
