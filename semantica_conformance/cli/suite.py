"""`suite`: run conformance cases on this toolkit, another validator or a store."""

from dataclasses import replace
from pathlib import Path

import click

from semantica_conformance.cli.common import emit, report_options, showing_progress
from semantica_conformance.cli.endpoint_options import endpoint_options
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.suite import COMMAND_TIMEOUT, run_suite


@click.command("suite")
@click.argument("cases", required=False, metavar="[MANIFEST|DIR]", type=click.Path(exists=True))
@click.option(
    "--section",
    "sections",
    multiple=True,
    metavar="NAME",
    help="Run only this folder of cases, such as prov-constraints. Repeatable.",
)
@click.option(
    "--command",
    "validator",
    metavar="'VALIDATOR {}'",
    help="Test this validator. {} is the file; exit 0 means valid, and 1 invalid.",
)
@click.option(
    "--command-timeout",
    type=float,
    default=COMMAND_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="How long the validator may take on each case.",
)
@endpoint_options
@click.option("--update-url", metavar="URL", help="Where the store takes updates, if elsewhere.")
@click.option(
    "--allow-writes", is_flag=True, help="Let --endpoint write a scratch graph, and remove it."
)
@report_options
def command(
    cases: str | None,
    sections: tuple[str, ...],
    validator: str | None,
    command_timeout: float,
    endpoint: Endpoint | None,
    update_url: str | None,
    allow_writes: bool,
    report_format: str | None,
    output: Path | None,
) -> None:
    """Run the conformance suite on this toolkit, another validator or a store.

    The cases are the bundled ones, those of a MANIFEST, or the files in DIR that are named *-PASS*
    or *-FAIL*. The Turtle report is an EARL implementation report. Exits 0 if the cases pass, 1 if
    one fails, 2 on an error and 3 if one cannot be decided.

    \b
    Examples:
      semantica-conformance suite --output earl.ttl
      semantica-conformance suite --section prov-constraints --command 'validator {}'
    """
    if update_url is not None:
        if endpoint is None:
            raise click.UsageError("--update-url needs --endpoint.")
        endpoint = replace(endpoint, update_url=update_url)
    require_apart([output], [cases])
    with showing_progress():
        scorecard = run_suite(
            cases,
            sections=sections,
            command=validator,
            command_timeout=command_timeout,
            endpoint=endpoint,
            allow_writes=allow_writes,
        )
    emit(scorecard, report_format, output)
