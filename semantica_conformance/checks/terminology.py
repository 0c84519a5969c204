"""Warns of terms and axioms that keep statements from being checked."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from difflib import get_close_matches
from itertools import permutations

from pyoxigraph import BlankNode, NamedNode, Triple

from semantica_conformance.checks.asking import Asker
from semantica_conformance.checks.catalogue import VOCABULARY, Check, checks
from semantica_conformance.checks.faults import Fault, faults_of
from semantica_conformance.engines.base import Term
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.vocabulary import OWL, PROV, RDF, RDFS, TIME
from semantica_conformance.reasoning.axioms import is_in, standard_terms, unapplied
from semantica_conformance.reasoning.entailment import Entailment
from semantica_conformance.reasoning.rewriting import Rewriter

NAMESPACES = {"prov": PROV, "time": TIME}

# The first of each is a prefixed name that was taken for an IRI, as rdflib.URIRef takes one.
_LOOKALIKES = {
    "prov": re.compile(
        r"prov:|"
        r"https?://(www\.)?w3c?\.org/(ns/|TR/|TR/2013/REC-)?prov(-o)?(-\d+)?(\.owl|\.ttl)?[/#]*",
        re.IGNORECASE,
    ),
    "time": re.compile(
        r"time:|"
        r"https?://(www\.)?w3c?\.org/(2006/|2016/|ns/|TR/)?(owl-)?time(\.owl|\.ttl)?[/#]*",
        re.IGNORECASE,
    ),
}
# Names from PROV-DM and PROV-N, whose spelling is no guide to their PROV-O counterpart.
_COUNTERPARTS = {
    PROV.role: PROV.hadRole,
    PROV.location: PROV.atLocation,
    PROV.plan: PROV.hadPlan,
    PROV.time: PROV.atTime,
    PROV.startTime: PROV.startedAtTime,
    PROV.endTime: PROV.endedAtTime,
    PROV.type: RDF.type,
    PROV.label: NamedNode("http://www.w3.org/2000/01/rdf-schema#label"),
}
_EXAMPLES = 2
_MOST_TERMS = 50


def _check(name: str) -> Check:
    return next(check for check in checks(VOCABULARY) if check.name == name)


def odd_terms(asker: Asker, profiles: Sequence[str], namer: Namer) -> list[Fault]:
    census = asker.rewriter.census
    plain = Asker(asker.source, Rewriter(Entailment(), asker.scope, census))
    faults = [fault for profile in profiles for fault in _suspects(plain, profile, namer)]
    if OWL.sameAs in census.properties:
        detail = ", so identifiers that it links count as different"
        values: dict[str, Term | str] = {"term": OWL.sameAs, "detail": detail}
        faults.append(Fault(_check("axiom-not-applied"), None, OWL.sameAs, (), values))
    shown = [_with_examples(fault, plain) for fault in faults[:_MOST_TERMS]]
    keys = [replace(fault, witness=()) for fault in faults_of(_check("undefined-key"), plain)]
    return shown + faults[_MOST_TERMS:] + keys


def _suspects(asker: Asker, profile: str, namer: Namer) -> Iterator[Fault]:
    census, namespace, wrong = asker.rewriter.census, NAMESPACES[profile].iri, set()
    for used, kind, noun in (
        (census.properties, RDF.Property, "property"),
        (census.classes, OWL.Class, "class"),
    ):
        for term in sorted(used - standard_terms(kind), key=str):
            if not isinstance(term, NamedNode):
                continue
            if is_in(term, namespace):
                nearest = _nearest(term, namespace, standard_terms(kind))
                standard = "PROV-O" if profile == "prov" else "OWL-Time"
                values: dict[str, Term | str] = {
                    "term": term,
                    "expected": f"a {noun} that {standard} defines",
                    "advice": f" Did you mean {namer.term(nearest)}?" if nearest else "",
                }
                yield Fault(_check("undefined-term"), None, term, (), values)
            elif (like := _LOOKALIKES[profile].match(term.value)) and like[0] not in wrong:
                meant = namespace + term.value[like.end() :].replace("#", "")
                if NamedNode(meant) in standard_terms(kind):
                    wrong.add(like[0])
                    values = {"namespace": f"<{like[0]}>", "expected": f"<{namespace}>"}
                    yield Fault(_check("wrong-namespace"), None, term, (), values)


def _nearest(term: NamedNode, namespace: str, known: frozenset[Term]) -> Term | None:
    if term in _COUNTERPARTS:
        return _COUNTERPARTS[term]
    names = {
        real.value.removeprefix(namespace).lower(): real
        for real in known
        if isinstance(real, NamedNode) and is_in(real, namespace)
    }
    close = get_close_matches(term.value.removeprefix(namespace).lower(), sorted(names), 1, 0.7)
    return names[close[0]] if close else None


def _with_examples(fault: Fault, asker: Asker) -> Fault:
    query = fault.check.query.replace("?term", str(fault.focus))
    answer = asker.ask(f"{query} LIMIT {_EXAMPLES}", traced=True)
    statements = (triple for row in answer.rows for triple in answer.witness(row).values())
    return replace(fault, witness=tuple(statements))


def blank_subclasses(
    axioms: Sequence[Triple], classes: Set[Term], checked: Set[Term]
) -> list[Fault]:
    """A query cannot name a blank node, so the instances of such a class go unseen.

    Labels may differ between answers, so any blank class in use counts.
    """
    if not any(isinstance(kind, BlankNode) for kind in classes):
        return []
    found = [
        axiom
        for axiom in axioms
        if axiom.predicate in (RDFS.subClassOf, OWL.equivalentClass)
        for lower, upper in permutations((axiom.subject, axiom.object))
        if isinstance(lower, BlankNode) and isinstance(upper, NamedNode) and upper in checked
        if lower == axiom.subject or axiom.predicate == OWL.equivalentClass
    ]
    if not found:
        return []
    axiom = min(found, key=lambda axiom: axiom.predicate.value)
    detail = " to the instances of a class that is a blank node. Give the class an IRI"
    values: dict[str, Term | str] = {"term": axiom.predicate, "detail": detail}
    return [Fault(_check("axiom-not-applied"), None, axiom.predicate, (axiom,), values)]


def unapplied_axioms(axioms: Sequence[Triple], checked: set[Term], namer: Namer) -> list[Fault]:
    """One fault for each kind of axiom that is not applied, however many there are of it."""
    kinds: dict[Term, dict[Term, Triple]] = {}
    for term, axiom in unapplied(axioms, checked):
        kind = axiom.object if axiom.predicate == RDF.type else axiom.predicate
        kinds.setdefault(kind, {}).setdefault(term, axiom)
    faults = []
    for kind, touched in kinds.items():
        terms = sorted(touched, key=str)
        more = f" and {len(terms) - 3:,} more" if len(terms) > 3 else ""
        values = {"term": kind, "detail": f" to {', '.join(map(namer.term, terms[:3]))}{more}"}
        witness = tuple(touched[term] for term in terms[:3])
        faults.append(Fault(_check("axiom-not-applied"), None, kind, witness, values))
    return faults
