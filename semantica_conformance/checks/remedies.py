"""Tells which mistake a finding most likely comes from, and so how to mend it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Triple

from semantica_conformance.checks.surroundings import Surroundings
from semantica_conformance.rdf.lexical import LEXICAL_FORMS
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, PROV, RDF, RDFS, TIME, XSD
from semantica_conformance.reasoning.axioms import checking_entailment, is_in
from semantica_conformance.reasoning.entailment import Step
from semantica_conformance.results.findings import Finding


class _Relation(NamedTuple):
    kind: NamedNode
    plain: NamedNode
    argument: NamedNode


class _Role(NamedTuple):
    """What a statement says of a node, whatever its other end."""

    step: Step
    kind: Term | None = None


_RELATIONS = {
    PROV[f"qualified{kind}"]: _Relation(PROV[kind], PROV[plain], PROV[argument])
    for kind, plain, argument in (
        ("Association", "wasAssociatedWith", "agent"),
        ("Attribution", "wasAttributedTo", "agent"),
        ("Communication", "wasInformedBy", "activity"),
        ("Delegation", "actedOnBehalfOf", "agent"),
        ("Derivation", "wasDerivedFrom", "entity"),
        ("End", "wasEndedBy", "entity"),
        ("Generation", "wasGeneratedBy", "activity"),
        ("Influence", "wasInfluencedBy", "influencer"),
        ("Invalidation", "wasInvalidatedBy", "activity"),
        ("PrimarySource", "hadPrimarySource", "entity"),
        ("Quotation", "wasQuotedFrom", "entity"),
        ("Revision", "wasRevisionOf", "entity"),
        ("Start", "wasStartedBy", "entity"),
        ("Usage", "used", "entity"),
    )
}
_ON_AN_ACTIVITY = {
    PROV.wasAttributedTo: PROV.wasAssociatedWith,
    PROV.qualifiedAttribution: PROV.qualifiedAssociation,
    PROV.generatedAtTime: PROV.startedAtTime,
    PROV.invalidatedAtTime: PROV.endedAtTime,
    PROV.wasDerivedFrom: PROV.used,
}
_BY_AN_ACTIVITY = {PROV.hadActivity: PROV.activity}
_BY_AN_ENTITY = {PROV.activity: PROV.hadActivity}
_MISTAKES = {
    PROV.Activity: _ON_AN_ACTIVITY,
    PROV.Entity: {theirs: ours for ours, theirs in _ON_AN_ACTIVITY.items()},
    PROV.Generation: {PROV.generatedAtTime: PROV.atTime, **_BY_AN_ACTIVITY},
    PROV.Invalidation: {PROV.invalidatedAtTime: PROV.atTime, **_BY_AN_ACTIVITY},
    PROV.Communication: _BY_AN_ACTIVITY,
    PROV.Start: {PROV.startedAtTime: PROV.atTime, **_BY_AN_ENTITY},
    PROV.End: {PROV.endedAtTime: PROV.atTime, **_BY_AN_ENTITY},
    PROV.Derivation: _BY_AN_ENTITY,
}
MEANT = _MISTAKES | {
    kind: {**_MISTAKES.get(kind, {}), plain: argument}
    for kind, plain, argument in _RELATIONS.values()
    if kind not in (PROV.Influence, PROV.PrimarySource, PROV.Quotation, PROV.Revision)
}
"""For a node of each class, the properties that are often written in place of its own."""
_SINGLE = {PROV.startedAtTime, PROV.endedAtTime, PROV.atTime, PROV.hadActivity}
_SINGLE |= {relation.argument for relation in _RELATIONS.values()}
_DATATYPES = {
    TIME.inXSDDateTimeStamp: XSD.dateTimeStamp,
    TIME.inXSDDate: XSD.date,
    TIME.inXSDgYear: XSD.gYear,
    TIME.inXSDgYearMonth: XSD.gYearMonth,
    TIME.hasXSDDuration: XSD.duration,
}
_CLASHES = (
    "c53",
    "c54",
    "c55",
    "event-disjoint",
    "influence-disjoint",
    "instant-interval-disjoint",
)
_OMISSIONS = ("DM", "bare-relation")
_MOST_STUDIED = 1000  # of each rule. Past that, only the witness is read.
_MOST_NAMED = 3


class Adviser:
    def __init__(
        self, namer: Namer, surroundings: Surroundings, findings: Sequence[Finding]
    ) -> None:
        self._namer, self._surroundings = namer, surroundings
        self._entailment = checking_entailment()
        counts: Counter[str] = Counter()
        self._studied: set[Term] = set()
        for finding in findings:
            if (rule := finding.rule.id) in _CLASHES or rule in _OMISSIONS:
                counts[rule] += 1
                if counts[rule] <= _MOST_STUDIED:
                    self._studied |= {finding.focus, *(each.subject for each in finding.witness)}
        surroundings.fetch(self._studied)
        links = (quad for node in self._studied for quad in surroundings.naming(node))
        self._studied |= {link.subject for link in links if link.predicate in _RELATIONS}
        surroundings.fetch(self._studied)
        self._values: dict[object, list[str]] = {}
        self._remedies: dict[object, tuple[str | None, list[int]]] = {}

    def advised(self, finding: Finding) -> Finding:
        rule = finding.rule
        if rule.profile in ("shapes", "queries") or not finding.witness:
            return finding
        if rule.id in _CLASHES:
            return self._on_a_clash(finding)
        if rule.id in _OMISSIONS:
            return self._on_a_missing_argument(finding)
        if rule.id.startswith("ill-typed-"):
            return self._on_a_string(finding)
        return _data_first(finding) if rule.id == "owl-inconsistent" else finding

    def _known(self, node: Term, finding: Finding) -> Sequence[Triple]:
        """The witness, and what else its graph says of the node."""
        if node not in self._studied:
            return finding.witness
        quads = (*self._surroundings.said_of(node), *self._surroundings.naming(node))
        witness = set(finding.witness)
        graphs = {finding.graph or quad.graph_name for quad in quads if quad.triple in witness}
        return [*finding.witness, *(quad.triple for quad in quads if quad.graph_name in graphs)]

    def _on_a_clash(self, finding: Finding) -> Finding:
        focus = finding.focus
        shown = [_role(each, focus) for each in finding.witness]
        known = self._known(focus, finding)
        roles = frozenset(shown if known is finding.witness else (_role(t, focus) for t in known))
        if (key := (finding.rule.id, tuple(shown), roles)) not in self._remedies:
            self._remedies[key] = self._for_a_clash(finding.rule.id, shown, roles)
        remedy, order = self._remedies[key]
        witness = tuple(finding.witness[index] for index in order)
        return replace(finding, witness=witness, remedy=remedy or finding.remedy)

    def _for_a_clash(
        self, rule: str, shown: Sequence[_Role], roles: frozenset[_Role]
    ) -> tuple[str | None, list[int]]:
        """The remedy, and the order of the witness."""
        name, subclasses = self._namer.term, self._entailment.subclasses
        classes = {role.kind for role in roles if role.kind}
        owning = {role.step.property for role in roles if role.step.inverse} & _RELATIONS.keys()
        if rule == "c53" and len(owning) == 1:
            [qualified] = owning
            kind = _RELATIONS[qualified].kind  # type: ignore[index]
            order = sorted(range(len(shown)), key=lambda n: shown[n].kind in (None, kind))
            if not (wrong := shown[order[0]].kind) or wrong == kind:
                return None, order
            plan = " Remove its prov:hadPlan." * (
                _Role(Step(PROV.hadPlan)) in roles and kind != PROV.Association
            )
            return (
                f"Write the class {name(kind)} in place of {name(wrong)}, since the node is the "
                f"value of {name(qualified)}.{plan}"
            ), order
        # A class that is stated was probably meant, and one that is inferred was not.
        kinds = [kind for kind in MEANT if classes & subclasses(kind)]
        kinds = kinds or [_RELATIONS[each].kind for each in owning]  # type: ignore[index]
        if len(kinds) != 1 or (kind := kinds[0]) not in MEANT:
            return None, sorted(range(len(shown)), key=lambda n: shown[n].kind is not None)
        own = self._entailment.typing_steps(kind)
        is_sound = [role.kind in subclasses(kind) or role.step in own for role in shown]
        order = sorted(range(len(shown)), key=is_sound.__getitem__)
        misplaced = [each for each in MEANT[kind] if _Role(Step(each)) in roles]
        rest = [
            role
            for role, sound in zip(shown, is_sound, strict=True)
            if not sound and (role.step.inverse or role.step.property not in misplaced)
        ]
        if rest or not misplaced:
            return None, order
        return " ".join(self._replacements(kind, misplaced, roles)), order

    def _replacements(
        self, kind: NamedNode, misplaced: Sequence[NamedNode], roles: frozenset[_Role]
    ) -> Iterator[str]:
        name = self._namer.term
        for wrong in misplaced:
            meant = MEANT[kind][wrong]
            change = f"Write {name(meant)} in place of {name(wrong)}"
            if meant in _SINGLE and _Role(Step(meant)) in roles:
                yield f"Remove {name(wrong)}: the node has {name(meant)} already."
            elif meant in _RELATIONS:
                new, old = (name(_RELATIONS[each].kind) for each in (meant, wrong))
                yield f"{change}, and on its value the class {new} in place of {old}."
                if meant == PROV.qualifiedAttribution:
                    yield "An attribution needs a prov:agent, and can have no prov:hadPlan."
            else:
                yield f"{change}."

    def _on_a_missing_argument(self, finding: Finding) -> Finding:
        name, focus = self._namer.term, finding.focus
        is_bare = finding.rule.id == "bare-relation"
        for link in self._known(focus, finding):
            relation = _RELATIONS.get(link.predicate)
            if relation and (
                link in finding.witness
                if is_bare
                else link.object == focus
                and finding.message.endswith(f"no prov:{_local(relation.argument)}.")
            ):
                break
        else:
            return finding
        if (key := (link.subject, relation.plain, finding.graph)) not in self._values:
            known = self._known(link.subject, replace(finding, witness=(link,)))
            found = {each.object for each in known if (each.subject, each.predicate) == key[:2]}
            self._values[key] = sorted(map(self._namer.mention, found))
        values = self._values[key]
        argument, plain = name(relation.argument), name(relation.plain)
        if not values:
            return (
                finding
                if is_bare
                else replace(finding, remedy=f"Add {argument} to the qualified node.")
            )
        listed = ", ".join(values[:_MOST_NAMED]) + ", ..." * (len(values) > _MOST_NAMED)
        note = (
            f"{self._namer.mention(link.subject)} {plain} {listed} is a statement of its own, and "
            "does not complete the qualified node."
        )
        remedy = f"Repeat the value of {plain} in the qualified node, as {argument}."
        return replace(finding, notes=(*finding.notes, note), remedy=remedy)

    def _on_a_string(self, finding: Finding) -> Finding:
        for each in finding.witness:
            value, datatype = each.object, _DATATYPES.get(each.predicate, XSD.dateTime)
            if (
                type(value) is Literal
                and value.datatype == XSD.string
                and re.fullmatch(LEXICAL_FORMS[datatype], value.value)
                # A user's own property may stand for any of OWL-Time's.
                and (finding.rule.profile == "prov" or is_in(each.predicate, TIME.iri))
            ):
                name, focus = self._namer.term(datatype), self._namer.mention(finding.focus)
                return replace(
                    finding,
                    message=f"{focus} has the string {value}, which lacks only its datatype.",
                    remedy=f'Add ^^{name} after the string or, in JSON-LD, "@type": "{name}".',
                )
        return finding


def _role(statement: Triple, node: Term) -> _Role:
    predicate, is_own = statement.predicate, statement.subject == node
    kind = statement.object if is_own and predicate == RDF.type else None
    return _Role(Step(predicate, not is_own), kind)


def _local(term: NamedNode) -> str:
    return term.value.removeprefix(PROV.iri)


def _data_first(finding: Finding) -> Finding:
    def is_axiom(statement: Triple) -> bool:
        term = statement.object if statement.predicate == RDF.type else statement.predicate
        is_about_things = term in (OWL.sameAs, OWL.differentFrom, OWL.Nothing)
        return is_in(term, (OWL.iri, RDFS.iri, RDF.iri)) and not is_about_things

    return replace(finding, witness=tuple(sorted(finding.witness, key=is_axiom)))
