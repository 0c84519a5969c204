"""Options that `run`, `gate` and `gauntlet` share."""

from pathlib import Path

import click

from semantica_conformance.cli.common import Command

only_option = click.option(
    "--only",
    multiple=True,
    metavar="NAME",
    help="Run only this dataset, kind of run, scenario or history. Repeatable.",
)
subject_command_option = click.option(
    "--subject-command",
    metavar="COMMAND",
    help="In place of --subject: a program, in any language, that speaks JSON-RPC on its "
    "standard input and output. See `adapter`.",
)
data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, exists=True, path_type=Path),
    help="The folder of public datasets.  [default: what `datasets fetch` has downloaded]",
)


def baseline_options(command: Command) -> Command:
    """Add `--baseline` and `--update-baseline`."""
    command = click.option(
        "--update-baseline", is_flag=True, help="Accept the present failures: write the baseline."
    )(command)
    return click.option(
        "--baseline",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Accept the failures in this file, and list regressions and fixes.",
    )(command)
