"""Tells the statements that the checks judge from those that they pass over."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

from pyoxigraph import BlankNode, Literal, NamedNode, Triple, parse

from semantica_conformance.checks.catalogue import vocabulary_check
from semantica_conformance.checks.census import Usage
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.terminology import NAMESPACES, STANDARD_NAMES
from semantica_conformance.engines.base import Term
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.vocabulary import OWL, PROV, RDF, RDFS, SC
from semantica_conformance.reasoning.axioms import is_in, standard_terms, terms_under
from semantica_conformance.reasoning.entailment import APPLIED_AXIOMS, Entailment, Step
from semantica_conformance.reasoning.unapplied import Unapplied, unapplied
from semantica_conformance.resources import bundled
from semantica_conformance.results.coverage import Coverage, LeftOut, largest_first

_NAMESPACE = re.compile(r".*[#/:]")
_MOST_SHOWN = 6
_name = Namer({}).term


@cache
def listed(kind: str) -> Mapping[Term, str]:
    """The `harmless` or the `unapplied` terms, each with the reason."""
    quads = list(parse(path=bundled("shapes", "vocabulary.ttl")))
    reasons = {q.subject: q.object.value for q in quads if isinstance(q.object, Literal)}
    return {q.object: reasons[q.subject] for q in quads if q.predicate == SC[kind]}


def is_unapplied_owl(term: Term) -> bool:
    """Even a misspelt term of OWL: what is not known to be harmless is not taken to be."""
    is_applied = term in APPLIED_AXIOMS or term == OWL.imports
    return is_in(term, OWL.iri) and not is_applied and term not in listed("harmless")


class Reach:
    """How far the profiles reach into data that uses these terms, under these axioms."""

    def __init__(
        self,
        usage: Usage,
        profiles: Sequence[str],
        axioms: Sequence[Triple],
        entailment: Entailment,
    ) -> None:
        self._usage, self._profiles = usage, profiles
        self._axioms, self._entailment = axioms, entailment
        self._used = usage.properties.keys() | usage.classes.keys()

    def coverage(self) -> Coverage:
        read: set[Term] = {*APPLIED_AXIOMS, OWL.imports}
        for profile in self._profiles:
            read = read.union(*terms_under(self._entailment, NAMESPACES[profile]))
        read -= listed("unapplied").keys()
        counts = self._usage.properties + self._usage.classes
        counts.subtract({RDF.type: self._usage.classes.total()})
        others: Counter[str] = Counter()
        for term, count in (+counts).items():
            if term not in read:
                others[_namespace_of(term)] += count
        statements = self._usage.properties.total()
        left_out = tuple(sorted(set(self._left_out())))
        return Coverage(statements, statements - others.total(), largest_first(others), left_out)

    def doubts(self) -> Iterator[tuple[Fault, Sequence[str]]]:
        """What could hide an error, and from which profiles. One with no witness needs examples."""
        for why, terms in self._unchecked_terms.items():
            more = f" and {len(terms) - 3} more" * (len(terms) > 3)
            values = {"terms": ", ".join(map(_name, terms[:3])) + more, "why": why}
            focus = min(self._uses_of(terms[0]), key=str)
            profiles = [name for name in self._profiles if is_in(terms[0], NAMESPACES[name].iri)]
            yield Fault(vocabulary_check("term-not-checked"), None, focus, (), values), profiles
        for (construct, detail), witness in self._unapplied_axioms.items():
            values = {"term": _name(construct), "detail": detail}
            focus = min(self._uses_of(construct), key=str, default=construct)
            check = vocabulary_check("axiom-not-applied")
            yield Fault(check, None, focus, witness[:_MOST_SHOWN], values), self._profiles

    def _left_out(self) -> Iterator[LeftOut]:
        for why, terms in self._unchecked_terms.items():
            yield from (LeftOut(_name(term), why) for term in terms)
        for construct, detail in self._unapplied_axioms:
            yield LeftOut(_name(construct), f"it is not applied{detail}")
        for axiom in self._found_axioms:
            if axiom.harmless_because and (axiom.construct, "") not in self._unapplied_axioms:
                yield LeftOut(_name(axiom.construct), axiom.harmless_because)
        known = {*standard_terms(RDF.Property), *standard_terms(OWL.Class), *listed("unapplied")}
        for profile, namespace in NAMESPACES.items():
            standard = STANDARD_NAMES[profile]
            if profile in self._profiles:
                odd = (term for term in self._used - known if is_in(term, namespace.iri))
                yield from (LeftOut(_name(term), f"{standard} does not define it") for term in odd)
            elif not all(map(self._used.isdisjoint, terms_under(self._entailment, namespace))):
                yield LeftOut(standard, "its profile was not chosen")
        if SC.undefinedKey in self._used:
            yield LeftOut("JSON-LD keys", "the context does not define them")

    @cached_property
    def _unchecked_terms(self) -> Mapping[str, list[Term]]:
        namespaces = tuple(NAMESPACES[profile].iri for profile in self._profiles)
        found = defaultdict(list)
        for term, why in listed("unapplied").items():
            if is_in(term, namespaces) and self._uses_of(term):
                found[why].append(term)
        # Terms that are written come before those that only follow.
        return {why: sorted(found[why], key=lambda t: t not in self._used) for why in found}

    @cached_property
    def _found_axioms(self) -> list[Unapplied]:
        return list(unapplied(self._axioms, is_unapplied_owl, self._is_in_use))

    @cached_property
    def _unapplied_axioms(self) -> dict[tuple[Term, str], tuple[Triple, ...]]:
        """An example of each construct, with what is not applied of it."""
        found: dict[tuple[Term, str], tuple[Triple, ...]] = {}
        for construct, statements, is_harmless in self._found_axioms:
            if not is_harmless:
                found.setdefault((construct, ""), statements)
        stated = {a.object if a.predicate == RDF.type else a.predicate for a in self._axioms}
        mentioned = {term for axiom in self._axioms for term in (axiom.subject, axiom.object)}
        for term in sorted(filter(is_unapplied_owl, self._used | mentioned), key=str):
            if self._uses_of(term) - stated:
                found.setdefault((term, ""), ())
        for term in (*APPLIED_AXIOMS, OWL.imports, RDF.first, RDF.rest):
            if self._uses_of(term) - {term}:
                found[term, " where it is only inferred"] = ()
        # A query cannot name a blank node, and labels may differ between answers.
        has_blank_class = any(isinstance(kind, BlankNode) for kind in self._usage.classes)
        for axiom in self._axioms:
            ends = (axiom.subject, axiom.object)
            is_on_classes = axiom.predicate in (RDFS.subClassOf, OWL.equivalentClass)
            if is_on_classes and has_blank_class and BlankNode in map(type, ends):
                detail = " to the instances of a class that is a blank node"
                found.setdefault((axiom.predicate, detail), (axiom,))
            elif axiom.predicate in APPLIED_AXIOMS and OWL.Thing == axiom.subject != axiom.object:
                found.setdefault((axiom.predicate, " to owl:Thing"), (axiom,))
        return found

    def _uses_of(self, term: Term) -> set[Term]:
        """The properties and classes of the data that state the term, or entail it."""
        entailment = self._entailment
        steps = entailment.spellings(Step(term)) | entailment.typing_steps(term)
        properties = {step.property for step in steps} & self._usage.properties.keys()
        return properties | (entailment.subclasses(term) & self._usage.classes.keys())

    def _is_in_use(self, term: Term) -> bool:
        # Qualified relations, and merging, make statements that no census shows.
        spellings = {step.property for step in self._entailment.spellings(Step(term))}
        may_follow = any(
            is_in(each, PROV.iri) and each not in listed("unapplied") for each in spellings
        )
        return may_follow or term == OWL.Thing or bool(self._uses_of(term))


def _namespace_of(term: Term) -> str:
    if not isinstance(term, NamedNode):
        return RDF.iri
    if term.value.startswith("file:"):  # a relative IRI, which would bring in the file's place
        return "file:"
    return match[0] if (match := _NAMESPACE.match(term.value)) else term.value
