"""Tells when a user's SPARQL asks for a datatype that the store does not keep."""

import re
from functools import cached_property

from pyoxigraph import NamedNode

from semantica_conformance.engines.base import Engine
from semantica_conformance.rdf.lexical import FOLDED_INTO
from semantica_conformance.rdf.vocabulary import XSD
from semantica_conformance.shacl.guard import uses


class FoldedDatatypes:
    """Users' SPARQL sees literals by value, so the DATATYPE of an xsd:int is xsd:integer."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def doubt(self, query: str) -> str | None:
        """Why the query's answer cannot be trusted, if it cannot."""
        if not uses(query, "datatype"):
            return None
        words = set(re.findall(r"[:#](\w+)", query))
        held, is_certain = self._held
        for folded in held:
            name, base = _name(folded), _name(FOLDED_INTO[folded])
            if name in words or (base in words and is_certain):
                return (
                    f"the query uses DATATYPE, and the store may hold xsd:{name} as xsd:{base}; "
                    "sh:datatype on a file tells them apart"
                )
        return None

    @cached_property
    def _held(self) -> tuple[list[NamedNode], bool]:
        """The datatypes at risk that the data has or, if that is past telling, may have had."""
        held = self._engine.datatypes()
        return [each for each in FOLDED_INTO if held is None or each in held], held is not None


def _name(datatype: NamedNode) -> str:
    return datatype.value.removeprefix(XSD.iri)
