"""Calls a function in a child process, so that a hang or a crash can be survived."""

import errno
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from semantica_conformance.errors import ConformanceError
from semantica_conformance.harness.children import Child, cause_of_death
from semantica_conformance.text import printable

Result = TypeVar("Result")

AWAITED: dict[object, str] = {}
"""The replies that this process is waiting for, so that a timeout can name them."""

_CALL, _RESULT, _LOG, _AWAITED = "call.pickle", "result.pickle", "stderr.txt", "awaited.txt"
_NO_ROOM = 74  # EX_IOERR. An exit status, since nothing more can be written.
_CHILD = f"import sys; from {__name__} import serve; serve(sys.argv[1])"
_KEPT_BYTES, _SHOWN_BYTES, _SHOWN_LINES = 2**20, 1500, 15


class Stopped(ConformanceError):
    """A child died or hung. The message says which."""


def is_out_of_room(error: BaseException) -> bool:
    """Whether the disk is full, which is no fault of the subject's."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def python_child(call: Callable[[], object], folder: Path, *, piped: bool = False) -> Child:
    """A process that makes the call. Unless `piped`, its standard error is kept in `folder`."""
    try:
        (folder / _CALL).write_bytes(pickle.dumps(call))
    except (pickle.PicklingError, AttributeError) as error:
        raise ConformanceError(
            f"a subject must be a class at the top level of an importable module: {error}"
        ) from error
    except OSError as error:
        if is_out_of_room(error):
            raise _no_room(folder) from error
        raise
    words = [sys.executable, "-P", "-c", _CHILD, str(folder)]
    paths = os.pathsep.join(path or os.curdir for path in sys.path)
    environment = {"PYTHONPATH": paths, "TMPDIR": str(folder)}
    start = partial(Child, words, environment=environment)
    if piped:
        return start(piped=True)
    with (folder / _LOG).open("ab") as log:
        return start(log=log)


def isolated_call(call: Callable[[], Result], folder: Path, timeout: float) -> Result:
    """The result of `call`. The child writes its temporary files to `folder`."""
    child = python_child(call, folder)
    try:
        status = child.wait(timeout)
    finally:
        child.stop()
    if status is None:
        awaited = (folder / _AWAITED).read_text() if (folder / _AWAITED).exists() else ""
        raise Stopped(f"timed out after {timeout:g} s{awaited}")
    if status == _NO_ROOM:
        raise _no_room(folder)
    if status != 0 or not (folder / _RESULT).exists():
        raise Stopped(cause_of_death(status))
    result: Result = pickle.loads((folder / _RESULT).read_bytes())
    return result


def log_in(folder: Path, most: int = _KEPT_BYTES) -> bytes:
    """The end of what a child, and all that it started, wrote to standard error."""
    if not (log := folder / _LOG).exists():
        return b""
    with log.open("rb") as stream:
        stream.seek(max(0, log.stat().st_size - most))
        return stream.read(most)


def with_last_words(cause: str, folder: Path) -> str:
    said = log_in(folder, _SHOWN_BYTES).decode(errors="replace")
    lines = [printable(line.rstrip()) for line in said.splitlines() if line.strip()]
    return (
        "\n  ".join([f"{cause}; standard error ends:", *lines[-_SHOWN_LINES:]]) if lines else cause
    )


def _no_room(folder: Path) -> ConformanceError:
    return ConformanceError(
        f"no room is left for temporary files in {folder.parent}: "
        "free some space, or set TMPDIR to another folder"
    )


def serve(folder: str) -> None:
    """The child's side."""
    signal.signal(signal.SIGTERM, partial(_unwind, folder))
    status = 0
    try:
        call = pickle.loads(Path(folder, _CALL).read_bytes())
        Path(folder, _RESULT).write_bytes(pickle.dumps(call()))
    except KeyboardInterrupt:
        status = 1
    except BaseException as error:
        if is_out_of_room(error):
            os._exit(_NO_ROOM)
        traceback.print_exc()
        status = 1
    try:
        sys.stderr.flush()
    finally:
        os._exit(status)  # without waiting for threads that the subject left running


def _unwind(folder: str, *_: object) -> None:
    if methods := sorted(set(AWAITED.copy().values())):
        Path(folder, _AWAITED).write_text(f", with no reply to {' or '.join(methods)}")
        os._exit(1)  # unwinding would only ask more of a subject that hangs
    raise KeyboardInterrupt
