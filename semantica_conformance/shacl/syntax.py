"""SHACL's syntax rules, so that a mistake in a shape is an error and never a check left out."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches

from pyoxigraph import BlankNode, Literal, NamedNode

from semantica_conformance.rdf.lexical import INTEGERS
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, SH, XSD
from semantica_conformance.shacl.graph import ShapesGraph
from semantica_conformance.shacl.paths import read_path
from semantica_conformance.shacl.terms import NODE_KINDS, is_well_typed

_Kind = tuple[str, Callable[[Term], bool]]


def _typed(*datatypes: NamedNode) -> Callable[[Term], bool]:
    return lambda term: (
        isinstance(term, Literal) and term.datatype in datatypes and is_well_typed(term)
    )


_IRI: _Kind = ("an IRI", lambda term: isinstance(term, NamedNode))
_NODE: _Kind = ("an IRI or a blank node", lambda term: isinstance(term, NamedNode | BlankNode))
_CONSTANT: _Kind = ("an IRI or a literal", lambda term: isinstance(term, NamedNode | Literal))
_ANYTHING: _Kind = ("a term", lambda term: isinstance(term, NamedNode | BlankNode | Literal))
_BOUND: _Kind = ("a well-typed literal", lambda t: isinstance(t, Literal) and is_well_typed(t))
_COUNT: _Kind = (
    "an integer that is not negative",
    lambda term: _typed(*INTEGERS)(term) and isinstance(term, Literal) and int(term.value) >= 0,
)
_BOOLEAN: _Kind = ("true or false", _typed(XSD.boolean))
_STRING: _Kind = ("a string", _typed(XSD.string))
_TEXT: _Kind = ("text", _typed(XSD.string, RDF.langString))
_NODE_KIND: _Kind = ("a node kind such as sh:IRI", lambda term: term in NODE_KINDS)
_FLAGS: _Kind = (
    "a string of the letters s, m, i, x and q",
    lambda term: isinstance(term, Literal) and set(term.value) <= set("smixq"),
)


def _named(kind: _Kind, names: str) -> dict[NamedNode, _Kind]:
    return {SH[name]: kind for name in names.split()}


_VALUES = {
    **_named(_IRI, "targetClass targetSubjectsOf targetObjectsOf severity class datatype"),
    **_named(_IRI, "equals disjoint lessThan lessThanOrEquals"),
    **_named(_NODE, "property node not qualifiedValueShape sparql"),
    **_named(_CONSTANT, "targetNode"),
    **_named(_ANYTHING, "hasValue"),
    **_named(_BOUND, "minExclusive minInclusive maxExclusive maxInclusive"),
    **_named(_COUNT, "minCount maxCount minLength maxLength qualifiedMinCount qualifiedMaxCount"),
    **_named(_BOOLEAN, "deactivated closed uniqueLang qualifiedValueShapesDisjoint"),
    **_named(_STRING, "pattern"),
    **_named(_FLAGS, "flags"),
    **_named(_TEXT, "message"),
    **_named(_NODE_KIND, "nodeKind"),
}
_LISTS = {
    **_named(_NODE, "and or xone"),
    **_named(_ANYTHING, "in"),
    **_named(_STRING, "languageIn"),
    **_named(_IRI, "ignoredProperties"),
}
_AT_MOST_ONE = _named(
    _ANYTHING,
    "severity deactivated datatype nodeKind minCount maxCount minExclusive minInclusive "
    "maxExclusive maxInclusive minLength maxLength pattern flags languageIn uniqueLang in closed "
    "ignoredProperties qualifiedValueShape qualifiedMinCount qualifiedMaxCount "
    "qualifiedValueShapesDisjoint",
)
_TAKE_SHAPES = _named(_NODE, "node not and or xone qualifiedValueShape")
_NEED_A_PATH = _named(_ANYTHING, "minCount maxCount uniqueLang lessThan lessThanOrEquals")
# The rest of SHACL's vocabulary, and what its Advanced Features and JavaScript notes add.
_OTHER_PROPERTIES = _named(
    _ANYTHING,
    "path alternativePath inversePath zeroOrMorePath oneOrMorePath zeroOrOnePath name description "
    "order group defaultValue select ask prefixes declare prefix namespace parameter optional "
    "labelTemplate validator nodeValidator propertyValidator shapesGraph suggestedShapesGraph "
    "shapesGraphWellFormed entailment conforms result detail focusNode resultMessage resultPath "
    "resultSeverity sourceConstraint sourceConstraintComponent sourceShape value target rule "
    "construct update condition subject predicate object expression filterShape nodes union "
    "intersection returnType resultAnnotation annotationProperty annotationValue "
    "annotationVarName js jsFunctionName jsLibrary jsLibraryURL",
)
_KNOWN = {*_VALUES, *_LISTS, *_OTHER_PROPERTIES}
_NEARLY_SHACL = re.compile(r"https?://www\.w3\.org/ns/shacl(?!-)")


def check_syntax(shapes: ShapesGraph) -> None:
    """Raise `ConformanceError` for the first breach."""
    for node in shapes.nodes():
        if _is_plain_data(shapes, node):
            continue
        for predicate, values in shapes.about(node).items():
            if _NEARLY_SHACL.match(predicate.value):
                _check_property(shapes, node, predicate, values)
        if shapes.values(node, SH.path):
            read_path(shapes, node)
        _check_combination(shapes, node)


def stray_terms(shapes: ShapesGraph) -> Iterator[tuple[Term, NamedNode]]:
    """Each use of a property that SHACL lacks, such as its drafts' sh:shape. None is a slip of
    the pen, which `check_syntax` refuses."""
    for node in shapes.nodes():
        for predicate in () if _is_plain_data(shapes, node) else shapes.about(node):
            if predicate.value.startswith(SH.iri) and predicate not in _KNOWN:
                yield node, predicate


def _is_plain_data(shapes: ShapesGraph, node: Term) -> bool:
    """Shapes may share a file with data, which may use the names of SHACL's drafts."""
    kinds = shapes.values(node, RDF.type)
    is_shacl = any(isinstance(k, NamedNode) and _NEARLY_SHACL.match(k.value) for k in kinds)
    return bool(kinds) and not is_shacl and _KNOWN.isdisjoint(shapes.about(node))


