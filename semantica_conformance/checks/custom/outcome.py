"""What users' own checks found, and how their messages are filled in."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pyoxigraph import Literal

from semantica_conformance.engines.base import Term
from semantica_conformance.results.findings import Finding, NotChecked, Rule

_PLACEHOLDER = re.compile(r"\{[?$]?(\w+)\}")


@dataclass
class UserOutcome:
    findings: list[Finding] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)
    applied: bool = False
    """Whether a query was asked, or a shape had a focus node."""

    def could_not_check(self, rule: Rule, reason: str) -> None:
        if (entry := NotChecked(rule, reason)) not in self.not_checked:
            self.not_checked.append(entry)


def filled(template: str, row: Mapping[str, Term], show: Callable[[Term], str]) -> str:
    """The message with each {?name}, {$name} or {name} replaced by that variable's value."""

    def replacement(placeholder: re.Match[str]) -> str:
        term = row.get(placeholder[1])
        if term is None:
            return placeholder[0]
        return term.value if isinstance(term, Literal) else show(term)

    return _PLACEHOLDER.sub(replacement, template)
