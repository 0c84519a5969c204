"""Where an engine's queries run."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from semantica_conformance.errors import ConformanceError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_WORKERS = 8


@contextmanager
def workers(*, side_by_side: bool = True, threads: int = 0) -> Iterator[Executor]:
    """Queries release the GIL, so they can use every core."""
    threads = threads or min(os.cpu_count() or 1, _MOST_WORKERS)
    pool = ThreadPoolExecutor(threads) if side_by_side else _ThisThread()
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _ThisThread(Executor):
    def submit(
        self,
        work: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        done: Future[Result] = Future()
        try:
            done.set_result(work(*args, **kwargs))
        except ConformanceError as error:
            done.set_exception(error)
        return done
