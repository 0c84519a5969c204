"""The `semantica-conformance` command. Each subcommand is a module with a `command`."""

import gc
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from traceback import walk_tb
from typing import Any, NoReturn

import click

from semantica_conformance import __version__
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import remove_scratch, shown
from semantica_conformance.text import printable

_COMMANDS = (
    "validate",
    "entail",
    "rules",
    "run",
    "gate",
    "gauntlet",
    "adapter",
    "suite",
    "certify",
    "verify",
    "datasets",
)
OWN_PROCESS = object()
"""The context's `obj` when the process ends with the command."""
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_URL_WITH_A_USER = re.compile(r"\b[A-Za-z]+://[^\s/:]*(:\S*)?@[^\s')]*")


class _Commands(click.Group):
    """Imports only the subcommand that runs, which keeps start-up short."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # A cancelled job must remove its scratch files and stop its children, as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # Modules, rows and findings hold few cycles, so collecting often would only rescan them.
        gc.set_threshold(100_000)
        try:
            return super().__call__(*args, obj=OWN_PROCESS, **kwargs)
        except SystemExit as leaving:
            if leaving.code == _INTERRUPTED:
                remove_scratch()
                os._exit(_INTERRUPTED)  # Python would first wait for every query still running
            raise

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        from semantica_conformance.cli.common import refusing_urls

        return refusing_urls(import_module(f"{__name__}.{cmd_name}").command)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _never_exiting_1():  # --help imports every subcommand
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _never_exiting_1():
            return super().invoke(ctx)


@contextmanager
def _never_exiting_1() -> Iterator[None]:
    """Click or Python would exit 1 for each of these, which here means "a fault was found"."""
    try:
        yield
    except click.exceptions.Exit:
        raise
    except click.UsageError as error:
        error.message = _without_passwords(error.message)  # type: ignore[misc]
        raise
    except (KeyboardInterrupt, click.Abort):
        _leave(_INTERRUPTED, "Interrupted.")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit(_PIPE_CLOSED) from None
    except (ConformanceError, OSError, click.ClickException) as error:
        _leave(2, f"Error: {error}")
    except MemoryError:
        _leave(2, "Error: out of memory")
    except BaseException as error:  # a panic in Rust is not an Exception
        *_, (frame, line) = walk_tb(error.__traceback__)
        module = frame.f_globals.get("__name__", "")
        # A subject or a library that calls sys.exit has reached no verdict.
        if isinstance(error, SystemExit) and module.startswith(__name__):
            raise
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        _leave(2, f"Error: stopped unexpectedly in {module}, line {line}: {cause}")


def _without_passwords(message: str) -> str:
    """A message may echo a stray argument, such as a URL that lacks its --endpoint."""
    return _URL_WITH_A_USER.sub(lambda url: shown(url[0]), message)


def _leave(status: int, message: str) -> NoReturn:
    with suppress(OSError, ValueError):
        click.echo(printable(_without_passwords(message)), err=True)
    raise click.exceptions.Exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="semantica-conformance")
def main() -> None:
    """Check provenance and temporal graphs, and the systems that keep them.

    \b
    Example:
      semantica-conformance validate audit-trail.ttl
    """
