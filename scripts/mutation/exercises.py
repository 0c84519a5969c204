"""Random inputs for each protocol, which tell whether a variant behaves like its original.

They take nothing from the tracks but the protocols: no workload, query or threshold shape.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from random import Random
from typing import Any, NamedTuple

import numpy as np
from pyoxigraph import RdfFormat, parse

from semantica_conformance.tracks.continuity_3_3.protocol import Document
from semantica_conformance.tracks.explainability_3_1 import protocol as decisions
from semantica_conformance.tracks.gauntlet.protocol import Key
from semantica_conformance.tracks.lineage_3_2.protocol import Record
from semantica_conformance.tracks.patterns_2_3.protocol import EventWindow, Pattern, PatternKind
from semantica_conformance.tracks.revisions_2_2.protocol import Revision
from semantica_conformance.tracks.validity_2_1.protocol import TimedFact

_TICK = timedelta(microseconds=1)
_WORDS = ("amber", "basalt", "cobalt", "dune", "ember", "fjord", "gneiss", "heath", "inlet", "jade")
_NAMES = ("a", "A", "a b", "a/b", "a%20b", "é", "名", "a@0", '"a"')
_DERIVED = "http://www.w3.org/ns/prov#wasDerivedFrom"


class Free(NamedTuple):
    """An answer, or a part of one, that the documented requirements leave to the subject."""

    answer: object


Exercise = Callable[[Any, Random], Iterator[object]]
"""Yields what a subject's class answers. All that is not `Free` is fixed by the requirements."""


def _free(ask: Callable[..., object], *arguments: object) -> Free:
    """Where a subject may answer as it likes, it may also refuse."""
    try:
        return Free(ask(*arguments))
    except Exception:
        return Free("refused")


def _instants(
    random: Random, first_year: int, last_year: int, count: int, tick: timedelta = _TICK
) -> list[datetime]:
    """In order, and close enough together to meet each other's bounds."""
    start = datetime(random.randint(first_year, last_year), 6, 1, tzinfo=UTC)
    step = random.choice((tick, timedelta(days=9)))
    zones = (timezone(timedelta(hours=random.randint(-9, 9))) for _ in range(count))
    return [(start + place * step).astimezone(zone) for place, zone in enumerate(zones)]


def _period(random: Random, instants: list[datetime]) -> tuple[datetime | None, datetime | None]:
    start, end = sorted(random.sample(instants, 2))
    return random.choice((start, start, None)), random.choice((end, end, None))


def gauntlet(subject: Any, random: Random) -> Iterator[object]:
    for _ in range(6):
        store, valid = subject(), _instants(random, 1800, 2300, 8, subject.traits.tick)
        known = _instants(random, 1980, 2100, 14, subject.traits.tick)
        keys = [Key(category, name) for category in "xy" for name in random.sample(_NAMES, 1)]
        for at in known[1:-1]:
            key, choice = random.choice(keys), random.random()
            if choice < 0.7:
                value = " ".join(random.sample(_WORDS[:4], 2)) + random.choice(("", " Jade"))
                store.put(key, value, *_period(random, valid), at)
            elif choice < 0.9:
                store.delete_portion(key, *_period(random, valid), at)
            else:
                store.delete(key, at)
            if choice < 0.1:
                store.restart()
            for when in random.sample(valid, 4):
                yield store.valid_at(key, when)
                yield store.bitemporal(key, random.choice(known), when)
            yield set(store.as_of(key, random.choice(known)))
            now = random.choice(valid)
            yield sorted(store.recall(" ".join(random.sample(_WORDS[:5], 2)), now))
            yield Free(sorted(store.recall("JADE", now)))
        yield _free(store.recall, "", valid[0])
        yield Free(store.traits)


def validity(subject: Any, random: Random) -> Iterator[object]:
    for _ in range(6):
        instants = _instants(random, 1500, 2500, 8)
        topics = [" ".join(_WORDS[place : place + 2]) for place in range(0, len(_WORDS), 2)]
        facts = [
            TimedFact(f"f{n}", f"{random.choice(topics).title()} {n}", *_period(random, instants))
            for n in range(random.choice((8, 40)))
        ]
        retriever = subject()
        retriever.index_facts(facts)
        for at in instants:
            held = [f for f in facts if (f.valid_from or at) <= at < (f.valid_until or at + _TICK)]
            topic, limit = random.choice(topics), random.randint(1, 6)
            answers = {fact.id for fact in held if topic.title() in fact.text}
            hits = retriever.retrieve_facts(topic.title(), at, limit)
            yield len(hits) <= limit, set(hits) <= {fact.id for fact in held}
            yield len(answers.intersection(hits[: len(answers)]))
            mixed = " ".join(random.sample(_WORDS, 4))
            yield Free((hits, retriever.retrieve_facts(mixed, at, limit)))


