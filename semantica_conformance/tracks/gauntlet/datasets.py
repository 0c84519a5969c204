"""Reads the two dataset formats of Perseus Vault's temporal benchmark."""

import hashlib
import json
import re
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.traits import COARSEST_TICK
from semantica_conformance.tracks.gauntlet.histories import (
    AFTER,
    BEFORE,
    Check,
    History,
    Mark,
    Moment,
    Probe,
    Write,
)
from semantica_conformance.tracks.gauntlet.protocol import Key

DATASET = "dataset-checks"
UPDATES, SCENARIOS = "updates", "scenarios"

MOST_BYTES = 16 * 2**20
MOST_DAYS = 300_000  # keeps every date within the years 1000 to 9999, as SQL does
MOST_PAUSE_MS = 600_000

_UPDATE_GAP_MS = 150
_FAR_MS = 60_000
_AFTER_MS = 5_000
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Dataset:
    name: str
    format: str
    digest: str
    """SHA-256 of the content, whatever its layout, order of keys and line ends."""
    histories: tuple[History, ...]


def read_dataset(path: Path, gap_ms: int | None = None) -> Dataset:
    try:
        return _dataset(_parse(path), path, gap_ms)
    except RecursionError:
        raise ConformanceError(f"cannot read {path}: its values are nested too deeply") from None


def _dataset(document: Any, path: Path, gap_ms: int | None) -> Dataset:
    top = _Entry(document, str(path))
    formats = [name for name in (UPDATES, SCENARIOS) if name in document]
    if len(formats) != 1:
        raise top.fault(f"a dataset has either a list '{UPDATES}' or a list '{SCENARIOS}'")
    if formats == [UPDATES]:
        gap = _UPDATE_GAP_MS if gap_ms is None else gap_ms
        histories = [_update(entry, gap) for entry in top.entries(UPDATES, "update", "key")]
    else:
        entries = top.entries(SCENARIOS, "scenario", "id")
        histories = [_scenario(entry, gap_ms or 0) for entry in entries]
    digest = hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
    numbered = (replace(history, number=n) for n, history in enumerate(histories, 1))
    return Dataset(top.text("name"), formats[0], digest, tuple(numbered))


