"""The options that say how files are read."""

from pathlib import Path

import click

from semantica_conformance.cli.common import Command
from semantica_conformance.engines.loading import ENGINES
from semantica_conformance.inputs.syntaxes import SYNTAXES


def engine_option(command: Command) -> Command:
    """Add `--engine` and `--spark`."""
    command = click.option(
        "--spark", metavar="MASTER", help="The cluster for --engine spark, such as 'local[*]'."
    )(command)
    return click.option(
        "--engine",
        type=click.Choice(ENGINES),
        default="auto",
        help="What holds a file while it is checked.  [default: by its size]",
    )(command)


def input_options(command: Command) -> Command:
    """Add the `reading_options` and `--merge`."""
    return reading_options(
        click.option(
            "--merge", is_flag=True, help="Judge the sources as one dataset, not each alone."
        )(command)
    )


def reading_options(command: Command) -> Command:
    """Add `--input-format`, `--context` (as `contexts`) and `--exclude`."""
    command = click.option(
        "--exclude", multiple=True, metavar="GLOB", help="Leave these files of a folder out."
    )(command)
    command = click.option(
        "--context",
        "contexts",
        multiple=True,
        type=(str, click.Path(exists=True, dir_okay=False, path_type=Path)),
        callback=lambda _context, _option, pairs: dict(pairs),
        metavar="URL FILE",
        help="Read this remote JSON-LD context from this file.",
    )(command)
    return click.option(
        "--input-format",
        type=click.Choice(SYNTAXES),
        help="The sources' syntax.  [default: from the name or content]",
    )(command)
