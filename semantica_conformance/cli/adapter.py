"""`adapter`: tools for those who write a subject in another language."""

import json

import click

from semantica_conformance.text import printable


@click.group("adapter")
def command() -> None:
    """Write an adapter in any language, for --subject-command.

    \b
    Examples:
      semantica-conformance adapter schema gauntlet
      semantica-conformance adapter smoke --subject-command "node store.mjs"
    """


@command.command()
@click.argument("track")
def schema(track: str) -> None:
    """Print the JSON Schema of a track's messages, or the gauntlet's.

    \b
    Example:
      semantica-conformance adapter schema 2.2 > messages.schema.json
    """
    from semantica_conformance.harness.wire.schema import schema_of
    from semantica_conformance.tracks import load_track

    click.echo(json.dumps(schema_of(load_track(track)), indent=2))


@command.command()
@click.argument("tracks", nargs=-1, metavar="[TRACK]...")
@click.option("--subject-command", required=True, metavar="COMMAND", help="The adapter to try.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long each step may take.",
)
def smoke(tracks: tuple[str, ...], subject_command: str, timeout: float) -> None:
    """Tell a broken adapter from a broken system.

    With no TRACK, it tries the six and the gauntlet. Exits 0 if all that is offered works, 1 if
    the system fails, 2 if the adapter is broken, and 3 if a TRACK, or every one, is not offered.

    \b
    Example:
      semantica-conformance adapter smoke gauntlet --subject-command "node store.mjs"
    """
    from semantica_conformance.harness import smoke as smoking
    from semantica_conformance.harness.entrants import Command

    states = []
    for track, found in smoking.smoke(Command.parse(subject_command), tracks, timeout):
        click.echo(printable(f"{track:8}  {': '.join(filter(None, found))}"))
        states.append(found.state)
    raise click.exceptions.Exit(smoking.exit_status(states, bool(tracks)))


@command.command()
@click.argument("subject", default="reference")
def serve(subject: str) -> None:
    """Be the adapter for a Python SUBJECT, named as for --subject.

    \b
    Example:
      semantica-conformance run --subject-command "semantica-conformance adapter serve reference"
    """
    from semantica_conformance.harness.wire import serving

    serving.serve(subject)
