"""Lets long work say what it is doing, without knowing who is listening."""

import logging
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_log = logging.getLogger("semantica_conformance.progress")
_TIMES_SAID = 10  # of one share. A folder of small files would otherwise spend its time here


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


class Share:
    """Says what share of so many pieces of work is done, in whichever threads."""

    def __init__(self, activity: str, total: int) -> None:
        self._activity, self._total, self._done = activity, total, count(1)
        doing(f"{activity}: 0%")

    def counting(self, work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        def counted(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            try:
                return work(*args, **kwargs)
            finally:
                done = next(self._done)
                if done * _TIMES_SAID % self._total < _TIMES_SAID:
                    doing(f"{self._activity}: {done * 100 // self._total}%")

        return counted


def step(activity: str, number: int, total: int) -> None:
    """Name one of a known number of steps. The command line shows these off a terminal too."""
    _log.info("%s (%d/%d)", activity, number, total, extra={"counted": True})
