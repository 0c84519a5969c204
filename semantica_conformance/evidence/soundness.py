"""Checks evidence itself, so that a missing or malformed part cannot yield a pass."""

from collections.abc import Callable
from functools import cache, partial

from pyoxigraph import BlankNode

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.scope import Scope
from semantica_conformance.evidence.recorder import shown
from semantica_conformance.evidence.runs import Run, Status, count_statements
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.resources import bundled
from semantica_conformance.shacl import Constraint, ShapesGraph, shipped_constraints
from semantica_conformance.shacl.runner import first_breach


def inspections(source: Engine, run: Run, shapes: str) -> list[Callable[[], list[str]]]:
    """Independent checks of one run's record. Each returns the defects that it finds."""
    names = ["run"]
    if run.status == Status.COMPLETED:
        names += [shapes, *(f"{shapes}.{version}" for version in range(2, run.format + 1))]
    constraints = [each for name in names for each in _constraints(name, source.as_written)]
    return [
        partial(_miscounts, source, run),
        partial(_unjudged_record, source, run),
        *(partial(_violations, source, run, constraint) for constraint in constraints),
    ]


def _miscounts(source: Engine, run: Run) -> list[str]:
    graphs = [("run", run.graph, run.statements)]
    if run.export:
        graphs.append(("export", run.export, run.export_statements))
    return [
        f"the {name} holds {found:,} statements but declares "
        + ("no count" if declared is None else f"{declared:,}")
        for name, graph, declared in graphs
        if (found := count_statements(source, graph)) != declared
    ]


def _unjudged_record(source: Engine, run: Run) -> list[str]:
    """A status that fails nothing must not cover a record that might."""
    if run.status not in (Status.INAPPLICABLE, Status.UNTESTED):
        return []
    query = f"""SELECT ?s {{
      ?s ?p ?o FILTER(STRSTARTS(STR(?p), "{SC.iri}")) MINUS {{ ?s a {SC.Run} }}
    }} LIMIT 1"""
    return [f"the run is {run.status} but holds a record" for _ in run.select(source, query)]


def _violations(source: Engine, run: Run, constraint: Constraint) -> list[str]:
    scope = Scope(default=True) if run.graph is None else Scope(listed=(run.graph,))
    if (focus := first_breach(constraint, source, scope)) is None:
        return []
    name = "a blank node" if isinstance(focus, BlankNode) else shown(focus)
    return [f"{name} {constraint.message or constraint.expectation}"]


@cache
def _constraints(name: str, as_written: bool) -> tuple[Constraint, ...]:
    path = bundled("shapes", "evidence") / f"{name}.ttl"
    if "." in name and not path.exists():
        return ()  # that format asks nothing more of the track
    return shipped_constraints(ShapesGraph.read(path), as_written=as_written)
