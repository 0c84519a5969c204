"""Offers a Python subject on standard input and output."""

import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from types import NoneType
from typing import IO, Any

from semantica_conformance.errors import Unsupported
from semantica_conformance.harness.opening import instance
from semantica_conformance.harness.wire.methods import (
    INITIALIZE,
    OPEN,
    VERSION,
    Code,
    Method,
    all_methods,
    own_methods,
    traits_type,
)
from semantica_conformance.harness.wire.values import Misfit, Spool, form_of, to_line
from semantica_conformance.subjects import Subject, Traits, load_subject
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.causes import cause_of

_MOST_AT_ONCE = 64
# As in the tracks' own process: at Python's usual 5 ms, requests would hardly ever overlap.
_SWITCH_SECONDS = 1e-5


class _Refusal(Exception):
    def __init__(self, code: Code, message: str) -> None:
        self.error = {"code": code, "message": message}


class _Server:
    def __init__(self, subject: Subject, api: int) -> None:
        self._subject, self._api = subject, api
        self._methods: dict[str, Method] = {}
        self._store: Any = None
        self._spool = Spool(Path())  # never used, since results go in the line

    def reply(self, line: bytes) -> bytes:
        head: dict[str, Any] = {"jsonrpc": "2.0", "id": None}
        try:
            request = _request(line)
            head["id"] = request["id"]
            return to_line(head | {"result": self._result(request["method"], request["params"])})
        except _Refusal as refusal:
            error = refusal.error
        except Unsupported as declined:
            error = {"code": Code.UNSUPPORTED, "message": str(declined)}
        except BaseException as failure:  # even a SystemExit must not leave the caller waiting
            if isinstance(failure, KeyboardInterrupt):
                raise
            code = Code.NO_SUCH_METHOD if isinstance(failure, NotImplementedError) else Code.FAILED
            error = {"code": code, "message": cause_of(failure)}
        return to_line(head | {"error": error})

    def _result(self, name: str, params: dict[str, Any]) -> object:
        if name == INITIALIZE:
            return self._greeting(params["track"])
        if name not in self._methods:
            raise _Refusal(Code.NO_SUCH_METHOD, f"there is no method {name}")
        method = self._methods[name]
        try:
            arguments = method.parameters.read(params)
        except Misfit as misfit:
            raise _Refusal(Code.BAD_PARAMS, str(misfit.within("params"))) from None
        if name == OPEN:
            self._store = None
            self._store = instance(self._make, Path(arguments["folder"]))
            answer = _traits_of(self._store)
        elif not hasattr(self._store, name):
            raise _Refusal(Code.NO_SUCH_METHOD, f"the subject has no {name}()")
        else:
            answer = getattr(self._store, name)(*(arguments[each] for each in method.names))
        if answer is None and method.result is not form_of(NoneType):
            # The stub that a class inherits from its protocol.
            raise _Refusal(Code.NO_SUCH_METHOD, f"the subject's {name}() returned None")
        return method.result.write(answer, self._spool)

    def _greeting(self, track_id: str) -> object:
        track = load_track(track_id)
        self._methods = dict(all_methods(track.protocol))
        greeting = {"protocol": VERSION, "name": self._subject.name, "methods": []}
        greeting["version"] = self._subject.version
        if apis := self._subject.part(track.slug, track.protocol).apis:
            self._make = apis[self._api].open
            # Only an instance can tell which it has, and it answers for those that it lacks.
            greeting |= {"methods": own_methods(track.protocol).keys()}
            greeting |= _traits_of(self._make)
        return self._methods[INITIALIZE].result.write(greeting, self._spool)


def _traits_of(owner: object) -> dict[str, Any]:
    if not isinstance(traits := getattr(owner, "traits", None), Traits):
        return {}
    if not isinstance(traits, traits_type()):
        traits = traits_type()(traits.tick, earliest=traits.earliest, latest=traits.latest)
    return {"traits": traits}


def _request(line: bytes) -> dict[str, Any]:
    try:
        request = json.loads(line)
    except ValueError as error:
        raise _Refusal(Code.NOT_JSON, f"the line is not JSON: {error}") from None
    match request:
        case {"id": _, "method": str()}:
            return {"params": {}, **request}
    raise _Refusal(Code.BAD_REQUEST, "a request has an id and a method")


def serve(subject: str | type | Subject, api: int = 0) -> None:
    """Until the input ends. A request runs on this thread, unless it overlaps one that does."""
    requests, replies = _private_pipes()
    server, writing, busy = _Server(load_subject(subject), api), threading.Lock(), threading.Lock()
    lone: SimpleQueue[bytes | None] = SimpleQueue()
    sys.setswitchinterval(_SWITCH_SECONDS)

    def send(reply: bytes) -> None:
        with writing:
            replies.write(reply)
            replies.flush()

    def listen() -> None:
        with ThreadPoolExecutor(_MOST_AT_ONCE) as others:
            for line in filter(bytes.strip, requests):
                if busy.acquire(blocking=False):
                    lone.put(line)
                else:
                    others.submit(lambda line: send(server.reply(line)), line)
        lone.put(None)

    threading.Thread(target=listen, daemon=True).start()
    while line := lone.get():
        reply = server.reply(line)
        busy.release()
        send(reply)


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """From here on, what the subject prints goes to standard error, and it reads nothing."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes
