"""Decides which graphs of a dataset are one document, and judges each document.

A bundle and a nanopublication each say that they stand alone. Other graphs do not say whether
they do, so they pass only if they are valid both apart and together.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pyoxigraph import BlankNode, DefaultGraph, Quad

from semantica_conformance.checks.examined import Examined
from semantica_conformance.checks.profiles import Survey
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.loading import copy_like
from semantica_conformance.engines.scope import Scope, everything, scopes
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.terms import GraphName, Term
from semantica_conformance.rdf.vocabulary import PROV, RDF, SC, Namespace
from semantica_conformance.reasoning.asking import stated
from semantica_conformance.reasoning.entailment import Step
from semantica_conformance.results.findings import Extent, Finding, NotChecked, Rule
from semantica_conformance.sparql.tree import AnyOf, Atom, O, S, distinct

_NP = Namespace("http://www.nanopub.org/nschema#")
_NANOPUBLICATION_PARTS = {_NP.hasAssertion, _NP.hasProvenance, _NP.hasPublicationInfo}
_ONLY_TOGETHER = (
    "a fault shows only when the graphs are read together. Add --union if they are one document, "
    "or --bundles if each stands alone"
)
_INFERRED = (
    "the default graph breaks this rule, but also holds what the store inferred from the named "
    "graphs. Turn its inference off, or choose with --graph or --union"
)
_REPEATED = (
    "the endpoint's default graph shows the named graphs' statements too, and breaks this "
    "rule if they are its own: choose with --graph or --union"
)


@dataclass(frozen=True)
class Instances:
    survey: Survey
    examine: Callable[[Engine, Sequence[Scope]], Examined]
    counts: Callable[[Finding], bool]
    """Whether a finding could decide the verdict."""
    union: bool
    bundles: bool
    is_monotonic: bool
    """Whether a fault stays when statements are added. One of users' shapes may go."""

    def examined(self) -> Examined:
        source = self.survey.source
        found = self.examine(source, self.survey.scopes)
        if self.union or not self._named:
            return found
        if self._has_default and self.survey.graphs.default_is_inferred:
            in_default = [finding for finding in found.findings if finding.graph is None]
            found.findings = [finding for finding in found.findings if finding.graph is not None]
            known = self._identities(found)
            found.not_checked += self._doubts(Examined(in_default), known, _INFERRED)
        if homes := self._nanopublications:
            found.findings = [finding for finding in found.findings if finding.graph not in homes]
            found += self._on_a_copy(homes)
        known = self._identities(found)
        if len(self._loose) > 1:
            found.not_checked += self._doubts(self._together(), known, _ONLY_TOGETHER)
        if DefaultGraph() in self._loose and self.survey.graphs.default_is_union and self._alone:
            found.not_checked += self._repeated(known)
        found.not_checked = list(dict.fromkeys(found.not_checked))
        return found

    @property
    def sifts_findings(self) -> bool:
        """Whether some are set aside by their graph, for which all must be listed."""
        if self.union or not self._named:
            return False
        return self.survey.graphs.default_is_inferred or bool(self._nanopublications)

    def arrangement(self) -> dict[str, int]:
        """How many graphs are read in each way."""
        if not self._named:
            return {}
        if self.union:
            return {"as one": len(self._named) + self._has_default}
        ways = Counter(
            "as nanopublications" if graph in self._nanopublications else "as bundles"
            for graph in self._alone
        )
        ways["apart and together" if len(self._loose) > 1 else "alone"] = len(self._loose)
        return dict(sorted((+ways).items()))

    @cached_property
    def _named(self) -> tuple[GraphName, ...]:
        listed = tuple(graph for scope in self.survey.scopes for graph in scope.listed)
        return listed or self.survey.graphs.named

    @property
    def _has_default(self) -> bool:
        return any(scope.default for scope in self.survey.scopes)

    @cached_property
    def _alone(self) -> set[GraphName]:
        """The graphs that stand alone, or in a nanopublication that does."""
        if self.bundles:
            return set(self._named)
        declared = {*self.survey.graphs.bundles, *self._declared_bundles(), *self._nanopublications}
        return {graph for graph in self._named if graph in declared}

    @cached_property
    def _loose(self) -> list[GraphName | DefaultGraph]:
        named = [graph for graph in self._named if graph not in self._alone]
        return [*named, *[DefaultGraph()] * self._has_default]

    def _declared_bundles(self) -> set[Term]:
        """A track's run, and what it exported, are documents too."""
        entailment, usage = self.survey.entailment, self.survey.usage
        classes = {SC.Run, *entailment.subclasses(PROV.Bundle)} & usage.classes.keys()
        steps = {*entailment.typing_steps(PROV.Bundle), Step(SC.export, inverse=True)}
        atoms = [Atom(S, RDF.type, kind) for kind in classes if not isinstance(kind, BlankNode)] + [
            Atom(O, step.property, S) if step.inverse else Atom(S, step.property, O)
            for step in steps
            if step.property in usage.properties
        ]
        if not atoms:
            return set()
        query = distinct([S], AnyOf(tuple(sorted(atoms, key=str))))
        return {row["s"] for row in self.survey.source.ask(query, everything(self.survey.graphs))}

    @cached_property
    def _nanopublications(self) -> Mapping[Term, set[Term]]:
        """For each graph that is part of one, the nanopublications that it is part of."""
        used = _NANOPUBLICATION_PARTS & self.survey.usage.properties.keys()
        if not used:
            return {}
        homes: dict[Term, set[Term]] = defaultdict(set)
        heads: dict[Term, set[Term]] = defaultdict(set)
        for scope in scopes(self.survey.graphs):
            for link in stated(self.survey.source, scope, (Atom(S, each, O) for each in used)):
                homes[link.object].add(link.subject)
                if not isinstance(link.graph_name, DefaultGraph):
                    heads[link.graph_name].add(link.subject)
        # A graph that lists several nanopublications is an index, and the head of none.
        for head, wholes in heads.items():
            homes[head] |= wholes if len(wholes) == 1 else set()
        return {graph: homes[graph] for graph in self._named if homes.get(graph)}

    def _together(self) -> Examined:
        """In place if that settles it, since a copy of an endpoint is costly."""
        if self.is_monotonic or not self._alone:
            chosen = [graph.value for scope in self.survey.scopes for graph in scope.listed]
            whole = self.examine(self.survey.source, scopes(self.survey.graphs, chosen, union=True))
            if not (whole.not_checked or (self._alone and any(map(self.counts, whole.findings)))):
                return whole
        return self._on_a_copy({graph: {DefaultGraph()} for graph in self._loose})

    def _repeated(self, known: Counter[Hashable]) -> Iterator[NotChecked]:
        """No query tells a union from a default graph that repeats named graphs' statements.

        A fault among the named graphs alone is put down to the union.
        """
        source, whole = self.survey.source, everything(self.survey.graphs)
        shown = self.examine(source, [replace(whole, all_named=False, default_is_union=False)])
        if shown.findings:
            named = self.examine(source, [replace(whole, default=False)])
            known = known | self._identities(named)
        return self._doubts(shown, known, _REPEATED)

    def _identities(self, found: Examined) -> Counter[Hashable]:
        return Counter(_identity(each, self.survey.source.keeps_labels) for each in found.findings)

    def _doubts(
        self, found: Examined, known: Counter[Hashable], reason: str
    ) -> Iterator[NotChecked]:
        """A known fault, which a baseline may accept, accounts for one of these and no more."""
        by_rule: dict[Rule, list[Finding]] = defaultdict(list)
        met: Counter[Hashable] = Counter()
        for finding in filter(self.counts, found.findings):
            met[identity := _identity(finding, self.survey.source.keeps_labels)] += 1
            if met[identity] > known[identity]:
                by_rule[finding.rule].append(finding)
                known[identity] += 1
        yield from (NotChecked(rule, reason, tuple(shown)) for rule, shown in by_rule.items())
        yield from found.not_checked

    def _on_a_copy(self, homes: Mapping[Any, Iterable[Any]]) -> Examined:
        """Judge the statements of these graphs, moved to others, in one round of queries."""
        source = self.survey.source

        def moved() -> Iterator[Quad]:
            for quad in source.statements():
                for home in homes.get(quad.graph_name, ()):
                    yield Quad(quad.subject, quad.predicate, quad.object, home)

        try:
            copy = copy_like(source, moved())
        except IncompleteAnswer as error:
            reason = f"the graphs could not be fetched, to judge them together: {error}"
            rules = self.examine(copy_like(source, ()), ()).rules
            return Examined(not_checked=[NotChecked(rule, reason) for rule in rules])
        return self.examine(copy, scopes(copy.graphs()))


def _identity(finding: Finding, keeps_labels: bool) -> Hashable:
    """The same for a fault in one graph and in a union, unless the union adds links to it."""
    extent = finding.extent or Extent(finding.focus, finding.witness)
    has_labels = keeps_labels and finding.extent is not None

    def name(node: Term | None) -> Term | None:
        return node if has_labels or type(node) is not BlankNode else None

    links = {
        (name(t.subject), name(t.object)) for t in extent.statements if t.predicate != RDF.type
    }
    nodes = {extent.focus, *(triple.subject for triple in extent.statements)}
    value = finding.shacl.value if finding.shacl else None
    return finding.rule, frozenset(map(name, nodes)), frozenset(links), name(value)
