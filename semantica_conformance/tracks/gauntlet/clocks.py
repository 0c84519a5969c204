"""Where a history's transaction times come from."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Protocol

from semantica_conformance.evidence.traits import Traits

_START = datetime(2025, 1, 1, tzinfo=UTC)
_NO_PAUSE = timedelta(0)


class Clock(Protocol):
    def now(self, pause: timedelta = _NO_PAUSE, not_before: datetime | None = None) -> datetime:
        """The time, once the pause has passed and the last write has a free tick after it."""

    def written(self, began: datetime) -> datetime:
        """The instant by which the write just made is surely recorded."""


class OwnClock:
    """For a store that takes its transaction times from us. It never goes back."""

    def __init__(self, traits: Traits) -> None:
        self._traits = traits
        self._last_write = self._last_reading = _START

    def now(self, pause: timedelta = _NO_PAUSE, not_before: datetime | None = None) -> datetime:
        due = self._traits.floor(self._last_write + pause) + 3 * self._traits.tick
        self._last_reading = max(due, self._last_reading, not_before or due)
        return self._last_reading

    def written(self, began: datetime) -> datetime:
        self._last_write = began
        return began


class WallClock(OwnClock):
    def now(self, pause: timedelta = _NO_PAUSE, not_before: datetime | None = None) -> datetime:
        due = super().now(pause)
        while (now := datetime.now(UTC)) < due:
            time.sleep((due - now).total_seconds())
        return self._traits.floor(now)

    def written(self, began: datetime) -> datetime:
        return super().written(self._traits.floor(datetime.now(UTC)) + self._traits.tick)


class RecordedClock:
    """Gives the readings of an earlier run again. Where they run out, the history will differ."""

    def __init__(self, readings: Iterable[datetime]) -> None:
        self._readings = iter(readings)

    def now(self, pause: timedelta = _NO_PAUSE, not_before: datetime | None = None) -> datetime:
        return next(self._readings, _START)

    def written(self, began: datetime) -> datetime:
        return self.now()
