"""The options that say which findings count: the configuration, ignored rules and the baseline."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from semantica_conformance.errors import ConformanceError
from semantica_conformance.policy.configuration import TABLE, find_configuration

_FILE = click.Path(dir_okay=False, path_type=Path)
_OPTIONS = (
    click.option(
        "--config",
        type=_FILE,
        help=f"Read [tool.{TABLE}] from this TOML file.  [default: the nearest pyproject.toml]",
    ),
    click.option("--no-config", is_flag=True, help="Read no configuration."),
    click.option(
        "--ignore", multiple=True, metavar="RULE", help="Do not count this rule's findings."
    ),
    click.option("--baseline", type=_FILE, help="Count only findings that this file lacks."),
)


def policy_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. The command gets `config`, `ignore` and `baseline`."""

    @wraps(command)
    def with_configuration(*, config: Path | None, no_config: bool, **options: Any) -> None:
        if config and no_config:
            raise click.UsageError("Give either --config or --no-config.")
        try:
            config = None if no_config else config or find_configuration()
        except ConformanceError as error:
            raise ConformanceError(f"{error}. --no-config goes on without it") from error
        command(config=config, **options)

    decorated: Callable[..., None] = with_configuration
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
