"""Tests on one RDF term, or between two, that mean the same on every engine."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions, Store, Variable

from semantica_conformance.rdf.lexical import FOLDED_INTO, HELD_BY_VALUE, INTEGERS, LEXICAL_FORMS
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, SH, XSD
from semantica_conformance.shacl.conditions import (
    NEVER,
    Condition,
    Member,
    Test,
    every,
    integer,
    negate,
    some,
)
from semantica_conformance.shacl.graph import Unsupported
from semantica_conformance.sparql.printer import printed
from semantica_conformance.sparql.tree import Bind, Call, Expression, Group, Select, Values, call

NODE_KINDS = (
    *(SH.IRI, SH.BlankNode, SH.Literal),
    *(SH.BlankNodeOrIRI, SH.BlankNodeOrLiteral, SH.IRIOrLiteral),
)

_TRUE, _FALSE = Literal(True), Literal(False)
_NUMBERS = (XSD.decimal, XSD.double, XSD.float, *INTEGERS)
_DURATIONS = (XSD.duration, XSD.dayTimeDuration, XSD.yearMonthDuration)
# Datatypes whose values can be compared with each other, most common first.
_FAMILIES = (
    (XSD.dateTime, XSD.dateTimeStamp),
    _NUMBERS,
    (XSD.date,),
    (XSD.string,),
    (XSD.boolean,),
    (XSD.time,),
    (XSD.gYear,),
    (XSD.gYearMonth,),
    _DURATIONS,
)
# From this length on, a list is a table to join, and no longer an expression to evaluate.
_LONG_LIST = 100
_ESCAPE = re.compile(r"\\.")


class Answer(NamedTuple):
    """When a test surely holds, and when it may, as far as a store's rewriting lets one tell."""

    surely: Condition
    possibly: Condition

    @staticmethod
    def exactly(condition: Condition) -> "Answer":
        return Answer(condition, condition)

    def unless(self, doubt: Condition) -> "Answer":
        return Answer(every([negate(doubt), self.surely]), some([doubt, self.possibly]))


@dataclass(frozen=True)
class Terms:
    """How a source holds its literals."""

    as_written: bool
    doubting: bool = False
    """Whether to tell apart what a store that rewrites literals cannot answer."""
    bytewise_regex: bool = False
    """Whether REGEX matches UTF-8 bytes and not characters."""

    def may_be_rewritten(self, term: Term) -> bool:
        return self.doubting and isinstance(term, Literal) and _stored(term) != term

    def datatype(self, node: Variable, datatype: NamedNode) -> Answer:
        if datatype == RDF.langString:
            return Answer.exactly(_has_language(node))
        surely = _total(self._well_typed(node, [datatype]))
        if self.doubting and datatype in FOLDED_INTO:
            folded = _typed(node, [FOLDED_INTO[datatype]])
            fits = _regex(node, LEXICAL_FORMS[datatype])
            return Answer(surely, some([surely, _total(folded, fits)]))
        return Answer.exactly(surely)

    def length(self, node: Variable, operator: str, limit: int) -> Answer:
        return self._about_text(node, call(operator, call("STRLEN", _text(node)), integer(limit)))

    def pattern(self, node: Variable, pattern: str, flags: str) -> Answer:
        if "q" in flags:
            # Only XPath 3 has this flag. With it, all but the flag i lose their meaning.
            pattern = re.sub(r"[\\.?*+{}()\[\]|^$]", r"\\\g<0>", pattern)
            flags = "i" * ("i" in flags)
        _require_portable(pattern, flags)
        # Without the brackets, some stores look for the text "a|b" and not for "a" or "b".
        grouped = pattern if "x" in flags else f"({pattern})"
        answer = self._about_text(node, _regex(node, grouped, flags))
        if self.bytewise_regex:
            return answer.unless(_total(_regex(node, r"[^\x00-\x7F]")))
        return answer

    def language_in(self, node: Variable, ranges: Iterable[str]) -> Answer:
        matches = (_total(call("LANGMATCHES", call("LANG", node), Literal(r))) for r in ranges)
        return Answer.exactly(every([_has_language(node), some(matches)]))

    def among(self, node: Variable, terms: Sequence[Term]) -> Answer:
        """The node is one of the terms. A blank node of the shapes is no node of the data."""
        iris = [term for term in terms if isinstance(term, NamedNode)]
        literals = [term for term in terms if isinstance(term, Literal)]
        if self.as_written:
            return Answer.exactly(self._listed(node, [*iris, *literals]))
        exact = [self._listed(node, iris)]
        if texts := [each for each in literals if each.datatype == XSD.string]:
            exact.append(_total(_typed(node, [XSD.string]), call("IN", _text(node), *texts)))
        answers = [self._same(node, each) for each in literals if each.datatype != XSD.string]
        return Answer(
            some([*exact, *(answer.surely for answer in answers)]),
            some([*exact, *(answer.possibly for answer in answers)]),
        )

    def compare(self, node: Variable, operator: str, other: Variable | Literal) -> Answer:
        """Both are well-typed, comparable, and in this order."""
        if isinstance(other, Literal) and not is_well_typed(other):
            return Answer.exactly(NEVER)
        families = [f for f in _FAMILIES if isinstance(other, Variable) or other.datatype in f]
        doubt: Condition = NEVER
        if self.doubting and _DURATIONS in families:
            # Some stores hold a duration as a number of seconds or of months.
            families.remove(_DURATIONS)
            doubt = _total(_typed(node, _DURATIONS))

        def ordered(family: Sequence[NamedNode]) -> Expression:
            guards = [self._well_typed(s, family) for s in (node, other) if isinstance(s, Variable)]
            return call("&&", *guards, self._ordered(node, operator, other, family))

        # The other operands of IF are not evaluated, while engines reorder those of && and ||.
        expression = _choose([(_typed(node, f), ordered(f)) for f in families], _FALSE)
        return Answer.exactly(_total(expression) if families else NEVER).unless(doubt)

    def _ordered(
        self, node: Variable, operator: str, other: Variable | Literal, family: Sequence[NamedNode]
    ) -> Expression:
        def by(key: Callable[[Variable | Literal], Expression]) -> Call:
            return call(operator, key(node), key(other))

        # STRDT stands in for a cast, which some stores answer with an error for the whole query.
        def by_value(datatype: NamedNode) -> Call:
            return by(lambda side: call("STRDT", _text(side), datatype))

        def number(side: Variable | Literal) -> Expression:
            inexact = (XSD.double, XSD.float)
            if isinstance(side, Literal):
                exact = Literal(side.value, datatype=XSD.decimal)
                return side if side.datatype in inexact else exact
            if not self.as_written:
                return side
            kind = _choose([(_typed(side, [kind]), kind) for kind in inexact], XSD.decimal)
            return call("STRDT", _text(side), kind)

        def truth(side: Variable | Literal) -> Expression:
            is_true = call("IN", _text(side), Literal("true"), Literal("1"))
            return call("IF", is_true, integer(1), integer(0))

        if family == _NUMBERS:
            is_number = call("!=", _text(node), Literal("NaN"))
            too_long_for_a_decimal = by_value(XSD.double)
            return call("&&", is_number, call("COALESCE", by(number), too_long_for_a_decimal))
        if family == (XSD.string,):
            return by(_text)
        return by(truth) if family == (XSD.boolean,) else by_value(family[0])

    def _listed(self, node: Variable, terms: Sequence[NamedNode | Literal]) -> Condition:
        if len(terms) >= _LONG_LIST:
            return Member((node,), (Values(node, tuple(terms)),))
        if self.as_written or not terms:
            return some(Test(call("SAMETERM", node, term)) for term in terms)
        # Some stores put a constant in place of the variable that equals it, and then lose track.
        names = (Literal(term.value) for term in terms)
        return _total(of_kind(node, SH.IRI), call("IN", _text(node), *names))

    def _same(self, node: Variable, literal: Literal) -> Answer:
        spelt = call("=", _text(node), _text(literal))
        if literal.language:
            tag = call("LCASE", call("LANG", node))
            return Answer.exactly(_total(call("=", tag, Literal(literal.language.lower())), spelt))
        surely = _total(_typed(node, [literal.datatype]), spelt)
        if literal.datatype not in HELD_BY_VALUE or not is_well_typed(literal):
            return Answer.exactly(surely)
        equal = every(self.compare(node, operator, literal).possibly for operator in ("<=", ">="))
        as_stored = _typed(node, {literal.datatype, _stored(literal).datatype})
        possibly = some([surely, every([_total(as_stored), equal])])
        return Answer(surely if self.doubting else possibly, possibly)

    def _about_text(self, node: Variable, test: Expression) -> Answer:
        answer = Answer.exactly(_total(of_kind(node, SH.IRIOrLiteral), test))
        return answer.unless(_total(_typed(node, HELD_BY_VALUE)) if self.doubting else NEVER)

    def _well_typed(self, node: Variable, datatypes: Sequence[NamedNode]) -> Expression:
        def well_formed(datatype: NamedNode) -> Expression:
            if datatype not in LEXICAL_FORMS:
                return _TRUE
            if datatype in _DURATIONS and not self.as_written:
                return _regex(node, f"{LEXICAL_FORMS[datatype]}|{LEXICAL_FORMS[XSD.double]}")
            return _regex(node, LEXICAL_FORMS[datatype])

        return _choose([(_typed(node, [d]), well_formed(d)) for d in datatypes], _FALSE)


