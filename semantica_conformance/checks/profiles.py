"""Applies the built-in profiles to a source, under the axioms that it holds."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from pyoxigraph import Triple

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.asking import Asker, used_classes, used_properties
from semantica_conformance.checks.catalogue import Check
from semantica_conformance.checks.examination import Examination
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.scope import Scope, everything
from semantica_conformance.checks.tangles import TANGLED, tangles
from semantica_conformance.checks.terminology import (
    NAMESPACES,
    blank_subclasses,
    odd_terms,
    unapplied_axioms,
)
from semantica_conformance.checks.wording import Wording
from semantica_conformance.engines.base import Graphs, Source, Term
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.reasoning.axioms import (
    axioms_in,
    checking_entailment,
    standard_views,
    terms_under,
)
from semantica_conformance.reasoning.rewriting import Census, Rewriter
from semantica_conformance.results.findings import Finding, NotChecked, Rule


@dataclass(frozen=True)
class ProfileOutcome:
    findings: list[Finding]
    not_checked: list[NotChecked]
    applied: bool
    """Whether the source says anything in the profiles' vocabularies."""


def apply_profiles(
    source: Source,
    graphs: Graphs,
    scopes: Sequence[Scope],
    profiles: Sequence[str],
    ontology: Sequence[Triple],
    pool: Executor,
) -> ProfileOutcome:
    censuses = {scope: _census(source, scope, pool) for scope in scopes}
    whole = everything(graphs)
    # An ontology is often kept in a graph of its own, so axioms are read from every graph.
    known = [_census(source, whole, pool)] if any(s.listed for s in scopes) else censuses.values()
    properties = frozenset[Term]().union(*(census.properties for census in known))
    classes = frozenset[Term]().union(*(census.classes for census in known))
    axioms = [*ontology, *axioms_in(source, whole, properties, classes)]
    entailment = checking_entailment(axioms)
    views = (*standard_views(), *catalogue.views())
    terms = {profile: terms_under(entailment, NAMESPACES[profile]) for profile in profiles}
    namer = Namer(source.prefixes)

    faults: list[Fault] = []
    not_checked: dict[Rule, NotChecked] = {}
    applied = False
    for scope, census in censuses.items():
        asker = _asker(source, Rewriter(entailment, scope, census, views))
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
        examination = Examination(asker, checks, pool)
        faults += examination.faults() + odd_terms(asker, profiles, namer)
        not_checked |= examination.not_checked
        if checks and scope.default and scope.default_is_union and not scope.all_named:
            undivided = replace(scope, default_is_union=False)
            rewriter = Rewriter(entailment, undivided, _census(source, undivided, pool), views)
            doubts = _in_doubt(_asker(source, rewriter), checks, pool)
            found = {fault.check.rule for fault in faults}
            not_checked |= {rule: doubt for rule, doubt in doubts.items() if rule not in found}
    checked = {term for pair in terms.values() for group in pair for term in group}
    faults += unapplied_axioms(axioms, checked, namer) + blank_subclasses(axioms, classes, checked)
    findings = Wording(namer, entailment).findings(faults)
    return ProfileOutcome(findings, list(not_checked.values()), applied)


def _asker(source: Source, rewriter: Rewriter) -> Asker:
    if not rewriter.scope.on_virtuoso:
        return Asker(source, rewriter)
    # Imported here, so that checking a file does not load the HTTP client.
    from semantica_conformance.checks.virtuoso import VirtuosoAsker

    return VirtuosoAsker(source, rewriter)


def _in_doubt(asker: Asker, checks: Sequence[Check], pool: Executor) -> dict[Rule, NotChecked]:
    """The rules that a default graph breaks if it is read with the named graphs' statements.

    No query tells a union from a default graph that repeats some or all of those statements.
    """
    reason = (
        "the endpoint's default graph shows the named graphs' statements too, and breaks this "
        "rule if they are its own: choose with --graph or --union"
    )
    examination = Examination(asker, checks, pool)
    broken = {fault.check.rule for fault in examination.faults()}
    return {rule: NotChecked(rule, reason) for rule in broken} | examination.not_checked


def _census(source: Source, scope: Scope, pool: Executor) -> Census:
    classes = pool.submit(used_classes, source, scope)
    return Census(used_properties(source, scope), classes.result())
