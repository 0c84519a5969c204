"""Users' own checks: `--shapes` and `--queries`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pyoxigraph import NamedNode, Triple

from semantica_conformance.checks.custom.queries import UserQuery, read_queries
from semantica_conformance.checks.custom.results import SPECIFICATION, ShapeRules
from semantica_conformance.checks.examined import Examined
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.gathering import Reader
from semantica_conformance.engines.scope import DataGraph, Scope, data_graphs
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.inputs.held import Held, Readable
from semantica_conformance.inputs.reading import Document
from semantica_conformance.progress import doing
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, SH
from semantica_conformance.reasoning.asking import in_order
from semantica_conformance.results.findings import Finding, NotChecked, Rule, Severity
from semantica_conformance.shacl import ShapesGraph, compile_shapes
from semantica_conformance.shacl.datatypes import FoldedDatatypes
from semantica_conformance.shacl.runner import ShapesRun
from semantica_conformance.shacl.syntax import stray_terms
from semantica_conformance.shacl.targets import targeted_shapes

_STANDARDS = ("http://www.w3.org/", "https://www.w3.org/")


def _rule(name: str, severity: Severity, problem: str, remedy: str, section: str) -> Rule:
    return Rule(
        f"shapes/{name}", name, severity, "shapes", problem, remedy, SPECIFICATION + section
    )


_IMPORTS = _rule(
    "imports",
    Severity.ERROR,
    "The shapes import a graph that was not given, and may hold more shapes.",
    "Give that file with --shapes too, or remove the owl:imports statement.",
    "#shapes-graph",
)
_RULES = _rule(
    "rules",
    Severity.ERROR,
    "The shapes have SHACL rules, whose conclusions are not drawn.",
    "Apply the rules to the data first, and remove them from the shapes.",
    "#shacl-rdfs",
)
_SCRIPTS = _rule(
    "javascript",
    Severity.ERROR,
    "The shapes have JavaScript constraints, which are not run.",
    "State them in SHACL Core or in SPARQL.",
    "#sparql-constraints",
)
_TARGETS = _rule(
    "targets",
    Severity.WARNING,
    "No node in the data is a target of the shapes.",
    "Check the namespaces of the targets. Give subclass axioms with --ontology.",
    "#targets",
)
_STRAY = _rule(
    "stray-term",
    Severity.WARNING,
    "The shapes use a property that SHACL 1.0 does not have, so it constrains nothing.",
    "Use SHACL's own property, such as sh:node for sh:shape, or remove it.",
    "#syntax-rules",
)


@dataclass(frozen=True)
class UserChecks:
    shapes: ShapesGraph | None = None
    queries: Sequence[UserQuery] = ()

    @classmethod
    def read(
        cls,
        shapes: Sequence[Readable] = (),
        queries: Sequence[str | Path] = (),
        reader: Reader = Document,
    ) -> Self:
        """Read and vet the checks once. Anything ill-formed raises `ConformanceError`."""
        return cls(
            _read_shapes(shapes, reader) if shapes else None,
            read_queries(map(Path, queries)),
        )

    def run(
        self,
        source: Engine,
        scopes: Sequence[Scope],
        axioms: Iterable[Triple] = (),
        most_listed: int | None = None,
    ) -> Examined:
        """Judge each graph in scope. Of the axioms, shapes use those of rdfs:subClassOf."""
        outcome = Examined(rules=[query.rule for query in self.queries])
        if not self.shapes and not self.queries:
            return outcome
        graphs = source.surveyed()
        show = Namer(source.prefixes).mention
        run = self.shapes and ShapesRun(self.shapes, source, axioms)
        if run:
            for scope in scopes:
                run.check_compiled(scope, most_listed)
        datatypes = FoldedDatatypes(source)
        queries = []
        for query in self.queries:
            if doubt := datatypes.doubt(query.text):
                outcome.could_not_check(query.rule, doubt)
            else:
                queries.append(query)
        if queries or (run and run.needs_each_graph):
            doing("Running your own SPARQL")
            for graph in data_graphs(graphs, scopes):
                with source.opened(graph.named, default=graph.default) as select:
                    _ask_queries(queries, graph, select, outcome, show)
                    if run:
                        run.check_sparql(graph, select)
        if self.shapes and run:
            run.check_with_pyshacl(data_graphs(graphs, scopes))
            rules = ShapeRules(self.shapes, run.declared)
            outcome.rules += rules.all()
            outcome.findings += [rules.finding(violation, show) for violation in run.violations]
            for constraint, reason in run.undecided:
                outcome.could_not_check(rules.of(constraint), reason)
            if strays := _strays(self.shapes):
                outcome.rules.append(_STRAY)
                outcome.findings += strays
            outcome.not_checked += self._left_out(run.has_focus_nodes)
            outcome.applied |= run.has_focus_nodes
        return outcome

    def _left_out(self, has_focus_nodes: bool) -> Iterator[NotChecked]:
        assert self.shapes
        triples = self.shapes.triples
        given: set[Term] = {t.object for t in triples if t.predicate == OWL.versionIRI}
        given |= {*self.shapes.subjects(RDF.type, OWL.Ontology)}
        given |= {triple.subject for triple in triples if triple.predicate == SH.declare}
        for imported in dict.fromkeys(t.object for t in triples if t.predicate == OWL.imports):
            # The W3C's vocabularies hold no shape with a target.
            is_standard = isinstance(imported, NamedNode) and imported.value.startswith(_STANDARDS)
            if imported not in given and not is_standard:
                yield NotChecked(_IMPORTS, f"{imported} is imported, and imports are not fetched")
        if any(triple.predicate == SH.rule for triple in triples):
            yield NotChecked(_RULES, "sh:rule is not applied")
        # pySHACL passes over one that is nested in a shape that it is given.
        if any(triple.predicate == SH.js for triple in triples):
            yield NotChecked(_SCRIPTS, "JavaScript constraints are not run")
        if not has_focus_nodes:
            yield NotChecked(_TARGETS, "no node in the data is the target of a constraint")


def _strays(shapes: ShapesGraph) -> list[Finding]:
    places: dict[NamedNode, list[str]] = defaultdict(list)
    for node, term in stray_terms(shapes):
        places[term].append(shapes.locate(node))
    return [
        Finding(
            _STRAY,
            _STRAY.severity,
            term,
            f"{shapes.show(term)} is not applied.",
            (),
            notes=tuple(f"It is in {place}." for place in sorted(where)),
        )
        for term, where in places.items()
    ]


def _ask_queries(
    queries: Iterable[UserQuery],
    graph: DataGraph,
    select: Callable[[str], list[Row]],
    outcome: Examined,
    show: Callable[[Term], str],
) -> None:
    for query in queries:
        try:
            rows = {frozenset(row.items()): row for row in in_order(select(query.text))}
        except IncompleteAnswer as why:
            outcome.could_not_check(query.rule, str(why))
            continue
        outcome.findings += [query.finding(row, graph.name, show) for row in rows.values()]
        outcome.applied = True


def _read_shapes(given: Sequence[Readable], reader: Reader) -> ShapesGraph:
    triples: list[Triple] = []
    prefixes: dict[str, str] = {}
    distinct = {one if isinstance(one, Held) else Path(one).resolve(): one for one in given}
    documents = list(map(reader, distinct.values()))
    for document in documents:
        triples += document.triples()
        prefixes |= document.prefixes
    shapes = ShapesGraph(triples, prefixes)
    names = ", ".join(document.name for document in documents)
    try:
        compile_shapes(shapes, as_written=True)
    except ConformanceError as error:
        raise ConformanceError(f"{names}: {error}") from error
    if not targeted_shapes(shapes):
        raise ConformanceError(
            f"{names}: no shape has a target, such as sh:targetClass, so nothing would be checked"
        )
    return shapes
