"""RDF4J 5, with or without an inferencer."""

from pyoxigraph import Literal, NamedNode, Variable

from semantica_conformance.engines.endpoint.dialect import Dialect, EndpointSpelling
from semantica_conformance.sparql.tree import Call, Expression, Select, call

_NO_CONTEXT = NamedNode("http://www.openrdf.org/schema/sesame#nil")
_FALSE = Literal(False)


class Rdf4jSpelling(EndpointSpelling):
    def pairs(self, query: Select) -> Select:
        """Its sorting throws on a mix of zoned and zoneless times."""
        return query

    def on_call(self, node: Call) -> Expression:
        """An IF whose condition is an error yields Java's null, which no COALESCE catches."""
        match super().on_call(node):
            case Call("IF", [test, then, otherwise]):
                is_false = call("COALESCE", call("!", test), _FALSE)
                rest = call("IF", is_false, otherwise, Variable("_unbound"))
                return call("IF", call("COALESCE", test, _FALSE), then, rest)
            case spelt:
                return spelt


class Rdf4j(Dialect):
    name = "RDF4J"
    spelling = Rdf4jSpelling
    signature = (
        "SELECT ?a WHERE { { BIND(COALESCE(IF(?unbound, 1, 2), 3) AS ?a) FILTER(!BOUND(?a)) }"
        f" UNION {{ GRAPH {_NO_CONTEXT} {{ ?a ?b ?c }} }} }} LIMIT 1"
    )
    streams_unions = True
    stated_only = ("infer", "false")
    hidden_default = _NO_CONTEXT
