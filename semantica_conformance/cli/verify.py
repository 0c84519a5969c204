"""The `verify` command."""

import sys
from pathlib import Path
from typing import Any

import click

from semantica_conformance.cli.common import showing_progress
from semantica_conformance.cli.endpoint_options import endpoint_options
from semantica_conformance.cli.input_options import input_options

_PATH = click.Path(exists=True, path_type=Path)
_ELSEWHERE = "Where the certified {} are now.  [default: where the certificate says]"


@click.command("verify", short_help="Check a certificate against the data.")
@click.argument("certificate", type=click.Path(readable=False))
@click.argument("sources", nargs=-1, type=click.Path(readable=False), metavar="[SOURCE]...")
@click.option("--issuer", metavar="DID", help="Demand a proof by this did:key.")
@endpoint_options
@click.option(
    "--ontology", "ontologies", multiple=True, type=_PATH, help=_ELSEWHERE.format("ontologies")
)
@click.option("--shapes", multiple=True, type=_PATH, help=_ELSEWHERE.format("shapes"))
@click.option("--queries", multiple=True, type=_PATH, help=_ELSEWHERE.format("queries"))
@input_options
def command(certificate: str, sources: tuple[str, ...], **options: Any) -> None:
    """Judge the data again under the certificate's own options, and say what differs.

    Exits 0 if the certificate is of this data and the data conforms, also under newer rules.
    Exits 1 if they do not match or the data does not conform, 2 on an error, and 3 if the data
    is inconclusive.

    \b
    Example:
      semantica-conformance verify certificate.ttl audit-trail.ttl
    """
    from semantica_conformance.certificates import summaries, verify

    with showing_progress():
        verification = verify(certificate, *sources, **options)
    click.echo(summaries.of_verification(verification).encode())
    sys.exit(verification.exit_status)
