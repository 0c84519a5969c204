"""Names the terms and imports that keep statements from being checked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from pyoxigraph import NamedNode, Variable

from semantica_conformance.checks.catalogue import vocabulary_check
from semantica_conformance.checks.census import Usage
from semantica_conformance.checks.examined import Examined
from semantica_conformance.checks.faults import Fault, faults_of
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, PROV, RDF, TIME
from semantica_conformance.reasoning.asking import Asker
from semantica_conformance.reasoning.axioms import is_in, standard_terms
from semantica_conformance.reasoning.entailment import Entailment
from semantica_conformance.reasoning.imports import Imports
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.results.findings import Finding, NotChecked, Rule
from semantica_conformance.sparql.passes import substituted

NAMESPACES = {"prov": PROV, "time": TIME}
STANDARD_NAMES = {"prov": "PROV", "time": "OWL-Time"}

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
_MOST_FETCHED = 5000  # the examples are the first of these in order, and so alike on every engine
_TRACES = ("undefined-key", "ill-formed-name")  # what readers warn of: see inputs/mending.py
_MOST_TERMS = 50


def odd_terms(asker: Asker, usage: Usage, profiles: Sequence[str], namer: Namer) -> list[Fault]:
    census = asker.rewriter.census
    plain = Asker(asker.source, asker.scope, Rewriter(Entailment(), census))
    faults = [fault for profile in profiles for fault in _suspects(plain, profile, namer)]
    shown = [with_examples(fault, [plain], usage) for fault in faults[:_MOST_TERMS]]
    traced = [fault for name in _TRACES for fault in faults_of(vocabulary_check(name), plain)]
    return shown + faults[_MOST_TERMS:] + [replace(fault, witness=()) for fault in traced]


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
                yield Fault(vocabulary_check("undefined-term"), None, term, (), values)
            elif (like := _LOOKALIKES[profile].match(term.value)) and like[0] not in wrong:
                meant = namespace + term.value[like.end() :].replace("#", "")
                if NamedNode(meant) in standard_terms(kind):
                    wrong.add(like[0])
                    values = {"namespace": f"<{like[0]}>", "expected": f"<{namespace}>"}
                    yield Fault(vocabulary_check("wrong-namespace"), None, term, (), values)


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


def with_examples(fault: Fault, askers: Sequence[Asker], usage: Usage) -> Fault:
    """A fault about a term, with a few of the statements that use it."""
    query = replace(
        substituted(fault.check.query, {Variable("term"): fault.focus}), limit=_MOST_FETCHED
    )
    for asker in askers:
        if not fault.witness and isinstance(fault.focus, NamedNode):
            answer = asker.ask(query, traced=True)
            first = answer.rows[:_EXAMPLES]
            shown = tuple(triple for row in first for triple in answer.witness(row).values())
            unshown = max(_uses(fault, usage) - len(shown), 0) if shown else 0
            fault = replace(fault, witness=shown, unshown=unshown)
    return fault


def _uses(fault: Fault, usage: Usage) -> int:
    """How many statements use the term or, if the fault is in its namespace, any term of that."""
    if not isinstance(namespace := fault.values.get("namespace"), str):
        return usage.properties[fault.focus] + usage.classes[fault.focus]
    counts = (*usage.properties.items(), *usage.classes.items())
    return sum(count for term, count in counts if str(term).startswith(namespace[:-1]))


def import_doubts(imports: Imports, rules: Sequence[Rule]) -> Examined:
    rule = vocabulary_check("unresolved-import").rule
    doubts = []
    for name, why, statement in imports.unresolved.values():
        message = f"The import {name} is not at hand: {why}."
        shown = Finding(rule, rule.severity, statement.object, message, (statement,))
        doubts.append(NotChecked(rule, f"the import {name} is not at hand", (shown,), tuple(rules)))
    return Examined(rules=[rule], not_checked=doubts)
