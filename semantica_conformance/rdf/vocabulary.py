"""Namespaces, as factories of Oxigraph terms."""

from pyoxigraph import NamedNode


class Namespace:
    """`PROV.Entity` and `PROV["Entity"]` are both the IRI of that term."""

    def __init__(self, iri: str) -> None:
        self.iri = iri

    def __getitem__(self, name: str) -> NamedNode:
        return NamedNode(self.iri + name)

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("__"):
            raise AttributeError(name)
        term = self[name]
        setattr(self, name, term)
        return term


RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
SH = Namespace("http://www.w3.org/ns/shacl#")
PROV = Namespace("http://www.w3.org/ns/prov#")
TIME = Namespace("http://www.w3.org/2006/time#")
EARL = Namespace("http://www.w3.org/ns/earl#")
DQV = Namespace("http://www.w3.org/ns/dqv#")
DOAP = Namespace("http://usefulinc.com/ns/doap#")
DCTERMS = Namespace("http://purl.org/dc/terms/")
# The toolkit's own terms. A URN, because the project serves no vocabulary on the web.
SC = Namespace("urn:semantica-conformance:")

PREFIXES = {
    "rdf": RDF.iri,
    "rdfs": RDFS.iri,
    "owl": OWL.iri,
    "xsd": XSD.iri,
    "sh": SH.iri,
    "prov": PROV.iri,
    "time": TIME.iri,
    "earl": EARL.iri,
    "dqv": DQV.iri,
    "dcterms": DCTERMS.iri,
    "sc": SC.iri,
}


def expanded(prefixed_name: str) -> NamedNode:
    prefix, _, name = prefixed_name.partition(":")
    return NamedNode(PREFIXES[prefix] + name)
