"""Where a source's queries run."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import ParamSpec, TypeVar

from semantica_conformance.engines.base import Source
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_FEW_STATEMENTS = 500


@contextmanager
def workers(source: Source) -> Iterator[Executor]:
    """Oxigraph's queries release the GIL, so they run side by side, unless that costs more."""
    is_tiny = isinstance(source, EmbeddedSource) and not any(
        islice(source.quads(), _FEW_STATEMENTS, None)
    )
    pool = _ThisThread() if is_tiny else ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS))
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
