"""Tells the statements that the checks judge from those that they pass over."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from pyoxigraph import Literal, NamedNode, Triple, parse

from semantica_conformance.checks.catalogue import HISTORY, vocabulary_check
from semantica_conformance.checks.census import Usage
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.terminology import NAMESPACES, STANDARD_NAMES
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, SC
from semantica_conformance.reasoning.axioms import is_in, standard_terms, terms_under
from semantica_conformance.reasoning.entailment import Entailment, Step
from semantica_conformance.reasoning.rl.ontology import RULE_TERMS, term_of
from semantica_conformance.reasoning.rl.outside import OUTSIDE, outside_rl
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


def _is_unknown_owl(term: Term) -> bool:
    """Such as a misspelt term: what is not known to be harmless is not taken to be."""
    is_known = term in RULE_TERMS or term in OUTSIDE or term == OWL.imports
    return is_in(term, OWL.iri) and not is_known and term not in listed("harmless")


@dataclass
class Reasoned:
    """What OWL 2 RL did, beyond the rewriting of checks."""

    read: set[Term] = field(default_factory=set)
    derived: set[Term] = field(default_factory=set)
    undecided: set[NamedNode] = field(default_factory=set)
    """The datatypes whose values it could not compare."""


class Reach:
    """How far the profiles reach into data that uses these terms, under these axioms."""

    def __init__(
        self,
        usage: Usage,
        profiles: Sequence[str],
        axioms: Sequence[Triple],
        entailment: Entailment,
        reasoned: Reasoned,
    ) -> None:
        self._reasoned = reasoned
        self._usage, self._profiles = usage, profiles
        self._standards = [name for name in profiles if name in NAMESPACES]
        self._axioms, self._entailment = axioms, entailment
        self._used = usage.properties.keys() | usage.classes.keys()

    def coverage(self) -> Coverage:
        read: set[Term] = {*RULE_TERMS, *self._reasoned.read, OWL.imports}
        read |= {RDF.first, RDF.rest}.intersection(map(term_of, self._axioms))
        read -= {RDF.type, *OUTSIDE, *listed("harmless")}
        read.add(OWL.NegativePropertyAssertion)
        for profile in self._standards:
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
            profiles = [name for name in self._standards if is_in(terms[0], NAMESPACES[name].iri)]
            yield Fault(vocabulary_check("term-not-checked"), None, focus, (), values), profiles
        for (construct, detail), witness in self._unapplied_axioms.items():
            values = {"term": _name(construct), "detail": detail}
            focus = min(self._uses_of(construct), key=str, default=construct)
            check = vocabulary_check("axiom-not-applied")
            shown, unshown = witness[:_MOST_SHOWN], len(witness[_MOST_SHOWN:])
            yield Fault(check, None, focus, shown, values, unshown=unshown), self._profiles

    def _left_out(self) -> Iterator[LeftOut]:
        for why, terms in self._unchecked_terms.items():
            yield from (LeftOut(_name(term), why) for term in terms)
        for construct, detail in self._unapplied_axioms:
            yield LeftOut(_name(construct), f"it is not applied{detail}")
        for construct, use in outside_rl(self._axioms, self._used):
            yield LeftOut(_name(construct), f"it is outside OWL 2 RL{use}")
        for datatype in self._reasoned.undecided:
            yield LeftOut(_name(datatype), "it is outside OWL 2 RL")
        known = {*standard_terms(RDF.Property), *standard_terms(OWL.Class), *listed("unapplied")}
        for profile, namespace in NAMESPACES.items():
            standard = STANDARD_NAMES[profile]
            if profile in self._profiles:
                odd = (term for term in self._used - known if is_in(term, namespace.iri))
                yield from (LeftOut(_name(term), f"{standard} does not define it") for term in odd)
            elif not all(map(self._used.isdisjoint, terms_under(self._entailment, namespace))):
                yield LeftOut(standard, "its profile was not chosen")
        if HISTORY not in self._profiles and self._uses_of(SC.versionOf):
            yield LeftOut("histories", "their profile was not chosen")
        if SC.undefinedKey in self._used:
            yield LeftOut("JSON-LD keys", "the context does not define them")

    @cached_property
    def _unchecked_terms(self) -> Mapping[str, list[Term]]:
        namespaces = tuple(NAMESPACES[profile].iri for profile in self._standards)
        found = defaultdict(list)
        for term, why in listed("unapplied").items():
            if is_in(term, namespaces) and self._uses_of(term):
                found[why].append(term)
        # Terms that are written come before those that only follow.
        return {why: sorted(found[why], key=lambda t: t not in self._used) for why in found}

    @cached_property
    def _unapplied_axioms(self) -> dict[tuple[Term, str], tuple[Triple, ...]]:
        """Each term with what is not applied of it, and an example unless the data has one."""
        found: dict[tuple[Term, str], tuple[Triple, ...]] = {}
        for axiom in self._axioms:
            if _is_unknown_owl(term_of(axiom)):
                found.setdefault((term_of(axiom), ""), (axiom,))
        mentioned = {term for axiom in self._axioms for term in (axiom.subject, axiom.object)}
        for term in sorted(filter(_is_unknown_owl, self._used | mentioned), key=str):
            if self._uses_of(term):
                found.setdefault((term, ""), ())
        if self._uses_of(OWL.imports) - {OWL.imports}:
            found[OWL.imports, " where it is only inferred"] = ()
        return found

    def _uses_of(self, term: Term) -> set[Term]:
        """The properties and classes of the data that state the term, or entail it."""
        entailment = self._entailment
        steps = entailment.spellings(Step(term)) | entailment.typing_steps(term)
        terms = {step.property for step in steps} | entailment.subclasses(term)
        return (terms & self._used) | (terms & self._reasoned.derived)


def _namespace_of(term: Term) -> str:
    if not isinstance(term, NamedNode):
        return RDF.iri
    if term.value.startswith("file:"):  # a relative IRI, which would bring in the file's place
        return "file:"
    return match[0] if (match := _NAMESPACE.match(term.value)) else term.value
