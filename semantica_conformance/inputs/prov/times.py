"""Carries times of more than six decimals, as Java and .NET write them, past the `prov` library.

It holds a time as a `datetime`, and refuses one that would lose digits. Rounding could make two
different times equal, so each such time is swapped for a stand-in, and back afterwards.
"""

import re
from datetime import datetime, timedelta

LONG_TIME = r"-?[0-9]{4,}-[0-9-]{5}T[0-9:]{8}\.[0-9]{7,}(?:Z|[+-][0-9:]{5})?"
TIME_ARGUMENTS = ("time", "startTime", "endTime")

# Not year 1, which is what .NET writes for a time that was never set.
_FIRST_STAND_IN = datetime(2, 3, 4, 5, 6, 7)


class LongTimes:
    def __init__(self) -> None:
        self.originals: dict[datetime, str] = {}

    def swapped(self, text: str) -> str:
        """A stand-in for a long time, padded so that later columns stay. Other text is kept."""
        if not re.fullmatch(LONG_TIME, time := text.strip()):
            return text
        stand_in = _FIRST_STAND_IN + timedelta(microseconds=len(self.originals))
        self.originals[stand_in] = time
        return stand_in.isoformat().ljust(len(text))
