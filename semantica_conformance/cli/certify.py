"""The `certify` command."""

import sys
from pathlib import Path
from typing import Any

import click

from semantica_conformance.cli.check_options import check_options
from semantica_conformance.cli.common import showing_progress
from semantica_conformance.cli.endpoint_options import endpoint_options
from semantica_conformance.cli.input_options import input_options
from semantica_conformance.cli.policy_options import policy_options


@click.command("certify", short_help="Write a certificate that others can check again.")
@click.argument("sources", nargs=-1, type=click.Path(readable=False), metavar="[SOURCE]...")
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the certificate to this file, as RDF (.ttl) or as a page to print (.html).",
)
@click.option("--key", metavar="FILE", help="Sign it with this Ed25519 private key, in PEM.")
@endpoint_options
@click.option(
    "--kind",
    type=click.Choice(["data", "evidence"]),
    help="What the sources are.  [default: evidence, if one holds a track's run]",
)
@click.option("--subject", metavar="NAME", help="Of evidence, judge only this subject's runs.")
@check_options
@input_options
@policy_options
def command(
    sources: tuple[str, ...], output: Path, profiles: tuple[str, ...], **options: Any
) -> None:
    """Judge data or track evidence, and record the outcome as a self-assessment in RDF.

    SOURCE is a file, a folder, or - for standard input. Ignored rules, severities and a baseline
    are disclosed, and excuse no finding. Exits 0 if the data conforms, 1 if it does not and 3 if
    that is inconclusive; the certificate says which. On an error, exits 2 and writes nothing.

    \b
    Example:
      semantica-conformance certify audit-trail.ttl --output certificate.ttl
    """
    from semantica_conformance.certificates import certify, summaries

    chosen = [name for name in profiles if name != "none"] if profiles else None
    with showing_progress():
        certificate = certify(*sources, output=output, profiles=chosen, **options)
    click.echo(summaries.of_certificate(certificate, str(output)).encode())
    sys.exit(certificate.exit_status)
