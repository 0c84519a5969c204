"""The metrics of revision histories, which tracks 2.2 and 3.2 share."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Literal

from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.results.timelines import Timeline, Window
from semantica_conformance.tracks.model import Metric
from semantica_conformance.tracks.variety import worded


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
        later_start = max(start, following, key=_in_order)
        first_end = min(filter(None, (end, following_end)), key=_in_order, default=None)
        fault = Window("overlap", later_start, first_end)
        if following_end and _in_order(following_end) <= _in_order(start) > _in_order(following):
            fault = Window("reversal", following, start)  # they share no moment
    windows = (
        Window(row["earlierValue"], start, end),
        Window(row["laterValue"], following, following_end),
    )
    axis = "valid" if row["axis"] == SC.validTime.value else "transaction"
    return Timeline(row["entity"], axis, windows, fault)


def _in_order(stamp: str) -> str:
    return stamp.removesuffix("Z")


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


def _misdated(row: Mapping[str, str]) -> str:
    allowed = [_instant(row["given"])] if "given" in row else []
    if "earliest" in row and "latest" in row:
        allowed.append(f"within {_instant(row['earliest'])} to {_instant(row['latest'])}")
    return worded("{entity}: the {axis} time of {written} starts at {start}, not {allowed}")(
        {**row, "start": _instant(row["start"]), "allowed": " or ".join(allowed) or "known"}
    )


def _wrong_end(row: Mapping[str, str]) -> str:
    axis, *keys = ("valid", "until", "givenUntil")
    if row["wrongUntil"] == "0":
        axis, *keys = ("transaction", "superseded", "givenSuperseded")
    end, given = (_instant(row[key]) if key in row else "open" for key in keys)
    wording = "{entity}: the last end of {axis} time is {end}, but was written as {given}"
    return worded(wording)({**row, "axis": axis, "end": end, "given": given})


LOST_WRITES = Metric(
    "lost-writes",
    "Writes that the history does not show as they were given.",
    query="../revisions/lost-writes",
    witness=worded("{entity}: the write of {written} is not in the history as it was given"),
)
STALE_READS = Metric(
    "stale-reads",
    "Writes that a later read does not show in their place.",
    query="../revisions/stale-reads",
    witness=worded("{entity}: the read does not show write {order}, of {written}, in its place"),
)
HISTORY_GUARDS = (
    Metric(
        "inverted-windows",
        "Windows that end before they begin.",
        query="../revisions/inverted-windows",
        witness=_inverted,
    ),
    Metric(
        "invented-revisions",
        "Revisions that no write accounts for.",
        query="../revisions/invented-revisions",
        witness=worded("{entity}: {text} is in the history more often than it was written"),
    ),
    Metric(
        "wrong-ends",
        "Last revisions that do not end as they were written.",
        query="../revisions/wrong-ends",
        witness=_wrong_end,
        since=2,
    ),
    Metric(
        "misdated-revisions",
        "Starts that are neither the time given nor a time during the write.",
        query="../revisions/misdated-revisions",
        witness=_misdated,
        since=2,
    ),
)
OWN_CHECK_GUARDS = (
    Metric(
        "missed-faults",
        "Injected faults that the subject's own check does not report.",
        query="../revisions/missed-faults",
        witness=worded("{case}: the subject's check reports no {fault}"),
        since=2,
    ),
    Metric(
        "false-alarms",
        "Faults that the subject's own check reports where there is none.",
        query="../revisions/false-alarms",
        witness=worded("{case}: there is no {fault}, but the subject's check reports one"),
        since=2,
    ),
)
