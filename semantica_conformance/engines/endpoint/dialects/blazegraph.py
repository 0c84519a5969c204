"""Blazegraph 2.1, in quads mode or triples mode."""

from collections.abc import Iterator
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from semantica_conformance.engines.base import ChangedTimes
from semantica_conformance.engines.endpoint.dialect import Dialect, Question
from semantica_conformance.engines.endpoint.paging import QueryRefused
from semantica_conformance.sparql.passes import Pass
from semantica_conformance.sparql.tree import Aggregate, Filter, Group, Select, Union

_HINT = "http://www.bigdata.com/queryHints#"


class _PastTheOptimiser(Pass):
    def on_aggregate(self, node: Aggregate) -> Aggregate:
        """It reads COUNT(*) off an index, inferred triples and all, and fails in a subquery."""
        return Aggregate("SUM", Literal(1)) if node == Aggregate("COUNT", None) else node

    def on_union(self, node: Union) -> Union:
        """It unwraps a branch that is a UNION, with or without FILTERs, and then fails."""
        return Union(tuple(b for branch in self.visit(node.branches) for b in _branches(branch)))


def _branches(branch: Group) -> Iterator[Group]:
    filters = [part for part in branch.parts if isinstance(part, Filter)]
    match [part for part in branch.parts if not isinstance(part, Filter)]:
        case [Union(branches)]:
            yield from (Group((*each.parts, *filters)) for each in branches)
        case [Group(parts)]:
            yield from _branches(Group((*parts, *filters)))
        case _:
            yield branch


class Blazegraph(Dialect):
    name = "Blazegraph"
    # To any other store, a query hint is a pattern that matches nothing.
    signature = (
        f'SELECT ?sign WHERE {{ <{_HINT}Query> <{_HINT}optimizer> "None" BIND(1 AS ?sign) }}'
    )
    stated_only = ("includeInferred", "false")
    hidden_default = NamedNode("http://www.bigdata.com/rdf#nullGraph")
    changed_times = ChangedTimes(
        name,
        "cuts each xsd:dateTime to milliseconds, makes a zoneless one UTC, and completes a date",
        cuts_clock_readings=True,
    )

    @cached_property
    def has_graphs(self) -> bool:
        try:
            self.engine.select("SELECT ?p WHERE { GRAPH ?g { ?s ?p ?o } } LIMIT 1")
        except QueryRefused as refusal:
            if "triples mode" not in str(refusal):
                raise
            return False
        return True

    def finished(self, query: Select) -> Select:
        return _PastTheOptimiser().inside(query)

    def may_copy_if_refused(self, question: Question) -> bool:
        return True
