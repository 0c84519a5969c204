"""A scorecard as RDF: the results graph that decided it, with the outcomes."""

from pyoxigraph import RdfFormat, serialize

from semantica_conformance.rdf.vocabulary import DOAP, PREFIXES
from semantica_conformance.results.graph import assertions, measurements
from semantica_conformance.results.scorecards import Scorecard


def render(scorecard: Scorecard) -> str:
    prefixes = {name: PREFIXES[name] for name in ("dcterms", "dqv", "earl", "sc", "xsd")}
    prefixes["doap"] = DOAP.iri
    triples = [*assertions(scorecard), *measurements(scorecard)]
    turtle = serialize(triples, format=RdfFormat.TURTLE, prefixes=prefixes)
    assert turtle is not None
    return turtle.decode()
