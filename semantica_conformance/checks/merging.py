"""Finds the faults that show only once blank nodes have been merged.

The statements around the merged nodes are copied, merged, into a scratch store, and checked
again until no key asks for another merge.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol, cast

from pyoxigraph import BlankNode, NamedNode, Quad, Triple

from semantica_conformance.checks.catalogue import Check
from semantica_conformance.checks.faults import Fault, faults_of
from semantica_conformance.checks.unification import Node, Unifier, ask_candidates
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.scope import Scope
from semantica_conformance.rdf.naming import unlabelled
from semantica_conformance.rdf.terms import GraphName, Row, Term
from semantica_conformance.rdf.vocabulary import PROV, RDF
from semantica_conformance.reasoning.asking import Answer, Asker
from semantica_conformance.reasoning.entailment import Step
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.sparql.tree import (
    Atom,
    Filter,
    O,
    P,
    Part,
    S,
    Select,
    Values,
    call,
    distinct,
)


class Surroundings(Protocol):
    def statements(self, nodes: Sequence[Node]) -> Mapping[Node, Iterable[Triple]]:
        """The statements that have each node as subject or object."""


class StoreSurroundings:
    def __init__(self, source: Engine, scope: Scope) -> None:
        self._source = source
        self._scope = scope

    def statements(self, nodes: Sequence[Node]) -> Mapping[Node, Iterable[Triple]]:
        found: dict[Node, list[Triple]] = defaultdict(list)
        scope = self._scope
        for quad in self._source.around({cast(NamedNode, term) for _, term in nodes}):
            if scope.reads(quad.graph_name):
                graph = cast(GraphName, quad.graph_name) if scope.each else scope.graph
                for end in {quad.subject, quad.object}:
                    found[graph, end].append(quad.triple)
        return found


class FetchedSurroundings:
    """The statements that the rows of some traced answers matched."""

    def __init__(
        self, asker: Asker, answers: Iterable[Answer], unifier: Unifier | None = None
    ) -> None:
        """With a `unifier`, rows that say the same of what it has merged are read only once."""
        self._statements: dict[Node, set[Triple]] = defaultdict(set)
        self.asked_about: set[NamedNode] = set()
        for answer in answers:
            for row in _unlike(answer.rows, asker, unifier) if unifier else answer.rows:
                graph = asker.graph_of(row)
                for triple in answer.witness(row).values():
                    self._statements[graph, triple.subject].add(triple)
                    self._statements[graph, triple.object].add(triple)

    def statements(self, nodes: Sequence[Node]) -> Mapping[Node, Iterable[Triple]]:
        self.asked_about.update(term for _, term in nodes if isinstance(term, NamedNode))
        return self._statements


def _unlike(rows: Sequence[Row], asker: Asker, unifier: Unifier) -> Iterator[Row]:
    """The rows that the merges leave as they are, and the first of any that they make the same."""
    roots: dict[Term | None, dict[Term, Term]] = defaultdict(dict)
    for graph, term in unifier.merged:
        roots[graph][term] = unifier.find(graph, term)
    seen = set()
    for row in rows:
        terms = tuple(row.values())
        merged = tuple(map(roots[asker.graph_of(row)].get, terms, terms))
        if (key := (*row, merged)) not in seen or merged == terms:
            seen.add(key)
            yield row


class Merger:
    def __init__(self, asker: Asker, answers: Mapping[Check, Answer]) -> None:
        """Unify the merge candidates that the source gave."""
        self.unifier = Unifier()
        self.scratch: Asker | None = None
        self._asker = asker
        self._keys = list(answers)
        self._originals: dict[tuple[Term | None, Triple], Triple] = {}
        self._complete: set[Node] = set()
        self._relation_steps = asker.rewriter.entailment.typing_steps(PROV.Influence)
        self._faults = [
            fault
            for check, answer in answers.items()
            for fault in self.unifier.unify(check, answer, asker)
        ]

    def settle(self, surroundings: Surroundings) -> None:
        """Apply the keys to the merged statements until nothing more merges."""
        merges = 0
        while merges < self.unifier.merges:
            merges = self.unifier.merges
            self.scratch = scratch = self._merged_copy(surroundings)
            for check in self._keys:
                found = self.unifier.unify(check, ask_candidates(check, scratch), scratch)
                self._faults += map(self.in_source_terms, found)

    def faults(self, checks: Sequence[Check] = ()) -> list[Fault]:
        """The keys that cannot hold, and what the checks find about the merged nodes."""
        found = list(self._faults)
        for check in checks if self.scratch else ():
            assert self.scratch
            # Other nodes have only some of their statements in the scratch store.
            found += (
                self.in_source_terms(fault)
                for fault in faults_of(check, self.scratch)
                if (fault.graph, fault.focus) in self._complete
            )
        return found

    def in_source_terms(self, fault: Fault) -> Fault:
        if not self._originals:
            return fault
        witness = (self._originals.get((fault.graph, triple), triple) for triple in fault.witness)
        return replace(fault, witness=tuple(witness))

    def explained(self, fault: Fault) -> Fault:
        if not self.unifier.merges:
            return fault
        return self.in_source_terms(self.unifier.explained(self.in_source_terms(fault)))

    def _merged_copy(self, surroundings: Surroundings) -> Asker:
        scope, find = self._asker.scope, self.unifier.find
        quads: set[Quad] = set()
        for graph, triple in self._neighbourhood(surroundings):
            subject, value = (
                cast(NamedNode, find(graph, triple.subject)),
                find(graph, triple.object),
            )
            merged = Triple(subject, triple.predicate, value)
            known = self._originals.setdefault((graph, merged), triple)
            if known != triple:
                self._originals[graph, merged] = min(
                    known, triple, key=lambda each: (each != merged, unlabelled(each))
                )
            quads.add(Quad(subject, triple.predicate, value, cast(GraphName | None, graph)))
        scratch = EmbeddedSource(as_written=True)
        scratch.add(quads)
        return Asker(scratch, scope.copied(), self._asker.rewriter)

    def _neighbourhood(self, surroundings: Surroundings) -> Iterator[tuple[Term | None, Triple]]:
        """The statements of the merged nodes, and of the qualified relations they take part in."""
        merged = self.unifier.merged
        reached, waiting = set(merged), list(merged)
        while waiting:
            nodes, waiting = waiting, []
            found = surroundings.statements(nodes)
            for node, triple in ((one, each) for one in nodes for each in found.get(one, ())):
                graph, term = node
                yield graph, triple
                outgoing = triple.subject == term
                other, step = (
                    triple.object if outgoing else triple.subject,
                    Step(triple.predicate, not outgoing),
                )
                # Merged relations can give each other's arguments a type.
                if (
                    (
                        step.flipped() in self._relation_steps
                        or (node in merged and step in self._relation_steps)
                    )
                    and triple.predicate != RDF.type
                    and isinstance(other, NamedNode | BlankNode)
                    and (graph, other) not in reached
                ):
                    reached.add((graph, other))
                    waiting.append((graph, other))
        self._complete = reached


def excerpt_queries(
    rewriter: Rewriter, properties: Iterable[Term], named: Iterable[NamedNode]
) -> list[Select]:
    """The statements that touch a blank node or one of the IRIs. SPARQL cannot name the former."""
    used = Filter(
        call("IN", P, *sorted(rewriter.census.properties & {RDF.type, *properties}, key=str))
    )
    statement = Atom(S, P, O)
    parts: list[tuple[Part, ...]] = [
        (statement, Filter(call("||", call("ISBLANK", S), call("ISBLANK", O))))
    ]
    if iris := tuple(sorted(named, key=str)):
        parts += [(Values(end, iris), statement) for end in (S, O)]
    return [distinct([S, P, O], *part, used) for part in parts]
