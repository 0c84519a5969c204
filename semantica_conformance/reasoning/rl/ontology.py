"""Tells axioms, which hold in every graph of a source, from what one graph says of its things."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache

from pyoxigraph import BlankNode, Literal, Triple

from semantica_conformance.engines.base import Engine, Selection
from semantica_conformance.engines.scope import Graphs, everything
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS, TIME
from semantica_conformance.reasoning.axioms import ROLE_DOMAIN, standard_axioms
from semantica_conformance.reasoning.entailment import APPLIED_AXIOMS, Entailment, Step, reachable
from semantica_conformance.reasoning.rewriting import Census
from semantica_conformance.reasoning.rl.outside import OUTSIDE_CLASSES, OUTSIDE_PROPERTIES
from semantica_conformance.reasoning.rl.rules import RULES
from semantica_conformance.reasoning.rl.terms import TYPE, VOCABULARY
from semantica_conformance.reasoning.rl.values import FAMILIES

_TERMS = list(VOCABULARY.values())
_ATOMS = [atom for rule in RULES for atom in rule.body]
RULE_TERMS = frozenset(
    filter(None, [OWL.sameAs, *(_TERMS[o if p == TYPE else p] for _, p, o in _ATOMS)])
)
"""The properties and classes that some rule looks for."""
_CLASSES = RULE_TERMS & {_TERMS[o] for _, p, o in _ATOMS if p == TYPE}
_ASSERTIONS = {
    *(OWL.sameAs, OWL.differentFrom, OWL.AllDifferent, OWL.Nothing),
    *(OWL.sourceIndividual, OWL.assertionProperty, OWL.targetIndividual, OWL.targetValue),
}
_DECLARATIONS = {OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty}
_CELLS = (RDF.first, RDF.rest)
_TELLING = {*RULE_TERMS, *FAMILIES} - {*APPLIED_AXIOMS, *_DECLARATIONS}
_TELLING_IN_AXIOMS = {*RULE_TERMS, *FAMILIES, RDF.type, *_CELLS} - _DECLARATIONS


def term_of(triple: Triple) -> Term:
    """The class that a statement gives, or else its property."""
    return triple.object if triple.predicate == RDF.type else triple.predicate


def needs_rules(ontology: Iterable[Triple], used: Census) -> bool:
    """Whether more can follow than the rewriting of checks finds."""
    if not _TELLING.isdisjoint(used.properties | used.classes):
        return True
    has_blank_class = BlankNode in map(type, used.classes)
    for axiom in ontology:
        ends = axiom.subject, axiom.object
        if term_of(axiom) in _TELLING or (
            axiom.predicate in APPLIED_AXIOMS
            and (
                not _TELLING_IN_AXIOMS.isdisjoint(ends)
                or (has_blank_class and BlankNode in map(type, ends))
                or ends[0] in (OWL.Thing, RDFS.Literal, *_DECLARATIONS)
                or (ends[1] in (OWL.Thing, RDFS.Literal) and axiom.predicate == OWL.equivalentClass)
            )
        ):
            return True
    return False


def axiom_terms(known: Iterable[Triple]) -> Census:
    """The properties and classes that state axioms, with the user's own spellings of them."""
    entailment = Entailment(
        Triple(axiom.subject, predicate, axiom.object)
        for axiom in known
        for predicate in (
            (OWL.equivalentClass, OWL.equivalentProperty)
            if axiom.predicate == OWL.sameAs
            else (axiom.predicate,)
        )
    )
    properties = (RULE_TERMS - _CLASSES - _ASSERTIONS) | OUTSIDE_PROPERTIES
    steps = {step for term in properties for step in entailment.spellings(Step(term))}
    classes: set[Term] = {*_DECLARATIONS}
    for kind in (_CLASSES - _ASSERTIONS - _DECLARATIONS) | OUTSIDE_CLASSES:
        classes |= entailment.subclasses(kind)
        steps |= entailment.typing_steps(kind)
    return Census(frozenset(step.property for step in steps), frozenset(classes))


def stated_axioms(
    source: Engine, graphs: Graphs, ontology: Sequence[Triple], used: Census
) -> list[Triple]:
    """The axioms in any graph of a source that uses these terms."""
    found: list[Triple] = []
    asked = None
    while asked != (asked := axioms_selection([*ontology, *found], used, graphs)):
        found = axioms_among([quad.triple for quad in source.copy(asked)[0]], ontology, used)
    return found


def axioms_selection(known: Iterable[Triple], used: Census, graphs: Graphs) -> Selection:
    """Where `axioms_among` must look."""
    terms = axiom_terms(known)
    properties = {*terms.properties} & used.properties
    if not properties <= {*APPLIED_AXIOMS}:
        properties.update(_CELLS)
    if graphs.named:  # in a single graph, equalities are met with the data
        properties.add(OWL.sameAs)
    properties = (properties & used.properties) - {RDF.type}
    return Selection(everything(graphs), properties, terms.classes & used.classes)


