"""Unifies the terms that PROV's keys require to be equal.

The queries in queries/prov/merge/ say which terms share a key. A blank node is an unknown and
takes any value; two different IRIs or times are a fault.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from pyoxigraph import BlankNode, Literal, NamedNode, Triple, Variable

from semantica_conformance.checks.catalogue import Check
from semantica_conformance.checks.faults import Fault, grouped
from semantica_conformance.rdf.instants import instant
from semantica_conformance.rdf.naming import unlabelled
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.reasoning.asking import Answer, Asker
from semantica_conformance.sparql.tree import Aggregate, Select, call, distinct

Node = tuple[Term | None, Term]
"""A term within a graph: each graph is its own PROV instance."""

_TERM = Variable("term")
_MOST_CONFLICTS_SHOWN = 3
_MOST_REASONS = 12


def shared_keys(check: Check) -> Select:
    """A query for the keys that have more than one term."""
    keys = tuple(variable for variable in check.query.variables if variable != _TERM)
    several = call(">", Aggregate("COUNT", _TERM, distinct=True), Literal(1))
    return Select(keys, check.query.where, group_by=keys, having=several)


def candidates(check: Check) -> Select:
    """The check's own query, narrowed to those keys."""
    return distinct(check.query.columns, shared_keys(check), check.query.where)


def ask_candidates(check: Check, asker: Asker) -> Answer:
    if not asker.matches(shared_keys(check)):
        return Answer([], {})
    return asker.ask(candidates(check), traced=True)


class Unifier:
    """Union-find over blank nodes, in which an IRI is always the root of its class."""

    def __init__(self) -> None:
        self._parent: dict[Node, Term] = {}
        self._reason: dict[Node, tuple[Term, Answer, Row, Row]] = {}
        self.merged: set[Node] = set()
        self.merged_arguments = False
        """Whether anything but the identifiers of one event was merged."""

    @property
    def merges(self) -> int:
        return len(self._parent)

    def find(self, graph: Term | None, term: Term) -> Term:
        if type(term) is not BlankNode or (graph, term) not in self._parent:
            return term
        passed: list[Term] = []
        while (parent := self._parent.get((graph, term))) is not None:
            passed.append(term)
            term = parent
        for blank in passed:
            self._parent[graph, blank] = term
        return term

    def unify(self, check: Check, answer: Answer, asker: Asker) -> list[Fault]:
        """Merge what the answer says is equal, and return what cannot be."""
        faults = []
        keys = [name for name in check.variables if name != "term"]
        for rows in grouped(answer.rows, keys):
            graph = asker.graph_of(rows[0])
            distinct = self._unify_group(check, answer, graph, rows)
            if len(distinct) > 1:
                faults.append(self._conflict(check, answer, graph, distinct))
        return faults

    def _unify_group(
        self, check: Check, answer: Answer, graph: Term | None, rows: list[Row]
    ) -> list[Row]:
        """One row for each value that remains different."""
        firsts = {row["term"]: row for row in reversed(rows)}
        rows = [firsts[t] for t in sorted(firsts, key=lambda t: (type(t) is BlankNode, str(t)))]
        known: dict[Hashable, Row] = {}
        for row in rows:
            root = self.find(graph, row["term"])
            if type(root) is not BlankNode:
                known.setdefault(_value(root), row)
        anchor = next(iter(known.values()), rows[0])
        target = self.find(graph, anchor["term"])
        if isinstance(target, NamedNode | BlankNode):
            for row in rows:
                root = self.find(graph, row["term"])
                if type(root) is BlankNode and root != target:
                    self._parent[graph, root] = target
                    self._reason[graph, root] = (target, answer, row, anchor)
                    self.merged |= {(graph, root), (graph, target)}
                    self.merged_arguments |= check.header["unifies"] != "events"
        return list(known.values())

    def _conflict(
        self, check: Check, answer: Answer, graph: Term | None, rows: Sequence[Row]
    ) -> Fault:
        stated = [_key_statements(answer, row) for row in rows]
        witness = tuple(dict.fromkeys(chain.from_iterable(stated[:_MOST_CONFLICTS_SHOWN])))
        others = tuple(set(chain.from_iterable(stated)) - set(witness))
        terms = [self.find(graph, row["term"]) for row in rows]
        values = {**rows[0], "terms": terms}
        focus = self.find(graph, rows[0]["focus"])
        return Fault(check, graph, focus, witness, values, unshown=len(others), others=others)

    def explained(self, fault: Fault) -> Fault:
        """The fault, with the statements that caused the merges it rests on."""
        reasons = sorted(self._reasons(fault.graph, fault.witness), key=unlabelled)
        witness = _whatever_the_labels(dict.fromkeys([*fault.witness, *reasons]))
        # Random labels decide which of the merged nodes stands for them, so the witness does.
        focus = fault.focus
        if type(root := self.find(fault.graph, focus)) is BlankNode:
            ends = (end for triple in witness for end in (triple.subject, triple.object))
            focus = next((end for end in ends if self.find(fault.graph, end) == root), focus)
        return replace(fault, focus=focus, witness=witness)

    def _reasons(self, graph: Term | None, statements: Sequence[Triple]) -> Iterator[Triple]:
        waiting = [term for triple in statements for term in (triple.subject, triple.object)]
        budget, seen = _MOST_REASONS, set()
        while waiting and budget:
            term = waiting.pop()
            if term not in seen and (reason := self._reason.get((graph, term))):
                seen.add(term)
                budget -= 1
                target, answer, row, anchor = reason
                waiting += [target, row["term"], anchor["term"]]
                yield from _key_statements(answer, anchor)
                yield from _key_statements(answer, row)


def _key_statements(answer: Answer, row: Row) -> tuple[Triple, ...]:
    """A row's witness without the statements that were fetched only to be merged."""
    return tuple(
        triple
        for marker, triple in answer.witness(row).items()
        if not isinstance(answer.traces[marker][0].predicate, Variable)
    )


def _value(term: Term) -> Hashable:
    """Times are equal when they are the same instant, however written."""
    return (instant(term.value) if type(term) is Literal else None) or term


def _whatever_the_labels(statements: Iterable[Triple]) -> tuple[Triple, ...]:
    """Those that differ only in their blank nodes follow the order of the other statements."""
    alike: dict[str, list[Triple]] = defaultdict(list)
    for triple in statements:
        alike[unlabelled(triple)].append(triple)
    ends = (
        end for first, *rest in alike.values() if not rest for end in (first.subject, first.object)
    )
    places = {end: place for place, end in enumerate(dict.fromkeys(ends))}

    def order(triple: Triple) -> list[int]:
        return [places.get(end, len(places)) for end in (triple.subject, triple.object)]

    return tuple(triple for some in alike.values() for triple in sorted(some, key=order))
