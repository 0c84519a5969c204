"""owlrl's closure, with what it lacks of the Recommendation supplied as further statements."""

from itertools import combinations

import owlrl
import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, Triple
from rdflib import OWL, RDF, RDFS, URIRef

from semantica_conformance.rdf.vocabulary import XSD
from tests.reasoning.random_ontologies import DATATYPES, LITERALS, triples

ORACLE = "urn:oracle:"


class _Rules(owlrl.OWLRL_Semantics):
    def one_time_rules(self):
        """Its axioms about datatypes and annotations would be most of the work on a tiny graph."""
        self.store_triple((OWL.Thing, RDF.type, OWL.Class))
        self.store_triple((OWL.Nothing, RDF.type, OWL.Class))

    def rules(self, triple, cycle):
        """Its scm-sco and scm-spo leave out that the members of a cycle are below themselves."""
        super().rules(triple, cycle)
        lower, link, upper = triple
        if link in (RDFS.subClassOf, RDFS.subPropertyOf) and (upper, link, lower) in self.graph:
            self.store_triple((lower, link, lower))


def closure(statements):
    """The entailed RDF triples, and whether they are inconsistent."""
    graph = rdflib.Graph()
    for triple in statements:
        graph.add(tuple(map(_to_rdflib, triple)))
    _pad_lists(graph)
    _add_datatype_rules(graph)
    rules = _Rules(graph, axioms=False, daxioms=False)
    rules.closure()
    entailed = {
        Triple(*map(_from_rdflib, triple))
        for triple in graph
        if not isinstance(triple[0], rdflib.Literal) and isinstance(triple[1], URIRef)
        if not any(term.startswith(ORACLE) for term in triple)
    }
    return entailed, bool(rules.error_messages)


def _pad_lists(graph):
    """It overlooks the last member of a key, of owl:AllDifferent and of disjoint properties.

    It also passes over a name that owl:AllDifferent repeats, which no random graph here does.
    """
    for predicate in (OWL.hasKey, OWL.members, OWL.distinctMembers):
        for n, (subject, head) in enumerate(list(graph.subject_objects(predicate))):
            items = list(graph.items(head))
            items.append(items[-1] if predicate == OWL.hasKey else URIRef(f"{ORACLE}last{n}"))
            cells = [URIRef(f"{ORACLE}{predicate}{n}-{place}") for place in range(len(items))]
            for cell, item, rest in zip(cells, items, [*cells[1:], RDF.nil], strict=True):
                graph += [(cell, RDF.first, item), (cell, RDF.rest, rest)]
            graph.remove((subject, predicate, head))
            graph.add((subject, predicate, cells[0]))


def _add_datatype_rules(graph):
    """dt-type2, dt-eq, dt-diff and dt-not-type, from the table of the literals' values."""
    nodes = graph.all_nodes()
    literals = {term: facts for text, facts in LITERALS.items() if (term := _term(text)) in nodes}
    datatypes = {name: term for name in DATATYPES if (term := _term(name)) in nodes}
    for literal, (_, holders) in literals.items():
        for name, datatype in datatypes.items():
            outside = URIRef(f"{ORACLE}not-{name}")
            graph.add((literal, RDF.type, datatype if name in holders else outside))
            graph.add((outside, OWL.disjointWith, datatype))
    for one, other in combinations(literals, 2):
        is_same = literals[one][0] == literals[other][0]
        graph.add((one, OWL.sameAs if is_same else OWL.differentFrom, other))
    for name in datatypes.keys() - {"xsd:string"} if "xsd:string" in datatypes else ():
        graph.add((URIRef(f"{ORACLE}number"), OWL.disjointWith, datatypes["xsd:string"]))
        graph.add((datatypes[name], RDFS.subClassOf, URIRef(f"{ORACLE}number")))


def _term(text):
    return _to_rdflib(triples(f":s :p {text} .")[0].object)


def _to_rdflib(term):
    if isinstance(term, Literal):
        datatype = None if term.datatype == XSD.string else term.datatype.value
        return rdflib.Literal(term.value, datatype=datatype, normalize=False)
    return (rdflib.BNode if isinstance(term, BlankNode) else URIRef)(term.value)


def _from_rdflib(term):
    if isinstance(term, rdflib.Literal):
        return Literal(str(term), datatype=NamedNode(term.datatype) if term.datatype else None)
    return (BlankNode if isinstance(term, rdflib.BNode) else NamedNode)(str(term))
