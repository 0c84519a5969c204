"""The one way in which the harness starts, stops and kills a process."""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

from semantica_conformance.harness import warden

_HAS_WARDEN = os.name == "posix"


class Child:
    """A command under a warden. Once it has ended, so has everything that it started."""

    def __init__(
        self,
        words: Sequence[str],
        *,
        piped: bool = False,
        log: IO[bytes] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """Its standard error goes to the `log`, or else to this process's own."""
        self._line, theirs = socket.socketpair()
        guard = [sys.executable, "-I", "-S", warden.__file__, str(theirs.fileno())]
        with theirs:
            self._process = subprocess.Popen(
                [*guard, *words] if _HAS_WARDEN else words,
                stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE if piped else subprocess.DEVNULL,
                stderr=log,
                env={**os.environ, **(environment or {})},
                pass_fds=[theirs.fileno()] if _HAS_WARDEN else [],
                start_new_session=True,
            )
        self.input, self.output = self._process.stdin, self._process.stdout
        self._reports = self._line.makefile("rb")
        self._group = int(self._reports.readline() or 0)
        self._status, self._ended = 0, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        with self._line, self._reports:
            reported = self._reports.readline()
        own = self._process.wait()
        self._status = int(reported or own)
        self._ended.set()

    def wait(self, seconds: float | None = None) -> int | None:
        """Its status, or None if it is still running after so long."""
        limit = None if seconds is None else min(seconds, threading.TIMEOUT_MAX)
        return self._status if self._ended.wait(limit) else None

    def stop(self) -> None:
        """SIGTERM, and SIGKILL a little later."""
        if not _HAS_WARDEN:
            self._process.terminate()
        with suppress(OSError):
            self._line.shutdown(socket.SHUT_WR)
        self.wait()

    def kill(self) -> None:
        """SIGKILL, with no warning."""
        if self._group and not self._ended.is_set():
            everyone = -self._group, *warden.descendants(self._process.pid)
            # Frozen first, so that none can notice another's death and save its state.
            warden.send(signal.SIGSTOP, *everyone)
            warden.send(signal.SIGKILL, *everyone)
        self.stop()


def cause_of_death(status: int) -> str:
    how = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
    return f"the process ended with {how}"
