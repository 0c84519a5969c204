"""Asks a track's queries of one run."""

from collections.abc import Mapping
from decimal import Decimal
from string import Template

from pyoxigraph import Literal, NamedNode

from semantica_conformance.engines.base import Engine
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.evidence.runs import Run
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.rdf.vocabulary import SC, XSD
from semantica_conformance.resources import bundled

# Engines keep different numbers of digits in a quotient; all of them keep this many.
_PLACES = 12


def ask(
    source: Engine, run: Run, slug: str, stem: str, parameters: Mapping[str, str] | None = None
) -> list[Row]:
    """The answer to `queries/<slug>/<stem>.rq` on one run."""
    query = bundled("queries", slug, f"{stem}.rq").resolve().read_text(encoding="utf-8")
    values = dict(parameters or {})
    if "$export" not in query:
        return run.select(source, Template(query).safe_substitute(values))
    if run.graph is None:
        query = query.replace("GRAPH $run", "")
    elif not isinstance(run.graph, NamedNode):
        raise IncompleteAnswer("a run with an export must be in a graph that an IRI names")
    values |= {"run": str(run.graph), "export": str(run.export or SC.absent)}
    return source.select(Template(query).safe_substitute(values))


def number(term: Term | None) -> int | Decimal | None:
    if not isinstance(term, Literal):
        return None
    if term.datatype in (XSD.decimal, XSD.double, XSD.float):
        value = Decimal(term.value)
        return Decimal(f"{value:.{_PLACES}f}") if value.is_finite() else None
    return int(term.value)
