"""Requests and replies on a child's pipes. Any number of threads may wait at once."""

import json
import threading
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import Any

from semantica_conformance.errors import ConformanceError, Killed
from semantica_conformance.harness.children import Child, cause_of_death
from semantica_conformance.harness.isolation import AWAITED, Stopped
from semantica_conformance.harness.warden import GRACE_SECONDS
from semantica_conformance.harness.wire.values import quoted, to_line

_LONGEST_LINE = 2**28
_LONGEST_MESSAGE = 500


class BrokenProtocol(ConformanceError):
    """The adapter is at fault, whatever the system behind it would have answered."""

    def __str__(self) -> str:
        return f"the adapter broke the protocol: {self.args[0]}"


class ErrorReply(ConformanceError):
    def __init__(self, method: str, code: int, message: str) -> None:
        super().__init__(method, code, message)
        self.method, self.code, self.message = method, code, message[:_LONGEST_MESSAGE]

    def __str__(self) -> str:
        return f"{self.method} failed: {self.message}"


class Connection:
    def __init__(self, child: Child) -> None:
        assert child.input and child.output
        self._child, self._input, self._output = child, child.input, child.output
        self.fault: ConformanceError | None = None
        """The first thing that went wrong. No call succeeds after it."""
        self._is_killed = self._is_closing = self._is_silent = False
        self._ids = count(1)
        self._waiting: dict[int, tuple[str, SimpleQueue[dict[str, Any] | None]]] = {}
        self._state, self._writing = threading.Lock(), threading.Lock()
        self._reader = threading.Thread(target=self._listen, daemon=True)
        self._reader.start()

    @property
    def is_alive(self) -> bool:
        return not (self._is_silent or self._is_closing or self.fault)

    def call(self, method: str, params: object) -> Any:
        replies: SimpleQueue[dict[str, Any] | None] = SimpleQueue()
        number = next(self._ids)
        line = to_line({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        with self._state:
            if not self.is_alive:
                raise self._cause()
            self._waiting[number] = method, replies
        AWAITED[replies] = method
        try:
            # If it has died, the listener learns how.
            with self._writing, suppress(OSError, ValueError):
                self._input.write(line)
                self._input.flush()
            reply = replies.get()
        finally:
            del AWAITED[replies]
        if reply is None:
            raise self._cause()
        if "error" in reply:
            raise ErrorReply(method, reply["error"]["code"], reply["error"]["message"])
        return reply["result"]

    def broken(self, problem: str) -> ConformanceError:
        self.fault = self.fault or BrokenProtocol(problem)
        return self.fault

    def kill(self) -> None:
        self._is_killed = True
        self._child.kill()
        self.close()

    def close(self) -> bool:
        """End its input, and then the process. Whether it left of its own accord."""
        self._is_closing = True
        if self.fault or self._waiting:
            self._child.stop()
        with suppress(OSError):
            self._input.close()
        has_left = self._child.wait(GRACE_SECONDS) is not None
        self._child.stop()
        self._reader.join(GRACE_SECONDS)
        return has_left

    def _cause(self) -> ConformanceError:
        if self.fault:
            return type(self.fault)(*self.fault.args)
        return Killed("the subject was killed") if self._is_killed else Stopped("it was closed")

    def _listen(self) -> None:
        try:
            with self._output:
                while not self.fault and (line := self._output.readline(_LONGEST_LINE)):
                    is_cut_off = self._is_killed and not line.endswith(b"\n")
                    if line.strip() and not is_cut_off and (problem := self._deliver(line)):
                        self.broken(problem)
            if not (self.fault or self._is_killed or self._is_closing):
                self._note_the_end()
        finally:
            with self._state:
                self._is_silent = True
                for _, replies in self._waiting.values():
                    replies.put(None)

    def _note_the_end(self) -> None:
        status = self._child.wait(3 * GRACE_SECONDS)
        how = "it closed its standard output" if status is None else cause_of_death(status)
        with self._state:
            methods = sorted({method for method, _ in self._waiting.values()})
            if methods or status != 0 or not self._is_closing:
                when = f" before it answered {' or '.join(methods)}" if methods else ""
                self.fault = Stopped(how + when)

    def _deliver(self, line: bytes) -> str | None:
        """What is wrong with the line, if it is not a reply."""
        if len(line) == _LONGEST_LINE:
            return f"a line is longer than {_LONGEST_LINE >> 20} MiB. Put a large result in a file"
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            said = quoted(line[:1000].decode(errors="replace").strip())
            return f"it printed {said}, which is not a line of JSON. Logs go to standard error"
        if not _is_reply(reply):
            return (
                f'it printed {quoted(reply)}. A reply has "jsonrpc": "2.0", an "id", and either '
                'a "result" or an "error" with a "code" and a "message"'
            )
        with self._state:
            number = reply["id"]
            if number is None and "error" in reply and len(self._waiting) == 1:
                (number,) = self._waiting  # JSON-RPC's reply to a request that it could not parse
            if type(number) not in (int, float) or number not in self._waiting:
                return f"no request is waiting for the id of {quoted(reply)}"
            self._waiting.pop(number)[1].put(reply)
        return None


def _is_reply(message: Any) -> bool:
    match message:
        case {"jsonrpc": "2.0", "id": _, "result": _}:
            return "error" not in message
        case {"jsonrpc": "2.0", "id": _, "error": {"code": int(), "message": str()}}:
            return True
    return False
