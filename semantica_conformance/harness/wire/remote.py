"""A subject in a process of its own, made to look like a Python one."""

import shutil
import weakref
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from semantica_conformance.errors import ConformanceError, Unsupported
from semantica_conformance.harness.children import Child
from semantica_conformance.harness.wire.connection import Connection, ErrorReply
from semantica_conformance.harness.wire.methods import (
    INITIALIZE,
    OPEN,
    VERSION,
    Code,
    all_methods,
    own_methods,
    traits_type,
)
from semantica_conformance.harness.wire.values import Misfit, Spool, quoted
from semantica_conformance.tracks.model import Track


class Session:
    """A process that has shaken hands. It holds one store at a time."""

    def __init__(self, connection: Connection, track: Track, scratch: Path) -> None:
        self.connection, self._scratch = connection, scratch
        self._methods = all_methods(track.protocol)
        said = connection.call(INITIALIZE, {"protocol": VERSION, "track": track.id})
        if isinstance(said, dict) and said.get("protocol", VERSION) != VERSION:
            spoken = quoted(said["protocol"])
            raise connection.broken(f"it speaks version {spoken}, and this release {VERSION}")
        greeting = self._read(INITIALIZE, said)
        if not greeting["name"].strip():
            raise connection.broken("its name is empty")
        self.name: str = greeting["name"]
        self.version: str | None = greeting.get("version")
        self.traits = greeting.get("traits") or traits_type()()
        self.listed: list[str] = greeting["methods"]
        self.methods = [name for name in own_methods(track.protocol) if name in self.listed]

    def call(self, name: str, *arguments: object) -> Any:
        method = self._methods[name]
        with closing(Spool(self._scratch)) as spool:
            params = method.parameters.write(dict(zip(method.names, arguments, strict=True)), spool)
            try:
                return self._read(name, self.connection.call(name, params))
            except ErrorReply as reply:
                if reply.code == Code.UNSUPPORTED:
                    raise Unsupported(reply.message) from None
                raise (
                    _Lacking(*reply.args) if reply.code == Code.NO_SUCH_METHOD else reply
                ) from None

    def _read(self, name: str, result: object) -> Any:
        try:
            return self._methods[name].result.read(result)
        except Misfit as misfit:
            problem = f"in the reply to {name}, {misfit.within('result')}"
            raise self.connection.broken(problem) from None


class _Lacking(ErrorReply, NotImplementedError):
    """For an optional method, the same as not listing it."""


class Remote:
    """An open store. It has the methods that the handshake listed."""

    def __init__(self, session: Session, folder: Path, release: Callable[[], object]) -> None:
        self._session = session
        self._release = weakref.finalize(self, release)
        self.traits = session.call(OPEN, str(folder)).get("traits") or session.traits

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in self._session.methods:
            raise Unlisted(f"the subject's handshake does not list the method {name}")
        return partial(self._call, name)  # which keeps this store from being released

    def _call(self, name: str, *arguments: object) -> Any:
        return self._session.call(name, *arguments)

    def close(self) -> None:
        try:
            if self._release.alive and self._session.connection.is_alive:
                self.__getattr__("close")()
        finally:
            self._release()

    def kill(self) -> None:
        self._session.connection.kill()


class Unlisted(ConformanceError, AttributeError):
    pass


class Processes:
    """Opens stores in processes. Once a store is done with, its process serves the next."""

    def __init__(self, start: Callable[[], Child], track: Track, scratch: Path) -> None:
        self._start, self._track, self._scratch = start, track, scratch
        self._connections: list[Connection] = []
        self._idle: list[tuple[Session, Path]] = []

    def session(self) -> Session:
        self._connections.append(connection := Connection(self._start()))
        return Session(connection, self._track, self._scratch)

    def __call__(self) -> Remote:
        folder = Path(mkdtemp(dir=self._scratch))
        return self._opened(folder, lambda session: self._idle.append((session, folder)))

    def apart(self, folder: Path) -> Remote:
        """In a process that has never seen the folder, and that ends with the store."""
        return self._opened(folder.absolute(), lambda session: session.connection.close())

    def _opened(self, folder: Path, release: Callable[[Session], object]) -> Remote:
        session, dropped = self._idle.pop() if self._idle else (self.session(), None)
        store = Remote(session, folder, partial(release, session))
        if dropped:
            shutil.rmtree(dropped, ignore_errors=True)
        return store

    def close(self) -> ConformanceError | None:
        """End them all. Returns the first fault, which a trial may have caught or never met."""
        for connection in self._connections:
            connection.close()
        return next((each.fault for each in self._connections if each.fault), None)
