"""Tests on one RDF term, or between two, that mean the same on every engine."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions, Store

from semantica_conformance.engines.base import Term
from semantica_conformance.engines.literals import disguise, disguised_datatype
from semantica_conformance.rdf.lexical import FOLDED_INTO, HELD_BY_VALUE, INTEGERS, LEXICAL_FORMS
from semantica_conformance.rdf.vocabulary import RDF, SH, XSD
from semantica_conformance.shacl.conditions import (
    NEVER,
    Condition,
    Member,
    Test,
    every,
    negate,
    some,
)
from semantica_conformance.shacl.graph import Unsupported

# Virtuoso takes isIRI to be true of every subject, blank or not.
NODE_KINDS = {
    SH.IRI: "!isBlank({0}) && !isLiteral({0})",
    SH.BlankNode: "isBlank({0})",
    SH.Literal: "isLiteral({0})",
    SH.BlankNodeOrIRI: "!isLiteral({0})",
    SH.BlankNodeOrLiteral: "isBlank({0}) || isLiteral({0})",
    SH.IRIOrLiteral: "!isBlank({0})",
}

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
    """Whether REGEX matches UTF-8 bytes and not characters, as Virtuoso's does."""

    def constant(self, term: Term) -> str:
        return str(disguise(term) if self.as_written and isinstance(term, Literal) else term)

    def may_be_rewritten(self, term: Term) -> bool:
        return self.doubting and isinstance(term, Literal) and _stored(term) != term

    def datatype(self, node: str, datatype: NamedNode) -> Answer:
        if datatype == RDF.langString:
            return Answer.exactly(_has_language(node))
        surely = _total(self._well_typed(node, [datatype]))
        if self.doubting and datatype in FOLDED_INTO:
            folded = self._typed(node, [FOLDED_INTO[datatype]])
            fits = _regex(node, LEXICAL_FORMS[datatype])
            return Answer(surely, some([surely, _total(f"{folded} && {fits}")]))
        return Answer.exactly(surely)

    def length(self, node: str, operator: str, limit: int) -> Answer:
        return self._about_text(node, f"STRLEN(STR({node})) {operator} {limit}")

    def pattern(self, node: str, pattern: str, flags: str) -> Answer:
        if "q" in flags:
            # Only XPath 3 has this flag. With it, all but the flag i lose their meaning.
            pattern = re.sub(r"[\\.?*+{}()\[\]|^$]", r"\\\g<0>", pattern)
            flags = "i" * ("i" in flags)
        _require_portable(pattern, flags)
        # Without the brackets, Virtuoso looks for the text "a|b" and not for "a" or "b".
        grouped = pattern if "x" in flags else f"({pattern})"
        answer = self._about_text(node, _regex(node, grouped, flags))
        if self.bytewise_regex:
            return answer.unless(_total(_regex(node, r"[^\x00-\x7F]")))
        return answer

    def language_in(self, node: str, ranges: Iterable[str]) -> Answer:
        matches = (_total(f"LANGMATCHES(LANG({node}), {Literal(each)})") for each in ranges)
        return Answer.exactly(every([_has_language(node), some(matches)]))

    def among(self, node: str, terms: Sequence[Term]) -> Answer:
        """The node is one of the terms. A blank node of the shapes is no node of the data."""
        iris = [term for term in terms if isinstance(term, NamedNode)]
        literals = [term for term in terms if isinstance(term, Literal)]
        if self.as_written:
            return Answer.exactly(self._listed(node, [*iris, *literals]))
        exact = [self._listed(node, iris)]
        if texts := [str(each) for each in literals if each.datatype == XSD.string]:
            is_text = self._typed(node, [XSD.string])
            exact.append(_total(f"{is_text} && STR({node}) IN ({', '.join(texts)})"))
        answers = [self._same(node, each) for each in literals if each.datatype != XSD.string]
        return Answer(
            some([*exact, *(answer.surely for answer in answers)]),
            some([*exact, *(answer.possibly for answer in answers)]),
        )

    def compare(self, node: str, operator: str, other: str | Literal) -> Answer:
        """Both are well-typed, comparable, and in this order. `other` is a variable or a bound."""
        if isinstance(other, Literal) and not is_well_typed(other):
            return Answer.exactly(NEVER)
        families = [f for f in _FAMILIES if isinstance(other, str) or other.datatype in f]
        doubt: Condition = NEVER
        if self.doubting and _DURATIONS in families:
            # Virtuoso holds a duration as a number of seconds or of months.
            families.remove(_DURATIONS)
            doubt = _total(self._typed(node, _DURATIONS))
        # The other operands of IF are not evaluated, while engines reorder those of && and ||.
        expression = "false"
        for family in reversed(families):
            sides = [side for side in (node, other) if isinstance(side, str)]
            guard = " && ".join(self._well_typed(side, family) for side in sides)
            ordered = f"{guard} && {self._ordered(node, operator, other, family)}"
            expression = f"IF({self._typed(node, family)}, {ordered}, {expression})"
        return Answer.exactly(_total(expression) if families else NEVER).unless(doubt)

    def _ordered(
        self, node: str, operator: str, other: str | Literal, family: Sequence[NamedNode]
    ) -> str:
        def text(side: str | Literal) -> str:
            return f"STR({side})" if isinstance(side, str) else str(Literal(side.value))

        def by(key: str) -> str:
            return f"{key.format(text(node))} {operator} {key.format(text(other))}"

        def number(side: str | Literal) -> str:
            if isinstance(side, Literal):
                inexact = side.datatype in (XSD.double, XSD.float)
                return str(side if inexact else Literal(side.value, datatype=XSD.decimal))
            if not self.as_written:
                return side
            kinds = {self._typed(side, [kind]): str(kind) for kind in (XSD.double, XSD.float)}
            return f"STRDT(STR({side}), {_choose(kinds, str(XSD.decimal))})"

        # STRDT stands in for a cast, which Virtuoso answers with an error for the whole query.
        if family == _NUMBERS:
            exact = f"{number(node)} {operator} {number(other)}"
            too_long_for_a_decimal = by(f"STRDT({{}}, {XSD.double})")
            return f'{text(node)} != "NaN" && COALESCE({exact}, {too_long_for_a_decimal})'
        if family == (XSD.string,):
            return by("{}")
        if family == (XSD.boolean,):
            return by('IF({} IN ("true", "1"), 1, 0)')
        return by(f"STRDT({{}}, {family[0]})")

    def _listed(self, node: str, terms: Sequence[Term]) -> Condition:
        constants = [self.constant(term) for term in terms]
        if len(constants) >= _LONG_LIST:
            return Member(node, f"VALUES {node} {{ {' '.join(constants)} }}")
        if self.as_written or not terms:
            return some(Test(f"sameTerm({node}, {constant})") for constant in constants)
        # Virtuoso puts a constant in place of the variable that equals it, and then loses track.
        names = ", ".join(str(Literal(constant[1:-1])) for constant in constants)
        return _total(f"{NODE_KINDS[SH.IRI].format(node)} && STR({node}) IN ({names})")

    def _same(self, node: str, literal: Literal) -> Answer:
        spelt = f"STR({node}) = {Literal(literal.value)}"
        if literal.language:
            tagged = f"LCASE(LANG({node})) = {Literal(literal.language.lower())}"
            return Answer.exactly(_total(f"{tagged} && {spelt}"))
        typed = self._typed(node, [literal.datatype])
        if literal.datatype not in HELD_BY_VALUE or not is_well_typed(literal):
            return Answer.exactly(_total(f"{typed} && {spelt}"))
        equal = every(self.compare(node, operator, literal).possibly for operator in ("<=", ">="))
        as_stored = self._typed(node, {literal.datatype, _stored(literal).datatype})
        possibly = some([_total(f"{typed} && {spelt}"), every([_total(as_stored), equal])])
        return Answer(_total(f"{typed} && {spelt}") if self.doubting else possibly, possibly)

    def _about_text(self, node: str, expression: str) -> Answer:
        answer = Answer.exactly(_total(f"!isBlank({node}) && {expression}"))
        return answer.unless(_total(self._typed(node, HELD_BY_VALUE)) if self.doubting else NEVER)

    def _typed(self, node: str, datatypes: Iterable[NamedNode]) -> str:
        held = sorted(str((self.as_written and disguised_datatype(d)) or d) for d in datatypes)
        if len(held) == 1:
            return f"DATATYPE({node}) = {held[0]}"
        return f"DATATYPE({node}) IN ({', '.join(held)})"

    def _well_typed(self, node: str, datatypes: Sequence[NamedNode]) -> str:
        def well_formed(datatype: NamedNode) -> str:
            if datatype not in LEXICAL_FORMS:
                return "true"
            if datatype in _DURATIONS and not self.as_written:
                return _regex(node, f"{LEXICAL_FORMS[datatype]}|{LEXICAL_FORMS[XSD.double]}")
            return _regex(node, LEXICAL_FORMS[datatype])

        return _choose({self._typed(node, [d]): well_formed(d) for d in datatypes}, "false")


def is_well_typed(literal: Literal) -> bool:
    form = LEXICAL_FORMS.get(literal.datatype)
    return form is None or re.fullmatch(form, literal.value) is not None


def _total(expression: str) -> Test:
    return Test(f"COALESCE({expression}, false)")


def _has_language(node: str) -> Test:
    # Virtuoso holds that the LANG of an IRI differs from "".
    return _total(f'isLiteral({node}) && LANG({node}) != ""')


def _choose(cases: Mapping[str, str], otherwise: str) -> str:
    for case, result in reversed(list(cases.items())):
        otherwise = f"IF({case}, {result}, {otherwise})"
    return otherwise


def _regex(node: str, pattern: str, flags: str = "") -> str:
    return f"REGEX(STR({node}), {Literal(pattern)}{f', {Literal(flags)}' if flags else ''})"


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
    solutions = Store().query(f"SELECT ({_regex('1', pattern, flags)} AS ?matches) {{}}")
    assert isinstance(solutions, QuerySolutions)
    if next(solutions)[0] is None:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{Literal(pattern)} is no regular expression: {error}") from error
        raise Unsupported(f"Oxigraph cannot match the pattern {Literal(pattern)}")
