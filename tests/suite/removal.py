"""The validator with one axiom, one check or one view taken out."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from pyoxigraph import NamedNode, Variable

from semantica_conformance.checks import catalogue
from semantica_conformance.reasoning import axioms
from semantica_conformance.sparql.tree import Atom, Group

_NO_MATCH = Atom(Variable("focus"), NamedNode("urn:test:removed"), Variable("focus"))


def _forget_closures():
    for function in (axioms._closure, axioms.standard_views, axioms.terms_under):
        function.cache_clear()


@contextmanager
def without_axiom(axiom):
    kept = tuple(each for each in axioms.standard_axioms() if each != axiom)
    assert len(kept) < len(axioms.standard_axioms())
    _forget_closures()
    try:
        with patch.object(axioms, "standard_axioms", lambda: kept):
            yield
    finally:
        _forget_closures()


def without_check(check):
    """Other checks may name this one, so it stays in the catalogue and matches nothing."""
    query = replace(check.query, where=Group((_NO_MATCH, *check.query.where.parts)))
    emptied, checks = replace(check, definition=query), catalogue.checks

    def remaining(*arguments, **options):
        return tuple(emptied if each is check else each for each in checks(*arguments, **options))

    return patch.object(catalogue, "checks", remaining)


def without_view(view):
    kept = tuple(each for each in catalogue.views() if each != view)
    return patch.object(catalogue, "views", lambda: kept)
