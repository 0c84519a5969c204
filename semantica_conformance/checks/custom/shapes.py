"""Judges one source by users' shapes: compiled where possible, and otherwise by pySHACL."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semantica_conformance.checks.asking import Asker, used_classes
from semantica_conformance.checks.custom.datatypes import FoldedDatatypes
from semantica_conformance.checks.custom.graphs import DataGraph
from semantica_conformance.checks.custom.results import ShapeRules
from semantica_conformance.checks.custom.virtuoso import excerpt
from semantica_conformance.checks.examined import Examined
from semantica_conformance.checks.scope import Scope, everything
from semantica_conformance.engines.base import Graphs, Row, Source, Term
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.progress import doing
from semantica_conformance.rdf.vocabulary import RDF, RDFS, SH
from semantica_conformance.reasoning.entailment import Entailment
from semantica_conformance.reasoning.rewriting import Census, Rewriter
from semantica_conformance.results.findings import Finding
from semantica_conformance.shacl.compiler import (
    CompiledShapes,
    Constraint,
    Declared,
    SparqlConstraint,
    Uncompiled,
    compile_shapes,
)
from semantica_conformance.shacl.graph import ShapesGraph
from semantica_conformance.sparql.patterns import parsed

if TYPE_CHECKING:
    from semantica_conformance.shacl.fallback import Result

MAX_WITNESS = 12
_COLUMNS = ("focus", "value", "other", "path")
_BLANK_CLASS = "a subclass in the data is a blank node"
_REWRITTEN = (
    "the answer depends on how a literal was written, and the store may have rewritten it or "
    "cannot match it. Validate the data as a file"
)


class ShapesRun:
    def __init__(
        self,
        shapes: ShapesGraph,
        source: Source,
        graphs: Graphs,
        axioms: Iterable[Triple],
        outcome: Examined,
        show: Callable[[Term], str],
    ) -> None:
        self._shapes, self._source, self._outcome, self._show = shapes, source, outcome, show
        self._graphs, self._datatypes = graphs, FoldedDatatypes(source, graphs)
        self._everywhere = everything(graphs)
        self._axioms = [axiom for axiom in axioms if axiom.predicate == RDFS.subClassOf]
        self._compilations: dict[bool, CompiledShapes] = {}
        self._learn_the_source()
        compiled = self._compiled(each=False)
        self._declared = (*compiled.constraints, *compiled.sparql_constraints, *compiled.uncompiled)
        self._rules = ShapeRules(shapes, self._declared)
        self.has_focus_nodes = any(
            {SH.target, SH.targetNode} & shapes.about(each.root).keys() for each in self._declared
        ) or any(each.reason == _BLANK_CLASS for each in compiled.uncompiled)
        outcome.rules += self._rules.all()
        if not isinstance(source, EmbeddedSource):
            self._give_up(compiled.uncompiled, ", and pySHACL cannot check an endpoint")
        else:
            self._give_up([each for each in compiled.uncompiled if not each.pyshacl_can])

    @property
    def needs_each_graph(self) -> bool:
        return bool(self._compiled(each=False).sparql_constraints)

    def check_compiled(self, scope: Scope) -> None:
        compiled = self._compiled(scope.each)
        asker = Asker(self._source, Rewriter(self._entailment, scope, self._census))
        doing("Checking the shapes")
        joins_graphs = scope.each and len(self._graphs.named) > 1
        here = [
            each
            for each in compiled.constraints
            if self._graphs.on_virtuoso and (joins_graphs or not each.is_flat)
        ]
        self._ask_all([each for each in compiled.constraints if each not in here], asker)
        if here:
            try:
                copy = excerpt(self._source, self._graphs, scope, here)
            except IncompleteAnswer as why:
                for each in here:
                    self._outcome.could_not_check(self._rules.of(each), str(why))
            else:
                self._ask_all(here, Asker(copy, asker.rewriter))
        self.has_focus_nodes = self.has_focus_nodes or any(map(asker.matches, compiled.targets))

    def _ask_all(self, constraints: Sequence[Constraint], asker: Asker) -> None:
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
        try:
            asked = [(each, pool.submit(self._ask, each, asker)) for each in constraints]
            for constraint, future in asked:
                findings, trouble = future.result()
                self._outcome.findings += findings
                self.has_focus_nodes |= bool(findings)
                if trouble:
                    self._outcome.could_not_check(self._rules.of(constraint), trouble)
        finally:
            pool.shutdown(cancel_futures=True)

    def check_sparql(self, graph: DataGraph, select: Callable[[str], list[Row]]) -> None:
        rewriter = Rewriter(self._entailment, Scope(default=True), self._census)
        for constraint in self._compiled(each=False).sparql_constraints:
            focus_nodes = rewriter.rewrite(constraint.focus_nodes)
            try:
                rows = select(constraint.query.about(focus_nodes.text)) if focus_nodes else []
            except IncompleteAnswer as why:
                self._outcome.could_not_check(self._rules.of(constraint), str(why))
                continue
            for row in rows:
                self._report_solution(constraint, row, graph)

    def check_with_pyshacl(self, graphs: Iterable[DataGraph]) -> None:
        left = [each for each in self._compiled(each=False).uncompiled if each.pyshacl_can]
        if not left or not isinstance(self._source, EmbeddedSource):
            return
        from semantica_conformance.shacl import fallback

        doing("Checking with pySHACL the shapes that do not compile")
        by_root = {e.root: [each for each in left if each.root == e.root] for e in left}
        shapes = {root: fallback.only_targeting(self._shapes, root) for root in by_root}
        known = {_identity(finding) for finding in self._outcome.findings}
        for graph in graphs:
            data = fallback.rdflib_graph([*graph.quads(self._source), *self._axioms])
            for root, uncompiled in by_root.items():
                try:
                    report = fallback.ask_pyshacl(shapes[root], data)
                except IncompleteAnswer as why:
                    self._give_up(uncompiled, f", and {why}")
                    continue
                if report.gave_up:
                    self._give_up(uncompiled, ", and pySHACL follows it only a few levels")
                for result in report.results:
                    finding = self._from_pyshacl(result, uncompiled, graph)
                    if finding and _identity(finding) not in known:
                        self._outcome.findings.append(finding)

    def _give_up(self, constraints: Iterable[Uncompiled], sequel: str = "") -> None:
        for each in constraints:
            self._outcome.could_not_check(self._rules.of(each), each.reason + sequel)

    def _learn_the_source(self) -> None:
        source, everywhere = self._source, self._everywhere
        stated = everywhere.pattern(f"?lower {RDFS.subClassOf} ?upper", "?g")
        self._axioms += [
            Triple(row["lower"], RDFS.subClassOf, row["upper"])
            for row in source.select(f"SELECT DISTINCT ?lower ?upper WHERE {{ {stated} }}")
            if isinstance(row["lower"], NamedNode | BlankNode)
        ]
        self._entailment = Entailment(self._axioms)
        # Counting what the source uses would take longer than asking about an absent term.
        named = frozenset(
            term
            for triple in self._shapes.triples
            for term in (triple.subject, triple.object)
            if isinstance(term, NamedNode)
        )
        classes = used_classes(source, everywhere) if self._axioms else frozenset()
        self._census = Census(named | {RDF.type}, named | classes)

    def _compiled(self, each: bool) -> CompiledShapes:
        if each not in self._compilations:
            compiled = compile_shapes(
                self._shapes,
                as_written=self._source.as_written,
                doubting=True,
                bytewise_regex=self._graphs.on_virtuoso,
                in_each_graph=each,
            )
            compiled = self._without_blank_classes(compiled)
            self._compilations[each] = self._without_folded_datatypes(compiled)
        return self._compilations[each]

    def _without_folded_datatypes(self, compiled: CompiledShapes) -> CompiledShapes:
        kept, lost = [], []
        for each in compiled.sparql_constraints:
            if doubt := self._datatypes.doubt(each.query.about("SELECT ?this {}")):
                lost.append(each.uncompiled(doubt))
            else:
                kept.append(each)
        uncompiled = (*compiled.uncompiled, *lost)
        return replace(compiled, sparql_constraints=tuple(kept), uncompiled=uncompiled)

    def _without_blank_classes(self, compiled: CompiledShapes) -> CompiledShapes:
        """A query cannot name a blank node, so it would miss the instances of such a subclass."""
        if not any(isinstance(kind, BlankNode) for kind in self._census.classes):
            return compiled

        def misses(query: str) -> bool:
            return any(
                isinstance(subclass, BlankNode)
                for atom in parsed(query).atoms()
                if atom.predicate == RDF.type and isinstance(atom.object, NamedNode)
                for subclass in self._entailment.subclasses(atom.object)
            )

        lost: list[Declared] = [each for each in compiled.constraints if misses(each.query)]
        lost += [each for each in compiled.sparql_constraints if misses(each.focus_nodes)]
        return replace(
            compiled,
            constraints=tuple(each for each in compiled.constraints if each not in lost),
            sparql_constraints=tuple(e for e in compiled.sparql_constraints if e not in lost),
            uncompiled=(
                *compiled.uncompiled,
                *(each.uncompiled(_BLANK_CLASS) for each in lost),
            ),
        )

    def _ask(self, constraint: Constraint, asker: Asker) -> tuple[list[Finding], str | None]:
        """The findings, and why there may be more."""
        findings: list[Finding] = []
        try:
            if not asker.matches(constraint.doubts or constraint.query):
                return findings, None
            answer = asker.ask(constraint.query, traced=True)
            results: dict[tuple[Term | None, ...], tuple[Row, dict[Triple, None]]] = {}
            for row in answer.rows:
                key = (asker.graph_of(row), *map(row.get, _COLUMNS))
                _, witness = results.setdefault(key, (row, {}))
                if len(witness) < MAX_WITNESS:
                    witness |= dict.fromkeys(answer.witness(row).values())
            findings = [
                self._rules.finding(constraint, row, graph, self._show, witness)
                for (graph, *_), (row, witness) in results.items()
            ]
            in_doubt = constraint.doubts and len(asker.ask(constraint.doubts).rows) > len(results)
            return findings, _REWRITTEN if in_doubt else None
        except IncompleteAnswer as why:
            return findings, str(why)

    def _report_solution(self, constraint: SparqlConstraint, row: Row, graph: DataGraph) -> None:
        failure = row.get("failure")
        if "this" not in row or (isinstance(failure, Literal) and failure.value in ("true", "1")):
            reason = "the query of sh:sparql reported a failure"
            self._outcome.could_not_check(self._rules.of(constraint), reason)
            return
        own_value = {"value": row["this"]} if constraint.path is None else {}
        row = {**own_value, **row, "focus": row["this"]}
        self._outcome.findings.append(self._rules.finding(constraint, row, graph.name, self._show))

    def _from_pyshacl(
        self, result: "Result", uncompiled: Sequence[Uncompiled], graph: DataGraph
    ) -> Finding | None:
        """The finding, unless the result is of a constraint that was compiled."""
        cut_off = [each for each in uncompiled if each.component == SH.PropertyConstraintComponent]
        alike = [
            each
            for each in (*uncompiled, *self._declared)
            if (each.root, each.shape, each.component)
            == (uncompiled[0].root, result.shape, result.component)
        ]
        if not cut_off and not any(each in uncompiled for each in alike):
            return None
        constraint = (alike or cut_off)[0]
        row = {"focus": result.focus, "value": result.value, "path": result.path}
        is_ours = len(set(alike)) == 1 and constraint.component != SH.SPARQLConstraintComponent
        if result.message and not (is_ours and constraint.component.value.startswith(SH.iri)):
            row["message"] = Literal(result.message)
        bound = {name: term for name, term in row.items() if term is not None}
        return self._rules.finding(constraint, bound, graph.name, self._show)


def _identity(finding: Finding) -> tuple[object, ...]:
    return finding.graph, finding.focus, finding.shacl
