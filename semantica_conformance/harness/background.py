"""Lets the harness do its own work on one core while the subject runs on another."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager


class Background:
    """Does jobs one at a time, in the order given."""

    def __init__(self, worker: ThreadPoolExecutor) -> None:
        self._worker = worker
        self._jobs: list[Future[object]] = []

    def add(self, job: Callable[[], object]) -> None:
        """Raises what an earlier job has raised, so that a doomed run ends early."""
        while self._jobs and self._jobs[0].done():
            self._jobs.pop(0).result()
        earlier = self._jobs[-1:]

        def unless_doomed() -> object:
            for each in earlier:
                each.result()
            return job()

        self._jobs.append(self._worker.submit(unless_doomed))

    def finish(self) -> None:
        while self._jobs:
            self._jobs.pop(0).result()


@contextmanager
def in_background() -> Iterator[Background]:
    worker = ThreadPoolExecutor(1)
    try:
        yield (background := Background(worker))
        background.finish()
    finally:
        worker.shutdown(wait=False, cancel_futures=True)
