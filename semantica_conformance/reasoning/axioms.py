"""The axioms that checks are rewritten under: the standards', and the user's own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import cast

from pyoxigraph import BlankNode, NamedNode, Triple, Variable, parse

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.scope import Scope
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, PROV, RDF, RDFS, Namespace
from semantica_conformance.reasoning.asking import stated
from semantica_conformance.reasoning.entailment import APPLIED_AXIOMS, Entailment, Step
from semantica_conformance.reasoning.views import ONLY, View
from semantica_conformance.resources import bundled
from semantica_conformance.sparql.tree import Atom, O, S, group

ROLE_DOMAIN = Triple(PROV.hadRole, RDFS.domain, PROV.Influence)
"""Checks leave it out. A role is an attribute, but by its domain alone it would turn an agent with
a role into a relation statement that has no arguments."""


@cache
def standard_axioms() -> tuple[Triple, ...]:
    paths = sorted(bundled("shapes", "axioms").glob("*.ttl"))
    return tuple(
        quad.triple for path in paths for quad in parse(path=path, rename_blank_nodes=True)
    )


@cache
def standard_terms(kind: NamedNode) -> frozenset[Term]:
    """The PROV and OWL-Time terms that are an owl:Class, or an rdf:Property."""
    return frozenset(
        a.subject for a in standard_axioms() if a.object == kind and a.predicate == RDF.type
    )


def checking_entailment(user_axioms: Iterable[Triple] = ()) -> Entailment:
    """The closure that checks use."""
    return _closure(frozenset(user_axioms))


@lru_cache(maxsize=8)
def _closure(user_axioms: frozenset[Triple]) -> Entailment:
    return Entailment(a for a in (*standard_axioms(), *user_axioms) if a != ROLE_DOMAIN)


def chain_views(axioms: Sequence[Triple]) -> Iterator[View]:
    """PROV-O's qualification chains, each of two properties."""
    values = {(axiom.subject, axiom.predicate): axiom.object for axiom in axioms}
    for axiom in axioms:
        if axiom.predicate == OWL.propertyChainAxiom:
            chain = cast(BlankNode, axiom.object)
            first = values[chain, RDF.first]
            second = values[cast(BlankNode, values[chain, RDF.rest]), RDF.first]
            node = Variable("node")
            body = group(Atom(S, first, node), Atom(node, second, O))
            yield View(cast(NamedNode, axiom.subject), body)


def same_identifier_views(axioms: Sequence[Triple]) -> Iterator[View]:
    """A relation and the influence with its identifier have the same arguments (i15, c23).

    So on a typed node, prov:qualifiedInfluence and prov:influencer stand for the specific ones.
    """
    for general, typed, axiom_kind in (
        (PROV.qualifiedInfluence, O, RDFS.range),
        (PROV.influencer, S, RDFS.domain),
    ):
        specific = {
            a.subject for a in axioms if a.predicate == RDFS.subPropertyOf and a.object == general
        }
        link = Atom(S, NamedNode(general.value.replace(PROV.iri, ONLY)), O)
        for axiom in axioms:
            if axiom.predicate == axiom_kind and axiom.subject in specific:
                body = group(link, Atom(typed, RDF.type, axiom.object))
                yield View(cast(NamedNode, axiom.subject), body)


@cache
def standard_views() -> tuple[View, ...]:
    return (*chain_views(standard_axioms()), *same_identifier_views(standard_axioms()))


def axioms_in(
    source: Engine,
    scope: Scope,
    properties: frozenset[Term],
    classes: frozenset[Term],
) -> list[Triple]:
    """The axioms in a source that uses these terms, in one answer so that blank nodes match."""
    atoms = [Atom(S, p, O) for p in properties & {*APPLIED_AXIOMS}]
    return [quad.triple for quad in stated(source, scope, atoms)]


@lru_cache(maxsize=16)
def terms_under(
    entailment: Entailment, namespace: Namespace
) -> tuple[frozenset[Term], frozenset[Term]]:
    """The properties, and the classes, whose use says something in that namespace."""
    properties: set[Term] = set()
    classes: set[Term] = set()
    for term in standard_terms(RDF.Property):
        if is_in(term, namespace.iri):
            properties |= {step.property for step in entailment.spellings(Step(term))}
    for term in standard_terms(OWL.Class):
        if is_in(term, namespace.iri):
            classes |= entailment.subclasses(term)
            properties |= {step.property for step in entailment.typing_steps(term)}
    return frozenset(properties), frozenset(classes)


def is_in(term: Term, namespace: str | tuple[str, ...]) -> bool:
    return isinstance(term, NamedNode) and term.value.startswith(namespace)
