"""The `gauntlet` subcommand."""

from pathlib import Path
from typing import Any

import click

from semantica_conformance.cli.common import emit, report_options, showing_progress
from semantica_conformance.cli.scorecard_options import (
    baseline_options,
    only_option,
    subject_command_option,
)
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.tracks.gauntlet.levels import LEVELS
from semantica_conformance.tracks.gauntlet.scenarios.chance import DEFAULT_HISTORIES

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("gauntlet")
@click.option(
    "--subject",
    metavar="NAME",
    help="reference, semantica, graphiti, mariadb, perseus-vault, an entry point, module:Class or "
    "file.py:Class.  [default: reference, or perseus-vault with --bin]",
)
@subject_command_option
@click.option("--bin", "binary", type=_FILE, help="The perseus-vault or mariadbd program to run.")
@click.option(
    "--dataset",
    type=_FILE,
    help="Run this Perseus Vault benchmark dataset in place of the default scenarios.",
)
@click.option(
    "--level", type=click.Choice(list(LEVELS)), help="Run only this level, which must hold."
)
@click.option(
    "--seed", default=0, show_default=True, help="The seed of histories, kills and races."
)
@click.option(
    "--histories", default=DEFAULT_HISTORIES, show_default=True, help="How many random histories."
)
@click.option(
    "--gap-ms",
    type=int,
    help="Milliseconds between writes.  [default: 0; in a dataset of updates, 150 either side "
    "of the mid mark]",
)
@click.option("--timeout", type=float, help="Seconds allowed for each group of scenarios.")
@click.option("--out", type=_FILE, help="Write the benchmark's signed JSON report to this file.")
@click.option("--evidence", type=_FILE, help="Write the evidence, as TriG, for `gate` to judge.")
@only_option
@baseline_options
@report_options
def command(report_format: str | None, output: Path | None, **options: Any) -> None:
    """Test a bitemporal store, and shrink each failure to a minimal history.

    Exits 0 if a level holds and nothing fails, 1 on a failure, 2 on an error and otherwise 3.

    \b
    Examples:
      semantica-conformance gauntlet --subject mariadb
      semantica-conformance gauntlet --bin ./perseus-vault --dataset dataset.json --out report.json
    """
    from semantica_conformance.harness.gauntlet import gauntlet

    require_apart(
        [options["out"], options["evidence"], output],
        [options["dataset"], options["binary"], options["baseline"]],
    )
    with showing_progress():
        scorecard = gauntlet(**options)
    emit(scorecard, report_format, output)
