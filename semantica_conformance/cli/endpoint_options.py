"""The options that name a SPARQL endpoint and say how to talk to it."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from semantica_conformance.engines.endpoint.settings import (
    PASSWORD_VARIABLE,
    TOKEN_VARIABLE,
    USER_VARIABLE,
    Endpoint,
)

_COMMAND_LINE = ParameterSource.COMMANDLINE
_OPTIONS = (
    click.option(
        "--endpoint",
        metavar="URL",
        help=f"A SPARQL endpoint. Credentials come from {USER_VARIABLE} and "
        f"{PASSWORD_VARIABLE}, or from {TOKEN_VARIABLE}.",
    ),
    click.option(
        "--auth",
        type=click.Choice(["basic", "digest"]),
        default=Endpoint.auth,
        show_default=True,
        help="How the endpoint's password is sent.",
    ),
    click.option(
        "--header",
        multiple=True,
        metavar="'NAME: VALUE'",
        help="Send this header to the endpoint. Repeatable.",
    ),
    click.option(
        "--ca-file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Trust these PEM certificates for the endpoint.",
    ),
    click.option(
        "--timeout",
        type=float,
        default=Endpoint.timeout,
        show_default=True,
        metavar="SECONDS",
        help="How long to wait for each of the endpoint's answers.",
    ),
    click.option(
        "--max-answer",
        type=float,
        default=Endpoint.max_answer,
        show_default=True,
        metavar="MB",
        help="The largest answer to read from the endpoint.",
    ),
    click.option(
        "--retries",
        type=click.IntRange(min=0),
        default=Endpoint.retries,
        show_default=True,
        metavar="N",
        help="How often to repeat a request when the endpoint is busy or unreachable.",
    ),
)


def endpoint_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. The command gets them as one parameter, `endpoint: Endpoint | None`."""

    @wraps(command)
    def with_endpoint(*, endpoint: str | None, **options: Any) -> None:
        names = ("auth", "header", "ca_file", "timeout", "max_answer", "retries")
        settings = {name: options.pop(name) for name in names}
        if endpoint is None:
            for name in names:
                if click.get_current_context().get_parameter_source(name) is _COMMAND_LINE:
                    raise click.UsageError(f"--{name.replace('_', '-')} needs --endpoint.")
            command(endpoint=None, **options)
        else:
            settings["headers"] = dict(map(_header, settings.pop("header")))
            command(endpoint=Endpoint.from_environment(endpoint, **settings), **options)

    decorated: Callable[..., None] = with_endpoint
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _header(line: str) -> tuple[str, str]:
    name, colon, value = line.partition(":")
    if not colon:
        raise click.UsageError("Write each --header as 'NAME: VALUE'.")
    return name.strip(), value.strip()
