"""The suite notices the loss of any one axiom, error-level query or shape constraint.

A new check fails here until a case in prov_suite/ needs it.
"""

import re
from functools import cache

import pytest
from pyoxigraph import BlankNode

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.time.values import AMOUNTS
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS
from semantica_conformance.reasoning.axioms import standard_axioms
from semantica_conformance.reasoning.entailment import APPLIED_AXIOMS, Entailment, Step
from semantica_conformance.results.findings import Severity
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.sparql.passes import find
from semantica_conformance.sparql.tree import Atom
from semantica_conformance.suite.cases import read_cases
from semantica_conformance.suite.judging import result_of
from semantica_conformance.suite.toolkit import Toolkit
from tests.suite.removal import without_axiom, without_check, without_view

CASES = read_cases()
# PROV-JSONLD is no W3C standard, so its provext terms are tested with the inputs, not by the suite.
PROVEXT_CHAINS = {
    f"{p} propertyChainAxiom []" for p in ("specializationOf", "alternateOf", "hadMember")
}
# Only finds sooner what prov/merge/relation-subject.rq finds.
REDUNDANT_CHECKS = {"tangled-relation"}
# These only make a history inconclusive, which no case can be. tests/history needs them.
DOUBTS = {
    f"queries/history/{name}.rq"
    for name in ("generation", "invalidation", "implied-start", "implied-end")
}
CHECKS = [
    check
    for profile in catalogue.ALL_PROFILES
    for check in catalogue.checks(profile)
    if check.rule.severity is Severity.ERROR and check.name not in REDUNDANT_CHECKS
    if "provext" not in check.message and check.origin not in DOUBTS
]

# Each of these follows from the axioms that remain, by an inverse or a superproperty.
REDUNDANT = {
    *("inDateTime domain Instant", "inTimePosition domain Instant"),
    *("intervalBefore subPropertyOf before", "intervalAfter subPropertyOf after"),
    *(f"{name} subPropertyOf influenced" for name in ("generated", "invalidated")),
    *(f"was{name}By subPropertyOf wasInfluencedBy" for name in ("Generated", "Invalidated")),
}
REDUNDANT_DOMAIN_AND_RANGE = {
    *("wasGeneratedBy", "generated", "wasInvalidatedBy", "invalidated"),
    *("hadPrimarySource", "wasQuotedFrom", "wasRevisionOf"),
    *("alternateOf", "specializationOf", "mentionOf", "before", "after"),
    *("intervalBefore", "intervalAfter", "intervalMeets", "intervalMetBy"),
    *("intervalOverlaps", "intervalOverlappedBy", "intervalStarts", "intervalStartedBy"),
    *("intervalDuring", "intervalContains", "intervalFinishes", "intervalFinishedBy"),
}
# Rewriting cannot apply these. A query or shape does, and its removal is tested in their place.
ENFORCED_BY = {
    "Activity disjointWith Entity": "entity-and-activity",
    "Entity disjointWith InstantaneousEvent": "event-and-entity-or-agent",
    "Agent disjointWith InstantaneousEvent": "event-and-entity-or-agent",
    "ActivityInfluence disjointWith EntityInfluence": "activity-and-entity-influence",
    "ActivityInfluence subClassOf []": "activity-influence-with-had-activity",
    "ProperInterval disjointWith Instant": "instant-and-proper-interval",
    "intervalEquals propertyDisjointWith intervalIn": "within",
    "disjoint propertyDisjointWith notDisjoint": "not-disjoint",
    "hasInside propertyDisjointWith equals": "has-inside",
    "before type TransitiveProperty": "before",
    "atTime range dateTime": "ill-typed-time",
    "startedAtTime range dateTime": "ill-typed-time",
    "endedAtTime range dateTime": "ill-typed-time",
    "generatedAtTime range dateTime": "ill-typed-time",
    "invalidatedAtTime range dateTime": "ill-typed-time",
    "inXSDDateTimeStamp range dateTimeStamp": "ill-typed-stamp",
    "inXSDDateTime range dateTime": "ill-typed-date-time",
    "xsdDateTime range dateTime": "ill-typed-date-time",
    "inXSDDate range date": "time",
    "inXSDgYearMonth range gYearMonth": "time",
    "inXSDgYear range gYear": "time",
    "hasXSDDuration range duration": "time",
    "nominalPosition range string": "parts",
    **{f"{part} range decimal": "parts" for part in (*AMOUNTS, "second")},
    **{f"numeric{kind} range decimal": "parts" for kind in ("Position", "Duration")},
    **{f"{p} range nonNegativeInteger": "parts" for p in ("week", "dayOfYear", "hour", "minute")},
}
NOT_APPLIED = {
    # owl:Thing says nothing, and a union gives no member of it.
    *("TemporalEntity subClassOf Thing", "influencer range Thing", "TemporalEntity unionOf []"),
    *("wasInfluencedBy domain []", "wasInfluencedBy range []", "qualifiedInfluence domain []"),
    *("hadActivity domain []", "hadRole domain []", "atLocation domain []"),
    # A role outside a relation is a warning.
    "hadRole domain Influence",
}


