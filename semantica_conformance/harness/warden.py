"""Runs a command, and sees to it that nothing which the command started outlives it.

It is a process of its own, so that it can do so even when the harness has been killed. It is run
as a script for every child, so it imports little. On a socket it reports the command's process id
and then its status; the end of that socket's input tells it to stop the command.
"""

import _thread
import os
import signal
import sys
import time

GRACE_SECONDS = 3.0
_PR_SET_CHILD_SUBREAPER = 36
_CANNOT_RUN = 127


def descendants(parent: int) -> list[int]:
    """Whatever their session. Empty where there is no /proc."""
    found = []
    try:
        for thread in os.listdir(f"/proc/{parent}/task"):  # noqa: PTH208
            found += _children(f"/proc/{parent}/task/{thread}/children")
    except OSError:
        return []
    return [each for child in found for each in (child, *descendants(child))]


def _children(listing: str) -> list[int]:
    try:
        with open(listing, "rb") as stream:  # noqa: PTH123
            return [int(word) for word in stream.read().split()]
    except OSError:  # the thread has ended
        return []


def send(number: int, *targets: int) -> bool:
    """Whether any was there to get the signal. A negative target is a process group."""
    return any([_sent(number, target) for target in targets])  # noqa: C419


def _sent(number: int, target: int) -> bool:
    try:
        os.kill(target, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _stop_when_told(line: int, command: int) -> None:
    try:
        os.read(line, 1)
    finally:
        # Ask first, so that it can stop what is not its descendant, such as a container.
        send(signal.SIGTERM, command)
        time.sleep(GRACE_SECONDS)
        send(signal.SIGKILL, -command)


def _sweep(group: int) -> None:
    send(signal.SIGTERM, -group, *descendants(os.getpid()))
    for number in (0, signal.SIGKILL):  # 0 only asks who is left
        deadline = time.monotonic() + GRACE_SECONDS
        while send(number, -group, *descendants(os.getpid())) and time.monotonic() < deadline:
            time.sleep(0.002)
            _reap()


def _reap() -> None:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return


def _report(line: int, number: int) -> None:
    try:
        os.write(line, b"%d\n" % number)
    except OSError:  # the harness is gone
        return


def main(line: int, words: list[str]) -> None:
    os.set_inheritable(line, False)
    signal.signal(signal.SIGTERM, lambda *_: None)
    if sys.platform == "linux":
        import ctypes

        # A daemon that the command leaves behind then becomes this process's child, not init's.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    ignored_by_python = signal.SIGPIPE, signal.SIGXFSZ
    try:
        command = os.posix_spawnp(
            words[0], words, os.environ, setpgroup=0, setsigdef=ignored_by_python
        )
    except OSError as error:
        print(f"cannot run {words[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(_CANNOT_RUN)
    os.closerange(0, 2)  # so that the harness sees the pipes close with the command's ends
    _report(line, command)
    _thread.start_new_thread(_stop_when_told, (line, command))
    while (ended := os.wait())[0] != command:
        pass
    _sweep(command)
    _report(line, os.waitstatus_to_exitcode(ended[1]))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
    os._exit(0)
