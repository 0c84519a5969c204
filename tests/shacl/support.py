"""Runs shapes through the toolkit and through pySHACL, and puts the results in one form."""

from collections import Counter

import pyshacl
import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from semantica_conformance.checks.custom.running import UserChecks
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.scope import scopes
from semantica_conformance.rdf.vocabulary import PREFIXES, SH, XSD, Namespace
from semantica_conformance.shacl import ShapesGraph

EX = Namespace("http://example.org/")
NAMESPACES = {**PREFIXES, "": EX.iri}
PROLOGUE = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in NAMESPACES.items())


def quads(turtle):
    return list(parse(PROLOGUE + turtle, RdfFormat.TRIG)) if isinstance(turtle, str) else turtle


def shapes_of(turtle):
    return ShapesGraph(quads(turtle), {"": EX.iri})


def embedded(data, as_written=True):
    source = EmbeddedSource(as_written=as_written, prefixes={"": EX.iri})
    source.add(quads(data))
    return source


def check(shapes, data, *, graphs=(), union=False, axioms=""):
    """`data` is TriG text, quads or a source."""
    source = embedded(data) if isinstance(data, str | list) else data
    return UserChecks(shapes_of(shapes)).run(
        source, scopes(source.graphs(), graphs, union=union), [q.triple for q in quads(axioms)]
    )


def focus_nodes(outcome):
    """The local names of the nodes found, when everything was checked."""
    assert outcome.not_checked == []
    return sorted(finding.focus.value.removeprefix(EX.iri) for finding in outcome.findings)


def results(findings):
    return {
        (each.focus, each.shacl.shape, each.shacl.component, each.shacl.value) for each in findings
    }


def comparable(findings):
    """Findings counted without what a server may change: blank labels and literals' spelling."""

    def kept(term):
        return term if isinstance(term, NamedNode) else type(term).__name__

    return Counter((each.rule.id, kept(each.focus), kept(each.shacl.value)) for each in findings)


def pyshacl_results(shapes, data):
    _, report, text = pyshacl.validate(_graph(data), shacl_graph=_graph(shapes), inplace=True)
    assert isinstance(report, rdflib.Graph), text
    fields = (SH.focusNode, SH.sourceShape, SH.sourceConstraintComponent, SH.value)
    return {
        tuple(_term(report.value(result, _node(field))) for field in fields)
        for result in report.objects(None, _node(SH.result))
    }


def _graph(statements):
    graph = rdflib.Graph()
    for quad in quads(statements):
        graph.add(tuple(map(_node, (quad.subject, quad.predicate, quad.object))))
    return graph


def _node(term):
    if not isinstance(term, Literal):
        return (rdflib.BNode if isinstance(term, BlankNode) else rdflib.URIRef)(term.value)
    if term.language or term.datatype == XSD.string:
        return rdflib.Literal(term.value, lang=term.language)
    return rdflib.Literal(term.value, datatype=term.datatype.value, normalize=False)


def _term(node):
    if isinstance(node, rdflib.Literal):
        datatype = node.datatype and NamedNode(node.datatype)
        return Literal(str(node), language=node.language, datatype=datatype)
    if node is not None:
        return (BlankNode if isinstance(node, rdflib.BNode) else NamedNode)(str(node))


TREE = """
    :root a :Node ; :name "root" ; :child :twig .
    :twig a :Node ; :name "twig" ; :child :leaf .
    :leaf a :Node .
"""
NOT_COMPILED = {
    "unbounded path": (
        ":S sh:targetClass :Node ; sh:path [ sh:oneOrMorePath :child ] ; sh:maxCount 1 .",
        ["root"],
    ),
    "recursive shape": (
        """:S sh:targetNode :root ;
            sh:property [ sh:path :child ; sh:node :S ], [ sh:path :name ; sh:minCount 1 ] .""",
        ["root"],
    ),
    "nested sh:sparql": (
        f""":S sh:targetClass :Node ;
            sh:not [ sh:sparql [ sh:select "SELECT $this {{ $this {EX.child} ?any }}" ] ] .""",
        ["leaf"],
    ),
    "SPARQL target": (
        f""":S sh:class :Other ; sh:target [
            a sh:SPARQLTarget ; sh:select "SELECT ?this {{ ?this {EX.name} 'twig' }}" ] .""",
        ["twig"],
    ),
    "look-ahead": (
        ":S sh:targetClass :Node ; sh:path :name ; sh:pattern '^(?!root)' .",
        ["root"],
    ),
    "node expression": (
        ":S sh:targetNode :leaf ; sh:expression false .",
        ["leaf"],
    ),
    "own component": (
        """:Component a sh:ConstraintComponent ; sh:parameter [ sh:path :unlike ] ;
            sh:validator [ a sh:SPARQLAskValidator ; sh:ask "ASK { FILTER ($value != $unlike) }" ] .
        :S sh:targetClass :Node ; :unlike :leaf .""",
        ["leaf"],
    ),
}
"""Shapes without a whole-graph query, and the nodes of `TREE` that break them."""
