"""The constraints that a shape declares, and each in plain words."""

from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import SH
from semantica_conformance.shacl.graph import ShapesGraph
from semantica_conformance.shacl.paths import read_path

_MAX_LISTED = 8
_OF_EACH_VALUE = {
    "class": "be an instance of {}",
    "datatype": "be a well-formed {}",
    "nodeKind": "be of the node kind {}",
    "minExclusive": "be greater than {}",
    "minInclusive": "be at least {}",
    "maxExclusive": "be less than {}",
    "maxInclusive": "be at most {}",
    "minLength": "have a length of at least {}",
    "maxLength": "have a length of at most {}",
    "pattern": "match {}",
    "languageIn": "be in one of the languages {}",
    "disjoint": "not also be a value of {}",
    "lessThan": "be less than every value of {}",
    "lessThanOrEquals": "be at most every value of {}",
    "not": "not conform to {}",
    "and": "conform to all of {}",
    "or": "conform to at least one of {}",
    "xone": "conform to exactly one of {}",
    "node": "conform to {}",
    "property": "conform to {}",
    "closed": "have only the properties that its closed shape lists",
    "in": "be one of {}",
}
_OF_ALL_VALUES = {
    "minCount": "number at least {}",
    "maxCount": "number at most {}",
    "qualifiedMinCount": "include at least {} that conform to {qualified}",
    "qualifiedMaxCount": "include at most {} that conform to {qualified}",
    "uniqueLang": "each have a different language",
    "equals": "be exactly the values of {}",
    "hasValue": "include {}",
    "sparql": "meet a SPARQL constraint",
    "expression": "meet a node expression",
    "js": "meet a JavaScript constraint",
}
_COMPONENTS = {
    SH[name]: SH[f"{name[0].upper()}{name[1:]}ConstraintComponent"]
    for name in (*_OF_EACH_VALUE, *_OF_ALL_VALUES)
} | {SH.sparql: SH.SPARQLConstraintComponent, SH.js: SH.JSConstraintComponent}


class Parameter(NamedTuple):
    """One constraint, named by the triple that declares it."""

    shape: Term
    predicate: NamedNode
    argument: Term
    component: NamedNode


def parameters(shapes: ShapesGraph, shape: Term) -> Iterator[Parameter]:
    if shapes.is_true(shape, SH.deactivated):
        return
    about = shapes.about(shape)
    for predicate, arguments in about.items():
        if predicate not in _COMPONENTS:
            continue
        if predicate in (SH.closed, SH.uniqueLang) and not shapes.is_true(shape, predicate):
            continue
        is_qualified = predicate in (SH.qualifiedMinCount, SH.qualifiedMaxCount)
        if is_qualified and SH.qualifiedValueShape not in about:
            continue
        for argument in arguments:
            if not (predicate == SH.sparql and shapes.is_true(argument, SH.deactivated)):
                yield Parameter(shape, predicate, argument, _COMPONENTS[predicate])
    for component in shapes.instances(SH.ConstraintComponent):
        if not isinstance(component, NamedNode) or component in _COMPONENTS.values():
            continue
        mandatory = [
            predicate
            for declaration in shapes.values(component, SH.parameter)
            if not shapes.is_true(declaration, SH.optional)
            for predicate in shapes.values(declaration, SH.path)
            if isinstance(predicate, NamedNode)
        ]
        if mandatory and all(predicate in about for predicate in mandatory):
            yield Parameter(shape, SH.parameter, about[mandatory[0]][0], component)


def expectation(shapes: ShapesGraph, parameter: Parameter) -> str:
    """Such as "each value of prov:used must be an instance of prov:Entity"."""
    name = parameter.predicate.value.removeprefix(SH.iri)
    path = read_path(shapes, parameter.shape).text
    if name in _OF_EACH_VALUE:
        subject = f"each value of {path}" if path else "the node"
        words = _OF_EACH_VALUE[name]
    else:
        subject = f"the values of {path}" if path else "the node"
        words = _OF_ALL_VALUES.get(name, "meet {component}")
    if not path:
        words = {"hasValue": "be {}", "equals": "be its only value of {}"}.get(name, words)
    qualified = shapes.value(parameter.shape, SH.qualifiedValueShape)
    return f"{subject} must " + words.format(
        _written(shapes, parameter.argument),
        qualified=qualified and _written(shapes, qualified),
        component=shapes.show(parameter.component),
    )


def _written(shapes: ShapesGraph, term: Term, depth: int = 0) -> str:
    """A term, list or nested shape in Turtle, cut short where it is long."""
    if not isinstance(term, BlankNode):
        return shapes.show(term)
    if depth > 2:
        return "[...]"
    if members := shapes.members(term):
        shown = [_written(shapes, member, depth + 1) for member in members[:_MAX_LISTED]]
        return f"({' '.join(shown)}{' ...' * (len(members) > _MAX_LISTED)})"
    statements = [
        f"{shapes.show(predicate)} {_written(shapes, value, depth + 1)}"
        for predicate, values in shapes.about(term).items()
        for value in values
    ]
    return f"[{'; '.join(statements[:_MAX_LISTED])}{'; ...' * (len(statements) > _MAX_LISTED)}]"
