"""Asks pySHACL about the shapes that do not compile. Importing this module loads rdflib."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pyshacl
import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple
from pyshacl.errors import ShapeRecursionWarning

from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.rdflib_terms import from_rdflib, to_rdflib
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, SH
from semantica_conformance.shacl.graph import ShapesGraph, plainest_first
from semantica_conformance.shacl.sparql import prefixed_query
from semantica_conformance.shacl.targets import TARGETS, is_class_shape, targeted_shapes
from semantica_conformance.shacl.terms import is_well_typed

_MARK = "\ue000"


class Result(NamedTuple):
    shape: Term
    component: Term
    focus: Term
    value: Term | None
    path: Term | None
    constraint: Term | None
    messages: tuple[Literal, ...]


class Report(NamedTuple):
    results: list[Result]
    gave_up: bool
    """Whether pySHACL stopped following a recursive shape, and assumed that it was met."""


def rdflib_graph(statements: Iterable[Triple | Quad]) -> rdflib.Graph:
    graph = rdflib.Graph()
    with _quiet():
        for each in statements:
            graph.add((_to(each.subject), _to(each.predicate), _to(each.object)))
    return graph


def only_targeting(shapes: ShapesGraph, root: Term) -> rdflib.Graph:
    """The shapes, with no rules, and with no target but those of one shape."""
    others = {shape for shape in targeted_shapes(shapes) if shape != root}
    kept = [
        _marked(shapes, triple)
        if triple.predicate == SH.message
        else _with_prefixes(shapes, triple)
        for triple in shapes.triples
        if triple.predicate != SH.rule
        and not (triple.subject in others and triple.predicate in TARGETS)
        and not (triple.predicate == RDF.type and is_class_shape(shapes, triple.subject))
    ]
    for shape in targeted_shapes(shapes):
        assert isinstance(shape, NamedNode | BlankNode)
        # Without a type, pySHACL overlooks a shape whose only target is an sh:target.
        kind = SH.PropertyShape if shapes.values(shape, SH.path) else SH.NodeShape
        kept.append(Triple(shape, RDF.type, kind))
        if shape == root and is_class_shape(shapes, shape):
            kept.append(Triple(shape, SH.targetClass, shape))
    return rdflib_graph(kept)


def _marked(shapes: ShapesGraph, triple: Triple) -> Triple:
    """pySHACL drops the language of a message that it fills in, so that travels in the text."""
    if not isinstance(text := triple.object, Literal):
        return triple
    is_querys = {SH.select, SH.ask} & shapes.about(triple.subject).keys()
    marked = _MARK.join(["0" if is_querys else "1", text.language or "", text.value])
    return Triple(triple.subject, triple.predicate, Literal(marked))


def _messages(texts: Iterable[str]) -> tuple[Literal, ...]:
    """One in each language. A query's own take the place of its shape's or component's."""
    ranked = sorted(
        text.split(_MARK, 2) if text.count(_MARK) > 1 else ["2", "", text] for text in texts
    )
    best = {language: text for rank, language, text in ranked if rank == ranked[0][0]}
    return plainest_first(Literal(text, language=tag or None) for tag, text in best.items())


def _with_prefixes(shapes: ShapesGraph, triple: Triple) -> Triple:
    """pySHACL knows the prefixes that sh:prefixes declares, but not those of the shapes file."""
    node, predicate = triple.subject, triple.predicate
    is_query = predicate in (SH.select, SH.ask) and isinstance(triple.object, Literal)
    if not is_query or shapes.values(node, SH.prefixes):
        return triple
    return Triple(node, predicate, Literal(prefixed_query(shapes, node, predicate)))


def ask_pyshacl(shapes: rdflib.Graph, data: rdflib.Graph) -> Report:
    """pySHACL's results, or `IncompleteAnswer`. It follows no owl:imports."""
    advanced = any((None, _to(term), None) in shapes for term in (SH.target, SH.expression))
    with _quiet() as caught:
        try:
            _, report, text = pyshacl.validate(
                data, shacl_graph=shapes, advanced=advanced, inplace=True, do_owl_imports=False
            )
        except Exception as error:  # its own errors, and whatever rdflib raises for odd input
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise IncompleteAnswer(f"pySHACL failed: {cause}") from error
    if not isinstance(report, rdflib.Graph):
        raise IncompleteAnswer(f"pySHACL failed: {text}")

    def field(result: rdflib.term.Node, predicate: NamedNode) -> Term | None:
        node = report.value(result, _to(predicate))
        return None if node is None else from_rdflib(node)

    results = []
    for result in report.objects(None, _to(SH.result)):
        shape, component, focus, value, path, constraint = (
            field(result, predicate)
            for predicate in (
                *(SH.sourceShape, SH.sourceConstraintComponent, SH.focusNode),
                *(SH.value, SH.resultPath, SH.sourceConstraint),
            )
        )
        assert shape and component and focus
        messages = _messages(map(str, report.objects(result, _to(SH.resultMessage))))
        results.append(Result(shape, component, focus, value, path, constraint, messages))
    return Report(results, any(w.category is ShapeRecursionWarning for w in caught))


@contextmanager
def _quiet() -> Iterator[list[warnings.WarningMessage]]:
    """rdflib logs a traceback for each ill-typed literal, and pySHACL logs what it raises."""
    loggers = [logging.getLogger(name) for name in ("rdflib.term", "pyshacl-validate")]
    before = [logger.disabled for logger in loggers]
    try:
        for logger in loggers:
            logger.disabled = True
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            yield caught
    finally:
        for logger, disabled in zip(loggers, before, strict=True):
            logger.disabled = disabled


def _to(term: Term) -> rdflib.term.Identifier:
    node = to_rdflib(term)
    if isinstance(term, Literal) and isinstance(node, rdflib.Literal) and not is_well_typed(term):
        # rdflib reads "2020-01-01"^^xsd:dateTime as midnight, and pySHACL would pass it.
        node._ill_typed = True
    return node
