"""Virtuoso 7.2.

Its compiler multiplies joins out over UNIONs, and past a few dozen branches it takes minutes,
gives up or crashes the server. It answers nested subqueries with rows missing, and puts some times
in the wrong order. What would run into one of these is decided on a copy.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from pyoxigraph import BlankNode, Literal, NamedNode, Variable

from semantica_conformance.engines.base import ChangedTimes
from semantica_conformance.engines.endpoint import survey, times
from semantica_conformance.engines.endpoint.dialect import Dialect, EndpointSpelling, Question
from semantica_conformance.engines.endpoint.paging import QueryRefused
from semantica_conformance.engines.endpoint.results import STORE_NODE, Page
from semantica_conformance.engines.scope import Graphs, Scope
from semantica_conformance.engines.tables import bare
from semantica_conformance.rdf.terms import GraphName, Row, Term
from semantica_conformance.rdf.vocabulary import PROV, RDF, SC, TIME, XSD
from semantica_conformance.sparql.passes import children, find
from semantica_conformance.sparql.tree import (
    Aggregate,
    AnyOf,
    Atom,
    Bind,
    Call,
    Expression,
    Filter,
    Group,
    Node,
    O,
    Optional,
    P,
    Part,
    Pattern,
    Select,
    Slot,
    Table,
    Union,
    Values,
    Witness,
    call,
    group,
    union,
)

_MOST_BRANCHES = 32
_SCHEMA = NamedNode("http://www.openlinksw.com/schemas/virtrdf#")
_OWN_GRAPHS = {
    _SCHEMA.value,
    "http://localhost:8890/DAV/",
    "http://localhost:8890/sparql",
    "http://localuriqaserver/sparql",
    "http://www.w3.org/2002/07/owl#",
    "http://www.w3.org/ns/ldp#",
    "urn:activitystreams-owl:map",
    "urn:core:services:sparql",
}


class VirtuosoSpelling(EndpointSpelling):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._stand_ins: dict[Variable | Bind, list[Variable | Bind]] = defaultdict(list)
        self._choices: dict[tuple[str, Slot], tuple[str, Literal]] = {}

    def restored(self, rows: list[Row]) -> list[Row]:
        for row in rows if self._choices else ():
            row.update([self._choices[pair] for pair in row.items() if pair in self._choices])
        return rows

    def pairs(self, query: Select) -> Select:
        return query

    def without_tables(self, query: Select) -> Select:
        """VALUES inside UNION can crash it, so `_compacted` makes a list of each."""
        return query

    def isolated(self, join: Group) -> Pattern:
        """It can lose a FILTER that stands outside a subquery."""
        return join

    def instant(self, term: Expression) -> Expression:
        """A failed cast aborts the whole query."""
        is_time = self.on_call(call(SC.isDateTime, term))
        return call(XSD.dateTime, call("IF", is_time, call("STR", term), Variable("_unbound")))

    def on_call(self, node: Call) -> Expression:
        match node:
            # TZ of an ill-formed time aborts it too. Only times that are all of one kind get here.
            case Call("=", [Call("TZ", arguments), Literal(value="")]):
                return Call("ISLITERAL", arguments)
        return super().on_call(node)

    def on_filter(self, node: Filter) -> Filter:
        match node.test:
            # isLiteral of a pattern's subject is an internal error of its compiler.
            case Call("ISLITERAL", arguments):
                others = (call("!", Call(kind, arguments)) for kind in ("ISIRI", "ISBLANK"))
                return Filter(call("&&", *others))
        return self.inside(node)

    def on_select(self, query: Select) -> Select:
        query = self.inside(query)
        stand_ins = self._stand_ins.get
        columns = (c for column in query.columns for c in stand_ins(column, [column]))
        return replace(query, columns=tuple(dict.fromkeys(columns)))

    def on_group(self, node: Group) -> Group:
        """It joins two subqueries in quadratic time, but groups their union in linear time."""
        match node.parts:
            case [Select([Variable() as key]) as one, Select() as other, *rest] if all(
                each == Select((key,), each.where, "DISTINCT") for each in (one, other)
            ):
                side = self.fresh()
                sides = (
                    Group((*each.where.parts, Bind(Literal(n), side)))
                    for n, each in enumerate((one, other), 1)
                )
                in_both = call("<", Aggregate("MIN", side), Aggregate("MAX", side))
                both = Select((key,), group(union(sides)), group_by=(key,), having=in_both)
                node = Group((both, *rest))
        return super().on_group(node)

    def on_any_of(self, choice: AnyOf) -> Pattern:
        if any(isinstance(atom.predicate, Variable) for atom in choice.atoms):
            return super().on_any_of(choice)
        return union(self._compacted(choice))

    def _compacted(self, choice: AnyOf) -> Iterator[Pattern]:
        """One pattern with a list of terms, which costs its compiler nothing, for all the atoms
        that differ only in their property or class.

        With a marker, even a lone term gets a variable, which shows in a row that its atom matched.
        A BIND would say the same, but it drops a FILTER that follows a UNION of BINDs.
        """
        alike: dict[tuple[str, Atom], dict[Slot, int]] = defaultdict(dict)
        for position, atom in enumerate(choice.atoms):
            if table := next(find(atom, Table), None):
                terms: dict[Slot, int] = dict.fromkeys(sorted(table.terms, key=str), position)
                yield self._listed(bare(atom), table.variable, terms, choice.marker)
                continue
            is_typing = atom.predicate == RDF.type and not isinstance(atom.object, Variable)
            slot = "object" if is_typing else "predicate"
            alike[slot, atom._replace(**{slot: RDF.nil})][getattr(atom, slot)] = position
        for (slot, atom), terms in alike.items():
            if len(terms) == 1 and not choice.marker:
                yield atom._replace(**{slot: next(iter(terms))})
                continue
            listed = self.fresh()
            yield self._listed(atom._replace(**{slot: listed}), listed, terms, choice.marker)

    def _listed(
        self, atom: Atom, listed: Variable, terms: Mapping[Slot, int], marker: Variable | None
    ) -> Group:
        if marker:
            self._stand_ins[marker].append(listed)
            for term, position in terms.items():
                self._choices[listed.value, term] = marker.value, Literal(position)
        return Group((atom, Filter(call("IN", listed, *terms))))


class Virtuoso(Dialect):
    name = "Virtuoso"
    spelling = VirtuosoSpelling
    takes_turns = True  # queries side by side can crash it
    proves_completion = False  # at a time limit it still runs the outer query
    keeps_labels = True
    matches_bytes = True
    exact_columns = (
        Bind(call("STR", O), Variable("text")),
        Bind(call("DATATYPE", O), Variable("datatype")),
    )
    changed_times = ChangedTimes(
        name, "cuts each xsd:dateTime to microseconds, and repairs some that are ill-formed"
    )
    # It keeps microseconds, and counts days before 1583 in the Julian calendar.
    kinds_of_time = times.KINDS | {"distant": "^(-|0|1[0-5]|[0-9]{5})"}
    misjudged_times = frozenset({"nanosecond", "distant", "midnight", times.MIXED})

    def greets(self, greeting: Page) -> bool:
        """It alone answers a comparison with a number."""
        return self.name in greeting.server or greeting.rows == [{"less": Literal(1)}]

    def owns(self, graphs: Sequence[GraphName]) -> bool:
        """Its graphs prove nothing by themselves: they may have been copied to another store."""
        probe = 'SELECT (<bif:length>("x") AS ?one) WHERE {}'
        try:
            return _SCHEMA in graphs and self.engine.select(probe) == [{"one": Literal(1)}]
        except QueryRefused:
            return False

    def graphs(self, sizes: Mapping[GraphName, int]) -> Graphs:
        system = self._system_graphs(list(sizes)) if _SCHEMA in sizes else ()
        named = tuple(graph for graph in sizes if graph not in system)
        if survey.default_size(self.engine) == sum(sizes.values()):
            return Graphs(named, default=False, system=system, default_is_union=True)
        return replace(super().graphs({graph: sizes[graph] for graph in named}), system=system)

    def _system_graphs(self, graphs: Sequence[GraphName]) -> tuple[NamedNode, ...]:
        """Its own graphs, except those into which PROV or OWL-Time data has been loaded."""
        own = [g for g in graphs if isinstance(g, NamedNode) and g.value in _OWN_GRAPHS]
        is_checked = (
            call("STRSTARTS", call("STR", term), Literal(namespace.iri))
            for term in (P, O)
            for namespace in (PROV, TIME)
        )
        used = survey.graph_sizes(self.engine, call("IN", survey.G, *own), call("||", *is_checked))
        return tuple(graph for graph in own if graph not in used)

    def can_answer(self, question: Question) -> bool:
        query, spelt = question.query, question.spelt
        if not question.vetted:
            # Asked of several graphs at once, it may join one graph's statements to another's.
            joins_graphs = question.scope.each and len(self.engine.surveyed().named) > 1
            return not joins_graphs and _is_flat(query) and not _selects_in_union(query)
        if _reads_datatypes(query):
            return True
        if any(find(query, Witness)) or (any(find(query, Optional)) and _is_traced(query)):
            return False  # it looks for the witnesses of every node, not only of those at fault
        if None in times.compared(query):
            return False  # times computed from dates have crashed it
        return _branches(spelt) <= _MOST_BRANCHES and not _selects_in_union(spelt)

    def may_copy_if_refused(self, question: Question) -> bool:
        return question.vetted and not _reads_datatypes(question.query)

    def named(self, node: BlankNode) -> NamedNode:
        return NamedNode(STORE_NODE + node.value)

    def exact(self, row: Row) -> Term:
        """It sends a boolean as an integer, and rounds a double to six digits."""
        if (datatype := row.get("datatype")) in (XSD.boolean, XSD.double, XSD.float):
            return Literal(cast(Literal, row["text"]).value, datatype=cast(NamedNode, datatype))
        return row["o"]


def _reads_datatypes(query: Select) -> bool:
    """Such checks are flat, and are about the server's literals, not a copy's."""
    return any(each.function == "DATATYPE" for each in find(query, Call))


def _is_traced(query: Select) -> bool:
    return any(each.marker for each in find(query, AnyOf))


def _is_flat(query: Select) -> bool:
    """Whether it does no more than match and filter, or count the values of one property.

    VALUES inside UNION can crash it.
    """

    def is_simple(part: Part) -> bool:
        match part:
            case Optional(Group([Select(where=Group([Select(where=Group([counted]))]))])):
                return isinstance(counted, Atom | AnyOf)
            case Select():
                return not any(find(part.where, Select)) and not part.having
        return not any(find(part, Select))

    return all(map(is_simple, query.where.parts)) and not any(find(query, Values))


def _selects_in_union(query: Select) -> bool:
    """It drops the FILTER that follows such a UNION."""
    return any(any(find(branches, Select)) for branches in find(query, Union))


def _branches(node: Node) -> int:
    """How many plain joins it is, once its UNIONs are multiplied out."""
    inner = map(_branches, children(node))
    return sum(inner) if isinstance(node, Union) else math.prod(inner)
