"""The options that say what data is checked for, which `validate` and `certify` share."""

from pathlib import Path

import click

from semantica_conformance.checks.catalogue import ALL_PROFILES
from semantica_conformance.cli.common import Command
from semantica_conformance.results.findings import Severity

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OPTIONS = (
    click.option("--graph", "graphs", multiple=True, metavar="IRI", help="Check only this graph."),
    click.option("--union", is_flag=True, help="A source's graphs are one document."),
    click.option("--bundles", is_flag=True, help="Each of a source's graphs stands alone."),
    click.option(
        "--profile",
        "profiles",
        multiple=True,
        type=click.Choice([*ALL_PROFILES, "none"]),
        help="Apply only this profile; 'none' leaves your own checks.  [default: prov, time]",
    ),
    click.option(
        "--inclusive-ends", is_flag=True, help="In histories, a period includes its last day."
    ),
    click.option(
        "--ontology", "ontologies", multiple=True, type=_FILE, help="Apply this file's axioms too."
    ),
    click.option("--shapes", multiple=True, type=_FILE, help="Apply these SHACL shapes too."),
    click.option(
        "--queries",
        multiple=True,
        type=click.Path(exists=True, path_type=Path),
        metavar="DIR",
        help="Run this folder's .rq files too; each row is a finding.",
    ),
    click.option(
        "--fail-on",
        type=click.Choice([str(severity) for severity in Severity]),
        help="The mildest finding that makes a source invalid.  [default: error]",
    ),
)


def check_options(command: Command) -> Command:
    """Add the options, each under its name in `Settings`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