def axioms_among(
    statements: Sequence[Triple], ontology: Sequence[Triple], used: Census
) -> list[Triple]:
    """The axioms, with their lists, and each owl:sameAs between classes or properties."""
    by_term: dict[Term, list[Triple]] = defaultdict(list)
    for triple in statements:
        by_term[term_of(triple)].append(triple)
    if not statements:
        return []
    links = _by_node(by_term[OWL.sameAs], both_ends=True)
    cells = _by_node([*by_term[RDF.first], *by_term[RDF.rest]], both_ends=False)
    vocabulary = {*used.properties, *used.classes, *filter(None, _TERMS)}
    vocabulary.update(axiom.subject for axiom in standard_axioms())
    found: dict[Triple, None] = {}
    while True:
        size, known = len(found), [*ontology, *found]
        terms = axiom_terms(known)
        for term in by_term.keys() & (terms.properties | terms.classes):
            found |= dict.fromkeys(by_term[term])
        found |= _connected((axiom.object for axiom in known), cells)
        vocabulary.update(
            end
            for axiom in known
            if axiom.predicate in terms.properties and axiom.predicate != OWL.hasValue
            for end in (axiom.subject, axiom.object)
        )
        vocabulary.update(axiom.subject for axiom in known if term_of(axiom) in terms.classes)
        found |= _connected(vocabulary | _listed_vocabulary(known, cells), links)
        if len(found) == size:
            return [triple for triple in statements if triple in found] if found else []


def _listed_vocabulary(axioms: Sequence[Triple], cells: dict[Term, list[Triple]]) -> set[Term]:
    kinds = {OWL.AllDisjointClasses, OWL.AllDisjointProperties}
    disjoint = {axiom.subject for axiom in axioms if term_of(axiom) in kinds}
    lists = (OWL.intersectionOf, OWL.unionOf, OWL.propertyChainAxiom, OWL.hasKey)
    heads = (a.object for a in axioms if a.predicate in lists or a.subject in disjoint)
    return {cell.object for cell in _connected(heads, cells)}


def _by_node(triples: Iterable[Triple], *, both_ends: bool) -> dict[Term, list[Triple]]:
    found: dict[Term, list[Triple]] = defaultdict(list)
    for triple in triples:
        for end in (triple.subject, triple.object)[: 1 + both_ends]:
            found[end].append(triple)
    return found


def _connected(starts: Iterable[Term], about: dict[Term, list[Triple]]) -> dict[Triple, None]:
    def neighbours(node: Term) -> Iterator[Term]:
        return (end for triple in about.get(node, ()) for end in (triple.subject, triple.object))

    nodes: Set[Term] = reachable(starts, neighbours) if about else set()
    return {triple: None for node in nodes for triple in about.get(node, ())}


def idle_restrictions(axioms: Sequence[Triple]) -> set[Term]:
    """The blank restrictions that are only superclasses: to be in one leads to nothing further."""
    parts = Counter(a.subject for a in axioms if term_of(a) not in (OWL.Restriction, OWL.Class))
    kinds = (OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue)
    plain = {a.subject for a in axioms if a.predicate in kinds and parts[a.subject] == 2}
    above = (RDFS.subClassOf, RDFS.domain, RDFS.range)
    used = {axiom.object for axiom in axioms if axiom.predicate not in above}
    return {node for node in plain - used if type(node) is BlankNode}


def without_standard(ontology: Sequence[Triple]) -> list[Triple]:
    """Leave out what repeats the standards' own restrictions, which the profiles check."""
    shapes, known = _restrictions(ontology), _standard_restrictions()
    return [axiom for axiom in ontology if shapes.get(axiom) not in known and axiom != ROLE_DOMAIN]


@cache
def _standard_restrictions() -> frozenset[object]:
    # OWL-Time gives its deprecated time:January a month that is a string, and so no month.
    january = frozenset([(OWL.onProperty, TIME.month), (OWL.hasValue, "--01")])
    return frozenset([*_restrictions(standard_axioms()).values(), (TIME.January, january)])


def _restrictions(axioms: Sequence[Triple]) -> dict[Triple, object]:
    """For each class below a restriction, what the axiom says whatever its blank node's label."""
    parts = defaultdict(set)
    for axiom in axioms:
        if type(axiom.subject) is BlankNode and axiom.predicate != RDF.type:
            value = axiom.object
            parts[axiom.subject].add(
                (axiom.predicate, value.value if type(value) is Literal else value)
            )
    return {
        axiom: (axiom.subject, frozenset(parts[axiom.object]))
        for axiom in axioms
        if axiom.predicate == RDFS.subClassOf and type(axiom.object) is BlankNode
    }
