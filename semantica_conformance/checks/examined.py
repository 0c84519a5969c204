"""What some checks made of some data, before a policy turns that into a verdict."""

from dataclasses import dataclass, field

from semantica_conformance.results.findings import Finding, NotChecked, Rule


@dataclass
class Examined:
    findings: list[Finding] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)
    applied: bool = False
    """Whether the data held anything that the checks are about."""

    def could_not_check(self, rule: Rule, reason: str) -> None:
        if (entry := NotChecked(rule, reason)) not in self.not_checked:
            self.not_checked.append(entry)

    def __add__(self, other: "Examined") -> "Examined":
        return Examined(
            self.findings + other.findings,
            list(dict.fromkeys(self.rules + other.rules)),
            list(dict.fromkeys(self.not_checked + other.not_checked)),
            self.applied or other.applied,
        )
