"""The `validate` command."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from semantica_conformance.checks.catalogue import PROFILES
from semantica_conformance.cli import OWN_PROCESS
from semantica_conformance.cli.check_options import check_options
from semantica_conformance.cli.common import emit, report_options, showing_progress
from semantica_conformance.cli.endpoint_options import endpoint_options
from semantica_conformance.cli.input_options import engine_option, input_options
from semantica_conformance.cli.policy_options import policy_options
from semantica_conformance.engines.abandoning import abandon_the_last_document
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.inputs.reading import STANDARD_INPUT
from semantica_conformance.policy.configuration import Configuration, read_configuration
from semantica_conformance.policy.settings import Settings
from semantica_conformance.reports import FORMATS_OF_FINDINGS
from semantica_conformance.validation import validate


@click.command("validate", short_help="Check RDF against PROV-CONSTRAINTS and OWL-Time.")
@click.argument("sources", nargs=-1, type=click.Path(readable=False), metavar="[SOURCE]...")
@endpoint_options
@check_options
@click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    help="Load into this on-disk store. With no SOURCE, check what it holds.",
)
@engine_option
@input_options
@policy_options
@click.option(
    "--all-findings",
    is_flag=True,
    help="List every finding, even of a large source.",
)
@click.option(
    "--update-baseline", is_flag=True, help="Accept the present findings: write the baseline."
)
@partial(report_options, formats=FORMATS_OF_FINDINGS)
def command(
    sources: tuple[str, ...],
    endpoint: Endpoint | None,
    profiles: tuple[str, ...],
    store: Path | None,
    engine: str,
    all_findings: bool,
    spark: str | None,
    config: Path | None,
    update_baseline: bool,
    report_format: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Check files, folders, standard input (-) or a SPARQL endpoint.

    Exits 0 if all are valid, 1 if one is invalid, 2 if one cannot be read, and 3 if one is
    inconclusive.

    \b
    Examples:
      semantica-conformance validate audit-trail.ttl exports/
      semantica-conformance validate --endpoint http://localhost:7878/query
      semantica-conformance validate exports/ --baseline baseline.json --update-baseline
    """
    if output:
        settings = Settings(**options).over(
            read_configuration(config) if config else Configuration()
        )
        require_apart([output], [*sources, *settings.files, config])
    if not (sources or endpoint or store or sys.stdin.isatty()):
        sources = (STANDARD_INPUT,)
    if click.get_current_context().obj is OWN_PROCESS:
        abandon_the_last_document()
    with showing_progress():
        result = validate(
            *sources,
            endpoint=endpoint,
            profiles=[name for name in profiles or PROFILES if name != "none"],
            store=store,
            engine=engine,
            all_findings=all_findings,
            spark=spark,
            update_baseline=update_baseline,
            config=config,
            **options,
        )
    emit(result, report_format, output)
