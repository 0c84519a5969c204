"""Writes docs/rules.md from the headers of the checks: `make docs`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.specification import clauses
from semantica_conformance.results.findings import Rule, Severity

PAGE = Path(__file__).parent.parent / "docs" / "rules.md"

_INTRODUCTION = """# Rules

`semantica-conformance rules RULE` explains any rule on this page. `make docs` makes the page from
the headers of the checks. [PROV in RDF](prov.md), [OWL-Time](time.md) and
[Histories](history.md) say how triples are read.

## The 56 rules of PROV-CONSTRAINTS

`d` is a definition, `i` an inference and `c` a constraint. Events are out of order only if a cycle
holds a strict edge, and only c42 is strict, so every ordering error is reported as c42. Timestamps
that contradict an ordering constraint are legal, and give the warning `timestamp-order`.

| Rule | Name | Reported as | Where it is enforced, or why it cannot fail alone |
|---|---|---|---|"""


def page() -> str:
    return "\n".join(_lines()) + "\n"


def _lines() -> Iterator[str]:
    yield _INTRODUCTION
    numbered = [rule for rule in catalogue.rules() if re.fullmatch(r"c\d+", rule.id)]
    rows = {
        rule.id: f"[{rule.name}]({rule.link}) | {rule.id} | {rule.problem} {_place(rule)}"
        for rule in numbered
    } | {
        clause.id: f"[{clause.name}]({clause.link}) | {', '.join(clause.reported_as)} | "
        + clause.effect
        for clause in clauses()
    }
    yield from (f"| {key} | {rows[key]} |" for key in sorted(rows, key=lambda key: int(key[1:])))
    others = [rule for rule in catalogue.rules() if rule not in numbered]
    for title, severity in (("Other errors", Severity.ERROR), ("Warnings", Severity.WARNING)):
        yield f"\n## {title}\n\n| Rule | Profile | What must hold | Remedy |\n|---|---|---|---|"
        for rule in others:
            if rule.severity is severity:
                profile = rule.profile if rule.profile in catalogue.ALL_PROFILES else "all"
                problem = f"{rule.problem} {_place(rule)}"
                yield f"| [{rule.id}]({rule.link}) | {profile} | {problem} | {rule.remedy} |"


def _place(rule: Rule) -> str:
    """Links to the rule's files or, where they are many, to their folders."""
    files = catalogue.origins(rule)
    queries = [file for file in files if file.endswith(".rq")]
    if len(queries) > 2:
        files = [os.path.commonpath(queries), *(file for file in files if file not in queries)]
    return f"See {', '.join(f'[{file}](../{file})' for file in files)}."


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
