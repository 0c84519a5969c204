"""Options and output that the subcommands share."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from semantica_conformance.files import local_path, replacing
from semantica_conformance.reports import FORMATS, render
from semantica_conformance.results.findings import ValidationResult
from semantica_conformance.text import printable

if TYPE_CHECKING:
    from semantica_conformance.results.scorecards import Scorecard

Command = TypeVar("Command", bound=Callable[..., object])

_QUIET_SECONDS = 0.7
_FORMAT_OF_SUFFIX = {".json": "json", ".ttl": "turtle", ".xml": "junit", ".html": "html"}


def report_options(command: Command, formats: Sequence[str] = FORMATS) -> Command:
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
        type=click.Choice(formats),
        help="The report's format.  [default: from the extension of --output, or text]",
    )(command)


def emit(
    result: "ValidationResult | Scorecard", report_format: str | None, output: Path | None
) -> None:
    """Write the report, then exit with the result's status."""
    if output:
        suffix = output.suffix.lower()
        is_sarif = suffix == ".sarif" and isinstance(result, ValidationResult)
        chosen = report_format or ("sarif" if is_sarif else _FORMAT_OF_SUFFIX.get(suffix, "text"))
        report = render(result, chosen)
        with replacing(output) as stream:
            stream.write(report.encode())
        verdict = result.verdict if isinstance(result, ValidationResult) else result.outcome
        is_excused = isinstance(result, ValidationResult) and result.strict_verdict is not verdict
        aside = " under the policy" if is_excused else ""
        if not isinstance(result, ValidationResult) and any(gate.known for gate in result.gates):
            aside = " against the baseline"
        click.echo(printable(f"{verdict}{aside}: the report is in {output}"), err=True)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        report = render(result, report_format or "text", colour=colour)
        click.echo(report.encode(), nl=False)
    sys.exit(result.exit_status)


def refusing_urls(command: click.Command) -> click.Command:
    """Click echoes a path that it cannot find, so every path is first held to `local_path`."""
    for parameter in command.params:
        kind = parameter.type
        if isinstance(kind, click.Tuple):
            kind.types = list(map(_local, kind.types))
        else:
            parameter.type = _local(kind)
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        refusing_urls(inner)
    return command


class _LocalPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        local_path(value)
        return super().convert(value, param, ctx)


def _local(kind: Any) -> Any:
    # A source that need not be readable is refused by its reader, and the others are still judged.
    if type(kind) is not click.Path or not kind.readable:
        return kind
    vars(local := _LocalPath()).update(vars(kind))
    return local


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, show the current step of long work. Elsewhere, print each counted step."""
    if not sys.stderr.isatty():
        with _listening(_PlainLines()):
            yield
        return
    from rich.console import Console
    from rich.text import Text

    status = Console(stderr=True).status("Working")

    class Display(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            status.update(Text(printable(record.getMessage())))

    delay = threading.Timer(_QUIET_SECONDS, status.start)
    delay.start()
    try:
        with _listening(Display()):
            yield
    finally:
        delay.cancel()
        delay.join()
        status.stop()


class _PlainLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if getattr(record, "counted", False):
            with suppress(OSError):  # a closed log must not cost the run
                click.echo(printable(record.getMessage()), err=True)


@contextmanager
def _listening(handler: logging.Handler) -> Iterator[None]:
    log = logging.getLogger("semantica_conformance.progress")
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
