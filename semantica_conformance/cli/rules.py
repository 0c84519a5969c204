"""The `rules` command."""

import textwrap
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

import click

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.specification import Clause, clauses
from semantica_conformance.errors import ConformanceError
from semantica_conformance.results.findings import Rule


@click.command("rules", short_help="List the checks, or explain one.")
@click.argument("rule", required=False)
def command(rule: str | None) -> None:
    """List the built-in checks, or explain RULE.

    RULE is an id from a finding, or the number or name of any rule of PROV-CONSTRAINTS.

    \b
    Examples:
      semantica-conformance rules
      semantica-conformance rules c42
    """
    click.echo("\n".join(_listing() if rule is None else _explanation(_named(rule))))


def _listing() -> Iterator[str]:
    rules = catalogue.rules()
    width = max(len(rule.id) for rule in rules)
    yield f"{'RULE':<{width}}  SEVERITY  PROFILE  NAME"
    for rule in rules:
        profile = rule.profile if rule.profile in catalogue.ALL_PROFILES else "all"
        yield f"{rule.id:<{width}}  {rule.severity:<8}  {profile:<7}  {rule.name}"
    yield "\nTo explain one, or any rule of PROV-CONSTRAINTS: semantica-conformance rules c34"


def _named(wanted: str) -> Rule | Clause:
    entries: list[Rule | Clause] = [*catalogue.rules(), *clauses()]
    known = {name.lower(): entry for entry in entries for name in (entry.id, entry.name)}
    known |= {entry.id[1:]: entry for entry in entries if entry.id[1:].isdigit()}
    if found := known.get(wanted.lower()):
        return found
    close = get_close_matches(wanted.lower(), known, 1)
    advice = f"Did you mean {known[close[0]].id}?" if close else "Run `rules` for the list."
    raise ConformanceError(f"there is no rule '{wanted}'. {advice}")


def _explanation(entry: Rule | Clause) -> Iterator[str]:
    if isinstance(entry, Rule):
        yield f"{entry.id} ({entry.name}): {entry.severity}\n"
        fields = {"Rule": entry.problem, "Fix": entry.remedy}
        yield from _wrapped(fields | {"Checks": ", ".join(catalogue.origins(entry))})
    else:
        yield f"{entry.id} ({entry.name})\n"
        yield from _wrapped({"Effect": entry.effect, "Findings": ", ".join(entry.reported_as)})
    yield f"{'See:':<10}{entry.link}"


def _wrapped(fields: Mapping[str, str]) -> Iterator[str]:
    for label, text in fields.items():
        if text:
            yield textwrap.fill(
                text,
                100,
                initial_indent=f"{label + ':':<10}",
                subsequent_indent=" " * 10,
                break_on_hyphens=False,
            )
