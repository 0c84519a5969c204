"""The metrics of revision histories, which tracks 2.2 and 3.2 share."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Literal

from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.results.scorecards import Timeline, Window
from semantica_conformance.tracks.model import Metric


def pair_metric(
    name: str,
    description: str,
    variable: str,
    faults: tuple[str, ...],
    interval: Literal["wilson"] | None = None,
) -> Metric:
    """One column of the query that compares consecutive revisions."""
    return Metric(
        name,
        description,
        query="../revisions/consecutive-pairs",
        variable=variable,
        parameters={"faults": ", ".join(f'"{fault}"' for fault in faults)},
        interval=interval,
        witness=_timeline,
    )


def _timeline(row: Mapping[str, str]) -> Timeline:
    start, following = _instant(row["start"]), _instant(row["next"])
    end, following_end = (_instant(row[key]) if key in row else None for key in ("end", "nextEnd"))
    if row["fault"] == "gap" and end:
        fault = Window("gap", end, following)
    else:
        ends = [each for each in (end, following_end) if each]
        fault = Window(
            "overlap", following, min(ends, key=lambda each: each.removesuffix("Z"), default=None)
        )
    windows = (
        Window(row["earlierValue"], start, end),
        Window(row["laterValue"], following, following_end),
    )
    axis = "valid" if row["axis"] == SC.validTime.value else "transaction"
    return Timeline(row["entity"], axis, windows, fault)


def _instant(stamp: str) -> str:
    """One spelling for an instant, whichever store it came from."""
    try:
        instant = datetime.fromisoformat(stamp).astimezone(UTC)
    except (ValueError, OverflowError):  # XSD has years that Python lacks
        return stamp
    unit = "milliseconds" if instant.microsecond % 1000 == 0 else "microseconds"
    return instant.isoformat(timespec=unit).replace("+00:00", "Z")


def _inverted(row: Mapping[str, str]) -> str:
    window = Window(row["written"], _instant(row["start"]), _instant(row["end"]))
    return f"{row['entity']}: {window} ends before it begins"


LOST_WRITES = Metric(
    "lost-writes",
    "Writes that the history does not show as they were given.",
    query="../revisions/lost-writes",
    witness="{entity}: the write of {written} is not in the history as it was given",
)
INVERTED_WINDOWS = Metric(
    "inverted-windows",
    "Windows that end before they begin.",
    query="../revisions/inverted-windows",
    witness=_inverted,
)
