"""What a store behind an endpoint is taken to do. Each file in dialects/ says how one differs."""

import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import ClassVar, NamedTuple

from pyoxigraph import BlankNode, NamedNode

from semantica_conformance.engines.base import ChangedTimes, Engine
from semantica_conformance.engines.endpoint import dialects, survey, times
from semantica_conformance.engines.endpoint.results import Page
from semantica_conformance.engines.scope import Graphs, Scope
from semantica_conformance.engines.spelling import Spelling, reads_statements
from semantica_conformance.rdf.terms import GraphName, Row, Term
from semantica_conformance.sparql.passes import find
from semantica_conformance.sparql.tree import AnyOf, Bind, Group, Optional, Pattern, Select, Witness


class EndpointSpelling(Spelling):
    """Standard SPARQL, in the forms that Jena too answers in linear time."""

    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope

    def spelt(self, query: Select) -> Select:
        spelt = super().spelt(query)
        is_plain = query == Select(query.variables, query.where, "DISTINCT")
        if not is_plain or len(query.columns) + self.scope.each < 2 or times.compared(query):
            return spelt
        return spelt if any(each.marker for each in find(query, AnyOf)) else self.pairs(spelt)

    def pairs(self, query: Select) -> Select:
        """Jena's DISTINCT is quadratic on pairs of like names, so they are sorted and REDUCED."""
        in_order = replace(query, modifier="", order_by=query.variables)
        return Select(query.columns, Group((in_order,)), "REDUCED")

    def isolated(self, join: Group) -> Pattern:
        # Without a slice, Jena evaluates a subquery again for every outer row.
        return Select((), join, offset=0 if any(find(join, Optional)) else None)

    def on_witness(self, witness: Witness) -> Witness:
        """Its join as a subquery. Its FILTERs read outer variables, so they stay out."""
        spelt = self.on_group(witness.group)
        patterns = tuple(filter(reads_statements, spelt.parts))
        if len(patterns) < 2:
            return Witness(spelt)
        rest = (part for part in spelt.parts if not reads_statements(part))
        return Witness(Group((Select((), Group(patterns), offset=0), *rest)))


class Question(NamedTuple):
    query: Select
    spelt: Select
    """As it would be sent, with its graphs."""
    spelling: Spelling
    scope: Scope
    vetted: bool


class Dialect:
    """A store that keeps to SPARQL 1.1."""

    name: ClassVar[str] = "the store"
    spelling: ClassVar[type[EndpointSpelling]] = EndpointSpelling
    takes_turns: ClassVar[bool] = False
    """Whether it must be sent one query at a time."""
    proves_completion: ClassVar[bool] = True
    """Whether a closing row shows that a query ran to its end. If not, headers must say so."""
    streams_unions: ClassVar[bool] = False
    """Whether it finishes each branch of a UNION before it starts the next."""
    keeps_labels: ClassVar[bool] = False
    """Whether a blank node has one label in all answers, which `named` turns into an IRI."""
    matches_bytes: ClassVar[bool] = False
    exact_columns: ClassVar[tuple[Bind, ...]] = ()
    """What `exact` needs to know about ?o."""
    signature: ClassVar[str | None] = None
    """A standard query that has a row on this store alone, for when the greeting tells nothing."""
    stated_only: ClassVar[tuple[str, str] | None] = None
    """The request parameter that leaves out what it infers."""
    hidden_default: ClassVar[NamedNode] = NamedNode("urn:x-arq:DefaultGraph")
    """Its name for the default graph, where it shows the union of all graphs instead."""
    changed_times: ClassVar[ChangedTimes | None] = None
    kinds_of_time: ClassVar[Mapping[str, str]] = times.KINDS

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def greets(self, greeting: Page) -> bool:
        """Whether this store gave that answer to the first query."""
        return False

    def owns(self, graphs: Sequence[GraphName]) -> bool:
        """Whether a store that no greeting gave away, and that has these graphs, is this one."""
        return False

    @cached_property
    def has_graphs(self) -> bool:
        """Whether a query may hold GRAPH."""
        return True

    def graph_sizes(self) -> dict[GraphName, int]:
        return survey.graph_sizes(self.engine) if self.has_graphs else {}

    def graphs(self, sizes: Mapping[GraphName, int]) -> Graphs:
        if not self.has_graphs:
            return Graphs((), default=survey.holds_triples(self.engine))
        return survey.survey_graphs(self.engine, tuple(sizes), self.hidden_default)

    @cached_property
    def misjudged_times(self) -> frozenset[str]:
        """The kinds of time that it compares wrongly. Checks on such times use a copy."""
        return times.misjudged_times(self.engine)

    def finished(self, query: Select) -> Select:
        """The last word on a query that has been spelt, and placed in its graphs."""
        return query

    def can_answer(self, question: Question) -> bool:
        """If not, the question is decided on a copy of the statements that it reads."""
        return True

    def may_copy_if_refused(self, question: Question) -> bool:
        return False

    def named(self, node: BlankNode) -> NamedNode:
        raise NotImplementedError

    def exact(self, row: Row) -> Term:
        """The stored value of ?o, where the store sends another."""
        return row["o"]


def known_dialects(engine: Engine) -> list[Dialect]:
    for module in pkgutil.iter_modules(dialects.__path__):
        import_module(f"{dialects.__name__}.{module.name}")
    return [kind(engine) for kind in sorted(Dialect.__subclasses__(), key=lambda k: k.name)]
