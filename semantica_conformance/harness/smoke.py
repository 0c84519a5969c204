"""Tells a broken adapter from a broken system, in seconds.

The adapter is first asked what only it need answer, and then the system gets one plain example.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from semantica_conformance.errors import ConformanceError, Unsupported
from semantica_conformance.harness.entrants import Command, Entrant
from semantica_conformance.harness.examples import EXAMPLES
from semantica_conformance.harness.isolation import Stopped, isolated_call, with_last_words
from semantica_conformance.harness.trials import processes_of
from semantica_conformance.harness.wire.connection import BrokenProtocol, ErrorReply
from semantica_conformance.harness.wire.methods import INITIALIZE, OPEN, Code, own_methods
from semantica_conformance.harness.wire.remote import Processes, Session, Unlisted
from semantica_conformance.harness.wire.values import quoted
from semantica_conformance.text import unknown_name
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.threads import together

_NO_METHOD = "no_such_method"
_NOT_UNDERSTOOD = {Code.NOT_JSON, Code.BAD_REQUEST, Code.NO_SUCH_METHOD, Code.BAD_PARAMS}


class State(StrEnum):
    WORKS = "works"
    ABSENT = "not offered"
    SYSTEM = "the system fails"
    ADAPTER = "the adapter is broken"


class Diagnosis(NamedTuple):
    state: State
    detail: str = ""


def smoke(
    command: Command, tracks: Sequence[str], timeout: float
) -> Iterator[tuple[str, Diagnosis]]:
    """If no track is named, a handshake that fails is the last."""
    for track in [load_track(each).id for each in tracks] or EXAMPLES:
        entrant = Entrant(command, track)
        found = _step(_converse, entrant, timeout, State.ADAPTER)
        is_mute = found.state is State.ADAPTER
        if found.state is State.WORKS:
            found = _step(partial(_try_example, track), entrant, timeout, State.SYSTEM)
        yield track, found
        if is_mute and not tracks:
            return


def exit_status(states: Sequence[State], demanded: bool) -> int:
    if State.ADAPTER in states or State.SYSTEM in states:
        return 2 if State.ADAPTER in states else 1
    return 3 if State.WORKS not in states or (demanded and State.ABSENT in states) else 0


_Step = Callable[[Processes], Diagnosis]


def _step(step: _Step, entrant: Entrant, timeout: float, blamed: State) -> Diagnosis:
    """`blamed` answers for a death, a hang or an error."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        try:
            found = isolated_call(partial(_taken, step, entrant, folder, blamed), folder, timeout)
        except Stopped as error:
            found = Diagnosis(blamed, str(error))
        if found.state in (State.WORKS, State.ABSENT):
            return found
        return found._replace(detail=with_last_words(found.detail, folder))


def _taken(step: _Step, entrant: Entrant, folder: Path, blamed: State) -> Diagnosis:
    try:
        with closing(processes_of(entrant, folder)) as processes:
            found = step(processes)
        if fault := processes.close():
            raise fault
    except Unsupported as error:
        return Diagnosis(State.ABSENT, f"it declines the example: {error}")
    except BrokenProtocol as error:
        return Diagnosis(State.ADAPTER, error.args[0])
    except ConformanceError as error:
        is_misread = isinstance(error, ErrorReply) and error.code in _NOT_UNDERSTOOD
        is_adapter = is_misread or isinstance(error, Unlisted)
        return Diagnosis(State.ADAPTER if is_adapter else blamed, str(error))
    return found


def _converse(processes: Processes) -> Diagnosis:
    session = processes.session()
    known = {name for track in EXAMPLES for name in own_methods(load_track(track).protocol)}
    for name in sorted(set(session.listed) - known - {INITIALIZE, OPEN}):
        raise BrokenProtocol(unknown_name("method", name, known, "No track has it"))
    if not session.methods:
        return Diagnosis(State.ABSENT)
    if excess := session.traits.excess():
        raise BrokenProtocol(excess)
    together(partial(_ask_for_nothing, session), range(8))
    if not session.connection.close():
        raise BrokenProtocol("it does not exit when its standard input ends")
    return Diagnosis(State.WORKS)


def _ask_for_nothing(session: Session, _: int) -> None:
    try:
        session.connection.call(_NO_METHOD, {})
    except ErrorReply:
        return
    raise BrokenProtocol(f"it gave a result for {_NO_METHOD}, so it may hide other errors too")


def _try_example(track: str, processes: Processes) -> Diagnosis:
    for method, answer, due in EXAMPLES[track](processes()):
        if answer != due:
            return Diagnosis(State.SYSTEM, f"{method} gave {quoted(answer)}, not {quoted(due)}")
    return Diagnosis(State.WORKS)