def _check_property(
    shapes: ShapesGraph, node: Term, predicate: NamedNode, values: list[Term]
) -> None:
    name = shapes.show(predicate)
    if not predicate.value.startswith(SH.iri):
        raise shapes.ill_formed(node, f"{predicate} is not in SHACL's namespace, <{SH.iri}>")
    if predicate not in _KNOWN:
        names = {known.value.removeprefix(SH.iri).lower(): known for known in _KNOWN}
        local = predicate.value.removeprefix(SH.iri).lower()
        for nearest in get_close_matches(local, names, n=1, cutoff=0.75):
            hint = f"Did you mean {shapes.show(names[nearest])}?"
            raise shapes.ill_formed(node, f"{name} is not a property of SHACL 1.0. {hint}")
    if predicate == SH.entailment:
        raise shapes.ill_formed(node, f"{name} asks for an entailment regime that is not supported")
    if predicate in _AT_MOST_ONE:
        shapes.value(node, predicate)
    if predicate in _LISTS:
        lists = [shapes.members(value) for value in values]
        if None in lists:
            raise shapes.ill_formed(node, f"{name} needs a list, written ( like this )")
        values = [member for members in lists for member in members or ()]
        name = f"each member of {name}"
    if predicate in _TAKE_SHAPES:
        for value in values:
            if isinstance(value, NamedNode) and not shapes.about(value):
                raise shapes.ill_formed(node, f"the shape {shapes.show(value)} is not defined")
    if kind := _VALUES.get(predicate) or _LISTS.get(predicate):
        words, fits = kind
        for value in values:
            if not fits(value):
                raise shapes.ill_formed(node, f"{name} must be {words}, not {shapes.show(value)}")


def _check_combination(shapes: ShapesGraph, node: Term) -> None:
    about = shapes.about(node)
    if SH.path not in about:
        if shapes.is_instance(node, SH.PropertyShape):
            raise shapes.ill_formed(node, "a property shape needs sh:path")
        for predicate in about.keys() & _NEED_A_PATH.keys():
            raise shapes.ill_formed(node, f"{shapes.show(predicate)} needs sh:path beside it")
    for shape in about.get(SH.property, ()):
        if not shapes.values(shape, SH.path):
            raise shapes.ill_formed(node, f"the sh:property {shapes.show(shape)} has no sh:path")
    if SH.qualifiedValueShape in about and not (
        SH.qualifiedMinCount in about or SH.qualifiedMaxCount in about
    ):
        raise shapes.ill_formed(
            node, "sh:qualifiedValueShape needs sh:qualifiedMinCount or sh:qualifiedMaxCount"
        )
