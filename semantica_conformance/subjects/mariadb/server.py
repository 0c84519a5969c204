"""A MariaDB server in a private folder. It reads no option file and opens no port."""

import getpass
import subprocess
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pymysql
from pymysql.constants.ER import LOCK_DEADLOCK
from pymysql.cursors import Cursor

from semantica_conformance.errors import ConformanceError
from semantica_conformance.subjects.programs import REPLY_SECONDS, last_words

_POLL_SECONDS = 0.03


Statement = tuple[str, Sequence[object]]


class Server:
    """Any thread may call: each call has a connection to itself."""

    def __init__(self, program: Path, folder: Path | None = None) -> None:
        self._program = program
        self._scratch = TemporaryDirectory()
        self._folder = Path(self._scratch.name)
        self._data = (folder or self._folder) / "data"
        is_new = not self._data.exists()
        self._data.mkdir(exist_ok=True)
        self._idle: deque[pymysql.Connection[Cursor]] = deque()
        try:
            self._start()
            if folder and is_new:
                # As mariadb-install-db ends. InnoDB cannot recover files that it never yet flushed.
                self.restart()
        except BaseException:
            self.close()
            raise

    def execute(self, *statements: Statement) -> list[str]:
        """Run the statements on one connection, and return the first column of the last's rows."""
        try:
            connection = self._connection()
            with connection.cursor() as cursor:
                while not _completes(cursor, statements):
                    pass
                rows = [row[0] for row in cursor.fetchall()]
        except pymysql.MySQLError as error:
            raise ConformanceError(f"MariaDB failed: {error}") from error
        self._idle.append(connection)
        return rows

    def restart(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self._process.terminate()
        self._process.wait(REPLY_SECONDS)
        self._start()

    def close(self) -> None:
        if hasattr(self, "_process"):
            self._process.kill()  # its data is about to be removed
            self._process.wait()
        self._scratch.cleanup()

    def _connection(self) -> "pymysql.Connection[Cursor]":
        with suppress(IndexError):
            return self._idle.pop()
        socket = str(self._folder / "socket")
        return pymysql.connect(unix_socket=socket, autocommit=True, read_timeout=REPLY_SECONDS)

    def _start(self) -> None:
        socket, log = self._folder / "socket", self._folder / "log"
        with log.open("wb") as stream:
            self._process = subprocess.Popen(
                [
                    self._program,
                    "--no-defaults",
                    f"--datadir={self._data}",
                    f"--socket={socket}",
                    f"--user={getpass.getuser()}",
                    "--skip-networking",
                    # No accounts are needed, since only this user can reach the socket.
                    "--skip-grant-tables",
                    "--default-time-zone=+00:00",
                    "--innodb-log-file-size=8M",
                    # Each commit is written but not synced: enough for SIGKILL, not a power cut.
                    "--innodb-flush-log-at-trx-commit=2",
                ],
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
            )
        deadline = time.monotonic() + REPLY_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self._idle.append(self._connection())
            except pymysql.OperationalError:
                time.sleep(_POLL_SECONDS)
            else:
                return
        raise ConformanceError(f"{self._program} did not start{last_words(log)}")


def _completes(cursor: Cursor, statements: Sequence[Statement]) -> bool:
    """False if the server rolled the transaction back to end a deadlock, and asks for it again."""
    try:
        for statement, arguments in statements:
            cursor.execute(statement, arguments)
    except pymysql.OperationalError as error:
        if error.args[0] != LOCK_DEADLOCK:
            raise
        return False
    return True
