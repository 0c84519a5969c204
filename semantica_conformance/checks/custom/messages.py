"""Fills in the messages of users' own checks."""

import re
from collections.abc import Callable, Mapping

from pyoxigraph import Literal

from semantica_conformance.engines.base import Term

_PLACEHOLDER = re.compile(r"\{[?$]?(\w+)\}")


def filled(template: str, row: Mapping[str, Term], show: Callable[[Term], str]) -> str:
    """The message with each {?name}, {$name} or {name} replaced by that variable's value."""

    def replacement(placeholder: re.Match[str]) -> str:
        term = row.get(placeholder[1])
        if term is None:
            return placeholder[0]
        return term.value if isinstance(term, Literal) else show(term)

    return _PLACEHOLDER.sub(replacement, template)