def _history(random: Random, entity: str) -> list[Revision]:
    length = random.randint(1, 4)
    valid, known = (_instants(random, 1900, 2020, length) for _ in range(2))
    ends: list[Any] = [[*axis[1:], None] for axis in (valid, known)]
    return [
        Revision(entity, random.choice(_NAMES), valid[n], ends[0][n], known[n], ends[1][n])
        for n in range(length)
    ]


def _unstamped(revisions: list[Revision], began: datetime) -> list[object]:
    """With its rank in place of each time that the subject took from the clock."""
    now = datetime.now(UTC) + timedelta(milliseconds=1)
    times = {time for each in revisions for time in each[2:] if time and began <= time <= now}
    ranks: dict[object, int] = {time: rank for rank, time in enumerate(sorted(times))}
    return [[ranks.get(part, part) for part in each] for each in revisions]


def revisions(subject: Any, random: Random) -> Iterator[object]:
    store, began = subject(), datetime.now(UTC)
    store.load_revisions([each for name in _NAMES[:6] for each in _history(random, name)])
    yield _free(lambda: list(store.revisions("unknown")))
    for entity in random.choices(_NAMES, k=30):
        if random.random() < 0.6 or entity in _NAMES[6:]:
            store.revise(entity, random.choice(_NAMES))
        yield _unstamped(list(store.revisions(entity)), began)
    for _ in range(40):
        checked = [each for name in _NAMES[:2] for each in _history(random, name)]
        place, end = random.randrange(len(checked)), random.choice(("valid_until", "superseded_at"))
        if time := getattr(checked[place], end):
            moved: dict[str, Any] = {end: random.choice((time - _TICK, time, time + _TICK, None))}
            checked[place] = checked[place]._replace(**moved)
        yield set(store.check_consistency(checked))
    # The protocol does not say what becomes of a history that has ended, or is yet to begin.
    past, future = _instants(random, 1990, 2000, 2), _instants(random, 2200, 2300, 1)
    for entity, times in (
        ("ended", (*past, *past)),
        ("planned", (future[0], None, past[0], None)),
        ("postdated", (past[0], None, future[0], None)),
    ):
        with suppress(Exception):
            store.load_revisions([Revision._make((entity, "old", *times))])
            store.revise(entity, "new")
            yield Free(_unstamped(list(store.revisions(entity)), began))


def _statements(turtle: str) -> set[tuple[str, ...]]:
    undated = re.sub(r'"\d{4}-\d\d-\d\dT[^"]*"', '"a time"', turtle)
    return {tuple(str(t).strip("<>") for t in q.triple) for q in parse(undated, RdfFormat.TURTLE)}


def lineage(subject: Any, random: Random) -> Iterator[object]:
    names = [f"{name}{n}" for n in range(2) for name in _NAMES]
    records = [
        Record(
            names[n],
            random.choice(_WORDS),
            tuple(random.sample(names[max(0, n - 3) : n], min(n, random.randint(1, 2)))),
            *random.choices(_NAMES, k=3),
        )
        for n in [*range(len(names)), *random.choices(range(len(names)), k=8)]
    ]

    def filled() -> Any:
        store = subject()
        for record in records:
            store.track(record)
        return store

    began, store = datetime.now(UTC), filled()
    recipe, entries = store.checksum_recipe(), {each.id: each for each in store.entries()}
    for name in names:
        yield [set(store.ancestors(name, hops)) for hops in (1, 2, 5)]
        yield _unstamped(list(store.versions(name)), began)
        fields = entries[name].fields
        message = recipe.separator.join(fields[field] for field in recipe.fields)
        yield hashlib.sha256(message.encode()).hexdigest() == entries[name].checksum
        yield [json.loads(fields[field]) for field in Record._fields[1:]]
    said, named = _statements(store.export_prov()), {store.exported_iri(n): n for n in names}
    yield {(named.get(s, s), named.get(o, o)) for s, link, o in said if link == _DERIVED}
    yield named.keys() <= {each[0] for each in said}, subject().verify(), store.verify()
    yield Free((said, set(entries), recipe, store.stored_fields()))
    for field in (*Record._fields, "checksum", None):
        for name in (random.choice(names), records[-1].id):
            (store := filled()).tamper(name, field)
            try:
                yield store.verify()
            except Exception:  # choking on the damage is a way of noticing it
                yield False


