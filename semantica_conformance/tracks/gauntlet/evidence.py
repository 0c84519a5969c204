"""Writes transcripts as PROV-O and OWL-Time, and reads them back."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

from semantica_conformance.evidence.recorder import ITEM, interval, literal, node
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.tracks.gauntlet.histories import Check
from semantica_conformance.tracks.gauntlet.protocol import Feature, Key
from semantica_conformance.tracks.gauntlet.queries import query
from semantica_conformance.tracks.gauntlet.transcripts import (
    Asked,
    Event,
    Restarted,
    Span,
    Transcript,
    Written,
    WrittenElsewhere,
)
from semantica_conformance.tracks.model import Select

_MICROSECOND = timedelta(microseconds=1)


def statements(transcript: Transcript) -> Iterator[str]:
    """Turtle, one step to a line."""
    history = node("history", transcript.number)
    yield (
        f"{history} a sc:History ; sc:number {transcript.number} ; "
        f"sc:scenario {literal(transcript.scenario)} ; rdfs:label {literal(transcript.name)} ; "
        f"sc:origin {literal(transcript.origin)} ; "
        f"sc:tickMicroseconds {transcript.tick // _MICROSECOND} ."
    )
    if transcript.part:
        yield f"{history} sc:part {literal(transcript.part)} ."
    if transcript.dated:
        yield f"{history} sc:dated true ."
    for position, event in enumerate(transcript.events):
        step = node("step", transcript.number, position)
        place = f"{step} sc:history {history} ; sc:step {position}"
        if isinstance(event, Written | Asked):
            place += f" ; sc:key {node('key', *event.key)}" if event.key else ""
            place += f" ; sc:zoneMinutes {event.zone}" if event.zone else ""
            if event.span:
                place += "".join(f" ; sc:{name} {n}" for name, n in event.span._asdict().items())
        if isinstance(event, Written):
            yield f"{place} ; {_written(event)} ."
        elif isinstance(event, Asked):
            yield f"{place} ; {' ; '.join(_asked(event))} ."
        else:
            yield f"{place} ; a sc:Restart, prov:Activity ."


def omission(scenario: str, feature: str) -> str:
    """That a scenario was cut down, or left out, for a feature that the subject lacks."""
    return (
        f"{node('omission', scenario)} sc:omittedFrom {literal(scenario)} ; "
        f"sc:unsupported {literal(feature)} ."
    )


def _written(write: Written) -> str:
    content = "sc:deletes true" if write.value is None else f"prov:value {literal(write.value)}"
    if write.value is not None and write.start is None:
        content += " ; sc:openStart true"
    if write.killed:
        content += f" ; sc:killed {literal(write.killed)}"
    return (
        f"a sc:Write, prov:Entity ; {content} ; "
        f"sc:validTime {interval(write.start, write.end)} ; "
        f"sc:transactionTime {interval(write.ended, None)} ; "
        f"prov:wasGeneratedBy [ a prov:Activity ; prov:startedAtTime {literal(write.began)} ; "
        f"prov:endedAtTime {literal(write.ended)} ]"
    )


def _asked(probe: Asked) -> Iterator[str]:
    yield f"a sc:Probe ; sc:method {literal(probe.method.value)}"
    if probe.valid:
        yield f"sc:validAt {literal(probe.valid)}"
    if probe.known:
        yield f"sc:knownAt {literal(probe.known)}"
    yield from (f"sc:word {literal(word)}" for word in probe.words)
    yield from (f"sc:answer {literal(value)}" for value in dict.fromkeys(probe.answer))
    repeats = {value for value, following in pairwise(probe.answer) if value == following}
    yield from (f"sc:repeatedAnswer {literal(value)}" for value in sorted(repeats))
    if check := probe.check:
        yield f"sc:check {literal(check.name)}"
        if check.contains:
            yield f"sc:mustContain {literal(check.contains)}"
        if check.lacks:
            yield f"sc:mustLack {literal(check.lacks)}"


def read_transcripts(select: Select, scenario: str, number: int | None = None) -> list[Transcript]:
    """A scenario's transcripts, or only the one with that number."""
    steps: dict[int, dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in select(query("steps", scenario, only=number)):
        steps[integer(row["number"])][integer(row["step"])].append(row)
    return [
        Transcript(
            number=found,
            scenario=scenario,
            name=text(row["label"]),
            origin=datetime.fromisoformat(text(row["origin"])),
            tick=integer(row["tick"]) * _MICROSECOND,
            events=tuple(_event(rows) for _, rows in sorted(steps[found].items())),
            part=text(row["part"]) if "part" in row else None,
            dated="dated" in row,
        )
        for row in select(query("histories", scenario, only=number))
        for found in [integer(row["number"])]
    ]


def _event(rows: list[Row]) -> Event:
    values: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        name = text(row["property"]).replace("#", ":").rpartition(":")[2]
        values[name].append(text(row["value"]))

    def one(name: str) -> str | None:
        return values[name][0] if values[name] else None

    def instant(name: str) -> datetime | None:
        return datetime.fromisoformat(values[name][0]) if values[name] else None

    key = _key(values["key"][0]) if values["key"] else None
    zone = int(one("zoneMinutes") or 0)
    span = Span(*(int(one(name) or 0) for name in Span._fields)) if values["called"] else None
    if method := one("method"):
        stated = one("check")
        check = Check(stated, one("mustContain"), one("mustLack")) if stated else None
        answer = tuple(sorted(values["answer"] + values["repeatedAnswer"]))
        times, words = (instant("validAt"), instant("knownAt")), tuple(sorted(values["word"]))
        return Asked(Feature(method), *times, answer, check, words, key, zone, span)
    if (began := instant("startedAtTime")) and (ended := instant("endedAtTime")):
        period = instant("hasBeginning"), instant("hasEnd")
        return Written(one("value"), *period, began, ended, key, zone, span, one("killed"))
    if SC.OtherWrite.value in values["type"]:
        return WrittenElsewhere(values["label"][0])
    return Restarted()


def _key(iri: str) -> Key:
    """Any IRI will do for the judge. Ours end in the category and the name, for people."""
    *_, category, name = ["", *iri.split(".")] if iri.startswith(ITEM) else ["", iri]
    return Key(unquote(category), unquote(name))


def text(term: Term) -> str:
    return term.value if isinstance(term, Literal | NamedNode) else str(term)


def integer(term: Term) -> int:
    return int(text(term))
