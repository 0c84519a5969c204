"""The validator with one axiom, one check or one view taken out."""

import re
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from semantica_conformance.checks import catalogue
from semantica_conformance.reasoning import axioms

_NO_MATCH = "?focus <urn:test:removed> ?focus ."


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
    query, count = re.subn(r"\bWHERE \{", f"WHERE {{ {_NO_MATCH}", check.query, count=1)
    assert count
    emptied, checks = replace(check, query=query), catalogue.checks

    def remaining(*arguments, **options):
        return tuple(emptied if each is check else each for each in checks(*arguments, **options))

    return patch.object(catalogue, "checks", remaining)


def without_view(view):
    kept = tuple(each for each in catalogue.views() if each != view)
    return patch.object(catalogue, "views", lambda: kept)
