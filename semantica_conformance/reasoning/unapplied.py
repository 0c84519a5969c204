"""Finds the OWL constructs that rewriting does not apply, and says which could hide an error."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode, Triple

from semantica_conformance.engines.base import Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS
from semantica_conformance.reasoning.axioms import is_in, standard_axioms
from semantica_conformance.reasoning.entailment import reachable

# No rule of OWL 2 RL reads these, nor the others where they describe a superclass.
_BEYOND_RL = {OWL.ReflexiveProperty, OWL.disjointUnionOf, OWL.withRestrictions, OWL.onDatatype}
_EXISTENTIAL = {OWL.someValuesFrom, OWL.unionOf, OWL.minCardinality, OWL.minQualifiedCardinality}
_QUALIFIERS = {OWL.onProperty, OWL.onClass, OWL.onDataRange}
_COMPARING = {RDFS.subClassOf, OWL.equivalentClass}
_HAS_SUPERCLASS = {RDFS.subClassOf, RDFS.domain, RDFS.range}
# An axiom made only of these says nothing until one of its classes or properties is used.
_ABOUT_TERMS = re.compile(
    r".*#(\w+Property|\w*[cC]ardinality|\w*[dD]isjoint\w*|(all|some)ValuesFrom|has(Key|Self|Value)|"
    r"(complement|intersection|union)Of|members|on(Class|DataRange|Datatype)|propertyChainAxiom|"
    r"withRestrictions)>"
)
_QUOTING = {OWL.annotatedSource, OWL.annotatedTarget}
_DEEPEST = 8


class Unapplied(NamedTuple):
    construct: Term
    statements: tuple[Triple, ...]
    harmless_because: str = ""


def unapplied(
    axioms: Sequence[Triple], is_unapplied: Callable[[Term], bool], in_use: Callable[[Term], bool]
) -> Iterator[Unapplied]:
    """Each axiom, with its blank nodes, that needs such a construct and is not a standard's own."""
    axioms = [axiom for axiom in axioms if axiom.predicate not in _QUOTING]
    about = _about_blank_nodes(axioms)
    for statements in _whole_axioms(axioms, about):
        root = statements[0]
        terms = (
            each.object if each.predicate == RDF.type else each.predicate for each in statements
        )
        constructs = list(dict.fromkeys(filter(is_unapplied, terms)))
        if not constructs or _form(root, about) in _standard_forms():
            continue
        telling = [term for term in constructs if term not in _QUALIFIERS] or constructs
        # A class that is only a superclass, or that nothing uses, has no consequence.
        on_the_left = any(s.subject in about and s.predicate in _COMPARING for s in statements)
        is_superclass = root.predicate in _HAS_SUPERCLASS or root.subject in about
        idle = _BEYOND_RL | (_EXISTENTIAL if is_superclass and not on_the_left else set())
        names = [end for each in statements for end in (each.subject, each.object)]
        if idle.issuperset(telling):
            yield Unapplied(telling[0], statements, "this use of it is outside OWL 2 RL")
        elif all(_ABOUT_TERMS.fullmatch(str(term)) for term in constructs) and not any(
            in_use(name) for name in names if isinstance(name, NamedNode) and not _is_syntax(name)
        ):
            yield Unapplied(telling[0], statements, "the data uses none of the axiom's terms")
        else:
            yield Unapplied(min(telling, key=idle.__contains__), statements)


def _is_syntax(name: NamedNode) -> bool:
    return name == RDF.nil or (is_in(name, OWL.iri) and name != OWL.Thing)


def _about_blank_nodes(axioms: Sequence[Triple]) -> Mapping[Term, list[Triple]]:
    about: dict[Term, list[Triple]] = defaultdict(list)
    for axiom in axioms:
        if isinstance(axiom.subject, BlankNode):
            about[axiom.subject].append(axiom)
    return dict(about)


def _whole_axioms(
    axioms: Sequence[Triple], about: Mapping[Term, list[Triple]]
) -> Iterator[tuple[Triple, ...]]:
    """Each statement about a name, then each blank node that is left, with all that it leads to."""
    seen: set[Term] = set()
    inner = {axiom.object for axiom in axioms}
    for root in sorted(axioms, key=lambda a: (a.subject in about, a.subject in inner)):
        if root.subject in seen:
            continue
        start = root.subject if root.subject in about else root.object
        nodes = reachable([start], lambda node: [each.object for each in about.get(node, ())])
        seen |= nodes & about.keys()
        rest = sorted((each for node in nodes for each in about.get(node, ())), key=str)
        yield tuple(dict.fromkeys([root, *rest]))


def _form(root: Triple, about: Mapping[Term, list[Triple]]) -> Hashable:
    """What the axiom says, whatever its blank nodes' labels."""

    def form(node: Term, depth: int) -> Hashable:
        if node not in about or depth > _DEEPEST:
            return node
        said = (each for each in about[node] if each.predicate != RDF.type)
        return frozenset((each.predicate, form(each.object, depth + 1)) for each in said)

    return form(root.subject, 0), root.predicate, form(root.object, 0)


@cache
def _standard_forms() -> frozenset[Hashable]:
    about = _about_blank_nodes(standard_axioms())
    return frozenset(_form(axiom, about) for axiom in standard_axioms())