def continuity(subject: Any, random: Random) -> Iterator[object]:
    def contents(pipeline: Any) -> object:
        log = list(pipeline.audit_log())
        steps = {entry.id: (entry.stage, entry.about) for entry in log}
        links = [repr((each[1:3], [steps.get(name) for name in each.parents])) for each in log]
        return sorted(pipeline.graph_nodes()), sorted(links)

    pipeline = subject()
    for name in _NAMES:
        entities = tuple(random.sample(_NAMES, random.randint(0, 3)))
        pipeline.process(Document(name, " ".join(random.choices(_WORDS, k=5)), entities))
        yield contents(pipeline)
    with suppress(Exception):
        pipeline.process(Document("empty", "", ("nobody",)))
    yield Free((contents(pipeline), list(pipeline.audit_log())))


def explainability(subject: Any, random: Random) -> Iterator[object]:
    policies = [decisions.Policy(f"urn:policy:{n}", random.choice(_NAMES)) for n in range(3)]
    made: list[decisions.Decision] = []
    for number in range(12):
        factors = tuple(
            decisions.Factor(f"urn:factor:{number}-{n}", random.choice(_NAMES), random.gauss(1, 1))
            for n in range(random.randint(3, 8))
        )
        precedent = random.choice([None, *(each.id for each in made[-2:])])
        links = random.choice(policies).id, precedent
        made.append(decisions.Decision(f"urn:decision:{number}", "a case", "yes", factors, *links))
    explainer = subject()
    explainer.record_decisions(made, policies)
    said = _statements(explainer.export_decisions())
    for decision in made:
        cited = [set(each) for each in vars(explainer.explain_decision(decision.id)).values()]
        yield cited, set().union(*cited) <= {each[0] for each in said}
    yield Free(said)

    def marked(query: str, texts: list[list[str]]) -> set[int]:
        sentences = tuple(
            decisions.Sentence(random.choice(_WORDS), 4 * place, tuple(tokens))
            for place, tokens in enumerate(texts)
        )
        spans = explainer.find_rationale(decisions.TextDecision(query, "yes", sentences))
        return {position for span in spans for position in span}

    inflected = [word + ending for word in _WORDS for ending in ("", "s", "ing", "ic")]
    for _ in range(30):
        texts = [random.choices(_WORDS[4:], k=4) for _ in range(random.randint(0, 5))]
        texts.insert(random.randint(0, len(texts)), quoted := random.sample(_WORDS[:4], 4))
        yield marked(" ".join(quoted), texts)
        query = " ".join(random.sample(inflected, 6)).title()
        yield Free(marked(query, [random.choices(inflected, k=4) for _ in range(8)]))
        pair = [random.sample(_WORDS[:5], 3), random.sample(_WORDS[5:], 3)]
        yield Free(marked(" ".join(pair[0] + pair[1]), [*pair, pair[0][1:], pair[0][:2]]))


def patterns(subject: Any, random: Random) -> Iterator[object]:
    """The patterns are of the documented sizes, and matched by the documented rule."""
    steps, level = 200, 25
    names = tuple(f"series {row}" for row in range(48))
    time, noise = np.arange(steps), np.random.RandomState(random.randrange(2**32))
    counts, planted = noise.poisson(level, (len(names), steps)), []
    for row, kind in enumerate(list(PatternKind) * 12):
        period = None
        if kind is PatternKind.SPIKE:
            length, height = random.randint(2, 6), random.uniform(5, 8)
        elif kind is PatternKind.DRIFT:
            length, height = random.randint(50, 100), random.uniform(2, 4)
        else:
            length, height = random.randint(90, 200), random.uniform(2.5, 4)
            period = random.choice((6, 8, 11, 20))
        start = random.randint(0, steps - length)
        shape = 1.0 * ((start <= time) & (time < start + length))
        if kind is PatternKind.DRIFT:
            shape = abs(row % 2 - ((time - start) / length).clip(0, 1))
        elif period:
            shape *= (time - start) % period < period // 3
        counts[row] += (shape * height * level**0.5).round().astype(int)
        planted.append(Pattern(kind, names[row], start, start + length, period))
    cells = np.repeat(np.arange(counts.size, dtype=np.int32), counts.T.ravel())
    days = tuple(date(2001, 1, 1) + timedelta(days=step) for step in range(steps))
    window = EventWindow(names, days, cells % len(names), cells // len(names))
    found = list(subject().detect_patterns(window))
    hits = sum(any(_matches(gold, each) for each in found) for gold in planted)
    yield hits >= 0.75 * len(planted), hits >= 0.7 * len(found)
    yield Free(found)


def _matches(gold: Pattern, found: Pattern) -> bool:
    shared = min(gold.end, found.end) - max(gold.start, found.start)
    union = max(gold.end, found.end) - min(gold.start, found.start)
    period = gold.period or 0
    near = abs((found.period or 0) - period) <= period / 10
    return (gold.kind, gold.series) == (found.kind, found.series) and 2 * shared >= union and near
