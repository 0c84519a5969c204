"""Lets long work say what it is doing, without knowing who is listening."""

import logging
from collections.abc import Iterable, Iterator

_log = logging.getLogger("semantica_conformance.progress")


def doing(activity: str) -> None:
    """Name the current step. The command line shows it on a terminal."""
    _log.info("%s", activity)


def reading(name: str, blocks: Iterable[bytes], size: int) -> Iterator[bytes]:
    """The blocks, saying what share of `size` has been taken or, if that is 0, how much."""
    taken, said = 0, ("0%", "0 MB")[not size]
    for block in blocks:
        yield block
        taken += len(block)
        share = f"{min(taken * 100 // size, 100)}%" if size else f"{taken // 10**6:,} MB"
        if share != said:
            doing(f"Reading {name}: {(said := share)}")


def step(activity: str, number: int, total: int) -> None:
    """Name one of a known number of steps. The command line shows these off a terminal too."""
    _log.info("%s (%d/%d)", activity, number, total, extra={"counted": True})
