"""Applies the built-in profiles to a source, under the axioms that it holds."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cached_property

from pyoxigraph import Triple

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.census import Usage, size_of, usage_in
from semantica_conformance.checks.coverage import Reach, is_unapplied_owl
from semantica_conformance.checks.examination import Examination
from semantica_conformance.checks.examined import Examined
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.tangles import TANGLED, tangles
from semantica_conformance.checks.terminology import NAMESPACES, odd_terms, with_examples
from semantica_conformance.checks.wording import Wording
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.scope import Graphs, Scope, everything
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.reasoning.asking import Asker
from semantica_conformance.reasoning.axioms import (
    axioms_in,
    checking_entailment,
    standard_views,
    terms_under,
)
from semantica_conformance.reasoning.entailment import Entailment
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.results.coverage import Coverage
from semantica_conformance.results.findings import NotChecked, Rule


class Survey:
    """What the chosen scopes of a source hold. Nothing is asked until it is needed."""

    def __init__(
        self,
        source: Engine,
        graphs: Graphs,
        scopes: Sequence[Scope],
        profiles: Sequence[str],
        ontology: Sequence[Triple],
        pool: Executor,
    ) -> None:
        self.source, self.graphs, self.scopes = source, graphs, scopes
        self._profiles, self._ontology, self._pool = profiles, ontology, pool
        self._usages: dict[tuple[Engine, Scope], Usage] = {}

    @cached_property
    def usage(self) -> Usage:
        """Of the whole source: an ontology is often kept in a graph of its own."""
        if any(scope.listed for scope in self.scopes):
            return self._usage(self.source, everything(self.graphs))
        return self._usage_in_scope

    @cached_property
    def axioms(self) -> list[Triple]:
        census = self.usage.census
        whole = everything(self.graphs)
        stated = axioms_in(self.source, whole, census.properties, census.classes, is_unapplied_owl)
        return [*self._ontology, *stated]

    @cached_property
    def entailment(self) -> Entailment:
        return checking_entailment(self.axioms)

    def coverage(self) -> Coverage:
        if self._profiles:
            return self._reach.coverage()
        return Coverage(sum(size_of(self.source, scope) for scope in self.scopes))

    def remarks(self) -> Examined:
        """The terms that are not the standards' own, and what could hide an error."""
        if not self._profiles:
            return Examined()
        namer = Namer(self.source.prefixes)
        plain = [
            Asker(
                self.source, scope, Rewriter(Entailment(), self._usage(self.source, scope).census)
            )
            for scope in self.scopes
        ]
        faults = [fault for asker in plain for fault in odd_terms(asker, self._profiles, namer)]
        wording, not_checked = Wording(namer, self.entailment), []
        for doubt, profiles in self._reach.doubts():
            [shown] = wording.findings([with_examples(doubt, plain)])
            reason = shown.message.removesuffix(".")
            not_checked.append(NotChecked(shown.rule, reason, (shown,), catalogue.rules(*profiles)))
        return Examined(wording.findings(faults), not_checked=not_checked)

    def examine(self, source: Engine, scopes: Sequence[Scope]) -> Examined:
        """Run the checks on scopes of the surveyed source, or of a copy of part of it."""
        if not self._profiles:
            return Examined()
        views = (*standard_views(), *catalogue.views())
        terms = {name: terms_under(self.entailment, NAMESPACES[name]) for name in self._profiles}
        faults: list[Fault] = []
        not_checked: dict[Rule, NotChecked] = {}
        applied = False
        for scope in scopes:
            census = self._usage(source, scope).census
            asker = Asker(source, scope, Rewriter(self.entailment, census, views))
            checks = [
                check
                for profile, (its_properties, its_classes) in terms.items()
                if its_properties & census.properties or its_classes & census.classes
                for check in catalogue.checks(profile, as_written=source.as_written)
            ]
            applied |= bool(checks)
            if tangled := tangles(checks, asker):
                faults += tangled
                skipped = [check.rule for check in checks if check.rule.profile == "prov"]
                not_checked |= {rule: NotChecked(rule, TANGLED) for rule in skipped}
                checks = [check for check in checks if check.rule not in skipped]
            examination = Examination(asker, checks, self._pool)
            faults += examination.faults()
            not_checked |= examination.not_checked
        findings = Wording(Namer(self.source.prefixes), self.entailment).findings(faults)
        return Examined(
            findings, [*catalogue.rules(*self._profiles)], list(not_checked.values()), applied
        )

    @cached_property
    def _usage_in_scope(self) -> Usage:
        return sum((self._usage(self.source, scope) for scope in self.scopes), Usage())

    @cached_property
    def _reach(self) -> Reach:
        return Reach(self._usage_in_scope, self._profiles, self.axioms, self.entailment)

    def _usage(self, source: Engine, scope: Scope) -> Usage:
        if (source, scope) not in self._usages:
            self._usages[source, scope] = usage_in(source, scope, self._pool)
        return self._usages[source, scope]