def of_kind(node: Variable, kind: NamedNode) -> Expression:
    blank, literal = call("ISBLANK", node), call("ISLITERAL", node)
    # A triple term is none of the three. Some stores take isIRI to be true of every subject.
    iri = call("&&", call("ISIRI", node), call("!", blank), call("!", literal))
    return {
        SH.IRI: iri,
        SH.BlankNode: blank,
        SH.Literal: literal,
        SH.BlankNodeOrIRI: call("||", blank, iri),
        SH.BlankNodeOrLiteral: call("||", blank, literal),
        SH.IRIOrLiteral: call("||", iri, literal),
    }[kind]


def is_well_typed(literal: Literal) -> bool:
    form = LEXICAL_FORMS.get(literal.datatype)
    return form is None or re.fullmatch(form, literal.value) is not None


def _total(*tests: Expression) -> Test:
    """All are true, and none is an error."""
    return Test(call("COALESCE", Call("&&", tests) if len(tests) > 1 else tests[0], _FALSE))


def _text(side: Variable | Literal) -> Expression:
    return call("STR", side) if isinstance(side, Variable) else Literal(side.value)


def _typed(node: Variable, datatypes: Iterable[NamedNode]) -> Call:
    listed = sorted(datatypes, key=str)
    return call("=" if len(listed) == 1 else "IN", call("DATATYPE", node), *listed)


def _has_language(node: Variable) -> Test:
    # Some stores hold that the LANG of an IRI differs from "".
    return _total(call("ISLITERAL", node), call("!=", call("LANG", node), Literal("")))


def _choose(cases: Sequence[tuple[Expression, Expression]], otherwise: Expression) -> Expression:
    for case, result in reversed(cases):
        otherwise = call("IF", case, result, otherwise)
    return otherwise


def _regex(node: Variable | Literal, pattern: str, flags: str = "") -> Call:
    return call("REGEX", _text(node), Literal(pattern), *([Literal(flags)] if flags else []))


def _stored(literal: Literal) -> Literal:
    """The literal as a store that holds values gives it back."""
    store = Store()
    store.add(Quad(RDF.nil, RDF.value, literal))
    stored = next(iter(store)).object
    assert isinstance(stored, Literal)
    return stored


def _require_portable(pattern: str, flags: str) -> None:
    """An engine treats a pattern that it cannot read as one that matches nothing."""
    xpath_only = any(escape[1] in "icIC" for escape in _ESCAPE.findall(pattern))
    if xpath_only or re.search(r"\[[^\]]+-\[", _ESCAPE.sub("x", pattern)):
        raise Unsupported(
            "engines misread the XPath forms \\i, \\c and class subtraction in sh:pattern",
            pyshacl_can=False,
        )
    trial = Bind(_regex(_TRUE, pattern, flags), Variable("matches"))
    solutions = Store().query(printed(Select((trial,), Group(()))))
    assert isinstance(solutions, QuerySolutions)
    if next(solutions)[0] is None:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{Literal(pattern)} is no regular expression: {error}") from error
        raise Unsupported(f"Oxigraph cannot match the pattern {Literal(pattern)}")
