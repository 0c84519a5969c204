"""The times that a subject says it can hold. Workloads keep within them, and reports say so."""

from dataclasses import KW_ONLY, dataclass
from datetime import UTC, datetime, timedelta

FINEST_TICK, COARSEST_TICK = timedelta(microseconds=1), timedelta(minutes=1)
# What a 32-bit timestamp holds in every zone. No pass is given on less.
LEAST_RANGE = datetime(1971, 1, 1, tzinfo=UTC), datetime(2038, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Traits:
    tick: timedelta = FINEST_TICK
    """The finest step of time that the subject tells apart."""
    _: KW_ONLY
    earliest: datetime | None = None
    latest: datetime | None = None
    """The first and the last instant that it can hold. None is no limit."""

    def __post_init__(self) -> None:
        if not isinstance(self.tick, timedelta):
            raise TypeError(f"a tick is a timedelta, not {self.tick!r}")
        for limit in (self.earliest, self.latest):
            if limit is not None and (not isinstance(limit, datetime) or limit.utcoffset() is None):
                raise ValueError(f"a limit of dates is a datetime with a time zone, not {limit!r}")

    def holds(self, *instants: datetime | None) -> bool:
        """Whether all are within the range. An open bound always is."""
        return all(
            (self.earliest or instant) <= instant <= (self.latest or instant)
            for instant in instants
            if instant is not None
        )

    def floor(self, instant: datetime) -> datetime:
        """The last whole tick at or before the instant, in the instant's own zone."""
        return instant - (instant - LEAST_RANGE[0]) % self.tick

    def narrowing(self) -> str | None:
        """What is declared, for people. None if that is no limit at all."""
        limits = [
            *([f"a tick of {_seconds(self.tick)} s"] if self.tick != FINEST_TICK else []),
            *([f"dates from {_day(self.earliest)}"] if self.earliest else []),
            *([f"dates until {_day(self.latest)}"] if self.latest else []),
        ]
        return ", ".join(limits) or None

    def excess(self) -> str | None:
        """Why so narrow a subject cannot pass, if it cannot."""
        if self.tick <= timedelta(0) or COARSEST_TICK % self.tick:
            return f"the subject's tick must divide one minute, not {self.tick}"
        if not self.holds(*LEAST_RANGE):
            least = " to ".join(map(_day, LEAST_RANGE))
            return f"the subject declares {self.narrowing()}: a pass needs at least {least}"
        return None


def _seconds(tick: timedelta) -> str:
    return f"{tick.total_seconds():f}".rstrip("0").rstrip(".")


def _day(instant: datetime) -> str:
    return instant.isoformat().removesuffix("+00:00").removesuffix("T00:00:00")
