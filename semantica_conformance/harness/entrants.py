"""A subject's part in one track, as plain data: the parent process never imports a subject."""

import os
import shlex
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from semantica_conformance.errors import ConformanceError
from semantica_conformance.results.scorecards import GateResult
from semantica_conformance.subjects import Subject

SOME_COMMAND = "COMMAND"
"""Stands for a command, which evidence does not record: it may hold a password."""

Words = str | Sequence[str | os.PathLike[str]]
"""A command line, or its words."""


@dataclass(frozen=True)
class Command:
    """A program that speaks the subject protocol. No shell runs it."""

    words: tuple[str, ...]

    @classmethod
    def parse(cls, command: Words) -> "Command":
        try:
            words = shlex.split(command) if isinstance(command, str) else list(map(str, command))
        except ValueError as error:
            raise ConformanceError(f"the subject's command cannot be read: {error}") from error
        if not words:
            raise ConformanceError("the subject's command is empty")
        if not shutil.which(words[0]):
            raise ConformanceError(
                f"cannot run the subject's command: '{words[0]}' is not an executable file, "
                "nor on the PATH. No shell reads the command"
            )
        return cls(tuple(words))

    def __str__(self) -> str:
        return shlex.join(self.words)


@dataclass(frozen=True)
class Entrant:
    subject: str | type | Subject | Command
    track: str


def chosen_subject(
    subject: str | type | None, command: Words | None, default: str = "reference"
) -> str | type | Command:
    if command is None:
        return default if subject is None else subject
    if subject is not None:
        raise ConformanceError("give --subject or --subject-command, not both")
    return Command.parse(command)


def naming(subject: object, gates: Iterable[GateResult]) -> tuple[GateResult, ...]:
    """The results, with the command filled in where they say how to repeat a failure."""
    if not isinstance(subject, Command):
        return tuple(gates)
    some, this = (shlex.join(["--subject-command", str(each)]) for each in (SOME_COMMAND, subject))
    return tuple(replace(g, repeat=g.repeat and g.repeat.replace(some, this, 1)) for g in gates)
