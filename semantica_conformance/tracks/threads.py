"""Makes calls to a subject overlap."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier
from typing import TypeVar

from semantica_conformance.tracks.model import Item

Result = TypeVar("Result")

_SWITCH_SECONDS = 1e-5


def together(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """A thread for each item, all released at once."""
    barrier = Barrier(len(items))

    def released(item: Item) -> Result:
        barrier.wait()
        return work(item)

    with switching_often(), ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(released, items))


@contextmanager
def switching_often() -> Iterator[None]:
    """Or a store in Python would finish most calls before another thread had its turn."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
