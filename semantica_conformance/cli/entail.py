"""The `entail` command."""

import gc
import sys
from pathlib import Path

import click

from semantica_conformance.cli.common import showing_progress
from semantica_conformance.cli.input_options import reading_options
from semantica_conformance.entailing import entail
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.reports import render
from semantica_conformance.results.findings import SourceResult, ValidationResult, Verdict
from semantica_conformance.text import plural, printable


@click.command("entail", short_help="Write all that follows from RDF under OWL 2 RL.")
@click.argument(
    "sources", nargs=-1, required=True, type=click.Path(readable=False), metavar="SOURCE..."
)
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write: .ttl, .trig, .nt, .nq, .jsonld or .rdf.",
)
@click.option(
    "--ontology",
    "ontologies",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Apply this file's axioms too.",
)
@click.option("--union", is_flag=True, help="Close the graphs as one, not each on its own.")
@reading_options
def command(
    sources: tuple[str, ...],
    output: Path,
    ontologies: tuple[Path, ...],
    union: bool,
    input_format: str | None,
    contexts: dict[str, Path],
    exclude: tuple[str, ...],
) -> None:
    """Merge files, folders or standard input (-), and add what follows from them.

    PROV-O and OWL-Time are built in. Exits 1 if the statements contradict each other, 2 if one
    cannot be read, and 3 if an import is missing or a limit is reached.

    \b
    Example:
      semantica-conformance entail audit-trail.ttl --ontology terms.ttl --output entailed.ttl
    """
    gc.disable()  # facts hold no cycles, so collections would only rescan them
    try:
        with showing_progress():
            result = entail(
                *sources,
                output=output,
                ontologies=ontologies,
                union=union,
                exclude=exclude,
                input_format=input_format,
                contexts=contexts,
            )
    except IncompleteAnswer as error:
        click.echo(printable(f"Nothing was written: {error}"), err=True)
        sys.exit(Verdict.INCONCLUSIVE.exit_status)
    finally:
        gc.enable()
    if result.findings:
        name = ", ".join(sources)
        source = SourceResult(name, Verdict.INVALID, result.findings, prefixes=result.prefixes)
        click.echo(render(ValidationResult((source,)), "text"), nl=False, err=True)
    for reason in result.missing:
        click.echo(printable(f"Incomplete, as {reason}."), err=True)
    derived = len(result.quads) - result.stated
    summary = f"{output}: {plural(len(result.quads), 'statement')}, of which {derived:,} derived"
    click.echo(printable(summary), err=True)
    sys.exit(result.exit_status)
