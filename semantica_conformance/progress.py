"""Lets long work say what it is doing, without knowing who is listening."""

import logging

_log = logging.getLogger("semantica_conformance.progress")


def doing(activity: str) -> None:
    """Name the current step. The command line shows it on a terminal."""
    _log.info("%s", activity)


def step(activity: str, number: int, total: int) -> None:
    """Name one of a known number of steps. The command line shows these off a terminal too."""
    _log.info("%s (%d/%d)", activity, number, total, extra={"counted": True})
