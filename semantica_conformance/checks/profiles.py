"""Applies the built-in profiles to a source, under the axioms that it holds."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cached_property
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode, Triple

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.census import Usage, size_of, usage_in
from semantica_conformance.checks.coverage import Reach, Reasoned
from semantica_conformance.checks.examination import Examination
from semantica_conformance.checks.examined import Examined
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.tangles import TANGLED, tangles
from semantica_conformance.checks.terminology import NAMESPACES, odd_terms, with_examples
from semantica_conformance.checks.wording import Wording
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.scope import Graphs, Scope, everything
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.reasoning.asking import Asker
from semantica_conformance.reasoning.axioms import (
    checking_entailment,
    standard_views,
    terms_under,
)
from semantica_conformance.reasoning.entailment import Entailment, Step, reachable
from semantica_conformance.reasoning.rewriting import Census, Rewriter
from semantica_conformance.reasoning.rl.ontology import needs_rules, stated_axioms
from semantica_conformance.results.coverage import Coverage
from semantica_conformance.results.findings import NotChecked
from semantica_conformance.sparql.passes import find
from semantica_conformance.sparql.tree import Atom

if TYPE_CHECKING:
    from semantica_conformance.checks.entailed import Entailed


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
        self._standards = [name for name in profiles if name in NAMESPACES]
        self._usages: dict[tuple[Engine, Scope], Usage] = {}
        self._reasoned = Reasoned()
        self.most_listed: int | None = None

    @cached_property
    def size(self) -> int:
        """How many statements are in scope."""
        if self._profiles:
            return self._usage_in_scope.properties.total()
        return sum(size_of(self.source, scope) for scope in self.scopes)

    @cached_property
    def usage(self) -> Usage:
        """Of the whole source: an ontology is often kept in a graph of its own."""
        if any(scope.listed for scope in self.scopes):
            return self._usage(self.source, everything(self.graphs))
        return self._usage_in_scope

    @cached_property
    def axioms(self) -> list[Triple]:
        return [*self._ontology, *self._stated_axioms]

    @cached_property
    def entailment(self) -> Entailment:
        return checking_entailment(self.axioms)

    def coverage(self) -> Coverage:
        if self._profiles:
            return self._reach.coverage()
        return Coverage(self.size)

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
        faults = [
            fault
            for scope, asker in zip(self.scopes, plain, strict=True)
            for fault in odd_terms(asker, self._usage(self.source, scope), self._standards, namer)
        ]
        wording, not_checked = Wording(namer, self.entailment), []
        for doubt, profiles in self._reach.doubts():
            [shown] = wording.findings([with_examples(doubt, plain, self._usage_in_scope)])
            reason = shown.message.removesuffix(".")
            not_checked.append(NotChecked(shown.rule, reason, (shown,), catalogue.rules(*profiles)))
        return Examined(wording.findings(faults), not_checked=not_checked)

    def examine(self, source: Engine, scopes: Sequence[Scope]) -> Examined:
        """Run the checks on scopes of the surveyed source, or of a copy of part of it."""
        if not self._profiles:
            return Examined()
        faults: list[Fault] = []
        found = Examined(rules=[*catalogue.rules(*self._profiles)])
        examine = self._examine_entailed if self._needs_rules else self._examine_stated
        for scope in scopes:
            faults += examine(source, scope, found)
        found.findings = Wording(Namer(self.source.prefixes), self.entailment).findings(faults)
        found.not_checked = list({entry.rule: entry for entry in found.not_checked}.values())
        return found

    def entailed(self, source: Engine, scope: Scope) -> "tuple[Asker, Entailed | None]":
        """What sees a scope under all of the axioms, and what they added if rules were needed."""
        if not self._needs_rules:
            return self._asker(source, scope), None
        found = self._reasoned_over(source, scope)
        return self._asker(found.source, found.scope), found

    def _asker(self, source: Engine, scope: Scope) -> Asker:
        census, views = self._usage(source, scope).census, (*standard_views(), *catalogue.views())
        return Asker(source, scope, Rewriter(self.entailment, census, views), most=self.most_listed)

    def _examine_stated(self, source: Engine, scope: Scope, found: Examined) -> list[Fault]:
        asker = self._asker(source, scope)
        census = asker.rewriter.census
        terms = {name: terms_under(self.entailment, NAMESPACES[name]) for name in self._standards}
        checks = [
            check
            for profile, (its_properties, its_classes) in terms.items()
            if its_properties & census.properties or its_classes & census.classes
            for check in catalogue.checks(profile, as_written=source.as_written)
        ]
        found.applied |= bool(checks)
        if faults := tangles(checks, asker):
            skipped = [check.rule for check in checks if check.rule.profile == "prov"]
            found.not_checked += (NotChecked(rule, TANGLED) for rule in skipped)
            checks = [check for check in checks if check.rule not in skipped]
        examination = Examination(asker, checks, self._pool)
        faults += examination.faults()
        found.not_checked += examination.not_checked.values()
        return faults

    def _examine_entailed(self, source: Engine, scope: Scope, found: Examined) -> list[Fault]:
        try:
            entailed = self._reasoned_over(source, scope)
        except IncompleteAnswer as error:
            rule = catalogue.vocabulary_check("axiom-not-applied").rule
            found.not_checked += [NotChecked(rule, str(error), (), tuple(found.rules))]
            # Two names that break a key may be one thing. Other faults hold whatever else follows.
            faults = self._examine_stated(source, scope, found)
            keys = {fault.check.rule: None for fault in faults if "unifies" in fault.check.header}
            found.not_checked += (NotChecked(key, str(error)) for key in keys)
            return [fault for fault in faults if "unifies" not in fault.check.header]
        self._reasoned.read |= entailed.reads.properties | entailed.reads.classes
        self._reasoned.derived |= entailed.derived
        self._reasoned.undecided |= entailed.theory.undecided
        faults = self._examine_stated(entailed.source, entailed.scope, found)
        if entailed.source is not source:
            del self._usages[entailed.source, entailed.scope]  # which would keep the copy alive
        # What the axioms alone contradict is met in every scope, and reported in the first.
        is_first = (source, scope) == (self.source, self.scopes[0])
        return [*entailed.inconsistencies(of_axioms=is_first), *map(entailed.traced, faults)]

    @cached_property
    def _stated_axioms(self) -> list[Triple]:
        return stated_axioms(self.source, self.graphs, self._ontology, self.usage.census)

    @cached_property
    def _needs_rules(self) -> bool:
        return needs_rules(self.axioms, self.usage.census)

    def _reasoned_over(self, source: Engine, scope: Scope) -> "Entailed":
        from semantica_conformance.checks.entailed import Entailed, Premises

        premises = Premises(
            self._ontology,
            self._stated_axioms,
            self.source.keeps_labels,
            self.entailment,
            self._checked,
            self.usage.census,
        )
        used = self._usage(source, scope).census
        return Entailed(premises, source, scope, used, is_copy=source is not self.source)

    @cached_property
    def _checked(self) -> Census:
        return _read_by(self._profiles, self.entailment)

    @cached_property
    def _usage_in_scope(self) -> Usage:
        return sum((self._usage(self.source, scope) for scope in self.scopes), Usage())

    @cached_property
    def _reach(self) -> Reach:
        usage, entailment = self._usage_in_scope, self.entailment
        if catalogue.HISTORY in self._profiles:
            self._reasoned.read |= _read_by([catalogue.HISTORY], entailment).properties
        return Reach(usage, self._profiles, self.axioms, entailment, self._reasoned)

    def _usage(self, source: Engine, scope: Scope) -> Usage:
        if (source, scope) not in self._usages:
            self._usages[source, scope] = usage_in(source, scope, self._pool)
        return self._usages[source, scope]


def _unfolded(atoms: set[Atom]) -> set[Atom]:
    """The patterns, with those of the views that they use."""
    views = (*standard_views(), *catalogue.views())

    def premises(atom: Atom) -> list[Atom]:
        return [
            a for view in views if view.property == atom.predicate for a in find(view.body, Atom)
        ]

    return set(reachable(atoms, premises))


def _read_by(profiles: Sequence[str], entailment: Entailment) -> Census:
    """Every property and class that the checks of these profiles can see."""
    properties: set[Term] = {step.property for step in entailment.type_properties()}
    classes: set[Term] = set()
    for profile in profiles:
        atoms = {atom for check in catalogue.checks(profile) for atom in find(check.query, Atom)}
        if profile in NAMESPACES:
            own_properties, own_classes = terms_under(entailment, NAMESPACES[profile])
            properties |= own_properties
            classes |= own_classes
        else:
            atoms = _unfolded(atoms)
        for _, predicate, kind in atoms:
            if predicate == RDF.type and isinstance(kind, NamedNode):
                classes |= entailment.subclasses(kind)
                properties |= {step.property for step in entailment.typing_steps(kind)}
            elif isinstance(predicate, NamedNode):
                properties |= {step.property for step in entailment.spellings(Step(predicate))}
    return Census(frozenset(properties - {RDF.type}), frozenset(classes))
