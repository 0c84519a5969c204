"""Gets every row of a SELECT from a server that may stop early without saying so."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from pyoxigraph import BlankNode, Literal

from semantica_conformance.engines.endpoint.results import Page
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.progress import doing
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.sparql.lexer import spans, words

_UNFINISHED = "the endpoint's answer ends before its query did, as after a time limit on the server"


class QueryRefused(IncompleteAnswer):
    """An endpoint that answers other queries did not answer this one."""


def number(term: Term | None) -> int:
    """The value of a count. Some stores leave an aggregate over no rows unbound."""
    if term is None:
        return 0
    if isinstance(term, Literal) and term.value.isdecimal():
        return int(term.value)
    raise IncompleteAnswer("the endpoint answered a COUNT with something other than a number")


def proven_rows(ask: Callable[[str], Page], query: str, *, sort: bool = True) -> list[Row]:
    """Every row, on proof that the query ran to its end: a closing row, or else a COUNT."""
    prologue, select = _split(query)
    last_clauses = takewhile("}".__ne__, reversed(words(query)))
    if "ORDER" in map(str.upper, last_clauses):  # a subquery would lose its order
        return Pager(ask, query, ask(query)).rows()
    end = "_end"
    while end in query:
        end += "_"
    # Sorting puts the closing row last even where the branches of a UNION run side by side.
    order = f" ORDER BY ?{end}" * sort
    page = ask(f"{prologue}\nSELECT * WHERE {{ {select} UNION {{ BIND(1 AS ?{end}) }} }}{order}")
    if not page.rows:
        raise QueryRefused(_UNFINISHED)
    rows = [row for row in page.rows if end not in row]
    if end in page.rows[-1]:
        return rows
    variables = [name for name in page.variables if name != end]
    return Pager(ask, query, replace(page, variables=variables, rows=rows)).rows()


def _split(query: str) -> tuple[str, str]:
    """The prologue, and the rest as a subquery."""
    start = next((at for at, end in spans(query) if query[at:end].upper() == "SELECT"), 0)
    return query[:start], f"{{\n{query[start:]}\n}}"


class Pager:
    """Completes one query's answer."""

    def __init__(self, ask: Callable[[str], Page], query: str, first: Page) -> None:
        self._ask, self._first = ask, first
        self._prologue, self._select = _split(query)
        self._columns = " ".join(f"?{name}" for name in first.variables)

    def rows(self) -> list[Row]:
        """As many rows as COUNT says there are, or `IncompleteAnswer`."""
        total = self._count(self._select)
        if total == len(self._first.rows):
            return self._first.rows
        if total > len(self._first.rows) > 0:
            # Unsorted pages are cheap, and are right if they never repeat a row.
            unsorted = f"SELECT {self._columns} WHERE {{ {self._select} }}"
            in_order = f"{unsorted} ORDER BY {self._columns}"
            # Some stores refuse to sort past their cap, unless the sorting is in a subquery.
            nested = f"SELECT {self._columns} WHERE {{ {{ {in_order} }} }}"
            # They announce it, and their unsorted pages overlap once they are large.
            *hopeful, last = (
                (nested, unsorted) if self._first.capped else (unsorted, in_order, nested)
            )
            for query in hopeful:
                with suppress(QueryRefused):
                    if rows := self._collect(query, total, is_sorted=query is not unsorted):
                        return rows
            if rows := self._collect(last, total, is_sorted=last is not unsorted):
                return rows
        raise IncompleteAnswer(
            f"the endpoint counts {total:,} rows but gave {len(self._first.rows):,}, and paging "
            "did not give that count: it cuts answers short, or its data is changing"
        )

    def _collect(self, query: str, total: int, *, is_sorted: bool) -> list[Row] | None:
        rows: list[Row] = []
        distinct: set[frozenset[tuple[str, Term]]] = set()
        blanks_seen = labels_last = False
        for page in self._pages(query, total):
            blank = _last_blank(page.rows)
            if blank is not None and blanks_seen and not (labels_last or page.lasting_labels):
                labels_last = self._keeps_labels(query, len(rows) + blank, page.rows[blank])
                if not labels_last and is_sorted:
                    raise IncompleteAnswer(
                        "the answer passes the endpoint's row cap, and blank-node labels change "
                        "between its pages"
                    )
                if not labels_last:
                    return None
            blanks_seen = blanks_seen or blank is not None
            rows += page.rows
            distinct.update(frozenset(row.items()) for row in page.rows)
            if len(distinct) < len(rows) and not is_sorted:
                return None
        if len(rows) != total:
            return None
        every_distinct = f"{{ SELECT DISTINCT {self._columns} WHERE {{ {self._select} }} }}"
        whole = len(distinct) == total or len(distinct) == self._count(every_distinct)
        return rows if whole else None

    def _pages(self, query: str, total: int) -> Iterator[Page]:
        size, offset = len(self._first.rows), 0
        while offset < total:
            doing(f"Paging past the endpoint's row cap: {offset:,} of {total:,} rows")
            page = self._ask(f"{self._prologue}\n{query} LIMIT {size} OFFSET {offset}")
            if not page.rows:
                return
            yield page
            offset += len(page.rows)

    def _keeps_labels(self, query: str, offset: int, row: Row) -> bool:
        """Ask for one row again, behind a new blank node that would shift restarted labels."""
        again = self._ask(
            f"{self._prologue}\nSELECT (BNODE() AS ?_first) {self._columns} "
            f"WHERE {{ {{ {query} LIMIT 1 OFFSET {offset} }} }}"
        )
        return len(again.rows) == 1 and row.items() <= again.rows[0].items()

    def _count(self, pattern: str) -> int:
        rows = self._ask(
            f"{self._prologue}\nSELECT (COUNT(*) AS ?_rows) WHERE {{ {pattern} }}"
        ).rows
        if not rows:
            raise QueryRefused(_UNFINISHED)
        return number(rows[0].get("_rows"))


def _last_blank(rows: list[Row]) -> int | None:
    for index in reversed(range(len(rows))):
        if any(isinstance(term, BlankNode) for term in rows[index].values()):
            return index
    return None
