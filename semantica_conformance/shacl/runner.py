"""Judges an engine's data by shapes: as trees, as their authors' SPARQL, or else by pySHACL.

Every constraint is either decided, or listed as undecided.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semantica_conformance.engines.base import Engine, NotAtHand
from semantica_conformance.engines.scope import DataGraph, Scope, everything
from semantica_conformance.engines.spelling import Spelling
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.progress import Share, doing
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.rdf.vocabulary import RDF, RDFS, SH
from semantica_conformance.reasoning.asking import Asker, counted, in_order, stated
from semantica_conformance.reasoning.entailment import Entailment
from semantica_conformance.reasoning.rewriting import Census, Rewriter
from semantica_conformance.shacl.compiler import (
    CompiledShapes,
    Constraint,
    Declared,
    SparqlConstraint,
    Uncompiled,
    compile_shapes,
)
from semantica_conformance.shacl.datatypes import FoldedDatatypes
from semantica_conformance.shacl.graph import ShapesGraph
from semantica_conformance.sparql.passes import find
from semantica_conformance.sparql.printer import printed
from semantica_conformance.sparql.tree import Atom, O, S, Select

if TYPE_CHECKING:
    from semantica_conformance.shacl.fallback import Result

MAX_WITNESS = 12
_COLUMNS = ("focus", "value", "other", "path")
_BLANK_CLASS = "a subclass in the data is a blank node"
_REWRITTEN = (
    "the answer depends on how a literal was written, and the store may have rewritten it or "
    "cannot match it. Validate the data as a file"
)


class Violation(NamedTuple):
    constraint: Declared
    row: Row
    """Has ?focus, and perhaps ?value, ?path, ?other and ?message."""
    graph: Term | None
    witness: tuple[Triple, ...] = ()
    unshown: int = 0
    messages: tuple[Literal, ...] = ()
    """As pySHACL filled them in."""
    unlisted: int = 0

    def identity(self) -> tuple[object, ...]:
        declared, row, path = self.constraint, self.row, self.row.get("path")
        where = (self.graph, row["focus"], path if isinstance(path, NamedNode) else declared.path)
        return *where, declared.shape, declared.component, declared.sparql, row.get("value")


def first_breach(constraint: Constraint, engine: Engine, scope: Scope) -> Term | None:
    """A node that breaks one of `shipped_constraints`, with nothing entailed."""
    terms = frozenset(find(constraint.query, NamedNode))
    asker = Asker(engine, scope, Rewriter(Entailment(), Census(terms, terms)))
    return next((row["focus"] for row in asker.ask(replace(constraint.query, limit=1)).rows), None)


class ShapesRun:
    def __init__(self, shapes: ShapesGraph, engine: Engine, axioms: Iterable[Triple]) -> None:
        self.violations: list[Violation] = []
        self.undecided: list[tuple[Declared, str]] = []
        self._shapes, self._source = shapes, engine
        self._datatypes = FoldedDatatypes(engine)
        self._axioms = [axiom for axiom in axioms if axiom.predicate == RDFS.subClassOf]
        self._compilations: dict[bool, CompiledShapes] = {}
        self._rewriter = self._learn_the_source()
        compiled = self._compiled(each=False)
        self.declared = (*compiled.constraints, *compiled.sparql_constraints, *compiled.uncompiled)
        self.has_focus_nodes = any(
            {SH.target, SH.targetNode} & shapes.about(each.root).keys() for each in self.declared
        ) or any(each.reason == _BLANK_CLASS for each in compiled.uncompiled)
        self._give_up(each for each in compiled.uncompiled if not each.pyshacl_can)

    @property
    def needs_each_graph(self) -> bool:
        return bool(self._compiled(each=False).sparql_constraints)

    def check_compiled(self, scope: Scope, most: int | None = None) -> None:
        compiled = self._compiled(scope.each)
        asker = Asker(self._source, scope, self._rewriter, vetted=False, most=most)
        work = Share("Checking the shapes", len(compiled.constraints))
        with self._source.workers() as pool:
            answers = list(pool.map(work.counting(partial(_ask, asker)), compiled.constraints))
        for constraint, (violations, trouble) in zip(compiled.constraints, answers, strict=True):
            self.violations += violations
            self.has_focus_nodes |= bool(violations)
            if trouble:
                self.undecided.append((constraint, trouble))
        self.has_focus_nodes = self.has_focus_nodes or any(map(asker.matches, compiled.targets))

    def check_sparql(self, graph: DataGraph, select: Callable[[str], list[Row]]) -> None:
        for constraint in self._compiled(each=False).sparql_constraints:
            if (focus_nodes := self._rewriter.rewrite(constraint.focus_nodes)) is None:
                continue
            try:
                rows = select(constraint.query.about(printed(Spelling().spelt(focus_nodes))))
            except IncompleteAnswer as why:
                self.undecided.append((constraint, str(why)))
                continue
            for row in in_order(rows):
                self._report_solution(constraint, row, graph)

    def check_with_pyshacl(self, graphs: Iterable[DataGraph]) -> None:
        if left := [each for each in self._compiled(each=False).uncompiled if each.pyshacl_can]:
            try:
                self._ask_pyshacl(left, graphs)
            except NotAtHand:
                self._give_up(left, ", and pySHACL cannot check an endpoint")

    def _ask_pyshacl(self, left: Sequence[Uncompiled], graphs: Iterable[DataGraph]) -> None:
        from semantica_conformance.shacl import fallback

        doing("Checking with pySHACL the shapes that do not compile")
        by_root = {e.root: [each for each in left if each.root == e.root] for e in left}
        shapes = {root: fallback.only_targeting(self._shapes, root) for root in by_root}
        known = {violation.identity() for violation in self.violations}
        for graph in graphs:
            quads = self._source.merged(graph.named, default=graph.default)
            data = fallback.rdflib_graph([*quads, *self._axioms])
            for root, uncompiled in by_root.items():
                try:
                    report = fallback.ask_pyshacl(shapes[root], data)
                except IncompleteAnswer as why:
                    self._give_up(uncompiled, f", and {why}")
                    continue
                if report.gave_up:
                    self._give_up(uncompiled, ", and pySHACL follows it only a few levels")
                for result in report.results:
                    violation = self._from_pyshacl(result, uncompiled, graph)
                    if violation and violation.identity() not in known:
                        self.violations.append(violation)

    def _give_up(self, constraints: Iterable[Uncompiled], sequel: str = "") -> None:
        self.undecided += [(each, each.reason + sequel) for each in constraints]

    def _learn_the_source(self) -> Rewriter:
        source, everywhere = self._source, everything(self._source.surveyed())
        self._axioms += (
            q.triple for q in stated(source, everywhere, [Atom(S, RDFS.subClassOf, O)])
        )
        # Counting what the source uses would take longer than asking about an absent term.
        named = frozenset(
            term
            for triple in self._shapes.triples
            for term in (triple.subject, triple.object)
            if isinstance(term, NamedNode)
        )
        classes = counted(source, everywhere, Atom(S, RDF.type, O), O) if self._axioms else ()
        return Rewriter(Entailment(self._axioms), Census(named | {RDF.type}, named.union(classes)))

    def _compiled(self, each: bool) -> CompiledShapes:
        if each not in self._compilations:
            compiled = compile_shapes(
                self._shapes,
                as_written=self._source.as_written,
                doubting=True,
                bytewise_regex=self._source.matches_bytes(),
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
        if not any(isinstance(kind, BlankNode) for kind in self._rewriter.census.classes):
            return compiled

        def misses(query: Select) -> bool:
            return any(
                isinstance(subclass, BlankNode)
                for atom in find(query, Atom)
                if atom.predicate == RDF.type and isinstance(atom.object, NamedNode)
                for subclass in self._rewriter.entailment.subclasses(atom.object)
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

    def _report_solution(self, constraint: SparqlConstraint, row: Row, graph: DataGraph) -> None:
        failure = row.get("failure")
        if "this" not in row or (isinstance(failure, Literal) and failure.value in ("true", "1")):
            self.undecided.append((constraint, "the query of sh:sparql reported a failure"))
            return
        own_value = {"value": row["this"]} if constraint.path is None else {}
        row = {**own_value, **row, "focus": row["this"]}
        self.violations.append(Violation(constraint, row, graph.name))

    def _from_pyshacl(
        self, result: "Result", uncompiled: Sequence[Uncompiled], graph: DataGraph
    ) -> Violation | None:
        """The violation, unless the result is of a constraint that was compiled."""
        cut_off = [each for each in uncompiled if each.component == SH.PropertyConstraintComponent]
        alike = [
            each
            for each in (*uncompiled, *self.declared)
            if (each.root, each.shape, each.component)
            == (uncompiled[0].root, result.shape, result.component)
        ]
        alike = [each for each in alike if each.sparql == result.constraint] or alike
        if not cut_off and not any(each in uncompiled for each in alike):
            return None
        constraint = (alike or cut_off)[0]
        row = {"focus": result.focus, "value": result.value, "path": result.path}
        is_ours = len(set(alike)) == 1 and constraint.component != SH.SPARQLConstraintComponent
        is_core = is_ours and constraint.component.value.startswith(SH.iri)
        bound = {name: term for name, term in row.items() if term is not None}
        return Violation(constraint, bound, graph.name, messages=() if is_core else result.messages)


def _ask(asker: Asker, constraint: Constraint) -> tuple[list[Violation], str | None]:
    """The violations, and why there may be more."""
    found: list[Violation] = []
    try:
        if not asker.matches(constraint.doubts or constraint.query):
            return found, None
        answer, unlisted = asker.ask_for_findings(constraint.query, _COLUMNS)
        results: dict[tuple[Term | None, ...], tuple[Row, dict[Triple, None]]] = {}
        unshown: dict[tuple[Term | None, ...], set[Triple]] = defaultdict(set)
        for row in answer.rows:
            key = (asker.graph_of(row), *map(row.get, _COLUMNS))
            _, witness = results.setdefault(key, (row, {}))
            statements = answer.witness(row).values()
            if len(witness) < MAX_WITNESS:
                witness |= dict.fromkeys(statements)
            else:
                unshown[key].update(each for each in statements if each not in witness)
        found = [
            Violation(constraint, row, key[0], tuple(witness), len(unshown.get(key, ())))
            for key, (row, witness) in results.items()
        ]
        if unlisted:
            found[-1] = found[-1]._replace(unlisted=unlisted)
        certain = len(results) + unlisted
        in_doubt = constraint.doubts and len(asker.ask(constraint.doubts).rows) > certain
        return found, _REWRITTEN if in_doubt else None
    except IncompleteAnswer as why:
        return found, str(why)