def _parse(path: Path) -> Any:
    try:
        with path.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise ConformanceError(f"cannot read {path}: {error.strerror}") from error
    try:
        if len(content) > MOST_BYTES:
            raise ValueError(f"it is larger than the limit of {MOST_BYTES // 2**20} MiB")
        text = content.decode("utf-8-sig")
        return json.loads(text, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not UTF-8 (UTF-16, Latin-1 or compressed?): save the file as UTF-8"
    except json.JSONDecodeError as error:
        rest = text[error.pos :][:30]
        found = repr(rest) if rest else "the end of the file"
        cause = f"line {error.lineno}, column {error.colno} is not JSON: {error.msg}, at {found}"
        if "\0" in text:
            cause = "it holds NUL bytes, as UTF-16 does: save the file as UTF-8"
        elif text.lstrip().startswith("<"):
            cause = "it is an HTML or XML page, not JSON: download the raw file"
        elif text.startswith("version https://git-lfs"):
            cause = "it is a Git LFS pointer: fetch its content with `git lfs pull`"
    except ValueError as error:
        cause = str(error)
    raise ConformanceError(f"cannot read {path}: {cause}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"one object has the field '{name}' twice")
        fields[name] = value
    return fields


class _Entry:
    """A JSON object that knows where it stands, so that a fault can name scenario and field."""

    def __init__(self, fields: Any, place: str) -> None:
        self.fields, self._place = fields, place
        if not isinstance(fields, dict):
            raise self.fault(f"expected an object, not {reprlib.repr(fields)}")

    def fault(self, problem: str) -> ConformanceError:
        return ConformanceError(f"{self._place}: {problem}")

    def wrong(self, field: str, wanted: str) -> ConformanceError:
        if field not in self.fields:
            return self.fault(f"'{field}' is missing: it must be {wanted}")
        return self.fault(f"'{field}' must be {wanted}, not {reprlib.repr(self.fields[field])}")

    def has(self, field: str) -> bool:
        return self.fields.get(field) is not None

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        if not isinstance(value, str) or not value.strip() or _SURROGATE.search(value):
            raise self.wrong(field, "some text")
        return value

    def number(self, field: str, least: int, most: int) -> float:
        value: float = self.fields.get(field)
        if type(value) not in (int, float) or not least <= value <= most:
            raise self.wrong(field, f"a number from {least:,} to {most:,}")
        return value

    def moment(self, field: str) -> Moment:
        return Moment(self.number(field, -MOST_DAYS, MOST_DAYS))

    def entries(self, field: str, noun: str, named_by: str | None = None) -> Iterator["_Entry"]:
        items = self.fields.get(field)
        if not isinstance(items, list) or not items:
            raise self.wrong(field, f"a list of at least one {noun}")
        for number, item in enumerate(items, 1):
            name = item.get(named_by) if isinstance(item, dict) else None
            label = f"{noun} {number}" + (f" ({name!r})" if isinstance(name, str) else "")
            yield _Entry(item, f"{self._place}, {label}")


def _update(entry: _Entry, gap_ms: int) -> History:
    key = Key(entry.text("category"), entry.text("key"))
    old, new, words = _token(entry, "v1", "v2"), _token(entry, "v2", "v1"), entry.text("probe")
    # Both versions begin together, so that the second replaces the first on both axes.
    steps = (
        Write(Moment(0), None, value=entry.text("v1")),
        Write(Moment(0), None, value=entry.text("v2"), pause_ms=2 * gap_ms),
        Probe(known=Mark(0, AFTER, gap_ms), check=Check("as_of_mid_returns_v1", old)),
        Probe(known=Mark(1, AFTER, _FAR_MS), check=Check("as_of_now_returns_v2", new)),
        Probe(known=Mark(0, BEFORE, _FAR_MS), check=Check("as_of_before_not_found")),
        Probe(words=words, check=Check("recall_excludes_superseded_v1", lacks=old)),
        Probe(words=words, check=Check("recall_includes_live_v2", new)),
    )
    return History(DATASET, key.name, steps, key)


def _token(entry: _Entry, own: str, other: str) -> str:
    """A token that both versions hold, or neither, would decide its checks for any store."""
    token = entry.text(f"{own}_token")
    if token not in entry.text(own) or token in entry.text(other):
        raise entry.wrong(f"{own}_token", f"text that is in '{own}' and not in '{other}'")
    return token


def _scenario(entry: _Entry, gap_ms: int) -> History:
    name, key = entry.text("id"), Key(entry.text("category"), entry.text("key"))
    writes: list[Write] = []
    marks: dict[str, Mark] = {}
    for write in entry.entries("writes", "write"):
        if write.has("mark_tx"):
            marks[write.text("mark_tx")] = Mark(len(writes), AFTER)
        writes.append(_write(write, gap_ms))
    marks["after"] = Mark(len(writes) - 1, AFTER, _AFTER_MS)
    probes = [_probe(check, marks, writes) for check in entry.entries("checks", "check")]
    return History(DATASET, name, (*writes, *probes), key)


def _write(entry: _Entry, gap_ms: int) -> Write:
    body = entry.fields.get("body")
    if not isinstance(body, dict) or _SURROGATE.search(
        value := json.dumps(body, ensure_ascii=False)
    ):
        raise entry.wrong("body", "an object that holds valid text")
    start = entry.moment("valid_from_days")
    end = entry.moment("valid_to_days") if entry.has("valid_to_days") else None
    if end and timedelta(days=end.days - start.days) < COARSEST_TICK:
        wanted = f"null, or at least a minute later than 'valid_from_days' ({start.days})"
        raise entry.wrong("valid_to_days", wanted)
    offset = "recorded_offset_ms"
    pause = entry.number(offset, 0, MOST_PAUSE_MS) if entry.has(offset) else 0
    return Write(start, end, value=value, pause_ms=max(pause, gap_ms))


def _probe(entry: _Entry, marks: dict[str, Mark], writes: list[Write]) -> Probe:
    axis = entry.fields.get("axis")
    if axis not in ("valid_at", "as_of", "bitemporal"):
        raise entry.wrong("axis", "valid_at, as_of or bitemporal")
    valid = known = None
    if axis != "as_of":
        valid = entry.moment("at_days" if axis == "valid_at" else "valid_at_days")
    if axis != "valid_at" and (known := marks.get(entry.text("tx_mark"))) is None:
        raise entry.wrong("tx_mark", f"one of this scenario's marks ({', '.join(marks)})")
    if entry.has("expect_found") and not isinstance(entry.fields["expect_found"], bool):
        raise entry.wrong("expect_found", "true or false")
    absent = entry.fields.get("expect_found") is False
    wanted = None if absent else entry.text("expect_body_contains")
    # The name is signed, so it follows the benchmark's own even for fields the axis ignores.
    days = entry.fields.get("at_days", entry.fields.get("valid_at_days", ""))
    mark = f"@{entry.text('tx_mark')}" if entry.has("tx_mark") else ""
    name = f"{axis}[{days}{mark}] -> {wanted or 'not-found'}"
    if wanted and not any(wanted in (write.value or "") for write in writes):
        # A body is stored as JSON, which escapes quotes, backslashes and line ends.
        wanted = json.dumps(wanted, ensure_ascii=False)[1:-1]
    return Probe(valid, known, check=Check(name, wanted))
