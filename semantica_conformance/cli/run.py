"""`run`: put a subject through the tracks."""

from pathlib import Path
from typing import Any

import click

from semantica_conformance.cli.common import emit, report_options, showing_progress
from semantica_conformance.cli.scorecard_options import (
    baseline_options,
    data_dir_option,
    only_option,
    subject_command_option,
)
from semantica_conformance.inputs.overwriting import require_apart


@click.command("run")
@click.argument("tracks", nargs=-1, metavar="[TRACK]...")
@click.option(
    "--subject",
    metavar="NAME|module:Class",
    help="The system under test: reference, semantica, an entry point, or your own class, as "
    "module:Class or file.py:Class.  [default: reference]",
)
@subject_command_option
@data_dir_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the evidence in this folder, as <track>.trig, for `gate` to judge again.",
)
@click.option(
    "--sample",
    type=click.IntRange(min=1),
    metavar="N",
    help="Take at most N items of each dataset.",
)
@click.option("--seed", default=0, show_default=True, help="Seeds the sample and the workloads.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Stop the subject after this long on one workload.  [default: 120 for most]",
)
@only_option
@baseline_options
@report_options
def command(
    tracks: tuple[str, ...], report_format: str | None, output: Path | None, **options: Any
) -> None:
    """Run tracks on a system and judge the evidence.

    A TRACK is 2.1, 2.2, 2.3, 3.1, 3.2 or 3.3; with none, all run. Exits 0 if the gates pass,
    1 if one fails, 2 on an error and 3 if one cannot be decided.

    \b
    Example:
      semantica-conformance run 2.2 3.2 3.3 --subject semantica --out evidence
    """
    from semantica_conformance.harness.running import require_writable, run

    if output and not output.exists():
        require_writable(output.parent)
    require_apart([output], [options["baseline"]])
    with showing_progress():
        scorecard = run(*tracks, **options)
    emit(scorecard, report_format, output)
