"""Asks Virtuoso only what it answers rightly.

Its compiler multiplies joins out over UNIONs, and past a few dozen branches it takes minutes,
gives up or crashes the server. It also puts some times in the wrong order.
A check that would run into either is decided here, on a copy of the statements that it reads.
"""

import math
import re
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace

from pyoxigraph import Literal

from semantica_conformance.checks.asking import Answer, Asker
from semantica_conformance.checks.scope import Scope
from semantica_conformance.checks.virtuoso_copies import Copier
from semantica_conformance.engines.base import Row, Source, Term
from semantica_conformance.engines.endpoint.paging import QueryRefused
from semantica_conformance.rdf.vocabulary import PROV, TIME
from semantica_conformance.reasoning.axioms import terms_under
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.sparql.patterns import Block, Group, parsed

_MOST_BRANCHES = 32
_MOST_ROWS_TO_TRACE = 2000
_IS_LITERAL = re.compile(r"FILTER\(isLiteral\((\?\w+)\)\)")
_IS_ZONELESS = re.compile(r'TZ\((\?\w+)\) = ""')
_TWO_SETS = re.compile(r"\{ SELECT DISTINCT \?focus WHERE \{([^{}]*)\} \}\s*" * 2)
_INTERSECTION = r"""{ SELECT ?focus WHERE {
  { \1 BIND(1 AS ?side) } UNION { \2 BIND(2 AS ?side) }
} GROUP BY ?focus HAVING (MIN(?side) < MAX(?side)) }
"""
"""Virtuoso joins two subqueries in quadratic time, but groups their union in linear time."""
_COARSE_POSITIONS = {TIME.inXSDDate, TIME.inXSDgYearMonth, TIME.inXSDgYear}
# It keeps microseconds, and counts days before 1583 in the Julian calendar.
_KINDS_OF_TIME = """SELECT DISTINCT ?kind WHERE {
  ?s sc:timestamp ?time .
  FILTER(sc:isDateTime(?time))
  BIND(IF(REGEX(STR(?time), "^(-|0|1[0-5]|[0-9]{5})|T24|[.][0-9]{6}0*[1-9]"), "odd",
       IF(REGEX(STR(?time), "(Z|[+-]..:..)$"), "zoned", "zoneless")) AS ?kind)
}"""


