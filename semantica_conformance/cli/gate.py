"""`gate`: judge evidence that was written earlier, or by another program."""

from pathlib import Path
from typing import Any

import click

from semantica_conformance.cli.common import emit, report_options, showing_progress
from semantica_conformance.cli.endpoint_options import endpoint_options
from semantica_conformance.cli.scorecard_options import baseline_options, data_dir_option
from semantica_conformance.inputs.overwriting import require_apart


@click.command("gate")
@click.argument("evidence", nargs=-1, type=click.Path(allow_dash=True))
@endpoint_options
@click.option(
    "--graph", "graphs", multiple=True, metavar="IRI", help="Judge only the run in this graph."
)
@click.option("--subject", metavar="NAME[@VERSION]", help="Judge only the runs of this subject.")
@data_dir_option
@baseline_options
@report_options
def command(
    evidence: tuple[str, ...], report_format: str | None, output: Path | None, **options: Any
) -> None:
    """Judge track evidence from files or an endpoint.

    EVIDENCE is an RDF file, a folder of them, or - for standard input. Exits 0 if the gates pass,
    1 if one fails, 2 on an error and 3 if one cannot be decided.

    \b
    Example:
      semantica-conformance gate evidence/2.2.trig
    """
    from semantica_conformance.harness.judging import gate

    require_apart([output], [*evidence, options["baseline"]])
    with showing_progress():
        scorecard = gate(*evidence, **options)
    emit(scorecard, report_format, output)
