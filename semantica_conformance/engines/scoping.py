"""Makes a query about one graph into a query about a scope."""

from dataclasses import replace
from itertools import count

from pyoxigraph import NamedNode, Variable

from semantica_conformance.engines.scope import Scope
from semantica_conformance.rdf.vocabulary import PROV, RDF, TIME
from semantica_conformance.sparql.passes import Pass, aggregates, find
from semantica_conformance.sparql.tree import (
    Atom,
    Call,
    Exists,
    Filter,
    Graph,
    Group,
    Pattern,
    Select,
    call,
    group,
    union,
)

GRAPH = Variable("graph")


def scoped(query: Select, scope: Scope) -> Select:
    """For a query that has been spelt, and so holds no `AnyOf`."""
    return query if scope.is_plain else _Scoping(scope).on_select(query)


def placed(pattern: Atom | Group, scope: Scope) -> Pattern:
    """What matches one triple pattern, with any test of its terms, in the scope."""
    return _Scoping(scope).placed(pattern)


class _Scoping(Pass):
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._numbers = count()

    def on_select(self, query: Select) -> Select:
        query = self.inside(query)
        if not self._scope.each:
            return query
        return replace(
            query,
            columns=query.columns and (GRAPH, *query.columns),
            group_by=(GRAPH, *query.group_by) if aggregates(query) else (),
            order_by=query.order_by and (GRAPH, *query.order_by),
        )

    def on_atom(self, atom: Atom) -> Pattern:
        return self.placed(atom)

    def on_group(self, node: Group) -> Group:
        match node.parts:
            case [Atom() as atom, Filter(Call("IN", [Variable() as listed, *_]))] if listed in atom:
                return group(self.placed(node))
        return self.inside(node)

    def placed(self, pattern: Atom | Group) -> Pattern:
        scope, inner = self._scope, group(pattern)
        if scope.each:
            return self._in_any_graph(GRAPH, inner)
        places: list[Pattern] = [Graph(graph, inner) for graph in scope.listed]
        if scope.all_named:
            places.append(self._in_any_graph(self._fresh(), inner))
        if scope.default and scope.default_name:
            places.append(Graph(scope.default_name, inner))
        elif scope.default and scope.default_is_union:
            elsewhere = Exists(group(Graph(self._fresh(), inner)))
            places.append(Group((*inner.parts, Filter(call("!", elsewhere)))))
        elif scope.default:
            places.append(pattern)
        return union(places)

    def _in_any_graph(self, name: Variable, inner: Group) -> Pattern:
        pattern, system = Graph(name, inner), self._scope.system
        is_foreign = system and not self._scope.system_has_data  # only general patterns match there
        terms = set(find(inner, NamedNode) if is_foreign else ()) - {RDF.type}
        if not system or (terms and all(t.value.startswith((PROV.iri, TIME.iri)) for t in terms)):
            return pattern
        return Group((pattern, Filter(call("NOT IN", name, *system))))

    def _fresh(self) -> Variable:
        return Variable(f"_g{next(self._numbers)}")
