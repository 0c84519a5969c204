"""Calls a function in a child process, so that a hang or a crash can be survived."""

import errno
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from semantica_conformance.errors import ConformanceError

Result = TypeVar("Result")

_CALL, _RESULT, _OUTPUT = "call.pickle", "result.pickle", "output.txt"
_GRACE_SECONDS = 3
_NO_ROOM = 74  # EX_IOERR. An exit status, since nothing more can be written.
_CHILD = f"import sys; from {__name__} import serve; serve(sys.argv[1])"


class Stopped(Exception):
    """The child did not return. The message says why."""


def is_out_of_room(error: BaseException) -> bool:
    """Whether the disk is full, which is no fault of the subject's."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def isolated_call(call: Callable[[], Result], folder: Path, timeout: float) -> Result:
    """The result of `call`. The child writes its temporary files to `folder`."""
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
    paths = os.pathsep.join(path or os.curdir for path in sys.path)
    with (
        (folder / _OUTPUT).open("wb") as output,
        subprocess.Popen(
            [sys.executable, "-P", "-c", _CHILD, folder],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            env={**os.environ, "PYTHONPATH": paths, "TMPDIR": str(folder)},
            start_new_session=True,
        ) as child,
    ):
        try:
            status = child.wait(timeout)
        except subprocess.TimeoutExpired:
            raise Stopped(f"timed out after {timeout:g} s") from None
        finally:
            _stop(child)
    if status == _NO_ROOM:
        raise _no_room(folder)
    if status != 0 or not (folder / _RESULT).exists():
        raise Stopped(_cause_of_death(status, folder / _OUTPUT))
    result: Result = pickle.loads((folder / _RESULT).read_bytes())
    return result


def _no_room(folder: Path) -> ConformanceError:
    return ConformanceError(
        f"no room is left for temporary files in {folder.parent}: "
        "free some space, or set TMPDIR to another folder"
    )


def _stop(child: subprocess.Popen[bytes]) -> None:
    """Ask first, so that the subject can stop the servers that it started in other sessions."""
    try:
        child.terminate()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
    finally:
        _kill_group(child.pid)


def serve(folder: str) -> None:
    """The child's side."""
    signal.signal(signal.SIGTERM, _unwind)
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_die_with_parent, args=(lifeline,), daemon=True).start()
    try:
        call = pickle.loads(Path(folder, _CALL).read_bytes())
        Path(folder, _RESULT).write_bytes(pickle.dumps(call()))
    except KeyboardInterrupt:
        _kill_group(os.getpid())
    except BaseException as error:
        if is_out_of_room(error):
            os._exit(_NO_ROOM)
        traceback.print_exc()
        os._exit(1)
    os._exit(0)  # without waiting for threads that the subject left running


def _unwind(*_: object) -> None:
    raise KeyboardInterrupt


def _die_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)  # returns when the parent's end of the pipe closes
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    _kill_group(os.getpid())


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if hasattr(os, "killpg"):
            os.killpg(leader, signal.SIGKILL)
        else:
            os.kill(leader, signal.SIGTERM)


def _cause_of_death(status: int, output: Path) -> str:
    how = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
    with output.open("rb") as stream:
        stream.seek(max(0, output.stat().st_size - 300))
        last_words = stream.read().decode(errors="replace").strip().splitlines()[-1:]
    return ": ".join([f"the process ended with {how}", *last_words])
