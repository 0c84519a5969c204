"""A system-versioned MariaDB table with an application period."""

import hashlib
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

from semantica_conformance.subjects import Api
from semantica_conformance.subjects.mariadb import program
from semantica_conformance.tracks.gauntlet.protocol import Key, Traits

_TABLE = """CREATE TABLE IF NOT EXISTS gauntlet.fact (
  id BINARY(32) NOT NULL, value LONGTEXT NOT NULL,
  valid_from DATETIME(6) NOT NULL, valid_to DATETIME(6) NOT NULL,
  PERIOD FOR valid (valid_from, valid_to), UNIQUE (id, valid WITHOUT OVERLAPS)
) CHARACTER SET utf8mb4 WITH SYSTEM VERSIONING"""
_CLEAR = "DELETE FROM gauntlet.fact FOR PORTION OF valid FROM %s TO %s WHERE id = %s"
_CURRENT = "SELECT value FROM gauntlet.fact"
_PAST = f"{_CURRENT} FOR SYSTEM_TIME AS OF TIMESTAMP %s"
_HOLDS = "valid_from <= %s AND %s < valid_to"
_FIRST, _LAST = datetime(1000, 1, 1, tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class VersionedTable:
    traits = Traits(
        tick=timedelta(microseconds=1),
        open_starts=True,
        records_after_2038=False,
        durable=True,
        concurrent=True,
    )

    def __init__(self, folder: Path | None = None) -> None:
        found = program()
        from semantica_conformance.subjects.mariadb.server import Server

        self._server = Server(found, folder)
        self._server.execute(("CREATE DATABASE IF NOT EXISTS gauntlet", ()), (_TABLE, ()))

    def put(
        self, key: Key, value: str, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        # UPDATE ... FOR PORTION OF would not fill the parts of the period that have no row.
        period = start or _FIRST, end or _LAST
        insert = _statement(
            "INSERT INTO gauntlet.fact VALUES (%s, %s, %s, %s)", _id(key), value, *period
        )
        self._transact(at, _statement(_CLEAR, *period, _id(key)), insert)

    def delete(self, key: Key, at: datetime) -> None:
        self._transact(at, _statement("DELETE FROM gauntlet.fact WHERE id = %s", _id(key)))

    def delete_portion(
        self, key: Key, start: datetime | None, end: datetime | None, at: datetime
    ) -> None:
        self._transact(at, _statement(_CLEAR, start or _FIRST, end or _LAST, _id(key)))

    def as_of(self, key: Key, known: datetime) -> list[str]:
        return self._execute(f"{_PAST} WHERE id = %s", known, _id(key))

    def valid_at(self, key: Key, valid: datetime) -> list[str]:
        return self._execute(f"{_CURRENT} WHERE id = %s AND {_HOLDS}", _id(key), valid, valid)

    def bitemporal(self, key: Key, known: datetime, valid: datetime) -> list[str]:
        return self._execute(f"{_PAST} WHERE id = %s AND {_HOLDS}", known, _id(key), valid, valid)

    def recall(self, words: str, now: datetime) -> list[str]:
        wanted = re.findall(r"\w+", words)
        match = " OR ".join(["LOCATE(%s, value)"] * len(wanted)) or "FALSE"
        return self._execute(f"{_CURRENT} WHERE ({match}) AND {_HOLDS}", *wanted, now, now)

    def restart(self) -> None:
        self._server.restart()

    def close(self) -> None:
        self._server.close()

    def _execute(self, statement: str, *arguments: object) -> list[str]:
        return self._server.execute(_statement(statement, *arguments))

    def _transact(self, at: datetime, *changes: tuple[str, list[object]]) -> None:
        # The server takes this as a double and cuts it to microseconds: aim at the middle of one.
        clock = _statement("SET timestamp = %s", Decimal(f"{at.timestamp():.6f}5"))
        self._server.execute(clock, _statement("BEGIN"), *changes, _statement("COMMIT"))


def _statement(text: str, *arguments: object) -> tuple[str, list[object]]:
    # DATETIME has no zone, and the driver would drop one.
    return text, [a.astimezone(UTC) if isinstance(a, datetime) else a for a in arguments]


def _id(key: Key) -> bytes:
    return hashlib.sha256(repr(key).encode()).digest()


APIS = (Api(VersionedTable),)