class VirtuosoAsker(Asker):
    def __init__(self, source: Source, rewriter: Rewriter) -> None:
        super().__init__(source, rewriter)
        if self.scope.each:  # leaving system graphs out of each pattern overflows its stack
            self.rewriter = rewriter.within(replace(self.scope, system=()))
        self._plain = rewriter.within(Scope(default=True))
        self._local = rewriter.within(self.scope.copied())
        self._copier = Copier(source, self.scope)
        self._kinds_of_time: set[Term] | None = None
        self._lock = threading.Lock()

    def matches(self, query: str) -> bool:
        query = _TWO_SETS.sub(_INTERSECTION, query)
        # A match in a system graph counts here, but `ask` then leaves it out.
        if self._can_ask(query, traced=False):
            with self._unless_refused(query):
                return super().matches(query)
        return self._on_a_copy(query, traced=False).matches(query)

    def ask(self, query: str, *, traced: bool = False) -> Answer:
        query = _TWO_SETS.sub(_INTERSECTION, query)
        with self._unless_refused(query):
            if self._can_ask(query, traced=traced):
                return self._asked(query, traced=traced)
            if traced and self._can_ask(query, traced=False) and (answer := self._traced(query)):
                return answer
        return self._on_a_copy(query, traced=traced).ask(query, traced=traced)

    def reconciled(
        self, queries: Sequence[str], answers: Sequence[Answer], *, traced: bool
    ) -> list[Answer]:
        """Its blank nodes keep their labels."""
        return list(answers)

    def ask_as_one(self, queries: Sequence[str], *, traced: bool) -> list[Answer]:
        return [self.ask(query, traced=traced) for query in queries]

    def _select(self, query: str) -> list[Row]:
        # TZ of an ill-formed time aborts the query. Only times that are all of one kind get here.
        query = _IS_ZONELESS.sub(r"isLiteral(\1)", query)
        # isLiteral of a pattern's subject is an internal error of its compiler.
        return super()._select(_IS_LITERAL.sub(r"FILTER(!isIRI(\1) && !isBlank(\1))", query))

    def _asked(self, query: str, *, traced: bool) -> Answer:
        answer = super().ask(query, traced=traced)
        rows = [row for row in answer.rows if row.get("graph") not in self.scope.system]
        return Answer(rows, answer.traces)

    def _traced(self, query: str) -> Answer | None:
        """The server's rows, with witnesses from the statements around them if those suffice."""
        rows = self._asked(query, traced=False).rows
        if len(rows) > _MOST_ROWS_TO_TRACE:
            return None
        names = {name for row in rows for name in row}
        copy = self._copier.around(rows, self._properties_read(query, traced=True))
        answer = Asker(copy, self._local).ask(query, traced=True)

        def solution(row: Row) -> tuple[Term | None, ...]:
            return tuple(map(row.get, names))

        wanted = set(map(solution, rows))
        # Other nodes have only some of their statements in the copy.
        kept = [row for row in answer.rows if rows and solution(row) in wanted]
        return Answer(kept, answer.traces) if set(map(solution, kept)) == wanted else None

    def _can_ask(self, query: str, *, traced: bool) -> bool:
        rewritten = self.rewriter.rewrite(query, traced=traced)
        if rewritten is None or _reads_datatypes(query):
            return True
        if traced and "OPTIONAL" in rewritten.text:
            return False  # it looks for the witnesses of every node, not only of those at fault
        return _is_safe(rewritten.text) and ("sc:instant" not in rewritten.text or self._orders())

    @staticmethod
    def _unless_refused(query: str) -> AbstractContextManager[None]:
        return nullcontext() if _reads_datatypes(query) else suppress(QueryRefused)

    def _orders(self) -> bool:
        """Whether the server would put every two times of this scope in their right order."""
        with self._lock:
            if self._kinds_of_time is None:
                queries = (_KINDS_OF_TIME, _KINDS_OF_TIME.replace("sc:timestamp", "sc:stamp"))
                answers = [self._asked(query, traced=False) for query in queries]
                self._kinds_of_time = {row["kind"] for answer in answers for row in answer.rows}
        return len(self._kinds_of_time) < 2 and Literal("odd") not in self._kinds_of_time

    def _on_a_copy(self, query: str, *, traced: bool) -> Asker:
        return Asker(self._copier.whole(self._properties_read(query, traced=traced)), self._local)

    def _properties_read(self, query: str, *, traced: bool) -> set[Term]:
        rewritten, entailment = self._plain.rewrite(query, traced=traced), self.rewriter.entailment
        assert rewritten
        read = {atom.predicate for atom in parsed(rewritten.text).atoms()}
        if any(isinstance(predicate, str) for predicate in read):
            read |= terms_under(entailment, PROV)[0]
            read |= {step.property for step in entailment.type_properties()}
        return {term for term in self.rewriter.census.properties if term in read}


def _reads_datatypes(query: str) -> bool:
    """Such checks are flat, and are spelt for the server's literals, not for a copy's."""
    return "DATATYPE" in query


def _is_safe(query: str) -> bool:
    if "sc:instant" in query and any(str(position) in query for position in _COARSE_POSITIONS):
        return False  # times computed from dates have crashed it
    structure = parsed(query)
    return _branches(structure) <= _MOST_BRANCHES and not _selects_in_union(structure)


def _selects_in_union(group: Group, *, inside: bool = False) -> bool:
    """Virtuoso drops the FILTER that follows such a UNION."""
    for part in group.parts:
        if isinstance(part, Block):
            is_union = inside or len(part.branches) > 1
            if any(_selects_in_union(branch, inside=is_union) for branch in part.branches):
                return True
        elif inside and isinstance(part, str) and part.startswith("SELECT"):
            return True
    return False


def _branches(group: Group) -> int:
    """How many plain joins the group is, once its UNIONs are multiplied out."""
    return math.prod(
        sum(map(_branches, part.branches)) for part in group.parts if isinstance(part, Block)
    )
