"""Lets the tracks, which are not async, call a subject whose methods are."""

import inspect
import threading
from collections.abc import AsyncIterable, Callable
from functools import cache, partial
from typing import Any


class Awaited:
    """A subject whose methods return what they would have to be awaited for."""

    def __init__(self, subject: object) -> None:
        self.__subject = subject

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.__subject, name)
        return partial(_awaited, found) if callable(found) else found


def _awaited(method: Callable[..., Any], *arguments: object) -> Any:
    answer = method(*arguments)
    if answer is None or not (inspect.isawaitable(answer) or isinstance(answer, AsyncIterable)):
        return answer
    with _MAKING:
        loop = _shared_loop()
    return loop.wait(answer)


class _Loop:
    """One event loop, run by whichever caller is waiting.

    So calls from many threads overlap as tasks do, and a lone call runs on the thread that made
    the subject, where a SQLite connection must be used.
    """

    def __init__(self) -> None:
        import asyncio

        self._loop = asyncio.new_event_loop()
        self._submit = partial(asyncio.run_coroutine_threadsafe, loop=self._loop)
        self._changed, self._is_running = threading.Condition(), False

    def wait(self, answer: object) -> Any:
        future = self._submit(_settled(answer))
        future.add_done_callback(self._wake)
        while not future.done():
            with self._changed:
                self._changed.wait_for(lambda: future.done() or not self._is_running)
                if future.done():
                    break
                self._is_running = True
            try:
                self._loop.run_forever()
            finally:
                with self._changed:
                    self._is_running = False
                    self._changed.notify_all()
        if future.cancelled():
            raise RuntimeError("the subject's coroutine was cancelled")
        return future.result()

    def _wake(self, _: object) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)


_MAKING, _shared_loop = threading.Lock(), cache(_Loop)


async def _settled(answer: Any) -> Any:
    if inspect.isawaitable(answer):
        answer = await answer
    return [each async for each in answer] if isinstance(answer, AsyncIterable) else answer
