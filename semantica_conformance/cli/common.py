"""Options and output that the subcommands share."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from semantica_conformance.files import replacing
from semantica_conformance.inputs.folders import list_folder
from semantica_conformance.reports import FORMATS, render
from semantica_conformance.results.findings import ValidationResult
from semantica_conformance.results.scorecards import Scorecard
from semantica_conformance.text import printable

Command = TypeVar("Command", bound=Callable[..., object])

_QUIET_SECONDS = 0.7
_FORMAT_OF_SUFFIX = {".json": "json", ".ttl": "turtle", ".xml": "junit", ".html": "html"}


def report_options(command: Command) -> Command:
    """Add `--format` (as `report_format`) and `--output`."""
    command = click.option(
        "--output",
        "-o",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write the report to this file.",
    )(command)
    return click.option(
        "--format",
        "report_format",
        type=click.Choice(FORMATS),
        help="The report's format.  [default: from the extension of --output, or text]",
    )(command)


def emit(
    result: ValidationResult | Scorecard, report_format: str | None, output: Path | None
) -> None:
    """Write the report, then exit with the result's status."""
    if output:
        chosen = report_format or _FORMAT_OF_SUFFIX.get(output.suffix.lower(), "text")
        report = render(result, chosen)
        with replacing(output) as stream:
            stream.write(report.encode())
        verdict = result.verdict if isinstance(result, ValidationResult) else result.outcome
        is_excused = isinstance(result, ValidationResult) and result.strict_verdict is not verdict
        aside = " under the policy" if is_excused else ""
        click.echo(printable(f"{verdict}{aside}: the report is in {output}"), err=True)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        report = render(result, report_format or "text", colour=colour)
        click.echo(report.encode(), nl=False)
    sys.exit(result.exit_status)


def require_apart(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """A slip on the command line must not put the report in the place of a user's file."""
    if output is None:
        return
    target = Path(os.path.realpath(output))
    for given in filter(None, inputs):
        if (place := Path(os.path.realpath(given))) == target:
            raise click.UsageError(f"--output would overwrite {printable(str(given))}.")
        if place in target.parents and _is_read_from(place, target):
            raise click.UsageError(
                printable(f"--output would overwrite {output}, which is read as part of {given}.")
            )


def _is_read_from(folder: Path, path: Path) -> bool:
    if not path.is_file():
        return False
    return path.suffix.lower() in (".rq", ".sparql") or path in list_folder(folder).documents


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, show the current step of work that lasts long enough to need it."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.text import Text

    status = Console(stderr=True).status("Working")

    class Display(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            status.update(Text(printable(record.getMessage())))

    log, display = logging.getLogger("semantica_conformance.progress"), Display()
    log.setLevel(logging.INFO)
    log.addHandler(display)
    delay = threading.Timer(_QUIET_SECONDS, status.start)
    delay.start()
    try:
        yield
    finally:
        delay.cancel()
        delay.join()
        status.stop()
        log.removeHandler(display)
