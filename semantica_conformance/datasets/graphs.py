"""Reads the temporal knowledge graphs: Wikidata12k, CronQuestions, MultiTQ, TGB and ICEWS."""

import re
from collections.abc import Callable, Iterator
from datetime import MAXYEAR, MINYEAR, date, timedelta
from functools import lru_cache
from pathlib import Path

from semantica_conformance.datasets.copies import Copy
from semantica_conformance.datasets.lines import shown
from semantica_conformance.datasets.records import Event, Fact
from semantica_conformance.datasets.tables import (
    by_name,
    by_position,
    calendar_day,
    present,
    whole_number,
)

_DAY = timedelta(days=1)
_EPOCH = date(1970, 1, 1)
_OUT_OF_RANGE = "the year is not between 1 and 9998"
_TGB_COLUMNS = (("date", "ts", "timestamp", "time"), "head", "tail", ("relation_type", "relation"))
_DATAVERSE_COLUMNS = ("Source Name", "Event Text", "Target Name", "Event Date")
_SLASHED_DATE = re.compile(r"([0-9]{1,2})/([0-9]{1,2})/([0-9]{4})")


def events(copy: Copy) -> Iterator[Event]:
    """The dated events of ICEWS, MultiTQ or a TGB graph."""
    copy.expect(*_EVENT_READERS)
    return copy.usable(row for path in copy.files for row in _EVENT_READERS[copy.dataset](path))


def facts(copy: Copy) -> Iterator[Fact]:
    """The facts of any graph. An event is a fact that holds for its day, or for its year."""
    copy.expect("wikidata12k", "cronquestions", *_EVENT_READERS)
    if copy.dataset in _EVENT_READERS:
        if copy.dataset == "tkgl-wikidata":
            return (Fact(*event, date(event.day.year + 1, 1, 1)) for event in events(copy))
        return (Fact(*event, event.day + _DAY) for event in events(copy))
    build = _wikidata12k_row(copy) if copy.dataset == "wikidata12k" else _cronquestions_row
    return copy.usable(row for path in copy.files for row in by_position(path, 5, build))


def labels(copy: Copy) -> dict[str, str]:
    """The English labels of CronQuestions' entities and relations, by Wikidata id."""
    copy.expect("cronquestions")
    return {
        identifier: label
        for kind in ("entity", "relation")
        for identifier, label in by_position(
            copy.companion(f"wd_id2{kind}_text.*"), 2, lambda *cells: cells
        )
    }


def _event(subject: str, relation: str, target: str, day: date | None) -> Event | str:
    if not (subject and relation and target):
        raise ValueError("the subject, relation or object is empty")
    if day is None or day.year == MAXYEAR:
        return _OUT_OF_RANGE
    return Event(subject, relation, target, day)


def _icews14(path: Path) -> Iterator[Event | str]:
    return by_position(path, 4, lambda s, r, o, day: _event(s, r, o, calendar_day(day)))


def _multitq(path: Path) -> Iterator[Event | str]:
    def build(subject: str, relation: str, target: str, day: str) -> Event | str:
        names = [name.replace("_", " ") for name in (subject, relation, target)]
        return _event(names[0], names[1], names[2], calendar_day(day))

    return by_position(path, 4, build)


def _dataverse(path: Path) -> Iterator[Event | str]:
    def build(source: str, text: str, target: str, day: str) -> Event | str:
        if {source, target} & {"", "NA", "NULL", "None"}:
            return "the source or target has no name"
        if not day:
            return "the event has no date"
        return _event(source, text, target, day_of(day))

    day_of = _month_first_day if _is_month_first(path) else calendar_day
    return by_name(path, _DATAVERSE_COLUMNS, build)


def _is_month_first(path: Path) -> bool:
    """The 2017 file has 12/1/2017. Only a day past the twelfth shows which number is the month."""
    for day in by_name(path, _DATAVERSE_COLUMNS, lambda *cells: cells[-1]):
        if match := _SLASHED_DATE.fullmatch(day):
            if max(int(match[1]), int(match[2])) > 12:
                return int(match[2]) > 12
        elif day:
            return False
    return False


