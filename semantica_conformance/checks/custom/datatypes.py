"""Tells when a user's SPARQL asks for a datatype that the store does not keep."""

import re
from functools import cached_property

from pyoxigraph import NamedNode

from semantica_conformance.checks.scope import everything
from semantica_conformance.engines.base import Graphs, Source
from semantica_conformance.engines.literals import disguised_datatype
from semantica_conformance.rdf.lexical import FOLDED_INTO
from semantica_conformance.rdf.vocabulary import XSD
from semantica_conformance.shacl.guard import uses


class FoldedDatatypes:
    """Users' SPARQL sees literals by value, so the DATATYPE of an xsd:int is xsd:integer."""

    def __init__(self, source: Source, graphs: Graphs) -> None:
        self._source, self._graphs = source, graphs

    def doubt(self, query: str) -> str | None:
        """Why the query's answer cannot be trusted, if it cannot."""
        if not uses(query, "datatype"):
            return None
        words = set(re.findall(r"[:#](\w+)", query))
        for folded in self._held:
            name, base = _name(folded), _name(FOLDED_INTO[folded])
            if name in words or (base in words and self._source.as_written):
                return (
                    f"the query uses DATATYPE, and the store may hold xsd:{name} as xsd:{base}; "
                    "sh:datatype on a file tells them apart"
                )
        return None

    @cached_property
    def _held(self) -> list[NamedNode]:
        """The datatypes at risk that the data has or, if that is past telling, may have had."""
        if not self._source.as_written:
            return list(FOLDED_INTO)
        pattern = everything(self._graphs).pattern("?s ?p ?o", "?g")
        rows = self._source.select(f"SELECT DISTINCT (DATATYPE(?o) AS ?d) WHERE {{ {pattern} }}")
        held = {row.get("d") for row in rows}
        return [datatype for datatype in FOLDED_INTO if disguised_datatype(datatype) in held]


def _name(datatype: NamedNode) -> str:
    return datatype.value.removeprefix(XSD.iri)
