"""Checks evidence itself, so that a missing or malformed part cannot yield a pass."""

from collections.abc import Callable
from functools import cache, partial

from pyoxigraph import BlankNode

from semantica_conformance.engines.base import Source
from semantica_conformance.evidence.recorder import shown
from semantica_conformance.evidence.runs import Run, Status, count_statements
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.resources import bundled
from semantica_conformance.shacl import Constraint, ShapesGraph, compile_shapes


def inspections(source: Source, run: Run, shapes: str) -> list[Callable[[], list[str]]]:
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


def _miscounts(source: Source, run: Run) -> list[str]:
    graphs = [("run", run.graph, run.statements)]
    if run.export:
        graphs.append(("export", run.export, run.export_statements))
    return [
        f"the {name} holds {found:,} statements but declares "
        + ("no count" if declared is None else f"{declared:,}")
        for name, graph, declared in graphs
        if (found := count_statements(source, graph)) != declared
    ]


def _unjudged_record(source: Source, run: Run) -> list[str]:
    """A status that fails nothing must not cover a record that might."""
    if run.status not in (Status.INAPPLICABLE, Status.UNTESTED):
        return []
    query = f"""SELECT ?s {{
      ?s ?p ?o FILTER(STRSTARTS(STR(?p), "{SC.iri}")) MINUS {{ ?s a {SC.Run} }}
    }} LIMIT 1"""
    return [f"the run is {run.status} but holds a record" for _ in run.select(source, query)]


def _violations(source: Source, run: Run, constraint: Constraint) -> list[str]:
    return [
        ("a blank node" if isinstance(row["focus"], BlankNode) else shown(row["focus"]))
        + f" {constraint.message or constraint.expectation}"
        for row in run.select(source, constraint.query + "\nLIMIT 1")
    ]


@cache
def _constraints(name: str, as_written: bool) -> tuple[Constraint, ...]:
    path = bundled("shapes", "evidence") / f"{name}.ttl"
    if "." in name and not path.exists():
        return ()  # that format asks nothing more of the track
    shapes = ShapesGraph.read(path)
    compiled = compile_shapes(shapes, as_written=as_written)
    assert not compiled.uncompiled, f"shapes/evidence/{name}.ttl: {compiled.uncompiled}"
    return tuple(compiled.constraints)