@lru_cache(maxsize=1 << 14)
def _month_first_day(cell: str) -> date:
    if not (match := _SLASHED_DATE.fullmatch(cell)):
        return calendar_day(cell)
    try:
        return date(int(match[3]), int(match[1]), int(match[2]))
    except ValueError:
        raise ValueError(f"{shown(cell)} is not month/day/year, as other dates here are") from None


def _tgb(
    day_of: Callable[[str], date | None], identifier: Callable[[str], str]
) -> Callable[[Path], Iterator[Event | str]]:
    def build(time: str, head: str, tail: str, relation: str) -> Event | str:
        return _event(identifier(head), identifier(relation), identifier(tail), day_of(time))

    return lambda path: by_name(path, _TGB_COLUMNS, build)


@lru_cache(maxsize=1 << 17)
def _numeric_id(cell: str) -> str:
    return str(whole_number(cell, "an id"))


@lru_cache(maxsize=1 << 14)
def _unix_day(cell: str) -> date:
    # TGB wrote local midnights as Unix time, so the nearest midnight is the event's day.
    days = (whole_number(cell, "the Unix time") + 43_200) // 86_400
    try:
        return _EPOCH + timedelta(days=days)
    except OverflowError:
        raise ValueError(f"{shown(cell)} is too large for a Unix time in seconds") from None


@lru_cache(maxsize=1 << 14)
def _new_year(cell: str) -> date | None:
    year = whole_number(cell, "the year")
    return date(year, 1, 1) if MINYEAR <= year <= MAXYEAR else None


_EVENT_READERS: dict[str, Callable[[Path], Iterator[Event | str]]] = {
    "icews14": _icews14,
    "icews": _dataverse,
    "multitq": _multitq,
    "tkgl-icews": _tgb(_unix_day, _numeric_id),
    "tkgl-wikidata": _tgb(_new_year, str),
}


def _years(
    subject: str, relation: str, target: str, first: int | None, last: int | None
) -> Fact | str:
    """A fact that holds in both of those years and between them."""
    if any(year is not None and not MINYEAR <= year < MAXYEAR for year in (first, last)):
        return _OUT_OF_RANGE
    if first and last and last < first:
        return "the interval ends before it begins"
    start = date(first, 1, 1) if first else None
    return Fact(subject, relation, target, start, date(last + 1, 1, 1) if last else None)


def _cronquestions_row(
    subject: str, relation: str, target: str, first: str, last: str
) -> Fact | str:
    return _years(
        present(subject, "the subject"),
        present(relation, "the relation"),
        present(target, "the object"),
        whole_number(first, "the first year"),
        whole_number(last, "the last year"),
    )


def _wikidata12k_row(copy: Copy) -> Callable[..., Fact | str]:
    entities, relations = (_id_table(copy, kind) for kind in ("entity", "relation"))

    def build(subject: str, relation: str, target: str, first: str, last: str) -> Fact | str:
        names = _named(subject, entities), _named(relation, relations), _named(target, entities)
        return _years(*names, _masked_year(first), _masked_year(last))

    return build


def _id_table(copy: Copy, kind: str) -> dict[str, str]:
    def build(name: str, number: str) -> tuple[str, str]:
        return _numeric_id(number), present(name, "the name")

    return dict(by_position(copy.companion(f"{kind}2id.*"), 2, build))


def _named(cell: str, table: dict[str, str]) -> str:
    if name := table.get(_numeric_id(cell)):
        return name
    raise ValueError(f"the id {shown(cell)} is not in *2id.txt")


@lru_cache(maxsize=1 << 12)
def _masked_year(cell: str) -> int | None:
    match = re.fullmatch(r"(?:(-?[0-9]{1,4})|####)-(?:##|[0-9]{2})-(?:##|[0-9]{2})", cell)
    if not match:
        raise ValueError(f"{shown(cell)} is not a year written like 1926-##-##")
    return int(match[1]) if match[1] else None