def local(term):
    return "[]" if isinstance(term, BlankNode) else re.split("[#:]", term.value)[-1]


def label(axiom):
    return " ".join(map(local, axiom))


def is_redundant(axiom):
    return label(axiom) in REDUNDANT or (
        local(axiom.subject) in REDUNDANT_DOMAIN_AND_RANGE
        and axiom.predicate in (RDFS.domain, RDFS.range)
    )


AXIOMS = [
    axiom
    for axiom in standard_axioms()
    if not isinstance(axiom.subject, BlankNode) and axiom.object not in (OWL.Class, RDF.Property)
    if "provext" not in str(axiom) and label(axiom) not in PROVEXT_CHAINS
]
NEEDED = [a for a in AXIOMS if not is_redundant(a) and label(a) not in {*ENFORCED_BY, *NOT_APPLIED}]


@cache
def text(case):
    return case.document.read_text("utf-8")


def a_case_fails(removal, likelihood):
    """Tries the likeliest cases first. The one that stops passing must pass without the removal."""
    with removal:
        cases = sorted(CASES, key=likelihood, reverse=True)
        failed = next((case for case in cases if not passes.__wrapped__(case)), None)
    return failed is not None and passes(failed)


@cache
def passes(case):
    return result_of(case, Toolkit()).outcome is Outcome.PASSED


@pytest.mark.parametrize("axiom", NEEDED, ids=label)
def test_a_case_needs_the_axiom(axiom):
    name = local(axiom.subject)
    is_grouping = "urn:" in str(axiom)
    is_temporal = "/time#" in str(axiom) or name in ("order", "stamp")

    def likelihood(case):
        return (
            (case.section == "history") == ("schema.org" in str(axiom)),
            (case.conclusion is None) == is_grouping,
            (case.section == "owl-time") == is_temporal,
            case.name.endswith((f"-{name}", f"-{local(axiom.object)}")),
            case.name.startswith("literal-") == str(axiom.object).lower().endswith("reference>"),
            name in text(case),
            bool(case.rules),
        )

    assert a_case_fails(without_axiom(axiom), likelihood)


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.origin)
def test_a_case_needs_the_check(check):
    assert a_case_fails(
        without_check(check),
        lambda case: check.rule.id in case.rules or case.profile == check.rule.profile,
    )


def views_behind(queries):
    used = {atom.predicate for query in queries for atom in find(query, Atom)}
    views = [view for view in catalogue.views() if view.property in used]
    return {*views, *views_behind([view.body for view in views])} if views else set()


@pytest.mark.parametrize(
    "view",
    sorted(
        (v for v in views_behind([c.query for c in CHECKS]) if "provext" not in str(v)), key=str
    ),
    ids=lambda view: local(view.property),
)
def test_a_case_needs_the_view(view):
    rules = {check.rule.id for check in CHECKS if view in views_behind([check.query])}
    assert a_case_fails(without_view(view), lambda case: bool(rules & case.rules))


@pytest.mark.parametrize("axiom", list(filter(is_redundant, AXIOMS)), ids=label)
def test_a_redundant_axiom_follows_from_the_others(axiom):
    others = Entailment(each for each in AXIOMS if each != axiom)
    if axiom.predicate == RDFS.subPropertyOf:
        assert Step(axiom.subject) in others.spellings(Step(axiom.object))
    else:
        step = Step(axiom.subject, inverse=axiom.predicate == RDFS.range)
        assert step in others.typing_steps(axiom.object)


def test_the_exceptions_name_real_axioms_and_checks():
    assert {*REDUNDANT, *ENFORCED_BY, *NOT_APPLIED} <= set(map(label, AXIOMS))
    assert set(ENFORCED_BY.values()) <= {check.name for check in CHECKS}
    assert {axiom.predicate for axiom in NEEDED} <= {*APPLIED_AXIOMS, OWL.propertyChainAxiom}
